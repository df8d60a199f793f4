// Many programs in one run of `llc`, which stops at the first function that fails.
import type { PassOutcome } from '../pass.ts';
import { type BatchFailure, runNarrowing } from './batch.ts';
import type { ToolFailure } from './tool.ts';

type Attempt<Item> = (batch: readonly Item[]) => Promise<PassOutcome[] | BatchFailure>;

/** The position of the function that llc was working on, or that its verifier names. */
export function suspectOf({ log = '' }: ToolFailure, names: readonly string[]): number | undefined {
  const named = /^- function: +(\S+)|on function '@"?([^"']+)|in function:? ([^\s:]+)/m.exec(log)?.slice(1).find(Boolean);
  return named !== undefined && names.includes(named) ? names.indexOf(named) : undefined;
}

/**
 * llc names the function that stopped it, so each failure costs one run, which goes on from there. The functions that it
 * got past run once more at the end, because it prints nothing until all are done.
 */
async function sweep<Item>(items: readonly Item[], attempt: Attempt<Item>): Promise<PassOutcome[]> {
  const outcomes: PassOutcome[] = [];
  const passed: number[] = [];
  for (let start = 0; start < items.length;) {
    const rest = items.slice(start);
    const outcome = await attempt(rest);
    if (Array.isArray(outcome) || outcome.suspect === undefined) {
      const found = Array.isArray(outcome)
        ? outcome
        : await runNarrowing(rest, (batch) => (batch === rest ? Promise.resolve(outcome) : attempt(batch)));
      for (const [position, one] of found.entries()) outcomes[start + position] = one;
      break;
    }
    for (let position = 0; position < outcome.suspect; position++) passed.push(start + position);
    outcomes[start + outcome.suspect] = { kind: outcome.kind, message: outcome.message };
    start += outcome.suspect + 1;
  }
  if (passed.length > 0) {
    const members = passed.map((index) => items[index]);
    const found = await sweep(members, attempt);
    for (const [position, index] of passed.entries()) outcomes[index] = found[position];
  }
  return outcomes;
}

/** Programs with the same key share a process. The outcomes are in the order of the programs. */
export async function runGrouped<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => unknown,
  attempt: Attempt<Item>,
): Promise<PassOutcome[]> {
  const groups = new Map<unknown, number[]>();
  items.forEach((item, index) => {
    const key = keyOf(item);
    if (!groups.get(key)?.push(index)) groups.set(key, [index]);
  });
  const outcomes: PassOutcome[] = [];
  for (const group of groups.values()) {
    const members = group.map((index) => items[index]);
    const found = await sweep(members, attempt);
    for (const [position, index] of group.entries()) outcomes[index] = found[position];
  }
  return outcomes;
}
