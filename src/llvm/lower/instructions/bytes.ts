// Where values of byte types become other values: at a `bitcast`, and where they enter or leave the code that is compared.
import { TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { NO_OBJECT, WILD, withoutTags } from '../../../model/memory/provenance.ts';
import { approximatedIf, mismatch, Reason } from '../../../model/outcomes.ts';
import { type Datum, isUndefOrPoison, selectDatum } from '../../../model/values/datum.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Opcode } from '../../ir.ts';
import { BYTE, holdsBytes, intType, pointerType, scalarOf, type Type } from '../../types.ts';
import { hasProvenance } from '../values/bytes.ts';
import { scalarTypes } from '../values/lanes.ts';
import { reinterpret } from '../values/memory.ts';
import type { Context, Lanes, Rule } from './operation.ts';

export const byteCastRule: Rule = ({ b, side, context, instruction, operands: [lanes] }) => {
  const result = reinterpret(context, instruction.operands[0].type, lanes, instruction.type);
  if (scalarOf(instruction.type).kind === 'pointer') {
    // LangRef gives it no provenance, where one that is loaded from the same bytes reaches whatever lies at its address.
    const isMadeUp = result.map(({ object = WILD, poison }) => b.andNot(b.eq(object, WILD), poison));
    approximatedIf(b, side, b.any(...isMadeUp), 'a pointer from bytes that held none');
  }
  return result;
};

/** A vector of conditions has one for each lane. */
export function requireSingleByteElements(opcode: Opcode, type: Type): void {
  const element = scalarOf(type);
  if (element.kind === 'byte' && element !== BYTE) throw new Unsupported(`${opcode} on ${type.text}`);
}

export function isPointerSized({ layout }: Context, type: Type): boolean {
  return type.kind === 'byte' && type.width === layout.pointerWidth(0);
}

/** The bytes of `pointer` where `isPointer` is set. */
export function bytesOrPointer(context: Context, type: Type, bytes: Lanes, isPointer: Value, pointer: Datum): Lanes {
  const ofPointer = reinterpret(context, pointerType(), [pointer], type);
  return bytes.map((byte, index) => selectDatum(context.b, isPointer, ofPointer[index], byte));
}

/** For code that is not in view: each byte as an `i8`. No proof covers a pointer that leaves so. */
export function bytesAsIntegers(context: Context, type: Type, lanes: Lanes): Lanes {
  if (!holdsBytes(type)) return lanes;
  const { b, side } = context;
  return scalarTypes(context, type).map((scalar, index) => {
    if (scalar.kind !== 'byte') return lanes[index];
    approximatedIf(b, side, hasProvenance(b, lanes[index]), 'a pointer that is passed on as bytes');
    return reinterpret(context, BYTE, [lanes[index]], intType(8))[0];
  });
}

/** Faults if the source's bytes are a whole pointer, and the target's are only its address. */
export function requireProvenanceKept(source: Context, type: Type, before: Lanes, after: Lanes): void {
  if (!isPointerSized(source, type)) return;
  const { b } = source;
  const [pointer] = reinterpret(source, type, before, pointerType());
  const hasObject = b.andNot(b.ugt(withoutTags(b, pointer.object ?? WILD), NO_OBJECT), isUndefOrPoison(b, pointer));
  const isKept = b.any(...after.map((byte) => b.or(byte.poison, hasProvenance(b, byte))));
  b.trapIf(b.andNot(hasObject, isKept), mismatch(Reason.value, 'the bytes of a pointer have lost their provenance'));
}

/** Inputs have poison by the byte and one pointer at most, which is less than the type can hold. */
export function noteByteInput({ b, side }: Context): void {
  approximatedIf(b, side, TRUE, 'an input of a byte type');
}
