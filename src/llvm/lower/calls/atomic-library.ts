// The `__atomic` functions that stand for the atomic instructions which a processor lacks.
import { Unsupported } from '../../../support/errors.ts';
import { datum } from '../../../model/values/datum.ts';
import { draftInstruction } from '../../instructions.ts';
import type { LlvmFunction, Opcode } from '../../ir.ts';
import { intType, type Type } from '../../types.ts';
import { loadRule, storeRule } from '../instructions/accesses.ts';
import { atomicUpdateRule, compareExchangeRule } from '../instructions/atomics.ts';
import type { Lanes, Operation, Rule } from '../instructions/operation.ts';
import { loadValue, pointerOf, storeValue } from '../values/memory.ts';

/** By C's `memory_order`. */
const ORDERINGS = ['monotonic', 'acquire', 'acquire', 'release', 'acq_rel', 'seq_cst'];
const NAME = /^__atomic_(load|store|exchange|compare_exchange|fetch_(?:add|sub|and|or|xor|nand))(?:_(1|2|4|8|16))?$/;
const LARGEST = 64;

/** The parameters of the form with a size in its name, and of the form that takes the size first and passes values in memory. */
const PARAMETERS: Record<string, readonly string[] | undefined> = {
  load: ['pi', 'ippi'],
  store: ['pii', 'ippi'],
  exchange: ['pii', 'ipppi'],
  compare_exchange: ['ppiii', 'ipppii'],
};

function lowerAtomicCall(operation: Operation, kind: string, size: number | undefined): Lanes {
  const { b, context, instruction, operands } = operation;
  const bytes = size ?? Number(operands[0][0].bits.bits ?? 0);
  if (bytes === 0 || bytes > LARGEST) throw new Unsupported(`an atomic call with a size that varies or is over ${LARGEST}`);
  const type: Type = intType(8 * bytes);
  const place = size ? 0 : 1;
  const at = (index: number): ReturnType<typeof pointerOf> =>
    pointerOf(context, operands[index][0], instruction.operands[index].type);
  const valueAt = (index: number): Lanes => (size ? operands[index] : loadValue(context, at(index), type));
  const ordering = operands
    .slice(kind === 'compare_exchange' ? -2 : -1)
    .map(([{ bits }]) => ORDERINGS[Number(bits.bits)] ?? 'seq_cst')
    .join(' ');
  const run = (rule: Rule, opcode: Opcode, values: Lanes[], predicate?: string): Lanes => {
    const [pointer, others] = [instruction.operands[place], values.map(() => ({ kind: 'poison', type }) as const)];
    const isStore = opcode === 'store';
    const draft = draftInstruction(opcode, type, isStore ? [...others, pointer] : [pointer, ...others], 0);
    return rule({
      ...operation,
      instruction: { ...draft, ordering, predicate, align: 1 },
      operands: isStore ? [...values, operands[place]] : [operands[place], ...values],
    });
  };
  const give = (result: Lanes): Lanes => {
    if (size) return result;
    storeValue(context, at(operands.length - 2), type, result);
    return [];
  };
  if (kind === 'load') return give(run(loadRule, 'load', []));
  if (kind === 'store') return run(storeRule, 'store', [valueAt(place + 1)]);
  if (kind !== 'compare_exchange')
    return give(
      run(atomicUpdateRule, 'atomicrmw', [valueAt(place + 1)], kind === 'exchange' ? 'xchg' : kind.slice('fetch_'.length)),
    );
  const expected = at(place + 1);
  const [old, success] = run(compareExchangeRule, 'cmpxchg', [loadValue(context, expected, type), valueAt(place + 2)]);
  b.when(b.not(success.bits), () => storeValue(context, expected, type, [old]));
  return [datum(b.zext(success.bits, instruction.type.kind === 'int' ? instruction.type.width : 1))];
}

export function atomicLibraryRule({ name, parameters, result }: LlvmFunction): Rule | undefined {
  const [, kind, digits] = NAME.exec(name) ?? [];
  if (!kind) return undefined;
  const size = digits ? Number(digits) : undefined;
  const wanted = (PARAMETERS[kind] ?? ['pii'])[size ? 0 : 1];
  if (parameters.map(({ type }) => type.kind[0]).join('') !== wanted) return undefined;
  const isValue = (type: Type): boolean => type.kind === 'int' && type.width === 8 * size!;
  const takesValue = !size || kind === 'load' || isValue(parameters[kind === 'compare_exchange' ? 2 : 1].type);
  const givesValue = size && kind !== 'store' ? isValue(result) : result.kind === 'void';
  const fits = takesValue && (kind === 'compare_exchange' ? result.kind === 'int' : givesValue);
  return fits ? (operation) => lowerAtomicCall(operation, kind, size) : undefined;
}
