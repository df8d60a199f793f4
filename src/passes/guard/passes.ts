// Which passes may come from a stranger.
import { Unsupported } from '../../support/errors.ts';
import { withSuggestion } from '../toolchain/opt-pipeline.ts';
import { leavesOf, parsePipeline, type Pipeline, type PipelineStep, printPipeline, stepName } from '../toolchain/pipeline.ts';
import { ToolUsageError } from '../toolchain/tool.ts';
import type { KnownTool } from './known-tool.ts';
import { soundsHarmless } from './options.ts';
import {
  ADAPTORS,
  BACK_ENDS,
  BEHAVIOUR_CHANGERS,
  DORMANT_BEHAVIOUR_CHANGERS,
  IR_PASSES,
  MACHINE_PASSES,
  OBSERVERS,
} from './pass-names.ts';

/** Words and numbers, with nothing that a path needs and nothing at which LLVM would split a pipeline. */
const PLAIN_STEP = /^[\w-]+(?:<([\w;=-]*)>)?$/;

const changesBehaviour = (name: string): Unsupported => new Unsupported(`${name} is meant to change what a program does`);

/** For a pipeline from anyone: what such a pass does to a program is no miscompile. */
export function refuseBehaviourChangers(passes: string): void {
  const changer = leavesOf(parsePipeline(passes))
    .map(stepName)
    .find((name) => BEHAVIOUR_CHANGERS.has(name));
  if (changer !== undefined) throw changesBehaviour(changer);
}

function isKnownHarmless(name: string): boolean {
  return IR_PASSES.has(name) || MACHINE_PASSES.has(name) || (BACK_ENDS.has(name.split('-')[0]) && soundsHarmless(name));
}

/** A name that `opt` does not list either is a mistake in the command. */
async function refusalOfUnknown(name: string, tool: KnownTool): Promise<Error> {
  const llvm = tool.name === 'opt' ? await tool.llvm() : undefined;
  const isListed = (await tool.passUnit(name)) !== undefined || (await tool.option(name))?.kind === 'pass';
  if (llvm && !isListed) return withSuggestion(llvm, new ToolUsageError(`unknown pass name '${name}'`));
  return new Unsupported(`the pass ${name} is not known to be harmless. If you trust it, name it with --passes`);
}

async function requireHarmlessStep(step: PipelineStep, tool: KnownTool): Promise<void> {
  const name = stepName(step);
  if (BEHAVIOUR_CHANGERS.has(name) || DORMANT_BEHAVIOUR_CHANGERS.has(name)) throw changesBehaviour(name);
  const plain = PLAIN_STEP.exec(step.text);
  const parameters = plain?.[1]?.split(/[;=]/) ?? [];
  if (!plain || !parameters.every(soundsHarmless)) throw new Unsupported(`\`${step.text.slice(0, 200)}\` could name a file`);
  if (!ADAPTORS.has(name) && !isKnownHarmless(name)) throw await refusalOfUnknown(name, tool);
}

async function guardSteps(pipeline: Pipeline, tool: KnownTool, leftOut: string[]): Promise<Pipeline> {
  const kept: PipelineStep[] = [];
  for (const step of pipeline) {
    if (!step.inner && OBSERVERS.test(stepName(step))) {
      leftOut.push(step.text);
      continue;
    }
    await requireHarmlessStep(step, tool);
    const inner = step.inner && (await guardSteps(step.inner, tool, leftOut));
    if (inner?.length !== 0) kept.push({ text: step.text, inner });
  }
  return kept;
}

/** The pipeline printed afresh, without the passes that only observe. Throws if any other is not known to be harmless. */
export async function guardPipeline(text: string, tool: KnownTool): Promise<{ passes: string; leftOut: string[] }> {
  const leftOut: string[] = [];
  return { passes: printPipeline(await guardSteps(parsePipeline(text), tool, leftOut)), leftOut };
}
