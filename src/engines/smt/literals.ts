import { FALSE, isSame, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';

export const isNegation = (term: Value): boolean => term.op === 'xor' && term.width === 1 && term.b!.bits === 1n;

/**
 * Takes a condition apart into the terms that it forces, each with its value. Together they are equivalent to it.
 * Undefined if they contradict each other.
 */
export function literalsOf(condition: Value): Map<Value, Value> | undefined {
  const literals = new Map<Value, Value>();
  const seen = new Map<Value, boolean>();
  const pending: [Value, boolean][] = [[condition, true]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [term, truth] = next;
    const earlier = term.bits === undefined ? seen.get(term) : term.bits === 1n;
    if (earlier === !truth) return undefined;
    if (earlier === truth) continue;
    seen.set(term, truth);
    if (isNegation(term)) pending.push([term.a!, !truth]);
    else if (term.op === (truth ? 'and' : 'or')) pending.push([term.b!, truth], [term.a!, truth]);
    else {
      const fixes = truth && term.op === 'eq' && term.b!.bits !== undefined;
      const [forced, value] = fixes ? [term.a!, term.b!] : [term, truth ? TRUE : FALSE];
      if (!isSame(literals.get(forced) ?? value, value)) return undefined;
      literals.set(forced, value);
    }
  }
  return literals;
}
