// One run of `llc`: its target, its options, and the machine functions that it writes.
import type { MirFunction, MirModule, MirTarget } from '../../amdgpu/mir.ts';
import { changesIn, type Dump, findDumps } from '../../amdgpu/syntax/dump.ts';
import { readDocuments } from '../../amdgpu/syntax/parse.ts';
import { definedOnly, optionsOfTarget, targetOfOptions } from '../../amdgpu/syntax/target.ts';
import { mirTextOf } from '../../amdgpu/syntax/yaml.ts';
import { type Boundary, passesBetween } from '../../amdgpu/waits/stage.ts';
import { InputError } from '../../support/errors.ts';
import { didYouMean } from '../../support/spelling.ts';
import type { Stage } from '../pass.ts';
import type { PassSpec } from '../spec.ts';
import type { Llvm } from './llvm.ts';
import { runTool, type ToolFailure, type ToolOutcome, ToolUsageError } from './tool.ts';
import { isAmdgpuTriple, portableTriple } from '../../llvm/triple.ts';

export const DEFAULT_TRIPLE = 'amdgcn';
/** What runs after it changes no instruction that has an effect on values. */
const LAST_PASS = 'branch-relaxation';
const OUTPUT_NAME = '<output of llc>';
/** Before this, `-print-changed` leaves out machine passes. */
const FIRST_TO_PRINT_CHANGES = 20;

export class Llc {
  readonly #llvm: Llvm;
  readonly #spec: PassSpec;
  readonly #options: readonly string[];

  constructor(llvm: Llvm, spec: PassSpec) {
    this.#llvm = llvm;
    this.#spec = spec;
    this.#options = spec.toolOptions ?? [];
  }

  /** The options override what a program says of itself. */
  targetFor(own: MirTarget): MirTarget {
    const { gpu, triple, confined } = this.#spec;
    // The features that a file has from its first RUN line do not belong to its other RUN lines.
    const inherited = {
      triple: own.triple !== undefined && isAmdgpuTriple(own.triple) ? portableTriple(own.triple) : DEFAULT_TRIPLE,
      gpu: own.gpu,
      features: confined ? [] : own.features,
    };
    const target = {
      ...inherited,
      ...definedOnly({ gpu, triple }),
      ...targetOfOptions(this.#options),
      llvmVersion: this.#llvm.version,
    };
    if (target.gpu !== undefined) return target;
    if (!confined) throw new InputError('name the GPU with --mcpu, as in --mcpu gfx900');
    // These have the instructions of llc's generic processors.
    return { ...target, gpu: target.triple.includes('amdhsa') ? 'gfx700' : 'gfx600' };
  }

  /** Whether the user gave an option whose name matches. */
  has(name: RegExp): boolean {
    return this.#options.some((option) => option.startsWith('-') && name.test(option.replace(/^--?|=.*/g, '')));
  }

  /** The last passes of a run that goes through the pipeline. With `lastPass`, that is where it stops. */
  lastPasses(lastPass?: string): string[] {
    const boundary = (end: string, runsIf: string): Boundary | undefined => {
      const [, side, pass] = new RegExp(`(?:^| )--?${end}-(before|after)[= ]([\\w-]+)`).exec(this.#options.join(' ')) ?? [];
      return pass ? { pass, runs: side === runsIf } : undefined;
    };
    const stop = lastPass === undefined ? boundary('stop', 'after') : { pass: lastPass, runs: true };
    return passesBetween(boundary('start', 'before'), stop ?? { pass: LAST_PASS, runs: true });
  }

  /** With `lastPass`, that replaces any stop among the user's options. */
  async #run(target: MirTarget, options: readonly string[], input: string, lastPass?: string): Promise<ToolOutcome> {
    const replaced =
      lastPass === undefined ? /^--?(?:mtriple|mcpu|mattr)(?:=|$)/ : /^--?(?:mtriple|mcpu|mattr|stop-before|stop-after)(?:=|$)/;
    const isReplaced = (option: string, index: number): boolean =>
      replaced.test(option) || (replaced.test(this.#options[index - 1] ?? '') && !this.#options[index - 1].includes('='));
    const stops =
      lastPass !== undefined || !(this.has(/^stop-/) || options.some((option) => /^-(?:run-pass|filetype=asm)/.test(option)));
    const all = [
      ...optionsOfTarget(target),
      ...options,
      ...(stops ? [`-stop-after=${lastPass ?? LAST_PASS}`] : []),
      ...this.#options.filter((option, index) => !isReplaced(option, index)),
      '-simplify-mir',
      '-o',
      '-',
    ];
    try {
      return await runTool(this.#llvm, 'llc', all, input, this.#spec);
    } catch (error) {
      throw error instanceof ToolUsageError ? await this.#withSuggestion(error) : error;
    }
  }

  async #withSuggestion(error: ToolUsageError): Promise<ToolUsageError> {
    const name = /run-pass (\S+) is not registered/.exec(error.message)?.[1];
    if (name === undefined) return error;
    const { stderr = '' } = (await runTool(
      this.#llvm,
      'llc',
      ['-mtriple=amdgcn', '-debug-pass=Arguments', '-filetype=null'],
      '',
    )) as { stderr?: string };
    const hint =
      didYouMean(name, stderr.match(/(?<= -)[\w-]+/g) ?? []) || ' `llc -mtriple=amdgcn -debug-pass=Arguments` lists them.';
    return new ToolUsageError(`llc ${this.#llvm.release} has no pass \`${name}\`.${hint}`);
  }

  /** The labels and instructions of one function. */
  async assembly(target: MirTarget, input: string, name: string): Promise<string | undefined> {
    if (this.has(/^stop-/)) return undefined;
    const outcome = await this.#run(target, ['-filetype=asm'], input);
    const lines = outcome.kind === 'done' ? outcome.stdout.split('\n').map((line) => line.replace(/\s*;.*/, '')) : [];
    const start = lines.findIndex((line) => [name, `"${name}"`, `.L${name}`].some((label) => line === `${label}:`));
    const end = lines.findIndex((line, index) => index > start && /^\.Lfunc_end|^\t\.section/.test(line));
    const code = start < 0 ? [] : lines.slice(start + 1, end).filter((line) => /^\t[a-z]|^\.LBB/.test(line));
    return code.map((line) => `${line.replace(/^\t/, '  ')}\n`).join('') || undefined;
  }

  async functions(
    target: MirTarget,
    options: readonly string[],
    input: string,
    lastPass?: string,
  ): Promise<Map<string, MirFunction> | ToolFailure> {
    const outcome = await this.#run(target, options, input, lastPass);
    if (outcome.kind !== 'done') return clarified(outcome);
    try {
      return readDocuments(mirTextOf(outcome.stdout, OUTPUT_NAME)).functions;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { kind: 'rejected', message: `refute cannot read what llc wrote: ${error.message}` };
    }
  }

  /**
   * A stage for each machine pass that changed a function of `start`, which is the code after the pass `since`, or else
   * the input. Dumps lack `machineFunctionInfo`, so they get that of `start`.
   */
  async stagesAfter(start: MirModule, options: readonly string[], input: string, since?: string): Promise<Stage[]> {
    const printsChanges = since !== undefined && this.#llvm.version >= FIRST_TO_PRINT_CHANGES;
    const printing = printsChanges
      ? ['-print-changed=quiet', `-print-after=${since}`]
      : ['-print-after-all', ...(since ? [] : ['-print-before-all'])];
    const outcome = await this.#run(start, [...options, ...printing], input);
    if (outcome.kind !== 'done') return [];
    const moduleOf = (dump: Dump): MirModule => {
      const fn = { ...dump.read(), info: start.functions.get(dump.name)!.info };
      return { ...start, irText: undefined, functions: new Map([[fn.name, fn]]) };
    };
    const dumps = findDumps(mirTextOf(outcome.stderr, OUTPUT_NAME)).filter(({ name }) => start.functions.has(name));
    return changesIn(dumps).map(({ pass, before, after }) => ({
      pass,
      before: moduleOf(before),
      after: { ...moduleOf(after), passes: [pass] },
    }));
  }
}

/** The verifier prints the whole function before its complaint. Only its complaint about a pass's output has a banner. */
function clarified(failure: ToolFailure): ToolFailure {
  const { log = '' } = failure;
  const complaint = /^\*\*\* (Bad machine code: .*) \*\*\*$/m.exec(log)?.[1];
  if (complaint === undefined) return failure;
  const message = [complaint, /^- instruction: (.*)/m.exec(log)?.[1]].filter(Boolean).join('\n');
  return { kind: /^# (?:After|Before) /m.test(log) ? 'invalid' : 'rejected', message, log };
}
