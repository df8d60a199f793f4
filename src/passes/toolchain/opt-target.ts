// Tells a target that is missing or misspelt from a fault of a pass.
import { GPUS } from '../../amdgpu/gpus.ts';
import { didYouMean } from '../../support/spelling.ts';
import type { PassSpec } from '../spec.ts';
import type { Llvm } from './llvm.ts';
import { passNeedingTarget } from './opt-pipeline.ts';
import { type ToolOutcome, ToolUsageError } from './tool.ts';

const NO_TARGET_MACHINE = /requires TargetMachine|without a target machine/;

function hasTriple({ triple, toolOptions = [] }: PassSpec, input: string): boolean {
  return !!triple || toolOptions.some((option) => /^--?mtriple\b/.test(option)) || /^\s*target\s+triple\s*=\s*"[^"]/m.test(input);
}

/** opt only warns of a processor that it does not know. It then goes on with another, or aborts. */
function requireKnownProcessor(llvm: Llvm, { gpu, toolOptions = [] }: PassSpec, log: string): void {
  const asked = [gpu, ...toolOptions.map((option) => option.replace(/^--?mcpu=/, ''))];
  const unknown = asked.find((name) => name !== undefined && log.includes(`'${name}' is not a recognized processor`));
  if (unknown === undefined) return;
  const gpus = GPUS.filter(({ since }) => since <= llvm.version).map(({ name }) => name);
  const hint = didYouMean(unknown, gpus) || ' `llc -mtriple=TRIPLE -mcpu=help` lists them.';
  throw new ToolUsageError(`opt ${llvm.release} does not know the processor \`${unknown}\`.${hint}`);
}

/** The outcome of a run of `opt` on `input`, unless the target is to blame for it. */
export function unlessTargetIsWrong(
  llvm: Llvm,
  spec: PassSpec & { passes: string },
  input: string,
  outcome: ToolOutcome,
): ToolOutcome {
  const log = outcome.kind === 'done' ? outcome.stderr : (outcome.log ?? '');
  requireKnownProcessor(llvm, spec, log);
  // A test may say -mcpu to no effect, but a user who does has forgotten something.
  if (spec.gpu !== undefined && !spec.confined && !hasTriple(spec, input))
    throw new ToolUsageError(`the processor \`${spec.gpu}\` means nothing without a target. Name one with --mtriple`);
  if (outcome.kind !== 'crashed') return outcome;
  const needy = passNeedingTarget(spec.passes);
  if (!NO_TARGET_MACHINE.test(log) && (needy === undefined || hasTriple(spec, input))) return outcome;
  return { kind: 'rejected', message: `${needy ?? spec.passes} needs a target that this opt has. Name one with --mtriple`, log };
}
