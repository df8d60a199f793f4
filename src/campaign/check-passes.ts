// The pairs that `refute check` gets by running a pass.
import { definedFunctions, type Program } from '../check/program.ts';
import { Unsupported } from '../core/errors.ts';
import { loadSpace } from '../generate/spaces.ts';
import { refuseBehaviourChangers } from '../passes/guard/passes.ts';
import type { RunLine } from '../passes/guard/run-lines.ts';
import { type Pass, type PassOutcome, sawOneFunctionAtATime } from '../passes/pass.ts';
import { resolvePass } from '../passes/resolve.ts';
import { overriding, type PassSpec } from '../passes/spec.ts';
import { layoutOption } from '../passes/toolchain/data-layout.ts';
import { ToolUsageError } from '../passes/toolchain/tool.ts';
import type { Pairing, PairingRequest, Prepared } from './check-pairings.ts';
import { type CheckRecord, withoutInputs } from './check-record.ts';
import { programOf } from './files.ts';

const FAULTS = { crashed: 'crash', hung: 'hang', invalid: 'invalid output' } as const;
const FAULT_REASONS = { crashed: 'The pass crashed', hung: 'The pass did not finish', invalid: 'The pass wrote invalid code' };

/** Every stage is a whole module, so beyond this many functions each goes through the pipeline alone. */
const MAX_FUNCTIONS_FOR_STAGES = 16;

type Failed = Extract<PassOutcome, { message: string }>;

class PassRun {
  readonly #pass: Pass;
  readonly #path: string;
  readonly #file: string;

  constructor(pass: Pass, path: string, file: string) {
    this.#pass = pass;
    this.#path = path;
    this.#file = file;
  }

  #pairing(before: Program, after: Program, only?: string): Pairing {
    const { name, options } = this.#pass;
    return { before, after, only, labels: { file: this.#file, pass: name }, replay: [this.#path, ...options] };
  }

  #failure({ kind, message, ...rest }: Failed, name: string): CheckRecord {
    const pass = this.#pass.name;
    if (kind === 'rejected')
      return { ...withoutInputs(this.#file, name, 'error', message.replaceAll('<stdin>', this.#file)), pass };
    const record = withoutInputs(this.#file, name, 'error', FAULT_REASONS[kind]);
    const replay = ['refute', 'check', ...(name === '' ? [] : [`--func=${name}`]), this.#path, ...this.#pass.options];
    return { ...record, pass, detail: message, fault: FAULTS[kind], after: 'output' in rest ? rest.output : undefined, replay };
  }

  async #pieces(program: Program): Promise<{ name: string; piece: Program }[]> {
    const names = definedFunctions(program);
    return (await loadSpace(program.language)).split(program).map((piece, index) => ({ name: names[index], piece }));
  }

  /** A failure goes to the functions that have it on their own, and the others are still checked. */
  async #narrow(program: Program, failure: Failed): Promise<Prepared[]> {
    const names = definedFunctions(program);
    if (names.length === 1 || failure.kind === 'rejected') return [this.#failure(failure, names.length === 1 ? names[0] : '')];
    const pieces = await this.#pieces(program);
    const outcomes = await this.#pass.run(pieces.map(({ piece }) => piece));
    const prepared = outcomes.map((outcome, index) => {
      const { name, piece } = pieces[index];
      return 'message' in outcome
        ? this.#failure(outcome, name)
        : this.#pairing(piece, outcome.kind === 'changed' ? outcome.after : piece, name);
    });
    return outcomes.some(({ kind }) => kind === failure.kind) ? prepared : [this.#failure(failure, ''), ...prepared];
  }

  async #stages(program: Program, only?: string): Promise<Pairing[]> {
    return (await this.#pass.stages!(program)).map(({ pass, before, after, perFunction }) => {
      const { replay, labels } = this.#pairing(before, after);
      const stage = { before, after, only, perFunction, changedOnly: true };
      return { ...stage, labels: { ...labels, pass }, replay: ['--each-pass', ...replay] };
    });
  }

  async pairings(program: Program, eachPass = false): Promise<Prepared[]> {
    const [outcome] = await this.#pass.run([program]);
    if ('message' in outcome) return this.#narrow(program, outcome);
    const perFunction = await sawOneFunctionAtATime(this.#pass, [program]);
    const whole = { ...this.#pairing(program, outcome.kind === 'changed' ? outcome.after : program), perFunction };
    if (!eachPass || !this.#pass.stages) return [whole];
    if (definedFunctions(program).length <= MAX_FUNCTIONS_FOR_STAGES) return [...(await this.#stages(program)), whole];
    const stages: Pairing[] = [];
    for (const { name, piece } of await this.#pieces(program)) stages.push(...(await this.#stages(piece, name)));
    return [...stages, whole];
  }
}

export async function throughPass(path: string, program: Program, spec: PassSpec, eachPass?: boolean): Promise<Prepared[]> {
  refuseBehaviourChangers(spec.passes ?? '');
  const pass = await resolvePass({ ...spec, language: program.language });
  return new PassRun(pass, path, program.file).pairings(program, eachPass);
}

/** The same, with results that name what the guard did not hand to the tool. */
export function namingLeftOut(prepared: readonly Prepared[], leftOut: readonly string[]): Prepared[] {
  if (leftOut.length === 0) return [...prepared];
  return prepared.map((item) => ('verdict' in item ? { ...item, leftOut } : { ...item, labels: { ...item.labels, leftOut } }));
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
      const found = await throughPass(path, input, spec, request.eachPass);
      const failed = found.some((item) => 'verdict' in item);
      if (!run.expectsFailure || !failed) prepared.push(...namingLeftOut(found, run.leftOut));
    } catch (error) {
      if (!(error instanceof ToolUsageError || error instanceof Unsupported)) throw error;
      if (!run.expectsFailure) remark(error instanceof Unsupported ? 'unsupported' : 'error', run.line, error.message);
    }
  }
  if (prepared.length === 0) remark('unsupported', runs[0].line, 'it expects the tool to fail, so there is no output');
  return prepared;
}
