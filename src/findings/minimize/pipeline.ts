// Shortens a pipeline to the pass that is to blame, and drops the options that do not matter.
import type { Program } from '../../compare/program.ts';
import { resolvePass } from '../../passes/resolve.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { findLlvm } from '../../passes/toolchain/llvm.ts';
import { expandPipeline } from '../../passes/toolchain/opt-pipeline.ts';
import { leavesOf, mapLeaves, parsePipeline, type Pipeline, printPipeline, stepName } from '../../passes/toolchain/pipeline.ts';
import type { Failure } from '../subjects/soundness.ts';

export interface Fault {
  readonly spec: PassSpec;
  readonly failure: Failure;
}

/** The failure of the program under the spec, if it is of the kind being reduced. */
export type Retry = (spec: PassSpec, program: Program) => Promise<Failure | undefined>;

function keeping(pipeline: Pipeline, keeps: (position: number) => boolean): string {
  let position = 0;
  return printPipeline(mapLeaves(pipeline, (step) => (keeps(position++) ? step : undefined)));
}

class PipelineReducer {
  fault: Fault;
  readonly #retry: Retry;

  constructor(fault: Fault, retry: Retry) {
    this.fault = fault;
    this.#retry = retry;
  }

  get #pipeline(): Pipeline {
    return parsePipeline(this.fault.spec.passes ?? '');
  }

  async accepts(change: Partial<PassSpec>, program = this.fault.failure.before): Promise<boolean> {
    const spec = { ...this.fault.spec, ...change };
    const failure = await this.#retry(spec, program);
    if (failure) this.fault = { spec, failure };
    return failure !== undefined;
  }

  /** Bisects to a prefix whose last pass turns right code into wrong code, and gives that pass its own input. */
  async isolate(): Promise<void> {
    const pipeline = this.#pipeline;
    let [right, wrong] = [0, leavesOf(pipeline).length];
    while (wrong - right > 1) {
      const middle = (right + wrong) >> 1;
      if (await this.accepts({ passes: keeping(pipeline, (position) => position < middle) })) wrong = middle;
      else right = middle;
    }
    if (right === 0) return;
    const {
      spec,
      failure: { before },
    } = this.fault;
    const [outcome] = await (
      await resolvePass({ ...spec, passes: keeping(pipeline, (position) => position < right) })
    ).run([before]);
    await this.accepts(
      { passes: keeping(pipeline, (position) => position === right) },
      outcome.kind === 'changed' ? outcome.after : before,
    );
  }

  /** For a fault that needs several passes in one run, as one with a stale analysis does. */
  async dropPasses(): Promise<void> {
    const count = (): number => leavesOf(this.#pipeline).length;
    for (let size = count() >> 1; size > 0; size >>= 1) {
      for (let start = 0; start < count() && size < count();) {
        const passes = keeping(this.#pipeline, (position) => position < start || position >= start + size);
        if (!(await this.accepts({ passes }))) start += size;
      }
    }
  }

  /** `function(gvn<no-pre>)` reads better as `gvn`. */
  async respell(): Promise<void> {
    const leaves = leavesOf(this.#pipeline);
    for (const passes of new Set([leaves.map(stepName).join(','), printPipeline(leaves)])) {
      if (passes === this.fault.spec.passes || (await this.accepts({ passes }))) return;
    }
  }

  async dropOptions(): Promise<void> {
    for (const option of this.fault.spec.toolOptions ?? []) {
      await this.accepts({ toolOptions: this.fault.spec.toolOptions!.filter((other) => other !== option) });
    }
  }
}

export async function reducePipeline(fault: Fault, retry: Retry): Promise<Fault> {
  const { passes, llvm, pass, command } = fault.spec;
  if ((pass ?? command) !== undefined) return fault;
  const reducer = new PipelineReducer(fault, retry);
  if (passes !== undefined) {
    const expanded =
      fault.failure.before.language === 'llvm' ? await expandPipeline(await findLlvm(llvm), { ...fault.spec, passes }) : passes;
    if (expanded !== passes) await reducer.accepts({ passes: expanded });
    await reducer.isolate();
    await reducer.dropPasses();
    await reducer.respell();
  }
  await reducer.dropOptions();
  return reducer.fault;
}
