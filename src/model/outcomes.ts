// The ways in which a side, or the comparison, ends a run.
import { type Builder, globalVariable } from '../core/builder.ts';
import { isZero } from '../core/constant.ts';
import type { Trap, Value } from '../core/program.ts';
import type { Side } from './setting.ts';

/** Alive2's words, which LLVM developers know. */
export const Reason = {
  moreDefined: 'Source is more defined than target',
  morePoisonous: 'Target is more poisonous than source',
  moreUndefined: "Target's return value is more undefined",
  value: 'Value mismatch',
  memory: 'Mismatch in memory',
  returnDomain: "Source and target don't have the same return domain",
  attributes: 'Function attributes not refined',
} as const;

export function mismatch(reason: string, detail?: string): Trap {
  return { kind: 'fault', reason, detail };
}

export function undefinedBehaviour(side: Side, detail: string): Trap {
  if (side.role === 'target') return mismatch(Reason.moreDefined, detail);
  return { kind: 'discard', reason: 'Undefined behaviour in the source', detail };
}

export function undefinedIf(b: Builder, side: Side, condition: Value, detail: string): void {
  if (!isZero(condition)) b.trapIf(condition, undefinedBehaviour(side, detail));
}

/** No real caller or machine gives such an input. */
export function impossibleIf(b: Builder, condition: Value, reason: string): void {
  if (!isZero(condition)) b.trapIf(condition, { kind: 'discard', reason });
}

/** The model cannot follow the program here, so this input decides nothing. */
export function undecidedIf(b: Builder, condition: Value, reason: string): void {
  if (!isZero(condition)) b.trapIf(condition, { kind: 'limit', reason });
}

/** What follows is good enough to refute, but a proof may not rest on it. */
export function approximatedIf(b: Builder, side: Side, condition: Value, what: string): void {
  if (side.setting.purpose === 'prove') undecidedIf(b, condition, `${what} is approximated`);
}

const stepsTaken = { source: globalVariable(32), target: globalVariable(32) };

/** The target gets more, so that it is seldom the one to run out. */
const STEP_BUDGET = { source: 1 << 14, target: 1 << 16 };

export const OUT_OF_STEPS = 'the step budget ran out';

/** Call this on every edge that closes a cycle, with about the number of instructions in it. */
export function spendSteps(b: Builder, side: Side, steps: number | Value): void {
  if (side.setting.purpose === 'run') return;
  // Large loop bodies still get some trips.
  const cost = typeof steps === 'number' ? Math.min(steps, 256) : steps;
  undecidedIf(b, b.ugt(b.add(b.increment(stepsTaken[side.role], cost), cost), STEP_BUDGET[side.role]), OUT_OF_STEPS);
}
