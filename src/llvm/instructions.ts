// What follows from an instruction's opcode and operands alone.
import { FAST_MATH, Flag, type Instruction, type LlvmFunction, type Opcode, type Operand } from './ir.ts';
import { intType, memberOf, pointerType, scalarOf, shapedLike, structType, vectorType, VOID, type Type } from './types.ts';

export type Draft<T> = { -readonly [Field in keyof T]: T[Field] };

/** Has every field, so that all instructions share one object shape. */
export function draftInstruction(opcode: Opcode, type: Type, operands: readonly Operand[], flags: number): Draft<Instruction> {
  return {
    opcode,
    name: undefined,
    type,
    operands,
    flags,
    labels: undefined,
    predicate: undefined,
    elementType: undefined,
    indices: undefined,
    align: undefined,
    ordering: undefined,
    call: undefined,
    metadata: undefined,
    text: undefined,
    line: undefined,
    column: undefined,
    origin: undefined,
  };
}

const WRAP = Flag.nuw | Flag.nsw;

/** The flags that an opcode may have. Fast-math flags also need a float result, or float operands on `fcmp`. */
export const ALLOWED_FLAGS: Readonly<Partial<Record<Opcode, number>>> = {
  add: WRAP,
  sub: WRAP,
  mul: WRAP,
  shl: WRAP,
  trunc: WRAP,
  udiv: Flag.exact,
  sdiv: Flag.exact,
  lshr: Flag.exact,
  ashr: Flag.exact,
  or: Flag.disjoint,
  zext: Flag.nneg,
  uitofp: Flag.nneg | FAST_MATH,
  sitofp: FAST_MATH,
  addrspacecast: Flag.nonnull,
  icmp: Flag.samesign,
  getelementptr: Flag.inbounds | Flag.nusw | Flag.nuw,
  fneg: FAST_MATH,
  fadd: FAST_MATH,
  fsub: FAST_MATH,
  fmul: FAST_MATH,
  fdiv: FAST_MATH,
  frem: FAST_MATH,
  fptrunc: FAST_MATH,
  fpext: FAST_MATH,
  fcmp: FAST_MATH,
  select: FAST_MATH,
  phi: FAST_MATH,
  call: FAST_MATH | Flag.tail | Flag.musttail | Flag.notail,
  load: Flag.volatile | Flag.elementwise,
  store: Flag.volatile | Flag.elementwise,
  atomicrmw: Flag.volatile | Flag.elementwise,
  cmpxchg: Flag.volatile | Flag.weak,
};

export const INTEGER_PREDICATES: readonly string[] = ['eq', 'ne', 'ugt', 'uge', 'ult', 'ule', 'sgt', 'sge', 'slt', 'sle'];
export const FLOAT_PREDICATES: readonly string[] = [
  'false',
  'oeq',
  'ogt',
  'oge',
  'olt',
  'ole',
  'one',
  'ord',
  'ueq',
  'ugt',
  'uge',
  'ult',
  'ule',
  'une',
  'uno',
  'true',
];

/** The operations of `atomicrmw`, besides `xchg`. */
export const INTEGER_UPDATES = 'add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat'.split(' ');
export const FLOAT_UPDATES = 'fadd fsub fmax fmin fmaximum fminimum fmaximumnum fminimumnum'.split(' ');

export function isTerminator({ opcode, labels }: Instruction): boolean {
  switch (opcode) {
    case 'ret':
    case 'br':
    case 'switch':
    case 'unreachable':
    case 'invoke':
    case 'resume':
    case 'indirectbr':
      return true;
    default:
      return opcode === 'other' && labels !== undefined;
  }
}

/** The operands, and for a call also the callee and the operands of its bundles. */
export function allOperands({ operands, call }: Instruction): readonly Operand[] {
  return call ? [...operands, call.callee, ...call.bundles.flatMap((bundle) => bundle.operands)] : operands;
}

/** Whether the instruction matters even if its result is not used. Undefined behaviour does not count. */
export function hasEffects(instruction: Instruction): boolean {
  switch (instruction.opcode) {
    case 'call':
    case 'invoke':
    case 'cmpxchg':
    case 'atomicrmw':
    case 'va_arg':
    case 'landingpad':
    case 'other':
      return true;
    case 'load':
      return (instruction.flags & Flag.volatile) !== 0 || instruction.ordering !== undefined;
    default:
      return instruction.name === undefined;
  }
}

/** The value of an integer constant, or of a vector that has it in every lane. */
export function constantBits(operand: Operand): bigint | undefined {
  switch (operand.kind) {
    case 'int':
      return operand.bits;
    case 'zero':
      return scalarOf(operand.type).kind === 'int' ? 0n : undefined;
    case 'splat':
      return constantBits(operand.element);
    case 'aggregate': {
      if (operand.type.kind !== 'vector') return undefined;
      const bits = constantBits(operand.elements[0]);
      return operand.elements.every((element) => constantBits(element) === bits) ? bits : undefined;
    }
    default:
      return undefined;
  }
}

/** What an index of `getelementptr`, other than the first, selects in `type`. */
export function stepInto(type: Type, index: Operand): Type | undefined {
  if (type.kind === 'array' || type.kind === 'vector') return type.element;
  return type.kind === 'struct' && scalarOf(index.type).text === 'i32' ? type.fields[Number(constantBits(index))] : undefined;
}

/** The type that a `getelementptr` with these operands (the pointer first) arrives at. */
export function indexedType(elementType: Type, operands: readonly Operand[]): Type | undefined {
  let type: Type | undefined = elementType;
  for (let index = 2; type && index < operands.length; index++) type = stepInto(type, operands[index]);
  return type;
}

/** The member of an aggregate that `extractvalue` and `insertvalue` reach. */
export function memberAt(aggregate: Type, indices: readonly number[]): Type | undefined {
  let type: Type | undefined = aggregate;
  for (const index of indices) type = type && type.kind !== 'vector' ? memberOf(type, index) : undefined;
  return type;
}

/** The type of the result where the operands decide it, and `instruction.type` elsewhere. Undefined if they do not fit. */
export function resultTypeOf(instruction: Instruction): Type | undefined {
  const { operands } = instruction;
  switch (instruction.opcode) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'udiv':
    case 'sdiv':
    case 'urem':
    case 'srem':
    case 'shl':
    case 'lshr':
    case 'ashr':
    case 'and':
    case 'or':
    case 'xor':
    case 'fneg':
    case 'fadd':
    case 'fsub':
    case 'fmul':
    case 'fdiv':
    case 'frem':
    case 'freeze':
    case 'insertelement':
    case 'insertvalue':
      return operands[0].type;
    case 'icmp':
    case 'fcmp':
      return shapedLike(operands[0].type, intType(1));
    case 'select':
    case 'atomicrmw':
      return operands[1].type;
    case 'getelementptr':
      return addressType(instruction.elementType!, operands);
    case 'extractelement':
      return operands[0].type.kind === 'vector' ? operands[0].type.element : undefined;
    case 'shufflevector': {
      const [{ type }, , { type: mask }] = operands;
      return type.kind === 'vector' && mask.kind === 'vector' ? vectorType(mask.length, type.element, mask.scalable) : undefined;
    }
    case 'extractvalue':
      return memberAt(operands[0].type, instruction.indices!);
    case 'cmpxchg':
      return structType([operands[1].type, intType(1)]);
    case 'call':
    case 'invoke':
      return instruction.call!.type.result;
    case 'store':
    case 'fence':
    case 'ret':
    case 'br':
    case 'switch':
    case 'indirectbr':
    case 'resume':
    case 'unreachable':
      return VOID;
    default:
      return instruction.type;
  }
}

function addressType(elementType: Type, operands: readonly Operand[]): Type | undefined {
  const base = scalarOf(operands[0].type);
  const target = indexedType(elementType, operands);
  if (base.kind !== 'pointer' || !target) return undefined;
  const pointer = base.pointee ? pointerType(base.space, target) : base;
  for (const operand of operands) if (operand.type.kind === 'vector') return shapedLike(operand.type, pointer);
  return pointer;
}

export function makesCalls({ blocks }: LlvmFunction): boolean {
  return blocks.some(({ instructions }) => instructions.some(({ call }) => call));
}
