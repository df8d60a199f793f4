// The ways in which a side, or the comparison, ends a run.
import { type Builder, globalVariable } from '../core/builder/builder.ts';
import { constant, isZero } from '../core/language/constant.ts';
import type { Table, Trap, Value } from '../core/language/program.ts';
import type { Setting, Side } from './setting.ts';

/** Alive2's words, which LLVM developers know. */
export const Reason = {
  moreDefined: 'Source is more defined than target',
  morePoisonous: 'Target is more poisonous than source',
  moreUndefined: "Target's return value is more undefined",
  value: 'Value mismatch',
  memory: 'Mismatch in memory',
  returnDomain: "Source and target don't have the same return domain",
  attributes: 'Function attributes not refined',
  /** Alive2 has no word for this. */
  module: 'Module not refined',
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

/** Undefined in one reading of LangRef and not in another, so that a fault on such an input does not count. */
export function arguablyUndefinedIf(b: Builder, side: Side, condition: Value, detail: string): void {
  if (side.role === 'source' && side.policy.scrutinises) undefinedIf(b, side, condition, detail);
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
  if (side.policy.coversAll) undecidedIf(b, condition, `${what} is approximated`);
}

const stepsTaken = { source: globalVariable(32), target: globalVariable(32) };

const MOST_STEPS = 1 << 22;

/** A search lowers the budget by this much in most trials, so that endless loops cost little. */
const stepsWithheld = globalVariable(32);

export function limitSteps(b: Builder, steps: Value): void {
  b.set(stepsWithheld, b.sub(constant(32, MOST_STEPS), b.umin(steps, MOST_STEPS)));
}

/** The steps of all trials of a search, by which it paces itself without a clock. */
export const STEP_METER: Table = { name: 'step meter', fields: 1, capacity: 1 };

export function meterSteps(b: Builder, { inputs }: Setting, steps: Value): void {
  if (inputs.random) b.write(STEP_METER, 0, 0, b.add(b.read(STEP_METER, 0), b.zext(steps, 64)));
}

export const OUT_OF_STEPS = 'the step budget ran out';

/** Call this on every edge that closes a cycle, with about the number of instructions in it. */
export function spendSteps(b: Builder, side: Side, steps: number | Value): void {
  const { policy } = side.setting;
  if (policy.runsAlone) return;
  // Large loop bodies still get some trips.
  const cost = typeof steps === 'number' ? constant(32, policy.interleaves ? steps : Math.min(steps, 256)) : steps;
  // The target gets more, so that it is seldom the one to run out.
  const budget = b.shl(b.sub(constant(32, MOST_STEPS), b.get(stepsWithheld)), side.role === 'target' ? 2 : 0);
  undecidedIf(b, b.ugt(b.add(b.increment(stepsTaken[side.role], cost), cost), budget), OUT_OF_STEPS);
  meterSteps(b, side.setting, cost);
}
