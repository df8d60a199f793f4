// Candidates with the same instructions but plainer types, annotations and constants.
import { toSigned } from '../../../core/integer/bits.ts';
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import { changeInstruction, mapInstructions, splat, withFunctions, zeroConstant } from '../../../llvm/edit.ts';
import {
  type AttributeList,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  NO_ATTRIBUTES,
  NONE,
  type Operand,
} from '../../../llvm/ir.ts';
import { FLOAT_TYPES, intType, pointerType, scalarOf, type Type, vectorType, widthOf } from '../../../llvm/types.ts';
import { floatFromNumber, formatOf, scalarConstant, vectorConstant } from '../../llvm/constants.ts';
import { hasFixedType, isAlignment, lanesOf, replacingScalar, retype } from '../../llvm/retype.ts';
import { changed, instructionsOf, newParameter, withOperand } from '../../llvm/surgery.ts';

function typesIn(fn: LlvmFunction): Type[] {
  const values = [...fn.parameters, ...instructionsOf(fn)];
  return [...new Map(values.map(({ type }) => [type.text, type])).values()];
}

export function scalarTypesIn(fn: LlvmFunction): Type[] {
  return [
    ...new Map(
      typesIn(fn)
        .map(scalarOf)
        .map((type) => [type.text, type]),
    ).values(),
  ];
}

export function* plainerTypes(fn: LlvmFunction, module: LlvmModule): Iterable<LlvmModule | undefined> {
  const lanes = Math.max(0, ...typesIn(fn).map((type) => (type.kind === 'vector' ? type.length : 0)));
  for (let firstLane = 0; firstLane < Math.min(lanes, 4); firstLane++) yield retype(module, fn, { type: scalarOf, firstLane });
  const twoLanes = (type: Type): Type =>
    type.kind === 'vector' && type.length === lanes ? vectorType(2, type.element, type.scalable) : type;
  for (let firstLane = 0; lanes > 2 && firstLane < Math.min(lanes, 4); firstLane++)
    yield retype(module, fn, { type: twoLanes, firstLane });
  for (const type of scalarTypesIn(fn)) {
    if (type.kind === 'float' && type.name !== 'float') yield retype(module, fn, replacingScalar(type, FLOAT_TYPES.float));
    if (type.kind === 'pointer' && type.space !== 0)
      yield retype(module, fn, replacingScalar(type, pointerType(0, type.pointee)));
    if (type.kind !== 'int') continue;
    for (const width of type.width === 1 ? [8] : [8, 16, 32, 64, 128]) {
      if (width === type.width) break;
      for (const relative of [true, false]) yield retype(module, fn, replacingScalar(type, intType(width), relative));
    }
  }
}

function* fewerAttributes(attributes: AttributeList): Iterable<AttributeList> {
  const halves = <T>(list: readonly T[]): T[][] => [
    ...(list.length > 3 ? [list.slice(0, list.length >> 1), list.slice(list.length >> 1)] : []),
    ...list.map((_, position) => list.toSpliced(position, 1)),
  ];
  for (const own of halves(attributes.function)) yield { ...attributes, function: own };
  for (const result of halves(attributes.result)) yield { ...attributes, result };
  for (const [position, list] of attributes.parameters.entries()) {
    for (const shorter of halves(list)) yield { ...attributes, parameters: attributes.parameters.with(position, shorter) };
  }
}

function* plainerInstructions(instruction: Instruction): Iterable<Partial<Instruction>> {
  const { opcode, flags, metadata, call, align = 1, operands } = instruction;
  for (let rest = flags; rest !== 0; rest &= rest - 1) yield { flags: flags & ~(rest & -rest) };
  for (const name of metadata?.keys() ?? NONE) yield { metadata: new Map([...metadata!].filter(([other]) => other !== name)) };
  if (align > 1) yield { align: 1 };
  if (opcode === 'getelementptr' && (instruction.elementType!.text !== 'i8' || operands.length > 2)) {
    for (const index of operands.slice(1)) yield { elementType: intType(8), operands: [operands[0], index] };
    for (const index of operands.slice(1)) yield { elementType: intType(16), operands: [operands[0], index] };
  }
  if (!call) return;
  if (call.bundles.length > 0) yield { call: { ...call, bundles: NONE } };
  for (const attributes of fewerAttributes(call.attributes)) yield { call: { ...call, attributes } };
}

export function* fewerAnnotations(fn: LlvmFunction): Iterable<LlvmFunction> {
  const bare = (instruction: Instruction): Instruction =>
    changeInstruction(instruction, {
      metadata: undefined,
      call: instruction.call && { ...instruction.call, attributes: NO_ATTRIBUTES },
    });
  const plain = { ...mapInstructions(fn, bare), attributes: NO_ATTRIBUTES };
  yield mapInstructions(plain, (instruction) => changeInstruction(instruction, { flags: 0 }));
  yield plain;
  yield { ...fn, linkage: 'external', qualifiers: undefined, unnamedAddress: undefined, align: undefined, metadata: undefined };
  if (fn.unnamedAddress) yield { ...fn, unnamedAddress: undefined };
  for (const attributes of fewerAttributes(fn.attributes)) yield { ...fn, attributes };
  for (const instruction of instructionsOf(fn)) {
    if (instruction.flags & (instruction.flags - 1)) yield changed(fn, instruction, { flags: 0 });
    for (const changes of plainerInstructions(instruction)) yield changed(fn, instruction, changes);
  }
}

export function* plainerDeclarations(module: LlvmModule): Iterable<LlvmModule> {
  for (const fn of module.functions.values()) {
    if (fn.blocks.length > 0) continue;
    yield withFunctions(module, { ...fn, attributes: NO_ATTRIBUTES });
    if (!isIntrinsicName(fn.name))
      for (const attributes of fewerAttributes(fn.attributes)) yield withFunctions(module, { ...fn, attributes });
  }
  for (const global of module.globals.values()) {
    if (!global.initializer || isIntrinsicName(global.name)) continue;
    const withGlobal = (changes: object): LlvmModule => ({
      ...module,
      globals: new Map(module.globals).set(global.name, { ...global, ...changes }),
    });
    // An alias must name a definition.
    if (module.aliases.size === 0) yield withGlobal({ initializer: undefined, linkage: 'external', comdat: undefined });
    yield withGlobal({ initializer: zeroConstant(global.type) });
  }
}

function plainerScalars(operand: Operand): Operand[] {
  const { type } = operand;
  const format = formatOf(type);
  if (operand.kind === 'undef') return [zeroConstant(type), { kind: 'poison', type }];
  if (operand.kind === 'float' && format) return [0, 2, 1].map((value) => scalarConstant(type, floatFromNumber(format, value)));
  if (operand.kind !== 'int')
    return operand.kind === 'local' || operand.kind === 'global' || operand.kind === 'metadata' ? [] : [zeroConstant(type)];
  const width = widthOf(type);
  const value = toSigned(width, operand.bits);
  const values = [
    0n,
    1n,
    -1n,
    2n,
    value / 256n,
    value / 2n,
    value & -value,
    value & (value - 1n),
    -value,
    BigInt.asIntN(4, value),
  ];
  return [...new Set(values.map((other) => BigInt.asUintN(width, other)))].map((bits) => scalarConstant(type, bits));
}

function* plainerConstants(operand: Operand): Iterable<Operand> {
  const lanes = operand.type.kind === 'vector' && operand.kind !== 'zero' ? lanesOf(operand) : undefined;
  if (!lanes) return yield* plainerScalars(operand);
  const even = lanes.every((lane) => lane.kind === 'int' && lanes[0].kind === 'int' && lane.bits === lanes[0].bits);
  for (const lane of even ? plainerScalars(lanes[0]) : lanes.slice(0, 4)) yield splat(operand.type, lane);
  for (const [position, lane] of even ? [] : lanes.slice(0, 16).entries()) {
    for (const other of plainerScalars(lane).slice(0, 3)) yield vectorConstant(operand.type, lanes.with(position, other));
  }
}

export function* plainerOperands(fn: LlvmFunction): Iterable<LlvmFunction> {
  const repeated = new Set<string>();
  for (const instruction of instructionsOf(fn)) {
    for (const [position, operand] of instruction.operands.entries()) {
      if (operand.kind === 'local' || operand.kind === 'metadata' || isAlignment(instruction, position)) continue;
      if (!hasFixedType(instruction, position)) {
        const [wider, parameter] = newParameter(fn, operand.type);
        yield withOperand(wider, instruction, position, parameter);
      }
      for (const other of plainerConstants(operand)) yield withOperand(fn, instruction, position, other);
      if (operand.kind !== 'int') continue;
      const key = `${operand.type.text} ${operand.bits}`;
      if (repeated.has(key)) for (const other of plainerScalars(operand)) yield replaceConstant(fn, operand, other);
      repeated.add(key);
    }
  }
}

/** Everywhere at once, since a rewrite may need the constants to be equal. */
export function replaceConstant(fn: LlvmFunction, old: Operand & { bits: bigint }, other: Operand): LlvmFunction {
  const replace = (operand: Operand): Operand =>
    operand.kind === 'int' && operand.bits === old.bits && operand.type.text === old.type.text ? other : operand;
  return mapInstructions(fn, (instruction) => changeInstruction(instruction, { operands: instruction.operands.map(replace) }));
}
