// What a rewrite did, in terms that stay the same from one program to the next.
import type { Program } from '../../compare/program.ts';
import type { ProgramSpace } from '../../generate/space.ts';
import { loadSpace } from '../../generate/spaces.ts';
import type { Failure } from '../subjects/soundness.ts';

export async function phrasesOf(program: Program | undefined): Promise<string[]> {
  return program ? (await loadSpace(program.language)).describe(program) : [];
}

export function operationsIn(phrases: readonly string[]): string[] {
  return phrases.map((phrase) => phrase.split(' ', 1)[0]);
}

/** The items of `all` that are left when each of `taken` has cancelled one. */
export function surplus(all: readonly string[], taken: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of taken) counts.set(item, (counts.get(item) ?? 0) + 1);
  return all.filter((item) => counts.set(item, (counts.get(item) ?? 0) - 1).get(item)! < 0);
}

export const listed = (items: readonly string[]): string => [...new Set(items)].sort().join(', ');

/** What went, and what came in its place. */
export function rewriteOf(before: readonly string[], after: readonly string[]): string {
  return `${listed(surplus(before, after))} => ${listed(surplus(after, before))}`;
}

/** A tool's message without what varies: names, numbers, paths and the code that it quotes. */
export function gistOf({ kind, reason, detail }: Failure): string {
  if (kind !== 'crash' && kind !== 'invalid output') return '';
  const pass = /Running pass ["']([^"'<]+)/.exec(detail ?? '')?.[1] ?? '';
  return `${reason.replace(/`[^`]*`|[%@$][\w.$"-]+|\S*\/\S*|\b0x\w+|\b[iv]?\d+\w*/g, '_').slice(0, 120)} ${pass}`.trim();
}

/** Whether `b` has an operation that `a` lacks, and the pass makes something quite different of it. */
export function isAnotherRewrite(space: ProgramSpace, a: Failure, b: Failure): boolean {
  if (a.after?.language !== space.language || b.after?.language !== space.language) return false;
  const [old, oldResult, present, result] = [a.before, a.after, b.before, b.after].map((program) =>
    operationsIn(space.describe(program)),
  );
  if (present.every((operation) => old.includes(operation))) return false;
  const [madeOfOld, made] = [surplus(oldResult, old), surplus(result, present)];
  return madeOfOld.length > 0 && made.length > 0 && !made.some((operation) => madeOfOld.includes(operation));
}

/** Whether shrinking may go from the one to the other. A miscompile's reason depends on where it is observed. */
export function isSameFault(a: Failure, b: Failure): boolean {
  return a.kind === b.kind && (b.knownClass === undefined || a.knownClass === b.knownClass) && gistOf(a) === gistOf(b);
}
