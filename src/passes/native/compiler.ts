// One llc with the options of a spec, for a target that is not a GPU.
import { InputError, Unsupported } from '../../support/errors.ts';
import { isLicence } from '../guard/invocation.ts';
import { GENERIC_CPU, type PassSpec } from '../spec.ts';
import type { Llvm } from '../toolchain/llvm.ts';
import { Patience } from '../toolchain/patience.ts';
import { pointerOptions, runTool, type ToolFailure, type ToolOutcome, ToolUsageError } from '../toolchain/tool.ts';
import { type Target, targetNamed } from './targets.ts';
import { withTypedPointers } from './typed-pointers.ts';

const OPAQUE_POINTERS_SINCE = 14;
/** With these, llc makes no whole program, or one that keeps to another convention. */
const UNRUNNABLE = /^(?:(?:start|stop)-(?:before|after)|run-pass|tailcallopt)$/;
/** An option that could be a licence, with a value that makes it none. */
const WITHHELD = /=(?:0|false|off|on|ieee)$/i;
/** They decide how values are passed, so the harness is compiled with them too. */
const CONVENTION = /^(?:mattr|target-abi|float-abi)$|vector-bits|fixed-length-vector/;

export const nameOfOption = (option: string): string => option.replace(/^--?|=.*/gs, '');

/** One word for each option. `-mattr +sve` becomes `-mattr=+sve`. */
function joined(words: readonly string[]): string[] {
  const options: string[] = [];
  for (const word of words) {
    const last = options.at(-1);
    const isValue = last !== undefined && !last.includes('=') && (!word.startsWith('-') || nameOfOption(last) === 'mattr');
    options.push(isValue ? `${options.pop()}=${word}` : word);
  }
  return options;
}

export class Compiler {
  readonly llvm: Llvm;
  readonly spec: PassSpec;
  readonly triple: string;
  /** Undefined if its code cannot be run. */
  readonly target: Target | undefined;
  /** The user's, without those that name the target. */
  readonly options: readonly string[];
  readonly #patience = new Patience();

  constructor(llvm: Llvm, spec: PassSpec & { readonly triple: string }) {
    const { target, triple } = targetNamed(spec.triple);
    this.llvm = llvm;
    this.spec = spec;
    this.triple = triple;
    this.target = target;
    this.options = joined(spec.toolOptions ?? []);
    const licence = this.options.find((option) => isLicence(nameOfOption(option)) && !WITHHELD.test(option));
    if (licence !== undefined)
      throw new InputError(`${licence} lets llc change what a program does, so its code cannot be checked`);
  }

  /** With more options, which replace any of the same names. */
  with(...more: string[]): Compiler {
    const names = more.map(nameOfOption);
    const toolOptions = [...this.options.filter((option) => !names.includes(nameOfOption(option))), ...more];
    return new Compiler(this.llvm, { ...this.spec, triple: this.triple, toolOptions });
  }

  valueOf(name: RegExp): string | undefined {
    const option = this.options.findLast((word) => name.test(nameOfOption(word)));
    return option?.replace(/^[^=]*=?/, '');
  }

  /** Why its code is not run, if it is not. */
  get obstacle(): string | undefined {
    if (!this.target) return `code for ${this.triple} cannot be run`;
    const option = this.options.find((word) => UNRUNNABLE.test(nameOfOption(word)));
    return option && `code that is made with ${option} cannot be run`;
  }

  get #targetOptions(): string[] {
    const { gpu: cpu = GENERIC_CPU } = this.spec;
    return [`-mtriple=${this.triple}`, ...(cpu === GENERIC_CPU ? [] : [`-mcpu=${cpu}`])];
  }

  /** GlobalISel hands what it cannot select to SelectionDAG, as it does in clang, unless the user says otherwise. */
  get #allOptions(): string[] {
    const fallsBack = this.valueOf(/^global-isel$/) !== undefined && this.valueOf(/^global-isel-abort$/) === undefined;
    return [...this.#targetOptions, ...this.options, ...(fallsBack ? ['-global-isel-abort=0'] : [])];
  }

  #readable(text: string): string {
    const needsTypes = this.llvm.version < OPAQUE_POINTERS_SINCE && pointerOptions(this.llvm, text).length > 0;
    return needsTypes ? withTypedPointers(text) : text;
  }

  run(text: string, ...more: string[]): Promise<ToolOutcome> {
    return runTool(this.llvm, 'llc', [...this.#allOptions, ...more], this.#readable(text), this.spec);
  }

  async #object(text: string, options: readonly string[], seconds?: number): Promise<Buffer | ToolFailure> {
    const all = [...options, '-filetype=obj', '-o', '-'];
    const settings = { confined: this.spec.confined, seconds, writesBytes: true, tellsWhereItHung: true };
    const outcome = await runTool(this.llvm, 'llc', all, this.#readable(text), settings);
    return outcome.kind === 'done' ? outcome.bytes! : outcome;
  }

  /** The code that is to be tested. */
  async compile(text: string, isBatch = false): Promise<Buffer | ToolFailure> {
    const object = await this.#object(text, this.#allOptions, this.#patience.secondsFor(text, isBatch));
    if (!isBatch && !Buffer.isBuffer(object) && object.kind === 'hung') this.#patience.lose();
    return object;
  }

  /** All that has a say in how values are passed. */
  get conventionOptions(): string[] {
    return [...this.#targetOptions, ...this.options.filter((option) => CONVENTION.test(nameOfOption(option)))];
  }

  /** Code that passes values as the tested code does, but is made in the plainest way. */
  compileAlike(text: string): Promise<Buffer | ToolFailure> {
    return this.#object(text, [...this.conventionOptions, '-O1']);
  }

  async assemblyAlike(text: string): Promise<string | undefined> {
    const outcome = await runTool(this.llvm, 'llc', [...this.conventionOptions, '-O1', '-o', '-'], text, this.spec);
    return outcome.kind === 'done' ? outcome.stdout : undefined;
  }

  /** Code that depends on none of the user's options. */
  compileForBaseline(text: string, { name, baseline }: Target): Promise<Buffer | ToolFailure> {
    return this.#object(text, [`-mtriple=${name}-linux-gnu`, ...baseline]);
  }

  /** llc imposes it on every module. Asking also shows whether llc knows the target, of which it otherwise only warns. */
  async dataLayout(): Promise<string> {
    const options = [...this.conventionOptions, '-stop-after=pre-isel-intrinsic-lowering', '-o', '-'];
    const outcome = await runTool(this.llvm, 'llc', options, 'define void @f() {\n  ret void\n}\n', this.spec).catch((error) => {
      if (error instanceof ToolUsageError && this.spec.confined) throw new Unsupported(error.message);
      throw error;
    });
    const log = outcome.kind === 'done' ? outcome.stderr : (outcome.log ?? '');
    const [, name, kind] = /'(\S+)' is not a recognized (processor|feature)/.exec(log) ?? [];
    const layout = outcome.kind === 'done' ? /target datalayout = "(.*)"/.exec(outcome.stdout)?.[1] : undefined;
    if (name === undefined && layout !== undefined) return layout;
    const Refusal = this.spec.confined ? Unsupported : InputError;
    const llc = `llc ${this.llvm.release}`;
    if (name === undefined) throw new Refusal(`${llc} cannot compile for ${this.triple}: ${log.trim().split('\n')[0]}`);
    throw new Refusal(`${llc} does not know the ${kind} \`${name}\`. \`llc -mtriple=${this.triple} -mcpu=help\` lists them`);
  }
}
