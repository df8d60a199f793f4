// The records that `refute check` gets by running the code that llc makes.
import type { CheckOptions } from '../../compare/comparison.ts';
import { printFunctionOf } from '../../compare/program.ts';
import { checkOptionWords } from '../../findings/option-words.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import type { Backend, Execution, FunctionIn, Pass } from '../../passes/pass.ts';
import { isTimeUp, unlessOutOfTime } from '../../support/deadline.ts';
import type { Prepared } from './pairings.ts';
import { type CheckRecord, FAULT_REASONS, FAULTS, outOfTime, withoutInputs } from './record.ts';

export interface ExecutionRequest {
  readonly pass: Pass;
  readonly backend: Backend;
  readonly path: string;
  readonly eachPass?: boolean;
  readonly options?: CheckOptions;
}

/** So many functions share the starts of llc, the linker and qemu. */
const FUNCTIONS_PER_PROGRAM = 1000;
/** To name a pass takes some ten runs of all three, and many wrong functions nearly always share a few faults. */
const MOST_BLAMED = 8;

class ExecutedFile {
  readonly #request: ExecutionRequest;
  readonly #options: CheckOptions;
  #blamed = 0;

  constructor(request: ExecutionRequest) {
    this.#request = request;
    this.#options = request.options ?? {};
  }

  #replay({ module, name }: FunctionIn, ...more: string[]): string[] {
    const { path, pass } = this.#request;
    const selection =
      [...module.functions.values()].filter(({ blocks }) => blocks.length > 0).length > 1 ? [`--func=${name}`] : [];
    return ['refute', 'check', ...selection, ...more, ...checkOptionWords(this.#options), path, ...pass.options];
  }

  #failed(fn: FunctionIn, { kind, message }: NonNullable<Execution['failure']>): CheckRecord {
    const { file } = fn.module;
    if (kind === 'rejected')
      return withoutInputs(file, fn.name, 'error', `llc does not take it: ${message.replaceAll('<stdin>:', 'line ')}`);
    const record = withoutInputs(file, fn.name, 'error', FAULT_REASONS[kind]);
    return { ...record, detail: message, fault: FAULTS[kind], replay: this.#replay(fn) };
  }

  async #explained(fn: FunctionIn, record: CheckRecord): Promise<CheckRecord> {
    const { backend } = this.#request;
    const isBlamed = this.#blamed++ < MOST_BLAMED;
    const after = await backend.assemblyOf(fn).catch(unlessOutOfTime);
    const blame = isBlamed ? await backend.blame(fn, this.#options).catch(unlessOutOfTime) : undefined;
    const named = blame && { pass: blame.pass, blame: blame.evidence };
    return { ...record, ...named, before: printFunctionOf(fn.module, fn.name), after, replay: this.#replay(fn) };
  }

  /** Where running the code shows too little, or on request, the passes on IR are checked as well. */
  async #recordOf(fn: FunctionIn, { result, failure }: Execution): Promise<CheckRecord> {
    const { backend, eachPass } = this.#request;
    if (failure) return this.#failed(fn, failure);
    const record = { file: fn.module.file, ...result! };
    if (record.verdict === 'incorrect') return this.#explained(fn, record);
    const isBeyondRunning =
      record.verdict === 'unsupported' || (record.verdict === 'inconclusive' && record.defined + record.undecided > 0);
    if (!isBeyondRunning && !eachPass) return record;
    // What random inputs could not cover is too large for the solver, once for each pass.
    const options = record.verdict === 'inconclusive' && !eachPass ? { ...this.#options, prove: false } : this.#options;
    const wrong = await backend.wrongPassOnIr(fn, options).catch(unlessOutOfTime);
    if (!wrong) return record;
    const [before, after] = [wrong.before, wrong.after].map((program) => printFunctionOf(program, fn.name));
    return {
      file: record.file,
      ...wrong.result,
      pass: wrong.pass,
      before,
      after,
      replay: this.#replay(fn, ...(eachPass ? ['--each-pass'] : [])),
    };
  }

  async check(functions: readonly FunctionIn[]): Promise<CheckRecord[]> {
    const { backend, pass } = this.#request;
    const executions = isTimeUp() ? undefined : await backend.test(functions, this.#options).catch(unlessOutOfTime);
    const records: CheckRecord[] = [];
    for (const [index, fn] of functions.entries()) {
      const record = executions ? await this.#recordOf(fn, executions[index]) : outOfTime(fn.module.file, fn.name);
      records.push({ pass: pass.name, ...record });
    }
    return records;
  }
}

export function executedFunctions(module: LlvmModule, names: readonly string[], request: ExecutionRequest): Prepared {
  const file = new ExecutedFile(request);
  const later = [];
  for (let start = 0; start < names.length; start += FUNCTIONS_PER_PROGRAM) {
    const functions = names.slice(start, start + FUNCTIONS_PER_PROGRAM).map((name) => ({ module, name }));
    later.push(() => file.check(functions));
  }
  return { later };
}
