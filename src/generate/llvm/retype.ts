// Changes types throughout a function: other widths, vectors for scalars, and back.
import { allOnes, signBit, toSigned, wrap } from '../../core/integer/bits.ts';
import { evaluateFloat } from '../../core/float/softfloat.ts';
import { intrinsicCalledBy } from '../../llvm/catalogue/index.ts';
import { isBulkAccess } from '../../llvm/catalogue/row.ts';
import { isImmediate } from '../../llvm/catalogue/signature.ts';
import {
  changeInstruction,
  constantBits,
  declaration,
  intConstant,
  mangle,
  mapInstructions,
  splat,
  withFunctions,
  zeroConstant,
} from '../../llvm/edit.ts';
import type { Attribute, AttributeList, CallSite, Instruction, LlvmFunction, LlvmModule, Operand } from '../../llvm/ir.ts';
import { functionType, scalarOf, shapedLike, structType, type Type, vectorType, widthOf } from '../../llvm/types.ts';
import { formatOf, scalarConstant, vectorConstant } from './constants.ts';
import { commit, definitionsOf, instructionsOf } from './surgery.ts';

export interface Retyping {
  /** For a scalar or a vector type. */
  type(type: Type): Type;
  /** The old lane that gives a new one its constants. */
  readonly firstLane?: number;
  /** Constants near the width, or near a limit of the type, keep that distance in place of their value. */
  readonly relative?: boolean;
  /** Decides what becomes of each scalar constant, also of one whose type stays. */
  readonly constant?: (old: Operand, type: Type, isShiftAmount: boolean) => Operand;
}

export function replacingScalar(from: Type, to: Type, relative = true): Retyping {
  return {
    relative,
    type: (type) => (scalarOf(type).text === from.text ? shapedLike(type, to) : type),
  };
}

/** The lanes of a constant, or the scalar itself. Undefined for what is no plain constant. */
export function lanesOf(operand: Operand): readonly Operand[] | undefined {
  const { type } = operand;
  if (type.kind !== 'vector') return operand.kind === 'int' || operand.kind === 'float' ? [operand] : undefined;
  if (operand.kind === 'aggregate') return operand.elements;
  if (type.scalable || (operand.kind !== 'splat' && operand.kind !== 'zero')) return undefined;
  return Array(type.length).fill(operand.kind === 'splat' ? operand.element : zeroConstant(type.element));
}

function convertInteger(bits: bigint, from: number, to: number, relative = false): bigint {
  const signed = toSigned(from, bits);
  if (relative && from === 1) return bits * signBit(to);
  if (relative && from > 4) {
    const landmarks = (width: number): bigint[] => [BigInt(width), signBit(width), signBit(width) >> 1n, allOnes(width >> 1)];
    const position = landmarks(from).findIndex((landmark) => bits - landmark >= -2n && bits - landmark <= 2n);
    if (position >= 0) return wrap(to, landmarks(to)[position] + bits - landmarks(from)[position]);
    if (toSigned(to, wrap(to, signed)) !== signed)
      return ((bits >> BigInt(from - (to >> 1))) << BigInt(to - (to >> 1))) | wrap(to - (to >> 1), bits);
  }
  return wrap(to, signed);
}

function convertScalar(operand: Operand, type: Type, relative?: boolean): Operand {
  if (operand.type.text === type.text) return operand;
  if (operand.kind === 'int')
    return scalarConstant(type, convertInteger(operand.bits, widthOf(operand.type), widthOf(type), relative));
  if (operand.kind !== 'float') return { ...operand, type };
  const [from, format] = [formatOf(operand.type), formatOf(type)];
  if (!from || !format) return zeroConstant(type);
  return scalarConstant(
    type,
    evaluateFloat({ kind: 'convert', from, format, rounding: 'nearestEven' }, format.width, operand.bits),
  );
}

const SHIFTS: readonly string[] = ['shl', 'lshr', 'ashr'];

class Retyper {
  readonly declarations: LlvmFunction[] = [];
  readonly #module: LlvmModule;
  readonly #retyping: Retyping;
  /** Whether the callees that the module defines are retyped too. */
  readonly #hasCallees: boolean;

  constructor(module: LlvmModule, retyping: Retyping, hasCallees: boolean) {
    this.#hasCallees = hasCallees;
    this.#module = module;
    this.#retyping = retyping;
  }

  type(type: Type): Type {
    if (type.kind === 'struct' && type.name === undefined)
      return structType(
        type.fields.map((field) => this.type(field)),
        type.packed,
      );
    return ['int', 'float', 'pointer', 'vector'].includes(type.kind) ? this.#retyping.type(type) : type;
  }

  #scalar(old: Operand, type: Type, isShiftAmount = false): Operand {
    const { constant, relative } = this.#retyping;
    const isNumber = old.kind === 'int' || old.kind === 'float';
    return constant && isNumber ? constant(old, type, isShiftAmount) : convertScalar(old, type, relative);
  }

  operand(operand: Operand, isShiftAmount = false): Operand {
    const type = this.type(operand.type);
    const { firstLane = 0, constant } = this.#retyping;
    const lanes = lanesOf(operand);
    if (type.text === operand.type.text && !(constant && lanes)) return operand;
    if (!lanes)
      return operand.kind === 'local' || operand.kind === 'undef' || operand.kind === 'poison'
        ? { ...operand, type }
        : zeroConstant(type);
    const lane = (position: number): Operand =>
      this.#scalar(lanes[(firstLane + position) % lanes.length], scalarOf(type), isShiftAmount);
    if (type.kind !== 'vector' || type.scalable) return splat(type, lane(0));
    return vectorConstant(
      type,
      Array.from({ length: type.length }, (_, position) => lane(position)),
    );
  }

  #attribute(attribute: Attribute, old: Type): Attribute | undefined {
    const type = this.type(old);
    if (old.kind === 'pointer' && type.kind === 'vector') return undefined;
    if (attribute.name !== 'range') return attribute;
    const to = widthOf(type);
    const convert = (bound: bigint): bigint =>
      constantBits(this.#scalar(intConstant(scalarOf(old), bound), scalarOf(type))) ?? 0n;
    const [first, end] = attribute.argument!.match(/(?<= )-?\d+/g)!.map(BigInt);
    // The last value is what has a meaning, such as the width, and the end may not fit the type.
    const [low, high] = [convert(first), convert(end - 1n) + 1n].map((bound) => toSigned(to, bound));
    return low === high ? undefined : { name: 'range', argument: `i${to} ${low}, ${high}` };
  }

  attributes(
    { function: own, result, parameters }: AttributeList,
    resultType: Type,
    values: readonly { type: Type }[],
  ): AttributeList {
    const convert = (attributes: readonly Attribute[], type: Type | undefined): readonly Attribute[] =>
      type ? attributes.flatMap((attribute) => this.#attribute(attribute, type) ?? []) : attributes;
    return {
      function: own,
      result: convert(result, resultType),
      parameters: parameters.map((list, position) => convert(list, values[position]?.type)),
    };
  }

  #mask({ operands: [{ type: source }, , mask] }: Instruction, result: Type): Operand {
    const [lanes, newSource] = [lanesOf(mask), this.type(source)];
    if (!lanes || source.kind !== 'vector' || newSource.kind !== 'vector' || result.kind !== 'vector') return mask;
    const elements = Array.from({ length: result.length }, (_, position) => {
      const lane = lanes[((this.#retyping.firstLane ?? 0) + position) % lanes.length];
      if (lane.kind !== 'int') return lane;
      const index = Number(lane.bits);
      return scalarConstant(
        lane.type,
        BigInt(((index % source.length) % newSource.length) + (index < source.length ? 0 : newSource.length)),
      );
    });
    return vectorConstant(vectorType(result.length, scalarOf(mask.type)), elements);
  }

  /** Overloads and our own declarations have their types in their names. */
  #call({ call, type: result, operands: old }: Instruction, type: Type, operands: readonly Operand[]): CallSite {
    const site = call!;
    const callee = site.callee.kind === 'global' ? this.#module.functions.get(site.callee.name) : undefined;
    const signature = functionType(
      type,
      operands.map((operand) => operand.type),
    );
    if (!callee || callee.variadic || (signature.text === site.type.text && !this.#retyping.constant)) return site;
    const retyped = { ...site, type: signature, attributes: this.attributes(site.attributes, result, old) };
    if (callee.blocks.length > 0) return this.#hasCallees ? retyped : site;
    const spellings = new Map([[mangle(result), mangle(type)]]);
    old.forEach(
      (operand, position) =>
        spellings.has(mangle(operand.type)) || spellings.set(mangle(operand.type), mangle(operands[position].type)),
    );
    const name = callee.name.replace(/(?<=\.)[^.]+/g, (part) => spellings.get(part) ?? part);
    const attributes = this.attributes(callee.attributes, callee.result, callee.parameters);
    this.declarations.push({ ...declaration(name, signature), attributes, convention: callee.convention });
    return { ...retyped, callee: { ...site.callee, name } as Operand };
  }

  instruction(instruction: Instruction): Instruction {
    const type = this.type(instruction.type);
    const operands = instruction.operands.map((operand, position) => {
      if (instruction.opcode === 'shufflevector' && position === 2) return this.#mask(instruction, type);
      const isShiftAmount = position === 1 && SHIFTS.includes(instruction.opcode);
      return hasFixedType(instruction, position) ? operand : this.operand(operand, isShiftAmount);
    });
    const metadata = type.text === instruction.type.text ? instruction.metadata : undefined;
    return changeInstruction(instruction, {
      type,
      operands,
      metadata,
      call: instruction.call && this.#call(instruction, type, operands),
    });
  }

  definition(fn: LlvmFunction): LlvmFunction {
    return {
      ...mapInstructions(fn, (instruction) => this.instruction(instruction)),
      result: this.type(fn.result),
      parameters: fn.parameters.map(({ name, type }) => ({ name, type: this.type(type) })),
      attributes: this.attributes(fn.attributes, fn.result, fn.parameters),
    };
  }
}

/** Field numbers, lane numbers, and the switches and masks of intrinsics. */
export function hasFixedType(instruction: Instruction, position: number): boolean {
  const { opcode, operands } = instruction;
  if (opcode === 'shufflevector') return position === 2;
  if (operands[position].kind !== 'int') return false;
  if (opcode === 'getelementptr') return position > 1;
  if (opcode === 'extractelement' || opcode === 'insertelement') return position === operands.length - 1;
  const row = intrinsicCalledBy(instruction);
  return isBulkAccess(row) || isImmediate(row, operands.length, position);
}

/** Up to LLVM 21, a masked access has its alignment as an argument. */
export function isAlignment(instruction: Instruction, position: number): boolean {
  const row = intrinsicCalledBy(instruction);
  return row?.effect === 'masked access' && isImmediate(row, instruction.operands.length, position);
}

export function retype(module: LlvmModule, fn: LlvmFunction, retyping: Retyping): LlvmModule | undefined {
  const retyper = new Retyper(module, retyping, false);
  // Some releases take these in one shape only.
  const keepsShape = (instruction: Instruction): boolean => {
    const row = intrinsicCalledBy(instruction);
    if (!row?.masksAddress && row?.effect !== 'masked access') return true;
    return instruction.operands.every(({ type }) => type.kind === retyper.type(type).kind);
  };
  if (!instructionsOf(fn).every(keepsShape)) return undefined;
  const edited = retyper.definition(fn);
  return commit(withFunctions(module, ...retyper.declarations), edited);
}

/** Every function of the module, with the parameters that it had. The result may be invalid. */
export function retypeModule(module: LlvmModule, retyping: Retyping): LlvmModule {
  const retyper = new Retyper(module, retyping, true);
  const definitions = definitionsOf(module).map((fn) => retyper.definition(fn));
  return withFunctions(module, ...retyper.declarations, ...definitions);
}
