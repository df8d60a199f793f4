// Faults that LLVM knowingly lives with, as far as a failing input tells.
import type { Trap } from '../../core/language/program.ts';
import { Witness } from '../../core/language/witness.ts';
import { interpret, Interpreter } from '../../engines/bigint/interpret.ts';
import { STEADY_NANS } from '../../llvm/lower/values/float/nan.ts';
import { PROVENANCE_DIFFERS } from '../../model/memory/escapes.ts';
import { UNDEF_TO_POISON } from '../../model/memory/visible.ts';
import type { Result } from '../../compare/comparison.ts';
import type { Judge } from './judge.ts';

const BY_DETAIL = new Map<string | undefined, Result['knownClass']>([
  [PROVENANCE_DIFFERS, 'provenance'],
  [UNDEF_TO_POISON, 'undef to poison'],
]);

function needsUndef(judge: Judge, witness: Witness): boolean {
  const withoutUndef = {
    get: (...place: Parameters<Witness['get']>): bigint => (place[0].name.includes(' undef') ? 0n : witness.get(...place)),
  };
  return interpret(judge.program, withoutUndef).kind !== 'fault';
}

/** The source is free to choose too, and the target is right if all its operations treat a NaN alike. */
function needsUnsteadyNans(judge: Judge, witness: Witness): boolean {
  let targetMadeNan = false;
  const interpreter = new Interpreter({
    get(port, ...keys) {
      targetMadeNan ||= port === STEADY_NANS;
      return witness.get(port, ...keys);
    },
  });
  interpreter.run(judge.program);
  if (!targetMadeNan || interpreter.choices.length === 0) return false;
  const steadied = (value: bigint): Witness => new Witness([...witness.entries(), { port: STEADY_NANS, keys: [0n, 0n], value }]);
  return [1n, 2n].some((way) => judge.judge(steadied(way)).kind === 'cleared');
}

export function knownClassOf(judge: Judge, witness: Witness, fault: Trap): Result['knownClass'] {
  if (judge.options.undefInputs === true && needsUndef(judge, witness)) return 'undef input';
  const plain = BY_DETAIL.get(fault.detail) ?? judge.comparison.knownClass?.(fault);
  return plain ?? (needsUnsteadyNans(judge, witness) ? 'NaN bits' : undefined);
}
