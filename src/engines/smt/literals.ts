import { FALSE, TRUE } from '../../core/constant.ts';
import type { Value } from '../../core/program.ts';

export const isNegation = (term: Value): boolean => term.op === 'xor' && term.width === 1 && term.b!.bits === 1n;

/**
 * Takes a condition apart into the one-bit terms that it forces, each with its value. Together they are equivalent to it.
 * A contradiction shows as FALSE being forced to be TRUE.
 */
export function literalsOf(condition: Value): Map<Value, Value> {
  const literals = new Map<Value, Value>();
  const seen = new Map<Value, boolean>();
  const pending: [Value, boolean][] = [[condition, true]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [term, truth] = next;
    const earlier = term.bits === undefined ? seen.get(term) : term.bits === 1n;
    if (earlier === !truth) return new Map([[FALSE, TRUE]]);
    if (earlier === truth) continue;
    seen.set(term, truth);
    if (isNegation(term)) pending.push([term.a!, !truth]);
    else if (term.op === (truth ? 'and' : 'or')) pending.push([term.b!, truth], [term.a!, truth]);
    else literals.set(term, truth ? TRUE : FALSE);
  }
  return literals;
}
