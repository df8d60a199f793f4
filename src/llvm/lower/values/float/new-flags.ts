// What a target may do with fast-math flags where the source has none. Passes move these from one operation to
// another, so a target is otherwise held to the IEEE result. But no pass makes them up, and then one rewrite shows the fault.
import type { Builder } from '../../../../core/builder/builder.ts';
import { floatNegate } from '../../../../core/float/bits.ts';
import { fromInteger } from '../../../../core/float/operations.ts';
import { constant } from '../../../../core/language/constant.ts';
import { choose } from '../../../../model/values/choice.ts';
import { type Datum, selectDatum } from '../../../../model/values/datum.ts';
import { Flag, type Instruction, type Opcode } from '../../../ir.ts';
import type { Lanes, Operation, Rule } from '../../instructions/operation.ts';
import { mayBeRewritten } from './environment.ts';
import { FLOAT_FUNCTIONS } from './functions.ts';
import { type FloatFunction, FloatScope } from './scope.ts';

const FLAGS = Flag.contract | Flag.reassoc | Flag.arcp;

interface Origin {
  readonly instruction: Instruction;
  readonly operands: readonly Lanes[];
}

/** By its first lane, the operation with such flags that gave a value. */
const origins = new WeakMap<Datum, Origin>();

/** The function of other operands, all of the operation's type. */
function computed(operation: Operation, fn: FloatFunction, ...operands: Lanes[]): Lanes {
  const instruction = { ...operation.instruction, operands: operands.map(() => operation.instruction.operands[0]) };
  return new FloatScope({ ...operation, instruction, operands }).map(fn);
}

/** The operands of the operation that gave an operand, if it has that opcode, and both have the flag. */
function behind({ instruction, operands }: Operation, index: number, opcode: Opcode, flag: number): readonly Lanes[] | undefined {
  const origin = origins.get(operands[index][0]);
  return origin?.instruction.opcode === opcode && origin.instruction.flags & instruction.flags & flag
    ? origin.operands
    : undefined;
}

const isSum = (opcode: Opcode): boolean => opcode === 'fadd' || opcode === 'fsub';

/** An operand of a sum or a difference, as a term to add. */
function asTerm(b: Builder, opcode: Opcode, position: number, lanes: Lanes): Lanes {
  return opcode === 'fsub' && position === 1 ? lanes.map((lane) => ({ ...lane, bits: floatNegate(b, lane.bits) })) : lanes;
}

function fused(operation: Operation, index: number): Lanes | undefined {
  const { b, instruction, operands } = operation;
  const { opcode } = instruction;
  const factors = isSum(opcode) && behind(operation, index, 'fmul', Flag.contract);
  if (!factors) return undefined;
  const addend = asTerm(b, opcode, 1 - index, operands[1 - index]);
  return computed(operation, FLOAT_FUNCTIONS.fma, asTerm(b, opcode, index, factors[0]), factors[1], addend);
}

function regrouped(operation: Operation, index: number): Lanes | undefined {
  const { b, instruction, operands } = operation;
  const { opcode } = instruction;
  if (!isSum(opcode) && opcode !== 'fmul') return undefined;
  const fn = isSum(opcode) ? FLOAT_FUNCTIONS.fadd : FLOAT_FUNCTIONS.fmul;
  for (const innerOpcode of isSum(opcode) ? (['fadd', 'fsub'] as const) : [opcode]) {
    const inner = behind(operation, index, innerOpcode, Flag.reassoc);
    if (!inner) continue;
    const [first, second] = inner.map((lanes, position) => asTerm(b, opcode, index, asTerm(b, innerOpcode, position, lanes)));
    return computed(operation, fn, first, computed(operation, fn, second, asTerm(b, opcode, 1 - index, operands[1 - index])));
  }
  return undefined;
}

const BY_RECIPROCAL: FloatFunction = {
  compute(scope, x, y) {
    const { b, format } = scope;
    const one = b.float(fromInteger(false, format, 'nearestEven'), constant(8, 1));
    return scope.calculate('multiply', x, scope.calculate('divide', one, y));
  },
};

function rewritten(operation: Operation): Lanes | undefined {
  const { instruction, operands } = operation;
  if (instruction.opcode === 'fdiv')
    return instruction.flags & Flag.arcp ? computed(operation, BY_RECIPROCAL, ...operands) : undefined;
  return fused(operation, 0) ?? fused(operation, 1) ?? regrouped(operation, 0) ?? regrouped(operation, 1);
}

/** The rule of an instruction, which may also give the result of one rewrite that its flags allow. */
export const withNewFlags =
  (rule: Rule): Rule =>
  (operation) => {
    const { b, side, context, instruction, operands } = operation;
    const result = rule(operation);
    if (!(instruction.flags & FLAGS) || !side.policy.isAccused || mayBeRewritten(context.unit.pair.source)) return result;
    const other = rewritten(operation);
    const isRewritten = other && choose(b, side, 1);
    const lanes = isRewritten ? result.map((lane, index) => selectDatum(b, isRewritten, other[index], lane)) : result;
    origins.set(lanes[0], { instruction, operands });
    return lanes;
  };
