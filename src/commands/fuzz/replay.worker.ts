// What a worker does to replay one case of the corpus, or one earlier finding.
import type { CheckOptions } from '../../compare/comparison.ts';
import { printProgram } from '../../compare/program.ts';
import { InputError, MissingTool } from '../../support/errors.ts';
import { serve } from '../../support/processes/pool-worker.ts';
import { findLlvm } from '../../passes/toolchain/llvm.ts';
import { checkCase, type CorpusCase, meetsExpectation } from './corpus.ts';
import { programOf } from '../../passes/input-files.ts';
import { type FuzzTarget, subjectOf } from '../../campaign/units/target.ts';
import { causeOf } from '../../findings/causes/cause.ts';
import { withUndefClass } from '../../findings/causes/known-classes.ts';
import { withSolver } from '../../findings/minimize/failures.ts';
import type { Fault, StoredFinding } from '../../findings/store/format.ts';
import { inputPathOf } from '../../findings/store/ids.ts';

export interface EarlierFinding {
  readonly finding: StoredFinding;
  /** From the command line or the campaign's file. Nothing that a store holds is run. */
  readonly target: FuzzTarget;
  readonly check: CheckOptions;
}

type Evidence = Pick<StoredFinding, 'reason' | 'detail' | 'witness' | 'after' | 'presentSignature'>;

export type CaseReplay = 'passed' | 'skipped' | { readonly got: string };
export type FindingReplay = 'fixed' | 'unknown' | { readonly inputs: number; readonly evidence: Evidence };

/** Another release of refute draws other inputs from the same seed, so a fix is believed only after many more, and the solver. */
const INPUTS_FOR_A_FIX = 50_000;

async function replayCase(entry: CorpusCase): Promise<CaseReplay> {
  if (entry.llvm !== undefined && !(await findLlvm(entry.llvm).catch(() => undefined))) return 'skipped';
  const records = await checkCase(entry).catch((error) => (error instanceof MissingTool ? undefined : Promise.reject(error)));
  if (!records) return 'skipped';
  if (meetsExpectation(entry, records)) return 'passed';
  return { got: [...new Set(records.map(({ verdict, reason }) => [verdict, reason].filter(Boolean).join(': ')))].join('; ') };
}

async function tryAgain({ finding, target, check }: EarlierFinding): Promise<FindingReplay> {
  const subject = await subjectOf(target);
  const program = await programOf(finding.before, inputPathOf(finding), target.spec);
  const efforts = [
    [subject, check.inputs!],
    [subject, check.inputs! + INPUTS_FOR_A_FIX],
    [withSolver(subject), check.inputs!],
  ] as const;
  for (const [judge, inputs] of efforts) {
    const [{ outcome, result, failure }] = await judge.examine([program], { ...check, inputs, prove: false });
    if (failure) {
      const { kind, reason, detail, counterexample, after, output = '' } = failure;
      if (kind !== finding.kind) return 'unknown';
      const [classed] = await withUndefClass(subject, [failure], { ...check, inputs, prove: false });
      const { signature } = await causeOf(subject.pass, classed, { ...check, inputs });
      const presentSignature = signature === finding.signature ? undefined : signature;
      const witness = counterexample as Fault['witness'];
      return { inputs, evidence: { reason, detail, witness, after: after ? printProgram(after) : output, presentSignature } };
    }
    if (outcome.kind === 'unchanged' || result?.verdict === 'proved') return 'fixed';
    // A crash is fixed once there is an output, whether or not that can be checked.
    if (outcome.kind === 'changed' && finding.kind !== 'miscompile') return 'fixed';
    if (result?.verdict !== 'tested') return 'unknown';
  }
  return 'fixed';
}

function replayFinding(earlier: EarlierFinding): Promise<FindingReplay> {
  return tryAgain(earlier).catch((error) => (error instanceof InputError ? 'unknown' : Promise.reject(error)));
}

const tasks = { replayCase, replayFinding };
export type ReplayTasks = typeof tasks;
export default serve(tasks);
