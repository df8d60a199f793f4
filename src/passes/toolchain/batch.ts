import type { PassOutcome } from '../pass.ts';
import type { ToolFailure } from './tool.ts';

/** `suspect` is the position in the batch of the program that probably caused it. */
export type BatchFailure = ToolFailure & { readonly suspect?: number };

/**
 * Gives many programs to one process. When that fails, the batch is split until the failure belongs to one program, and
 * the others still get their outcomes.
 */
export async function runNarrowing<Item>(
  items: readonly Item[],
  attempt: (batch: readonly Item[]) => Promise<PassOutcome[] | BatchFailure>,
): Promise<PassOutcome[]> {
  if (items.length === 0) return [];
  const outcome = await attempt(items);
  if (Array.isArray(outcome)) return outcome;
  if (items.length === 1) return [{ kind: outcome.kind, message: outcome.message }];
  const { suspect = items.length } = outcome;
  if (suspect < items.length) {
    const [alone] = await runNarrowing([items[suspect]], attempt);
    if ('message' in alone) return (await runNarrowing(items.toSpliced(suspect, 1), attempt)).toSpliced(suspect, 0, alone);
  }
  const middle = items.length >> 1;
  return [...(await runNarrowing(items.slice(0, middle), attempt)), ...(await runNarrowing(items.slice(middle), attempt))];
}
