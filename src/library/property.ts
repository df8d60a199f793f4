// Soundness as a fast-check property.
import fc from 'fast-check';
import { type Failure, soundnessOf } from '../findings/subjects/soundness.ts';
import type { CheckOptions } from '../compare/comparison.ts';
import { printProgram, type Program } from '../compare/program.ts';
import { llvmPrograms, mirPrograms } from '../generate/arbitraries.ts';
import type { Pass } from '../passes/pass.ts';
import { renderCounterexample } from '../report/terminal.ts';

function describe({ name }: Pass, { kind, reason, detail, after, output = '', counterexample }: Failure): string {
  const title = [`${kind} in ${name}`, reason, detail].filter(Boolean).join(': ');
  return [title, after ? printProgram(after) : output, counterexample && renderCounterexample(counterexample)]
    .filter(Boolean)
    .join('\n\n');
}

/**
 * The pass's output is valid and refines its input. Only runs in which the pass fired and the result could be judged
 * count towards `numRuns`, so a pass that never fires fails.
 */
export function soundness(
  pass: Pass,
  programs: fc.Arbitrary<Program> = pass.accepts === 'mir' ? mirPrograms(pass) : llvmPrograms(pass),
  options: CheckOptions = {},
): fc.IAsyncPropertyWithHooks<[Program]> {
  const subject = soundnessOf(pass);
  return fc.asyncProperty(programs, async (program) => {
    const [{ failure, result }] = await subject.examine([program], { prove: false, ...options });
    if (failure) throw new Error(describe(pass, failure));
    fc.pre(result?.verdict === 'tested' || result?.verdict === 'proved');
  });
}
