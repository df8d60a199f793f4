// `--each-pass` on a large module. Each step of a function is tested on its sketch, and only exact modules can show a fault.
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import { pastKnownClasses } from '../../decide/confirm/known-class.ts';
import { conclude, decide } from '../../decide/decide.ts';
import { Trail } from '../../decide/guide/trail.ts';
import { isOpen, mindingCoverage } from '../../decide/search/tested.ts';
import type { Stage } from '../../passes/pass.ts';
import type { HistoryStep } from '../../passes/toolchain/history/steps.ts';
import { isTimeUp, OutOfTime } from '../../support/deadline.ts';
import { type Origin, stagePairing } from './stages.ts';
import type { CheckRecord } from './record.ts';
import { recordOf, type Reporting } from './to-record.ts';

const NO_PROOF = 'the steps of a large module are proved only where the function names nothing else';

/** Plain data, which a worker can be sent. */
export interface HistoryRequest extends Reporting {
  readonly name: string;
  readonly origin: Origin;
}

export class FunctionHistory {
  readonly #request: HistoryRequest;
  readonly #trail = new Trail();
  #hasKnownFault = false;

  constructor(request: HistoryRequest) {
    this.#request = request;
  }

  /** Undefined if the stage leaves the function alone, deletes it, or changes the signature of an internal one. */
  #comparisonAt({ before, after }: Stage): Comparison | undefined {
    const [comparison] = comparePrograms(before, after, [this.#request.name]);
    return comparison?.identical ? undefined : comparison;
  }

  /** One fault of a known class is all that a function's record has room for. */
  #optionsFor(comparison: Comparison, { perFunction }: Stage): CheckOptions {
    const options: CheckOptions = { undefInputs: 'last', ...this.#request.options, perFunction };
    return this.#hasKnownFault ? pastKnownClasses(comparison, options) : options;
  }

  #recordOf(stage: Stage, result: Result): CheckRecord {
    this.#hasKnownFault ||= result.knownClass !== undefined;
    const { origin, name } = this.#request;
    return recordOf(stagePairing(origin, stage, name), 0, result, this.#request);
  }

  /** The input that failed on the sketch is tried first. */
  async #checkExactly({ exactly, parts = [] }: Pick<HistoryStep, 'exactly'> & Partial<HistoryStep>): Promise<CheckRecord[]> {
    const stage = await exactly();
    const comparison = stage && this.#comparisonAt(stage);
    if (!comparison) return [];
    const options = this.#optionsFor(comparison, stage);
    const result = await conclude(this.#trail.test(comparison, options, 'suspected'));
    for (const part of result.verdict === 'incorrect' ? parts : []) {
      const records = await this.#checkExactly({ exactly: part });
      if (records.some(({ verdict }) => verdict === 'incorrect')) return records;
    }
    return [this.#recordOf(stage, result)];
  }

  async #check(step: HistoryStep): Promise<CheckRecord[]> {
    if (!step.sketch) return this.#checkExactly(step);
    const stage = { ...step.sketch, pass: step.pass, perFunction: true };
    const comparison = this.#comparisonAt(stage);
    if (!comparison) return [];
    const options = this.#optionsFor(comparison, stage);
    const wantsProof = options.prove !== false;
    if (wantsProof && step.sketch.isExact) {
      return [this.#recordOf(stage, (await decide([comparison], options))[0])];
    }
    const result = mindingCoverage(this.#trail.test(comparison, { ...options, explain: false }));
    if (result.verdict === 'unsupported' || isOpen(result))
      return [this.#recordOf(stage, wantsProof ? { ...result, reason: result.reason ?? NO_PROOF } : result)];
    return this.#checkExactly(step);
  }

  /** A record for each step, up to the first that is wrong. */
  async check(steps: Iterable<HistoryStep>): Promise<CheckRecord[]> {
    const records: CheckRecord[] = [];
    for (const step of steps) {
      if (isTimeUp()) throw new OutOfTime();
      records.push(...(await this.#check(step)));
      if (records.some(({ verdict, knownClass }) => verdict === 'incorrect' && knownClass === undefined)) break;
    }
    return records;
  }
}
