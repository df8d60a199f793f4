// The pipelines that `opt -passes` takes.
import { InputError } from '../../support/errors.ts';
import { type Llvm, toolPath } from './llvm.ts';
import { runProcess } from '../../support/processes/process.ts';

export interface PipelineStep {
  /** With its parameters: `simplifycfg<no-keep-loops>`. */
  readonly text: string;
  /** Of an adaptor such as `function(...)`. */
  readonly inner?: Pipeline;
}
export type Pipeline = readonly PipelineStep[];

const MAX_NESTING = 32;

/** A step that is still being read. */
interface OpenStep {
  text: string;
  inner?: OpenStep[];
}

export function parsePipeline(text: string): Pipeline {
  const open: OpenStep[][] = [[]];
  const malformed = (): InputError => new InputError(`the parentheses of the pipeline \`${text.slice(0, 200)}\` do not match`);
  for (const [token] of text.matchAll(/(?:[^,()<]|<[^<>]*>|<)+|[()]/g)) {
    const steps = open.at(-1)!;
    if (token === '(') {
      if (steps.length === 0) throw malformed();
      if (open.length > MAX_NESTING)
        throw new InputError(`the pipeline is nested more deeply than the limit of ${MAX_NESTING} levels`);
      const inner: OpenStep[] = [];
      steps.at(-1)!.inner = inner;
      open.push(inner);
    } else if (token === ')') {
      if (open.length === 1) throw malformed();
      open.pop();
    } else if (token.trim() !== '') steps.push({ text: token.trim() });
  }
  if (open.length > 1) throw malformed();
  return open[0];
}

export function printPipeline(pipeline: Pipeline): string {
  return pipeline.map(({ text, inner }) => (inner ? `${text}(${printPipeline(inner)})` : text)).join(',');
}

export function stepName(step: PipelineStep): string {
  return step.text.split('<')[0];
}

/** The passes themselves, in order, without their adaptors. */
export function leavesOf(pipeline: Pipeline): PipelineStep[] {
  return pipeline.flatMap((step) => (step.inner ? leavesOf(step.inner) : [step]));
}

/** Replaces each pass, or drops it for `undefined`. An adaptor goes when it has nothing left. */
export function mapLeaves(pipeline: Pipeline, replace: (step: PipelineStep) => PipelineStep | undefined): Pipeline {
  return pipeline.flatMap((step) => {
    if (!step.inner) return replace(step) ?? [];
    const inner = mapLeaves(step.inner, replace);
    return inner.length > 0 ? { text: step.text, inner } : [];
  });
}

/** What a pass runs on. */
export type PassUnit = 'module' | 'cgscc' | 'function' | 'loop' | 'machine' | 'analysis';

const catalogues = new Map<string, Promise<ReadonlyMap<string, PassUnit>>>();

async function readCatalogue(opt: string): Promise<ReadonlyMap<string, PassUnit>> {
  const catalogue = new Map<string, PassUnit>();
  let unit: PassUnit = 'module';
  for (const line of (await runProcess(opt, ['--print-passes'], { seconds: 20 })).stdout.split('\n')) {
    const heading = /^(module|cgscc|function|loop|machine)/.exec(line.toLowerCase());
    const name = line.trim().split('<')[0];
    if (heading) unit = line.includes('analyses') ? 'analysis' : (heading[1] as PassUnit);
    else if (name !== '' && (catalogue.get(name) ?? 'analysis') === 'analysis') catalogue.set(name, unit);
  }
  return catalogue;
}

/** The passes that this `opt` knows. */
export function passCatalogue(llvm: Llvm): Promise<ReadonlyMap<string, PassUnit>> {
  const opt = toolPath(llvm, 'opt');
  if (!catalogues.has(opt)) catalogues.set(opt, readCatalogue(opt));
  return catalogues.get(opt)!;
}
