import { parentPort, workerData } from 'node:worker_threads';
import { printProgram } from '../../check/program.ts';
import { InputError } from '../../core/errors.ts';
import { resolvePass } from '../../passes/resolve.ts';
import { findLlvm } from '../../passes/toolchain/llvm.ts';
import { checkCase, type CorpusCase, meetsExpectation } from '../corpus.ts';
import { soundnessOf } from '../examine.ts';
import { programOf } from '../files.ts';
import { withSolver } from '../reduce-survey.ts';
import { type Fault, inputPathOf } from './format.ts';
import type { CaseReplay, EarlierFinding, FindingReplay, ReplayReport, ReplayRequest } from './replay.ts';

/** Another release of refute draws other inputs from the same seed, so a fix is believed only after many more, and the solver. */
const INPUTS_FOR_A_FIX = 50_000;

async function replayCase(entry: CorpusCase): Promise<CaseReplay> {
  if (entry.llvm !== undefined && !(await findLlvm(entry.llvm).catch(() => undefined))) return 'skipped';
  const records = await checkCase(entry);
  if (meetsExpectation(entry, records)) return 'passed';
  return { got: [...new Set(records.map(({ verdict, reason }) => [verdict, reason].filter(Boolean).join(': ')))].join('; ') };
}

async function replayFinding({ finding, spec, check }: EarlierFinding): Promise<FindingReplay> {
  const subject = soundnessOf(await resolvePass(spec));
  const program = await programOf(finding.before, inputPathOf(finding), spec);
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
      return {
        inputs,
        evidence: { reason, detail, witness: counterexample as Fault['witness'], after: after ? printProgram(after) : output },
      };
    }
    if (outcome.kind === 'unchanged' || result?.verdict === 'proved') return 'fixed';
    // A crash is fixed once there is an output, whether or not that can be checked.
    if (outcome.kind === 'changed' && finding.kind !== 'miscompile') return 'fixed';
    if (result?.verdict !== 'tested') return 'unknown';
  }
  return 'fixed';
}

const { cases, findings } = workerData as ReplayRequest;
const report = (message: ReplayReport): void => parentPort!.postMessage(message);

for (const [index, entry] of cases.entries()) report({ index, case: await replayCase(entry) });
for (const [index, earlier] of findings.entries()) {
  report({
    index,
    finding: await replayFinding(earlier).catch((error) => (error instanceof InputError ? 'unknown' : Promise.reject(error))),
  });
}
