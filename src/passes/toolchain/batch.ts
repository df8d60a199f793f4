import type { PassOutcome } from '../pass.ts';
import type { ToolFailure } from './tool.ts';

/**
 * Gives many programs to one process. When that fails, the batch is split until the failure belongs to one program, and
 * the others still get their outcomes.
 */
export async function runNarrowing<Item>(
  items: readonly Item[],
  attempt: (batch: readonly Item[]) => Promise<PassOutcome[] | ToolFailure>,
): Promise<PassOutcome[]> {
  if (items.length === 0) return [];
  const outcome = await attempt(items);
  if (Array.isArray(outcome)) return outcome;
  if (items.length === 1) return [outcome];
  const middle = items.length >> 1;
  return [...await runNarrowing(items.slice(0, middle), attempt), ...await runNarrowing(items.slice(middle), attempt)];
}
