// Constant operands.
import { constant, FALSE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import { datum, poisonDatum, undefDatum } from '../../../model/values/datum.ts';
import { NO_OBJECT, WILD } from '../../../model/memory/provenance.ts';
import type { Operand } from '../../ir.ts';
import { addressOfLabel, labelIn } from './labels.ts';
import { laneCount, type ScalarType, scalarTypes, widthOf, vectorLength } from './lanes.ts';
import type { Context, Lanes } from '../instructions/operation.ts';
import { ruleFor } from '../instructions/rules.ts';
import { nullIsValidIn } from './provenance.ts';
import { reinterpret } from './memory.ts';
import { NO_ORIGIN } from './bytes.ts';
import { intType, type VectorType } from '../../types.ts';

export function lowerConstant(context: Context, operand: Operand): Lanes {
  const { type } = operand;
  switch (operand.kind) {
    case 'int':
    case 'float':
      if (type.kind === 'byte')
        return reinterpret(context, intType(type.width), [datum(constant(type.width, operand.bits))], type);
      return [datum(constant(widthOf(context, type as ScalarType), operand.bits))];
    case 'global':
      return [context.unit.pointerTo(context, operand.name)];
    case 'aggregate':
      return operand.elements.flatMap((element) => lowerConstant(context, element));
    case 'string':
      return Array.from(operand.bytes, (byte) => datum(constant(8, byte)));
    case 'splat':
      if (operand.element.type.kind === 'byte')
        return new Array(vectorLength(context, type as VectorType)).fill(lowerConstant(context, operand.element)).flat();
      return new Array(laneCount(context, type)).fill(lowerConstant(context, operand.element)[0]);
    case 'metadata':
      return [];
    case 'zero':
    case 'undef':
    case 'poison':
      return scalarTypes(context, type).map((scalar) => {
        const width = widthOf(context, scalar);
        const isPointer = scalar.kind === 'pointer';
        const origin = scalar.kind === 'byte' ? NO_ORIGIN : undefined;
        if (operand.kind !== 'zero')
          return (operand.kind === 'undef' ? undefDatum : poisonDatum)(width, isPointer ? NO_OBJECT : origin);
        const zero = constant(width, 0);
        if (!isPointer) return datum(zero, FALSE, zero, origin);
        return datum(zero, FALSE, zero, nullIsValidIn(context, scalar.space) ? WILD : NO_OBJECT);
      });
    case 'expression': {
      const { instruction } = operand;
      const operands = instruction.operands.map((inner) => lowerConstant(context, inner));
      return ruleFor(instruction)({ b: context.b, side: context.side, context, instruction, operands });
    }
    case 'other': {
      const label = labelIn(operand.text);
      const address = label && addressOfLabel(context, label, widthOf(context, type as ScalarType));
      if (address) return [address];
      throw new Unsupported(/^\w+/.exec(operand.text)?.[0] ?? 'this kind of constant');
    }
    case 'local':
      throw new Error(`%${operand.name} is used before it is defined`);
  }
}
