// The pairs that `refute check` gets by running a pass.
import { WHOLE_MODULE } from '../../compare/ir/module/interface.ts';
import { definedFunctions, type Program, textOf } from '../../compare/program.ts';
import { computeInTime, isTimeUp, OutOfTime, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { withoutUnrelatedFunctions } from '../../llvm/edit/cut-text.ts';
import type { RunLine } from '../../passes/guard/run-lines.ts';
import { type History, type Pass, type PassOutcome, sawOneFunctionAtATime } from '../../passes/pass.ts';
import { resolvePass } from '../../passes/resolve.ts';
import { overriding, type PassSpec, withTripleOf } from '../../passes/spec.ts';
import { layoutOption } from '../../passes/toolchain/data-layout.ts';
import { ToolUsageError } from '../../passes/toolchain/tool.ts';
import type { Pairing, PairingRequest, Prepared } from './pairings.ts';
import { type CheckRecord, FAULT_REASONS, FAULTS, outOfTime, withoutInputs } from './record.ts';
import { type Origin, stagePairing } from './stages.ts';
import type { Reporting } from './to-record.ts';
import { programOf } from '../../passes/input-files.ts';
import { piecesOf } from '../../findings/minimize/failures.ts';

/** Every stage is a whole module, so beyond this many functions they are taken one by one. */
const MAX_FUNCTIONS_FOR_STAGES = 16;

/** Of a history. Checking its steps takes several seconds from here on. */
const SIZE_WORTH_WORKERS = 2_000_000;

const NEED_TWO_PROGRAMS = { allTypes: '--all-types', suggest: '--suggest', bidirectional: '--bidirectional' };

type Scope = Pick<PairingRequest, 'eachPass' | 'functions' | 'options' | 'workers'> &
  Pick<Reporting, 'strict'> &
  Partial<Record<keyof typeof NEED_TWO_PROGRAMS, boolean>>;
type Failed = Extract<PassOutcome, { message: string }>;

class PassOnFile {
  readonly #pass: Pass;
  readonly #spec: PassSpec;
  readonly #path: string;
  readonly #file: string;

  constructor(pass: Pass, spec: PassSpec, path: string, file: string) {
    this.#pass = pass;
    this.#spec = spec;
    this.#path = path;
    this.#file = file;
  }

  get #origin(): Origin {
    const { name, options, llvmVersion } = this.#pass;
    return { isByLlvm: llvmVersion !== undefined, labels: { file: this.#file, pass: name }, replay: [this.#path, ...options] };
  }

  #pairing(before: Program, after: Program, only?: string): Pairing {
    return { ...this.#origin, before, after, only, pass: this.#pass };
  }

  #failure({ kind, message, ...rest }: Failed, name: string): CheckRecord {
    const pass = this.#pass.name;
    if (kind === 'rejected')
      return { ...withoutInputs(this.#file, name, 'error', message.replaceAll('<stdin>', this.#file)), pass };
    const record = withoutInputs(this.#file, name, 'error', FAULT_REASONS[kind]);
    const replay = ['refute', 'check', ...(name === '' ? [] : [`--func=${name}`]), this.#path, ...this.#pass.options];
    return { ...record, pass, detail: message, fault: FAULTS[kind], after: 'output' in rest ? rest.output : undefined, replay };
  }

  /** A failure goes to the functions that have it on their own, and the others are still checked. */
  async #narrow(program: Program, names: readonly string[], failure: Failed): Promise<Prepared[]> {
    if (definedFunctions(program).length === 1) return [this.#failure(failure, names[0])];
    if (failure.kind === 'rejected') return [this.#failure(failure, '')];
    const pieces = await piecesOf(program, names);
    const outcomes = await this.#pass.run(pieces);
    const prepared = outcomes.map((outcome, index) => {
      const [name, piece] = [names[index], pieces[index]];
      return 'message' in outcome
        ? this.#failure(outcome, name)
        : this.#pairing(piece, outcome.kind === 'changed' ? outcome.after : piece, name);
    });
    return outcomes.some(({ kind }) => kind === failure.kind) ? prepared : [this.#failure(failure, ''), ...prepared];
  }

  async #stages(program: Program, only?: string): Promise<Pairing[]> {
    return (await this.#pass.stages!(program)).map((stage) => stagePairing(this.#origin, stage, only));
  }

  /** For each function, its steps in the run of the whole module, and then what that run made of it. */
  async #along(history: History, whole: Pairing, names: readonly string[], scope: Scope): Promise<Prepared> {
    const { options = {}, functions, strict, workers } = scope;
    const { FunctionHistory } = await import('./history.ts');
    const { StepReader } = await import('../../passes/toolchain/history/steps.ts');
    const reader = new StepReader(history.textBefore);
    if (names.length > 1 && history.size > SIZE_WORTH_WORKERS) await workers?.start();
    const later = names.map((name) => async () => {
      const request = { name, origin: this.#origin, options, functions, strict };
      const checking =
        workers?.pool?.checkSteps(request, history) ?? new FunctionHistory(request).check(reader.read(history.stepsOf(name)));
      const records = await checking.catch(unlessOutOfTime);
      return records ? [...records, { ...whole, only: name }] : [outOfTime(this.#file, name)];
    });
    return { later, waitsForWorkers: workers?.pool !== undefined };
  }

  /** The stages of one function with its callees, and then what the whole run made of it. */
  async #alone(whole: Pairing, name: string): Promise<Prepared[]> {
    const stagesOfPiece = async (): Promise<Pairing[]> => this.#stages((await piecesOf(whole.before, [name]))[0], name);
    const stages = isTimeUp() ? undefined : await stagesOfPiece().catch(unlessOutOfTime);
    return stages ? [...stages, { ...whole, only: name }] : [outOfTime(this.#file, name)];
  }

  /** A pass such as `mergefunc` may join functions that know nothing of each other. */
  async #keepsStrangersApart(): Promise<boolean> {
    const { name, options } = this.#pass;
    const isStandard = (name === 'llc' || /^default<\w+>$/.test(name)) && !options.includes('--');
    return isStandard || ((await this.#pass.isPerFunction?.()) ?? false);
  }

  /** The part of a large module that can matter to the named functions. */
  async #cutDown(program: Program, names: readonly string[]): Promise<Program> {
    const count = definedFunctions(program).length;
    const isWorthIt = count > MAX_FUNCTIONS_FOR_STAGES && names.length < count;
    if (program.language !== 'llvm' || !isWorthIt || !(await this.#keepsStrangersApart())) return program;
    const text = computeInTime(() => withoutUnrelatedFunctions(program, textOf(program), names));
    // Metadata may name a function that has gone.
    return programOf(text, program.file, this.#spec).catch((error) =>
      error instanceof InputError ? program : Promise.reject(error),
    );
  }

  async pairings(given: Program, scope: Scope): Promise<Prepared[]> {
    const { eachPass, functions, options } = scope;
    const names = definedFunctions(given).filter((name) => functions?.includes(name) ?? true);
    // It gives no record, but tells which names there are.
    if (names.length === 0) return [this.#pairing(given, given)];
    const { backend } = this.#pass;
    if (backend && given.language === 'llvm') {
      const request = { pass: this.#pass, backend, path: this.#path, eachPass, options };
      return [(await import('./executed.ts')).executedFunctions(given, names, request)];
    }
    const program = await this.#cutDown(given, names);
    const [outcome] = await this.#pass.run([program]);
    if ('message' in outcome) return this.#narrow(program, names, outcome);
    const perFunction = await sawOneFunctionAtATime(this.#pass, [program]);
    const whole = { ...this.#pairing(program, outcome.kind === 'changed' ? outcome.after : program), perFunction };
    if (!eachPass || !this.#pass.stages) return [whole];
    if (definedFunctions(program).length <= MAX_FUNCTIONS_FOR_STAGES) return [...(await this.#stages(program)), whole];
    const history = scope.bidirectional ? undefined : await this.#pass.history?.(program);
    const steps = history
      ? await this.#along(history, whole, [...new Set([...names, ...(functions ? [] : history.functions)])], scope)
      : { later: names.map((name) => () => this.#alone(whole, name)) };
    return [steps, { ...whole, only: WHOLE_MODULE }];
  }
}

export async function throughPass(path: string, program: Program, spec: PassSpec, scope: Scope = {}): Promise<Prepared[]> {
  const pass = await resolvePass({ ...withTripleOf(program, spec), language: program.language });
  const idle = Object.entries(NEED_TWO_PROGRAMS).find(([name]) => scope[name as keyof typeof NEED_TWO_PROGRAMS]);
  // Among the RUN lines of many tests, another may have a use for it.
  if (pass.backend && idle && !spec.confined) throw new InputError(`${idle[1]} would have no effect on code that is run`);
  return new PassOnFile(pass, spec, path, program.file).pairings(program, scope);
}

/** The same, with results that name what the guard did not hand to the tool. */
export function namingLeftOut(prepared: readonly Prepared[], leftOut: readonly string[]): Prepared[] {
  if (leftOut.length === 0) return [...prepared];
  return prepared.map((item) => {
    if ('later' in item)
      return { ...item, later: item.later.map((prepare) => async () => namingLeftOut(await prepare(), leftOut)) };
    return 'verdict' in item ? { ...item, leftOut } : { ...item, labels: { ...item.labels, leftOut } };
  });
}

export async function throughRunLines(
  path: string,
  text: string,
  program: Program,
  runs: readonly RunLine[],
  request: PairingRequest,
): Promise<Prepared[]> {
  const prepared: Prepared[] = [];
  const remark = (verdict: 'unsupported' | 'error', line: number, problem: string): void => {
    prepared.push(withoutInputs(program.file, '', verdict, `${program.file}:${line}: this RUN line is not checked: ${problem}`));
  };
  for (const run of runs) {
    if ('refused' in run) {
      if (!run.isBadUsage) remark('unsupported', run.line, run.refused);
      else if (!run.expectsFailure) remark('error', run.line, run.refused);
      continue;
    }
    try {
      const spec = overriding(run.spec, request.spec);
      const readsOtherwise = program.language === 'mir' || layoutOption(spec.toolOptions) !== undefined;
      const input = readsOtherwise ? await programOf(text, program.file, spec) : program;
      const found = await throughPass(path, input, spec, request);
      const failed = found.some((item) => 'verdict' in item);
      if (!run.expectsFailure || !failed) prepared.push(...namingLeftOut(found, run.leftOut));
    } catch (error) {
      if (error instanceof OutOfTime) return [...prepared, outOfTime(program.file, '')];
      if (!(error instanceof ToolUsageError || error instanceof Unsupported)) throw error;
      if (!run.expectsFailure) remark(error instanceof Unsupported ? 'unsupported' : 'error', run.line, error.message);
    }
  }
  if (prepared.length === 0) remark('unsupported', runs[0].line, 'it expects the tool to fail, so there is no output');
  return prepared;
}
