// The rules for the types of one instruction. Each check returns what is wrong, or undefined.
import {
  ALLOWED_FLAGS,
  constantBits,
  FLOAT_PREDICATES,
  INTEGER_PREDICATES,
  memberAt,
  resultTypeOf,
  FLOAT_UPDATES,
  INTEGER_UPDATES,
} from '../instructions.ts';
import { FAST_MATH, Flag, type Instruction, type Operand } from '../ir.ts';
import { sameType, scalarOf, widthOf, type Type, type VectorType } from '../types.ts';

export type Problem = string | undefined;

export const holds = (type: Type, kind: Type['kind']): boolean => (type.kind === 'vector' ? type.element : type).kind === kind;
const isBoolean = (type: Type): boolean => type.kind === 'int' && type.width === 1;

/** Both are scalars, or vectors of one length. */
export function sameShape(a: Type, b: Type): boolean {
  if (a.kind !== 'vector' || b.kind !== 'vector') return a.kind !== 'vector' && b.kind !== 'vector';
  return a.length === b.length && a.scalable === b.scalable;
}

const sizedStructs = new WeakMap<Type, boolean>();

export function isSized(type: Type): boolean {
  if (type.kind === 'array') return isSized(type.element);
  if (type.kind !== 'struct') return !['void', 'label', 'metadata', 'token', 'function'].includes(type.kind);
  if (!sizedStructs.has(type)) sizedStructs.set(type, !type.opaque && type.fields.every(isSized));
  return sizedStructs.get(type)!;
}

export function holdsFloats(type: Type): boolean {
  if (type.kind === 'struct') return type.fields.length > 0 && type.fields.every((field) => holds(field, 'float'));
  return type.kind === 'array' ? holdsFloats(type.element) : holds(type, 'float');
}

/** Calls, branches to blocks and returns have further rules, which need the function or the module. */
export function typeProblem(instruction: Instruction): Problem {
  const { opcode, operands, type, flags } = instruction;
  if (flags !== 0) {
    if (flags & ~(ALLOWED_FLAGS[opcode] ?? (instruction.call ? FAST_MATH : 0))) return 'has a flag that it cannot have';
    if (flags & FAST_MATH && opcode !== 'fcmp' && !holdsFloats(type)) return 'has fast-math flags but no float result';
  }
  switch (opcode) {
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
      return holds(type, 'int') ? operandsOfType(operands, 2, type) : `needs integers, not ${type.text}`;
    case 'fneg':
    case 'fadd':
    case 'fsub':
    case 'fmul':
    case 'fdiv':
    case 'frem':
      return holds(type, 'float') ? operandsOfType(operands, opcode === 'fneg' ? 1 : 2, type) : `needs floats, not ${type.text}`;
    case 'icmp':
    case 'fcmp':
      return count(operands, 2) ?? comparisonProblem(instruction);
    case 'select':
      return count(operands, 3) ?? selectProblem(instruction);
    case 'ret':
    case 'call':
    case 'invoke':
    case 'unreachable':
    case 'landingpad':
    case 'other':
      return undefined;
    case 'phi':
      return (
        operandsOfType(operands, instruction.labels?.length ?? -1, type) ??
        (isSized(type) ? undefined : `cannot have type ${type.text}`)
      );
    case 'freeze':
      return operandsOfType(operands, 1, type) ?? (isSized(type) ? undefined : `cannot have type ${type.text}`);
    case 'getelementptr':
      return addressProblem(instruction) ?? resultProblem(instruction);
    case 'alloca':
    case 'load':
    case 'store':
    case 'fence':
    case 'cmpxchg':
    case 'atomicrmw':
      return memoryProblem(instruction) ?? resultProblem(instruction);
    case 'br':
    case 'switch':
    case 'indirectbr':
      return branchProblem(instruction);
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return count(operands, opcode === 'extractelement' ? 2 : 3) ?? vectorProblem(instruction) ?? resultProblem(instruction);
    case 'extractvalue':
    case 'insertvalue':
      return count(operands, opcode === 'extractvalue' ? 1 : 2) ?? aggregateProblem(instruction) ?? resultProblem(instruction);
    case 'resume':
    case 'va_arg':
      return count(operands, 1);
    default:
      return count(operands, 1) ?? (canCast(instruction) ? undefined : `cannot turn ${operands[0].type.text} into ${type.text}`);
  }
}

function count(operands: readonly Operand[], expected: number): Problem {
  return operands.length === expected ? undefined : `has ${operands.length} operands, not ${expected}`;
}

export function expectType(operand: Operand, type: Type): Problem {
  return sameType(operand.type, type) ? undefined : `has an operand of type ${operand.type.text} where ${type.text} is needed`;
}

function operandsOfType(operands: readonly Operand[], expected: number, type: Type): Problem {
  for (let index = 0; index < operands.length; index++) {
    if (operands[index].type !== type && !sameType(operands[index].type, type)) return expectType(operands[index], type);
  }
  return count(operands, expected);
}

function resultProblem(instruction: Instruction): Problem {
  const expected = resultTypeOf(instruction);
  if (!expected) return 'has operands or indices that do not fit its types';
  return sameType(expected, instruction.type) ? undefined : `has type ${expected.text}, not ${instruction.type.text}`;
}

function comparisonProblem({ opcode, operands, predicate, type }: Instruction): Problem {
  const compared = operands[0].type;
  const isInteger = opcode === 'icmp';
  if (!(isInteger ? holds(compared, 'int') || holds(compared, 'pointer') : holds(compared, 'float')))
    return `cannot compare ${compared.text}`;
  if (!(isInteger ? INTEGER_PREDICATES : FLOAT_PREDICATES).includes(predicate!)) return `has no predicate '${predicate}'`;
  return isBoolean(scalarOf(type)) && sameShape(type, compared)
    ? expectType(operands[1], compared)
    : `cannot have type ${type.text}`;
}

function selectProblem({ operands, type }: Instruction): Problem {
  const condition = operands[0].type;
  if (!isBoolean(scalarOf(condition)) || (condition.kind === 'vector' && !sameShape(condition, type))) {
    return `cannot have a condition of type ${condition.text}`;
  }
  if (type.kind !== 'int' && !isSized(type)) return `cannot have type ${type.text}`;
  return expectType(operands[1], type) ?? expectType(operands[2], type);
}

function canCast({ opcode, operands: [{ type: from }], type: to }: Instruction): boolean {
  if (opcode === 'bitcast') return canBitcast(from, to);
  const converts = (source: Type['kind'], target: Type['kind']): boolean =>
    sameShape(from, to) && holds(from, source) && holds(to, target);
  switch (opcode) {
    case 'trunc':
      return converts('int', 'int') && widthOf(to) < widthOf(from);
    case 'zext':
    case 'sext':
      return converts('int', 'int') && widthOf(to) > widthOf(from);
    case 'fptrunc':
      return converts('float', 'float') && widthOf(to) < widthOf(from);
    case 'fpext':
      return converts('float', 'float') && widthOf(to) > widthOf(from);
    case 'fptoui':
    case 'fptosi':
      return converts('float', 'int');
    case 'uitofp':
    case 'sitofp':
      return converts('int', 'float');
    case 'ptrtoint':
    case 'ptrtoaddr':
      return converts('pointer', 'int');
    case 'inttoptr':
      return converts('int', 'pointer');
    default:
      return converts('pointer', 'pointer') && !sameType(scalarOf(from), scalarOf(to));
  }
}

function canBitcast(from: Type, to: Type): boolean {
  if (holds(from, 'other') || holds(to, 'other')) return true;
  const lanes = (type: Type): number => (type.kind === 'vector' ? type.length : 1);
  const isScalable = (type: Type): boolean => type.kind === 'vector' && type.scalable;
  if (isScalable(from) !== isScalable(to)) return false;
  // The data layout has the last word on these.
  if ([from, to].some((type) => holds(type, 'byte')) && [from, to].some((type) => holds(type, 'pointer'))) return true;
  if (holds(from, 'pointer')) return lanes(from) === lanes(to) && sameType(scalarOf(from), scalarOf(to));
  return widthOf(from) !== undefined && lanes(from) * widthOf(from) === lanes(to) * widthOf(to);
}

function addressProblem({ operands, elementType, type }: Instruction): Problem {
  if (operands.length === 0 || !holds(operands[0].type, 'pointer')) return 'needs a pointer';
  if (!elementType || (operands.length > 1 && !isSized(elementType)))
    return `cannot step over ${elementType?.text}, which has no size`;
  for (let index = 0; index < operands.length; index++) {
    const given = operands[index].type;
    if (index > 0 && !holds(given, 'int')) return `cannot have an index of type ${given.text}`;
    if (given.kind === 'vector' && !sameShape(given, type)) return 'has vectors of different lengths';
  }
  return undefined;
}

const MEMORY_OPERANDS: Readonly<Record<string, number>> = { load: 1, store: 2, fence: 0, cmpxchg: 3, atomicrmw: 2 };

function memoryProblem({ opcode, operands, type, elementType, predicate, ordering, align, flags }: Instruction): Problem {
  if (align !== undefined && !(align >= 1 && Number.isInteger(Math.log2(align))))
    return 'has an alignment that is not a power of two';
  if (opcode === 'alloca') {
    if (!elementType || !isSized(elementType)) return `cannot allocate ${elementType?.text}, which has no size`;
    return type.kind === 'pointer' && operands.length <= 1 && operands.every((size) => size.type.kind === 'int')
      ? undefined
      : 'needs an integer count';
  }
  if (operands.length !== MEMORY_OPERANDS[opcode]) return count(operands, MEMORY_OPERANDS[opcode]);
  if (opcode === 'fence')
    return /(acquire|release|acq_rel|seq_cst)$/.test(ordering ?? '') ? undefined : 'needs a stronger ordering';
  const pointer = operands[opcode === 'store' ? 1 : 0].type;
  const accessed = opcode === 'load' ? type : operands[opcode === 'store' ? 0 : 1].type;
  if (pointer.kind !== 'pointer') return `needs a pointer, not ${pointer.text}`;
  if (!isSized(accessed)) return `cannot access ${accessed.text}, which has no size`;
  if (flags & Flag.elementwise && (ordering === undefined || accessed.kind !== 'vector' || accessed.scalable))
    return 'is elementwise, which needs an atomic access to a fixed vector';
  if (opcode === 'load' || opcode === 'store') {
    if (ordering === undefined) return undefined;
    if (ordering.endsWith('acq_rel') || ordering.endsWith(opcode === 'load' ? 'release' : 'acquire'))
      return 'cannot have that ordering';
  }
  if (accessed.kind === 'struct' || accessed.kind === 'array') return `cannot access ${accessed.text} atomically`;
  if (opcode === 'cmpxchg')
    return accessed.kind === 'int' || accessed.kind === 'pointer'
      ? expectType(operands[2], accessed)
      : `cannot compare ${accessed.text}`;
  if (opcode !== 'atomicrmw' || predicate === 'xchg') return undefined;
  let updates: readonly string[] = [];
  if (holds(accessed, 'int')) updates = INTEGER_UPDATES;
  else if (holds(accessed, 'float')) updates = FLOAT_UPDATES;
  return updates.includes(predicate!) ? undefined : `has no operation '${predicate}' on ${accessed.text}`;
}

function branchProblem({ opcode, operands, labels }: Instruction): Problem {
  if (!labels) return 'has no labels';
  if (opcode === 'indirectbr') return count(operands, 1) ?? (operands[0].type.kind === 'pointer' ? undefined : 'needs a pointer');
  if (opcode === 'br') {
    if (operands.length > 1 || labels.length !== operands.length + 1) return 'has the wrong number of labels';
    return operands.length === 0 || isBoolean(operands[0].type) ? undefined : `needs an i1, not ${operands[0].type.text}`;
  }
  if (operands[0]?.type.kind !== 'int') return 'needs an integer';
  const cases = new Set(operands.slice(1).map(constantBits));
  if (cases.has(undefined)) return 'has a case that is not an integer constant';
  return cases.size === operands.length - 1
    ? operandsOfType(operands, labels.length, operands[0].type)
    : 'has the same case twice';
}

function vectorProblem({ opcode, operands }: Instruction): Problem {
  const vector = operands[0].type;
  const last = operands.at(-1)!;
  if (vector.kind !== 'vector') return `needs a vector, not ${vector.text}`;
  if (opcode === 'shufflevector')
    return expectType(operands[1], vector) ?? (isMask(last, vector) ? undefined : 'has an invalid mask');
  if (last.type.kind !== 'int') return `cannot have an index of type ${last.type.text}`;
  return opcode === 'insertelement' ? expectType(operands[1], vector.element) : undefined;
}

function isMask(mask: Operand, { length, scalable }: VectorType): boolean {
  if (mask.type.kind !== 'vector' || mask.type.element.text !== 'i32' || mask.type.scalable !== scalable) return false;
  const limit = BigInt(scalable ? 1 : 2 * length);
  const isLane = (lane: Operand): boolean =>
    lane.kind === 'undef' || lane.kind === 'poison' || (constantBits(lane) ?? limit) < limit;
  return mask.kind === 'aggregate' ? mask.elements.every(isLane) : isLane(mask);
}

function aggregateProblem({ opcode, operands, indices }: Instruction): Problem {
  const member = indices?.length ? memberAt(operands[0].type, indices) : undefined;
  if (!member) return `has indices that do not fit ${operands[0].type.text}`;
  return opcode === 'insertvalue' ? expectType(operands[1], member) : undefined;
}
