// The real `opt` as a pass.
import { printProgram, type Program, textOf } from '../../compare/program.ts';
import { InputError } from '../../support/errors.ts';
import { type MergedModule, mergeModules } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import type { Pass, PassOutcome, Stage } from '../pass.ts';
import { optionsOf, type PassSpec } from '../spec.ts';
import { type BatchFailure, runNarrowing } from './batch.ts';
import type { Llvm } from './llvm.ts';
import { OptBatch, outcomeOf, readOutput, withoutTargetAttributes } from './opt-batch.ts';
import { countedRewrites } from './opt-counters.ts';
import { optArguments, withPipeline, withSuggestion } from './opt-pipeline.ts';
import { unlessTargetIsWrong } from './opt-target.ts';
import { Patience } from './patience.ts';
import { parsePipeline, passCatalogue, type PipelineStep, stepName } from './pipeline.ts';
import { runTool, type ToolFailure, type ToolOptions, type ToolOutcome, ToolUsageError } from './tool.ts';

/** Halving finds a failure among so few as quickly as a second run that traces the passes. */
const FEW = 4;

/** `opt` has verified what it printed, so a failure to read it is refute's, and no finding. */
function unlessUnreadable<T>(read: () => T): T | ToolFailure {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: 'rejected', message: `refute cannot read what opt wrote: ${error.message}` };
  }
}

/** The dumps of `-print-changed`, each with the pass that made it. The first is the input. */
function dumpsOf(log: string): { pass: string; perFunction: boolean; text: string }[] {
  const parts = log.split(/^(?:; )?\*\*\* IR (.*) \*\*\*$/m);
  return parts.flatMap((heading, index) => {
    const match = index % 2 === 1 && /^Dump (?:At Start|After (.*?) on (.))/.exec(heading);
    if (!match || !parts[index + 1].includes('; ModuleID')) return [];
    // The other units are `[module]` and a `(cycle, of, functions)`.
    return { pass: match[1] ?? '', perFunction: !'[('.includes(match[2]), text: parts[index + 1] };
  });
}

export async function optPass(llvm: Llvm, given: PassSpec): Promise<Pass> {
  const spec = await withPipeline(llvm, { ...given, llvm: llvm.name });
  const common = optArguments(llvm, spec);
  const mergesFunctions = common.some((word) => /merge-?func/.test(word));
  const patience = new Patience();

  async function opt(options: readonly string[], text: string, limits: ToolOptions = {}): Promise<ToolOutcome> {
    try {
      const ran = await runTool(llvm, 'opt', [...options, ...common], text, { ...limits, ...spec });
      const outcome = unlessTargetIsWrong(llvm, spec, text, ran);
      return outcome.kind === 'done' ? { ...outcome, stdout: withoutTargetAttributes(outcome.stdout, text) } : outcome;
    } catch (error) {
      throw error instanceof ToolUsageError ? await withSuggestion(llvm, error) : error;
    }
  }

  /** Text that was pasted from somewhere may need to be printed afresh before `opt` takes it. */
  async function optOnOne(options: readonly string[], program: Program, limits?: ToolOptions): Promise<ToolOutcome> {
    const outcome = await opt(options, textOf(program), limits);
    if (outcome.kind !== 'rejected' || textOf(program) === printProgram(program)) return outcome;
    const second = await opt(options, printProgram(program), limits);
    return second.kind === 'rejected' ? outcome : second;
  }

  async function attemptOne(module: LlvmModule, seconds?: number): Promise<PassOutcome[] | BatchFailure> {
    const outcome = await optOnOne(['-S'], module, { seconds });
    if (outcome.kind === 'hung') patience.lose();
    return outcome.kind === 'done' ? unlessUnreadable(() => [outcomeOf(module, readOutput(outcome.stdout))]) : outcome;
  }

  async function attempt(modules: readonly LlvmModule[], merged?: MergedModule): Promise<PassOutcome[] | BatchFailure> {
    if (modules.length === 1) return attemptOne(modules[0], patience.secondsFor(textOf(modules[0]), false));
    const batch = new OptBatch(modules, merged ?? mergeModules(modules)[0], mergesFunctions);
    const outcome = await opt(['-S'], batch.text, { seconds: patience.secondsFor(batch.text, true), tellsWhereItHung: true });
    if (outcome.kind === 'done') {
      const outcomes = unlessUnreadable(() => batch.outcomes(outcome.stdout));
      if (!Array.isArray(outcomes)) return outcomes;
      for (const [member, found] of outcomes.entries()) {
        if (batch.isEntangled(found)) [outcomes[member]] = await runNarrowing([modules[member]], attempt);
      }
      return outcomes;
    }
    const suspect = batch.suspectIn(outcome.log ?? '');
    const mayTellMore = outcome.kind === 'crashed' || outcome.kind === 'invalid';
    if (suspect !== undefined || !mayTellMore || modules.length <= FEW) return { ...outcome, suspect };
    const traced = await opt(['-disable-output', '-debug-pass-manager', '-verify-each'], batch.text);
    return { ...outcome, suspect: traced.kind === 'done' ? undefined : batch.suspectIn(traced.log ?? '') };
  }

  return {
    name: spec.passes,
    accepts: 'llvm',
    triple: spec.triple,
    gpu: spec.gpu,
    llvmVersion: llvm.version,
    options: optionsOf(spec),

    async isPerFunction() {
      const catalogue = await passCatalogue(llvm);
      const isLocal = (name: string): boolean => name === 'verify' || ['function', 'loop'].includes(catalogue.get(name) ?? '');
      const isNested = (step: PipelineStep): boolean => step.inner !== undefined && /^(?:function|loop)\b/.test(step.text);
      return parsePipeline(spec.passes).every((step) => isNested(step) || isLocal(stepName(step)));
    },

    async run(programs) {
      const modules = programs as readonly LlvmModule[];
      // A program that comes alone may be a user's large one, and always gets the usual time.
      if (modules.length === 1) return runNarrowing(modules, () => attemptOne(modules[0]));
      const outcomes: PassOutcome[] = [];
      for (const merged of mergeModules(modules)) {
        const members = merged.members.map((index) => modules[index]);
        const found = await runNarrowing(members, (batch) => attempt(batch, batch === members ? merged : undefined));
        for (const [position, index] of merged.members.entries()) outcomes[index] = found[position];
      }
      return outcomes;
    },

    async stages(program) {
      const outcome = await optOnOne(['-disable-output', '-print-changed', '-print-module-scope'], program);
      if (outcome.kind !== 'done') return [];
      const log = withoutTargetAttributes(outcome.stderr, textOf(program));
      const dumps = dumpsOf(log).map(({ text, ...step }) => ({ ...step, module: readOutput(text) }));
      return dumps.slice(1).map(({ module, ...step }, index): Stage => ({ ...step, before: dumps[index].module, after: module }));
    },

    rewrites: (program) => countedRewrites(llvm, spec.passes, (options) => optOnOne(options, program)),

    async history(program) {
      return (await import('./history/history.ts')).historyOf(llvm, textOf(program), opt);
    },
  };
}
