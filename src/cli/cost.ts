// The options of `check` and `fuzz` that turn from correctness to cost.
import { InputError } from '../support/errors.ts';
import type { CostSpec } from '../passes/cost.ts';
import { textOption } from './options.ts';

const COST = 'Cost:';

export const costOptions = {
  cost: {
    type: 'boolean',
    describe: 'Look for programs that get dearer: in additions with --pass, else in machine instructions',
    group: COST,
  },
  good: textOption('With --cost, the LLVM to compare --llvm with', COST),
} as const;

export function costSpecOf({ cost, good }: { cost?: boolean; good?: string }): CostSpec | undefined {
  if (!cost && good !== undefined)
    throw new InputError('--good goes with --cost here; to find a miscompile between two releases, use `refute triage`');
  return cost ? { good } : undefined;
}
