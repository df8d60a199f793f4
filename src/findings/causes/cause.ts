// What a minimal failure is blamed on: a pass, a step of it, and the signature that follows from those.
import type { CheckOptions } from '../../compare/comparison.ts';
import { loadSpace } from '../../generate/spaces.ts';
import type { Change, ProgramSpace } from '../../generate/space.ts';
import type { Blame, Pass } from '../../passes/pass.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import type { Failure } from '../subjects/soundness.ts';
import { mendingRepair } from './promise.ts';
import { gistOf, listed, operationsIn } from './signature.ts';
import { isWrong, type Step, wrongStep } from './step.ts';

export interface Cause {
  readonly pass: string;
  readonly step?: Step;
  readonly blame?: Blame;
  readonly signature: string;
}

/** They come with any loop or branch, in forms that have no bearing on the fault. */
const CONTROL = ['phi', 'br', 'icmp', 'add'];
/** A rule that is seldom broken tells more than the operations that broke it. */
const RARE_RULES = /volatile|atomic|alignment|metadata/;

/** Where these are rewritten, what takes their place follows from the types and the bounds, and not from the fault. */
const MANY_FORMS = /^(phi|load|store|mem(set|cpy|move))$/;

/** The operations that the step did away with, or else those that it touched, and the ones that it brought in. */
function inWords({ removed, added, introduced, circumstances }: Change): string {
  const gone = removed.filter((kind) => !added.includes(kind));
  const touched = gone.length > 0 ? gone : removed;
  const telling = touched.includes('phi') ? ['phi', ...touched.filter((kind) => !CONTROL.includes(kind))] : touched;
  const matched = listed([...telling, ...circumstances]);
  const showsResult = introduced.length > 0 && !touched.some((kind) => MANY_FORMS.test(kind));
  return showsResult ? `${matched} => ${listed(introduced)}`.trim() : matched;
}

/** The flag, attribute or metadata without which the step would be right. */
function wrongPromise(space: ProgramSpace, step: Step, options: CheckOptions): string | undefined {
  // A fault that only the solver finds would seem to go with any of them.
  const repair = isWrong(step, options) ? mendingRepair(space, step, options) : undefined;
  return repair && [`wrong ${repair.promise}`, listed(repair.circumstances)].filter(Boolean).join(' with ');
}

/** Where nothing tells what the pass did, every operation of a minimal input counts. */
async function rewriteIn(failure: Failure, step: Step | undefined, options: CheckOptions): Promise<string> {
  const { before, after } = step ?? failure;
  const space = await loadSpace(before.language);
  const everything = listed(operationsIn(space.describe(before)));
  if (failure.kind !== 'miscompile' || after?.language !== before.language) return everything;
  const rule = RARE_RULES.test(failure.detail ?? '') ? failure.detail : undefined;
  const change = (): string => inWords(space.change(before, after)) || everything;
  return wrongPromise(space, { before, after }, options) ?? rule ?? change();
}

async function blameFor(
  { backend }: Pass,
  { before, function: name }: Failure,
  options: CheckOptions,
): Promise<Blame | undefined> {
  return name === undefined || before.language !== 'llvm' ? undefined : backend?.blame({ module: before, name }, options);
}

export async function causeOf(pass: Pass, failure: Failure, options: CheckOptions): Promise<Cause> {
  const quietly = { ...options, explain: false, prove: false };
  const step = await wrongStep(pass, failure, quietly).catch(unlessOutOfTime);
  const blame = await blameFor(pass, failure, options).catch(unlessOutOfTime);
  const name = failure.pass ?? blame?.pass ?? step?.pass ?? pass.name;
  const { kind, knownClass, reason } = failure;
  const saysItself = kind === 'invalid output' || knownClass !== undefined || /Assertion|LLVM ERROR|UNREACHABLE/.test(reason);
  // Each back end has faults of its own. A pipeline reports `instcombine` as `InstCombinePass`.
  const owner = [pass.backend?.name, name]
    .filter(Boolean)
    .join(' ')
    .replace(/Pass$|-|<O\w>/g, '')
    .toLowerCase();
  const parts = [owner, knownClass ?? kind, gistOf(failure), saysItself ? '' : await rewriteIn(failure, step, quietly)];
  return { pass: name, step, blame, signature: parts.filter(Boolean).join(': ') };
}
