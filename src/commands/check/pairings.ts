// From a job to the pairs of programs that it asks to compare.
import type { CheckOptions } from '../../compare/comparison.ts';
import { definedFunctions, type Program } from '../../compare/program.ts';
import { isTimeUp, OutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { didYouMean } from '../../support/spelling.ts';
import { referencedByOthers } from '../../llvm/edit/references.ts';
import type { Pass } from '../../passes/pass.ts';
import { namesPass, optionsOf, type PassSpec } from '../../passes/spec.ts';
import { type OptionUse, originOf } from './option-use.ts';
import { appliesPass, type CheckJob } from './plan.ts';
import { type CheckRecord, outOfTime, withoutInputs } from './record.ts';
import type { Workers } from './workers.ts';
import { displayName, programOf, readProgram, readRunLines, readText } from '../../passes/input-files.ts';

export interface Pairing {
  readonly before: Program;
  readonly after: Program;
  /** The functions of each side. By default they are matched by name. */
  readonly names?: readonly (readonly [source: string, target: string])[];
  /** As in `CheckOptions`. */
  readonly perFunction?: boolean;
  /** What made `after`, if a pass did. */
  readonly pass?: Pass;
  /** Functions that are the same on both sides get no record. */
  readonly changedOnly?: boolean;
  /** The one function to compare. */
  readonly only?: string;
  /** A pass of LLVM made `after`. */
  readonly isByLlvm?: boolean;
  /** What each of its records says besides the result. */
  readonly labels: Pick<CheckRecord, 'file' | 'pass' | 'reversed' | 'leftOut' | 'isStage'>;
  /** The arguments of `refute check` that lead to it. */
  readonly replay: readonly string[];
}

/** Work that is put off, which lets earlier results out first. */
export interface Deferred {
  readonly later: readonly Preparation[];
  /** Each waits its turn for a worker, so that more may be under way than there are jobs. */
  readonly waitsForWorkers?: boolean;
}

/** A record stands for what could not be compared. */
export type Prepared = Pairing | CheckRecord | Deferred;
export type Preparation = () => Promise<readonly Prepared[]>;

export interface PairingRequest {
  readonly spec: PassSpec;
  readonly options?: CheckOptions;
  readonly eachPass?: boolean;
  readonly functions?: readonly string[];
  readonly sourceName?: string;
  readonly targetName?: string;
  readonly workers?: Workers;
}

export function requireFunction(program: Program, name: string): string {
  const names = definedFunctions(program);
  if (names.includes(name)) return name;
  throw new InputError(`no function @${name} is defined here.${didYouMean(name, names)}`, { file: program.file });
}

function namedPair(before: Program, after: Program, { sourceName, targetName }: PairingRequest): Pairing['names'] {
  if (sourceName === undefined && targetName === undefined) return undefined;
  const [source, target] = before === after ? ['src', 'tgt'] : [targetName!, sourceName!];
  return [[requireFunction(before, sourceName ?? source), requireFunction(after, targetName ?? target)]];
}

/** `@src` with `@tgt`, `@src1` with `@tgt1`, `@src_x` with `@tgt_x`. The errors are for functions that lack their partner. */
function pairsWithin(program: Program): { names: [string, string][]; errors: CheckRecord[] } {
  const defined = new Set(definedFunctions(program));
  const partnerOf = (name: string): string => (name.startsWith('src') ? 'tgt' : 'src') + name.slice(3);
  const isCallee = (name: string): boolean => program.language === 'llvm' && referencedByOthers(program).has(name);
  const sources = [...defined].filter((name) => name.startsWith('src') && defined.has(partnerOf(name)));
  const lonely = [...defined].filter(
    (name) => /^(?:src|tgt)(?:\d.*|[_.].*)?$/s.test(name) && !defined.has(partnerOf(name)) && !isCallee(name),
  );
  return {
    names: sources.map((name) => [name, partnerOf(name)]),
    errors: lonely.map((name) =>
      withoutInputs(program.file, name, 'error', `there is no @${partnerOf(name)} to compare it with`),
    ),
  };
}

function pairFiles(before: Program, after: Program, request: PairingRequest): Pairing['names'] {
  const named = namedPair(before, after, request);
  if (named) return named;
  const [sources, targets] = [definedFunctions(before), definedFunctions(after)];
  const known = new Set(targets);
  const isWholeModule = after.language === 'llvm' && (sources.length === 0 || targets.length === 0);
  if (isWholeModule || sources.some((name) => known.has(name))) return undefined;
  if (sources.length === 1 && targets.length === 1) return [[sources[0], targets[0]]];
  throw new InputError(`no function here has the name of one in ${after.file}. Name a pair with --src-fn and --tgt-fn`, {
    file: before.file,
  });
}

async function prepare({ path, against }: CheckJob, request: PairingRequest, use: OptionUse): Promise<Prepared[]> {
  const { spec } = request;
  const file = displayName(path);
  if (isTimeUp()) throw new OutOfTime();
  const text = await readText(path, spec.llvm);
  const before = await programOf(text, file, spec);
  const hasVariables = before.language === 'llvm' && before.globals.size > 0 && against !== undefined;
  if (definedFunctions(before).length === 0 && !hasVariables) throw new InputError('no function is defined here', { file });
  const replay = [path, ...(against === undefined ? [] : [against]), ...optionsOf(spec)];
  function given(after: Program, names: Pairing['names']): Pairing {
    use.note('given', before.language === 'mir' ? 'mir' : after.language);
    return { before, after, names, labels: { file }, replay };
  }

  if (against !== undefined) {
    const after = await readProgram(against, { ...spec, gpu: spec.gpu ?? (before.language === 'mir' ? before.gpu : undefined) });
    return [given(after, pairFiles(before, after, request))];
  }
  if (appliesPass(spec, before.language === 'mir')) {
    use.note(originOf(spec), before.language);
    return (await import('./passes.ts')).throughPass(path, before, spec, request);
  }
  if (before.language === 'mir' && /^# Machine code for function /m.test(text)) {
    use.note('log', 'mir');
    return (await import('./dumps.ts')).pairDumps(text, before, replay);
  }
  const named = namedPair(before, before, request);
  if (named) return [given(before, named)];
  const { names, errors } = pairsWithin(before);
  if (names.length > 0) return [given(before, names), ...errors];
  const runs = await readRunLines(text, spec.llvm);
  if (runs.length > 0) {
    use.note('tool', before.language);
    return (await import('./passes.ts')).throughRunLines(path, text, before, runs, request);
  }
  if (errors.length > 0) return errors;
  if (spec.triple !== undefined && before.language === 'llvm') {
    use.note('tool', before.language);
    return (await import('./passes.ts')).throughPass(path, before, { ...spec, tool: 'llc' }, request);
  }
  throw new InputError(
    'nothing to compare: there is no @src and @tgt, and no RUN line with opt or llc. Name a second file, --passes or --pass',
    { file },
  );
}

/** Among many files, one that cannot be read gets a record, and the others are still checked. */
export async function prepareOrRecord(
  job: CheckJob,
  request: PairingRequest,
  use: OptionUse,
  alone: boolean,
): Promise<Prepared[]> {
  try {
    return await prepare(job, request, use);
  } catch (error) {
    if (error instanceof OutOfTime) return [outOfTime(displayName(job.path), '')];
    if (error instanceof Unsupported) return [withoutInputs(displayName(job.path), '', 'unsupported', error.message)];
    // Without these options, a tool that is missing was asked for by this file alone.
    const isOwn = (position: unknown): boolean =>
      position !== undefined || (!namesPass(request.spec) && request.spec.llvm === undefined);
    if (error instanceof InputError && isOwn(error.position) && !alone)
      return [withoutInputs(displayName(job.path), '', 'error', error.message)];
    throw error;
  }
}
