// Soundness for a compiler whose code is run.
import type { CheckOptions } from '../../compare/comparison.ts';
import { definedFunctions } from '../../compare/program.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import type { Backend, Execution, FunctionIn, Pass } from '../../passes/pass.ts';
import { type Examination, failureOf, gravityOf, type Subject } from './examination.ts';

const gravity = ({ result }: Execution): number => (result ? gravityOf(result) : Number.MAX_SAFE_INTEGER);

/** With `looksAtIr`, a program whose code is not found wrong also has llc's passes on IR checked. */
export function executedSoundness(pass: Pass, backend: Backend, looksAtIr = !backend.runsCode): Subject {
  async function examinationOf(fn: FunctionIn, { result, failure }: Execution, options: CheckOptions): Promise<Examination> {
    const before = fn.module;
    if (failure) return { outcome: failure, failure: failureOf(before, failure, undefined) };
    // No program stands for the code, so the outcome only tells that there is some.
    const outcome = { kind: 'changed', after: before } as const;
    if (result?.verdict === 'incorrect') {
      const output = options.explain === false ? undefined : await backend.assemblyOf(fn);
      const found = { ...failureOf(before, outcome, result)!, after: undefined, output, function: fn.name, ranOn: result.ranOn };
      return { outcome, result, failure: found };
    }
    const wrong = looksAtIr ? await backend.wrongPassOnIr(fn, { prove: false, ...options }) : undefined;
    if (!wrong) return { outcome, result };
    return {
      outcome,
      result: wrong.result,
      failure: { ...failureOf(before, outcome, wrong.result)!, after: wrong.after, pass: wrong.pass },
    };
  }

  return {
    pass,
    async examine(programs, options) {
      const groups = (programs as readonly LlvmModule[]).map((module) =>
        definedFunctions(module).map((name) => ({ module, name })),
      );
      const guided = options.guided ?? options.inputs === undefined;
      const executions = (await backend.test(groups.flat(), { ...options, guided })).values();
      const examinations: Examination[] = [];
      for (const functions of groups) {
        const tested = functions.map((fn) => ({ fn, execution: executions.next().value! }));
        const [gravest] = tested.sort((a, b) => gravity(b.execution) - gravity(a.execution));
        examinations.push(
          gravest ? await examinationOf(gravest.fn, gravest.execution, options) : { outcome: { kind: 'unchanged' } },
        );
      }
      return examinations;
    },
  };
}
