// One trial of a comparison on the interpreter, so that a test can aim at a guard that random inputs seldom decide.
import type { Comparison } from '../../src/compare/comparison.ts';
import type { Port } from '../../src/core/language/program.ts';
import { Witness } from '../../src/core/language/witness.ts';
import { buildProgram } from '../../src/decide/settings.ts';
import { interpret } from '../../src/engines/bigint/interpret.ts';
import type { Purpose } from '../../src/model/policy.ts';

/** The values of the ports whose names have these words, whatever their keys. All others are zero. */
export type Given = Record<string, number | bigint>;

export class GivenInput extends Witness {
  readonly #given: Given;

  constructor(given: Given = {}) {
    super();
    this.#given = given;
  }

  override get(port: Port): bigint {
    const [, value = 0] = Object.entries(this.#given).find(([words]) => port.name.includes(words)) ?? [];
    return BigInt.asUintN(port.width, BigInt(value));
  }
}

/** Such as `return`, or `limit: there are too many calls`. */
export function endOfTrial(comparison: Comparison, purpose: Purpose, given?: Given): string {
  const end = interpret(buildProgram(comparison, purpose, {}).program, new GivenInput(given));
  return end.kind === 'return' ? end.kind : `${end.kind}: ${end.detail ?? end.reason}`;
}
