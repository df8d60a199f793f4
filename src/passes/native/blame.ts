// Says where in llc a miscompile arises: in a pass on IR, in a pass that can be switched off, or in what is left.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import type { Runnable } from '../../compare/native/pair.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import type { Blame, Stage } from '../pass.ts';
import { type Bench, testBatch } from './batch.ts';
import type { Compiler } from './compiler.ts';
import { pipelineOf } from './ir-stages.ts';

/** As for AMDGPU, it stands for the selector and for what llc does to the code in any case. */
const SELECTION = 'instruction-selection';
const SELECTOR = /Instruction[ -]?Select|-isel$/i;

export const isMiscompile = ({ verdict, knownClass }: Result): boolean => verdict === 'incorrect' && knownClass === undefined;

/** These passes know that machine code comes next, where an input is bits and never poison or undef. */
export function forPassOnIr(options: CheckOptions): CheckOptions {
  return { ...options, poisonInputs: false, undefInputs: false, perFunction: true };
}

function firstWrongStage(stages: readonly Stage[], name: string, options: CheckOptions): Stage | undefined {
  const testing = { ...forPassOnIr(options), explain: false, prove: false };
  return stages.find(({ before, after }) => testComparisons(comparePrograms(before, after, [name]), testing).some(isMiscompile));
}

/** AArch64 uses GlobalISel at -O0 without being asked. */
export function usesGlobalIsel(compiler: Compiler): boolean {
  const asked = compiler.valueOf(/^global-isel$/);
  if (asked !== undefined) return !/^(?:0|false)$/i.test(asked);
  return compiler.target?.name === 'aarch64' && compiler.options.some((option) => /^-O=?0$/.test(option));
}

class Inquiry {
  readonly #bench: Bench;
  readonly #runnable: Runnable;
  readonly #options: CheckOptions;

  constructor(bench: Bench, runnable: Runnable, options: CheckOptions) {
    this.#bench = bench;
    this.#runnable = runnable;
    this.#options = { ...options, explain: false };
  }

  async #verdictWith(...options: string[]): Promise<Result['verdict'] | undefined> {
    const compiler = this.#bench.compiler.with(...options);
    const [{ result }] = await testBatch({ ...this.#bench, compiler }, [this.#runnable], this.#options);
    return result?.verdict;
  }

  /** What the other selector makes of the function, in a few words. */
  async otherSelector(): Promise<string | undefined> {
    const isGlobal = usesGlobalIsel(this.#bench.compiler);
    const verdict = await (isGlobal
      ? this.#verdictWith('-global-isel=0')
      : this.#verdictWith('-global-isel', '-global-isel-abort=1'));
    const other = isGlobal ? 'SelectionDAG' : 'GlobalISel';
    if (verdict === 'incorrect') return `${other} is wrong too`;
    return verdict === 'tested' ? `${other} is right` : undefined;
  }

  /** The description of the optional pass with which the code first goes wrong. Undefined if it is wrong without any. */
  async bisect(): Promise<string | undefined> {
    const { compiler } = this.#bench;
    const outcome = await compiler.with('-opt-bisect-limit=-1').run(printModule(this.#runnable.module), '-filetype=null');
    const log = outcome.kind === 'done' ? outcome.stderr : '';
    const passes = [...log.matchAll(/^BISECT: running pass \(\d+\) (.*?) on /gm)].map(([, description]) => description);
    const isWrong = async (limit: number): Promise<boolean> =>
      (await this.#verdictWith(`-opt-bisect-limit=${limit}`)) === 'incorrect';
    // Most faults are in the selector, so its two sides are tried first.
    const selector = passes.findIndex((description) => SELECTOR.test(description));
    const guesses = selector < 0 ? [0] : [selector + 1, selector, 0];
    let [right, wrong] = [-1, passes.length];
    while (wrong - right > 1) {
      const [low, high] = [right, wrong];
      const limit = guesses.find((guess) => guess > low && guess < high) ?? (right + wrong) >> 1;
      if (await isWrong(limit)) wrong = limit;
      else right = limit;
    }
    return passes[wrong - 1];
  }
}

/** For a function whose code is known to be wrong. */
export async function blame(bench: Bench, runnable: Runnable, options: CheckOptions): Promise<Blame> {
  const { stages, names } = await pipelineOf(bench.compiler, runnable.module);
  const stage = firstWrongStage(stages, runnable.fn.name, options);
  if (stage) return { pass: stage.pass, evidence: `The IR after ${stage.pass} does not refine the IR before it` };
  const inquiry = new Inquiry(bench, runnable, options);
  const [description, other] = [await inquiry.bisect(), await inquiry.otherSelector()];
  const withOther = (found: string): string => (other === undefined ? found : `${found}. ${other}`);
  if (description === undefined)
    return { pass: SELECTION, evidence: withOther('It is wrong with every optional pass turned off') };
  if (SELECTOR.test(description)) return { pass: SELECTION, evidence: withOther('It is right until the selector optimises') };
  const pass = names.get(description) ?? description;
  return { pass, evidence: withOther(`It is right until ${pass} runs, which has the fault or uncovers it`) };
}
