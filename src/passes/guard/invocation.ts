// What a stranger's command line of `opt` or `llc` asks for, with only what is known to be harmless.
import { Unsupported } from '../../support/errors.ts';
import type { PassSpec } from '../spec.ts';
import type { ToolName } from '../toolchain/listing.ts';
import { isOldPassFlag } from '../toolchain/opt-pipeline.ts';
import { readOptions } from './command-line.ts';
import { KnownTool } from './known-tool.ts';
import { isHarmless, type Option, spell } from './options.ts';
import { guardPipeline } from './passes.ts';

export interface Invocation {
  readonly spec: PassSpec;
  /** The options and passes that do not reach the tool. */
  readonly leftOut: readonly string[];
}

/** They choose the form of the output, which refute chooses itself. */
const OUTPUT_FORM =
  /^(?:S|f|x|q|o|filetype|disable-output|disable-verify|analyze|verify-each|enable-new-pm|bugpoint-enable-legacy-pm|thinlto-(?:bc|split-lto-unit)|module-(?:summary|hash)|show-mc-.*|asm-(?:verbose|show-inst)|simplify-mir)$/;
/** With these, the tool may change what the program computes. */
const LICENCES =
  /^(?:enable-(?:unsafe|no-\w+(?:-zeros)?|approx-func)-fp-math|fp-contract|denormal-fp-math.*|force-(?:remove-)?attribute|(?:cs)?pgo-kind|enable-order-file-instrumentation|amdgpu-use-native)$/;
export const isLicence = (name: string): boolean => LICENCES.test(name);
const PIPELINE = /^(?:passes|p|run-pass)$/;
const EXTENSION_POINT = /^passes-ep-[a-z-]+$/;
const ALIAS_ANALYSIS_FLAG =
  /^(?:basicaa|tbaa|scoped-noalias|(?:basic|cfl-anders|cfl-steens|globals|objc-arc|scev|scoped-noalias)-aa)$/;

class InvocationReader {
  readonly #tool: KnownTool;
  readonly #pipelines: string[] = [];
  readonly #toolOptions: string[] = [];
  readonly #leftOut: string[] = [];
  readonly #target: { triple?: string; gpu?: string } = {};
  /** A flag that the tool does not list, and that may have been meant as a pass. */
  #unlistedFlag: string | undefined;
  #namesPass = false;

  constructor(tool: KnownTool) {
    this.#tool = tool;
  }

  async read(words: readonly string[]): Promise<Invocation> {
    const { options, strays } = await readOptions(words, this.#tool);
    for (const option of options) await this.#add(option);
    const tool = this.#tool.name;
    const passes = this.#pipelines.filter(Boolean).join(',') || undefined;
    if (tool === 'llc' && this.#namesPass && passes === undefined) throw new Unsupported('it runs no pass that changes code');
    if (tool === 'opt' && !this.#namesPass && this.#unlistedFlag !== undefined)
      throw new Unsupported(`opt lists no pass or option ${this.#unlistedFlag}`);
    const spec = { tool, passes, ...this.#target, toolOptions: this.#toolOptions, confined: true };
    return { spec, leftOut: [...this.#leftOut, ...strays] };
  }

  async #add(option: Option): Promise<void> {
    const { name, value } = option;
    if (OUTPUT_FORM.test(name)) return;
    if (isLicence(name)) throw new Unsupported(`-${name} lets ${this.#tool.name} change what a program does`);
    if (PIPELINE.test(name)) {
      this.#namesPass = true;
      this.#pipelines.push(await this.#guarded(value ?? ''));
    } else if (EXTENSION_POINT.test(name) && (await this.#tool.option(name))) {
      const passes = await this.#guarded(value ?? '');
      if (passes !== '') this.#toolOptions.push(spell({ name, value: passes }));
    } else if (this.#tool.name !== 'opt' || value !== undefined || !(await this.#addPassFlag(name))) {
      await this.#addSetting(option);
    }
  }

  async #guarded(pipeline: string): Promise<string> {
    const { passes, leftOut } = await guardPipeline(pipeline, this.#tool);
    this.#leftOut.push(...leftOut);
    return passes;
  }

  /** Returns whether the flag is a level such as `-O2`, or a pass or an analysis as the old pass manager took them. */
  async #addPassFlag(name: string): Promise<boolean> {
    if (/^O[0-3sz]$/.test(name)) {
      this.#namesPass = true;
      this.#toolOptions.push(spell({ name }));
      return true;
    }
    const [unit, listed] = await Promise.all([this.#tool.passUnit(name), this.#tool.option(name)]);
    // A pass asks for the analyses that it needs.
    if (unit === 'analysis' || ALIAS_ANALYSIS_FLAG.test(name)) return true;
    if (!isOldPassFlag(name, unit) && listed?.kind !== 'pass') {
      if (!listed) this.#unlistedFlag ??= spell({ name });
      return false;
    }
    this.#namesPass = true;
    if ((await this.#guarded(name)) !== '') this.#toolOptions.push(spell({ name }));
    return true;
  }

  async #addSetting(option: Option): Promise<void> {
    const { name, value } = option;
    if (!(await isHarmless(option, this.#tool))) this.#leftOut.push(spell(option));
    else if (name === 'mtriple') this.#target.triple = value;
    else if (name === 'march' && this.#tool.name === 'llc') this.#target.triple ??= value;
    else if (name === 'mcpu') this.#target.gpu = value;
    else this.#toolOptions.push(spell(option));
  }
}

/** Throws `Unsupported` if what the command does cannot be checked, and `InputError` if it is wrong. */
export function readInvocation(tool: ToolName, words: readonly string[], llvm?: string): Promise<Invocation> {
  return new InvocationReader(new KnownTool(tool, llvm)).read(words);
}
