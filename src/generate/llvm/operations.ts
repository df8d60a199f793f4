// Opcodes, predicates and intrinsics under one name each, so that one can stand in for another.
import { declaration, intConstant, makeCall, makeInstruction, mangle } from '../../llvm/edit.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../../llvm/instructions.ts';
import { type Instruction, type LlvmFunction, NO_ATTRIBUTES, NONE, type Opcode, type Operand } from '../../llvm/ir.ts';
import { functionType, intType, scalarOf, shapedLike, structType, type Type } from '../../llvm/types.ts';
import type { Random } from '../random.ts';

const list = (names: string): readonly string[] => names.split(' ');
const MINMAX = 'smin smax umin umax';
const SAT = 'uadd.sat usub.sat sadd.sat ssub.sat';
const ROUND = 'floor ceil ftrunc rint nearbyint round roundeven';
const FMINMAX = 'minnum maxnum minimum maximum minimumnum maximumnum';

/** A name that is repeated is drawn more often. `ftrunc` is `llvm.trunc`. */
export const CLASSES = {
  BINARY: list('add add add sub sub sub mul mul and and and or or xor xor shl shl lshr lshr ashr ashr udiv sdiv urem srem'),
  ARITH: list('add sub mul'),
  ADDSUB: list('add sub'),
  OFFSET: list('add sub xor or'),
  LOGIC: list('and or xor'),
  SHIFT: list('shl lshr ashr'),
  DIVIDE: list('udiv sdiv'),
  REMAINDER: list('urem srem'),
  DIVREM: list('udiv sdiv urem srem'),
  EXT: list('zext sext'),
  MINMAX: list(MINMAX),
  SAT: list(SAT),
  INTRINSIC: list(`${MINMAX} ${SAT}`),
  COUNT: list('ctlz cttz'),
  REVERSE: list('bswap bitreverse'),
  UNARY: list('abs ctlz cttz ctpop bswap bitreverse'),
  FUNNEL: list('fshl fshr'),
  CHECKED: ['sadd', 'uadd', 'ssub', 'usub', 'smul', 'umul'].map((name) => `${name}.with.overflow`),
  THREEWAY: list('scmp ucmp'),
  COMPARE: [...INTEGER_PREDICATES, 'eq', 'ne'],
  EQUAL: INTEGER_PREDICATES.slice(0, 2),
  ORDER: INTEGER_PREDICATES.slice(2),
  FARITH: list('fadd fsub fmul fdiv'),
  FMINMAX: list(FMINMAX),
  FBINARY: list(`fadd fsub fmul fdiv frem copysign ${FMINMAX}`),
  FSIGN: list('fneg fabs'),
  ROUND: list(ROUND),
  FUNARY: list(`fneg fneg fabs fabs fabs sqrt sqrt canonicalize ${ROUND}`),
  FUSED: list('fma fmuladd'),
  FCOMPARE: FLOAT_PREDICATES.slice(1, -1),
  ITOF: list('sitofp uitofp'),
  FTOI: list('fptosi fptoui'),
  REDUCE: list(`add mul and or xor ${MINMAX}`).map((name) => `vector.reduce.${name}`),
  FREDUCE: list('fmax fmin fmaximum fminimum').map((name) => `vector.reduce.${name}`),
} as const;

/** Operations with the same operands and result, the plainest first. */
const FAMILIES: readonly (readonly string[])[] = [
  [...new Set([...CLASSES.BINARY, ...CLASSES.INTRINSIC])],
  CLASSES.UNARY,
  CLASSES.EXT,
  CLASSES.FUNNEL,
  CLASSES.CHECKED,
  CLASSES.THREEWAY,
  CLASSES.FBINARY,
  [...new Set(CLASSES.FUNARY)],
  CLASSES.FUSED,
  CLASSES.ITOF,
  CLASSES.FTOI,
  CLASSES.REDUCE,
  CLASSES.FREDUCE,
];

const COMMUTATIVE = new Set(list(`add mul and or xor eq ne fadd fmul ${MINMAX} uadd.sat sadd.sat ${FMINMAX}`));
const OPCODES = new Set([
  ...CLASSES.BINARY,
  ...CLASSES.FARITH,
  ...CLASSES.EXT,
  ...CLASSES.ITOF,
  ...CLASSES.FTOI,
  ...list('frem fneg trunc fptrunc fpext bitcast ptrtoint inttoptr addrspacecast select freeze'),
]);
const PREDICATES = new Set([...INTEGER_PREDICATES, ...FLOAT_PREDICATES]);
const TAKES_POISON_SWITCH = new Set(['abs', ...CLASSES.COUNT]);

export const isCommutative = (operation: string): boolean => COMMUTATIVE.has(operation);
export const isPredicate = (operation: string): boolean => PREDICATES.has(operation);

/** The intrinsic that an instruction calls, without `llvm.` and the types. */
export function intrinsicOf({ call }: Instruction): string | undefined {
  if (call?.callee.kind !== 'global' || !call.callee.name.startsWith('llvm.')) return undefined;
  return call.callee.name.slice('llvm.'.length).replace(/(\.((nx)?v\d|[ifp]\d|bf16)[^.]*)+$/, '');
}

export function operationOf(instruction: Instruction): string {
  const intrinsic = intrinsicOf(instruction);
  if (intrinsic) return intrinsic === 'trunc' ? 'ftrunc' : intrinsic;
  return instruction.opcode === 'icmp' || instruction.opcode === 'fcmp' ? instruction.predicate! : instruction.opcode;
}

/** Without the switch of `abs`, `ctlz` and `cttz`. */
function dataOperands(instruction: Instruction): readonly Operand[] {
  return TAKES_POISON_SWITCH.has(operationOf(instruction)) ? instruction.operands.slice(0, 1) : instruction.operands;
}

/** What can take the place of the instruction's operation, which is among them unless there are none. */
export function familyOf(instruction: Instruction): readonly string[] {
  if (instruction.opcode === 'icmp') return INTEGER_PREDICATES;
  if (instruction.opcode === 'fcmp') return CLASSES.FCOMPARE;
  const operation = operationOf(instruction);
  return FAMILIES.find((family) => family.includes(operation)) ?? [];
}

/** Mostly a close relative, such as another shift for a shift. */
export function relativeOf(random: Random, instruction: Instruction): string | undefined {
  const family = familyOf(instruction);
  if (family.length === 0) return undefined;
  const operation = operationOf(instruction);
  const close = Object.values(CLASSES).filter(
    (names) => names.includes(operation) && names.every((name) => family.includes(name)),
  );
  return random.pick(close.length > 0 ? random.pick(close) : family);
}

const intrinsics = new Map<string, LlvmFunction>();

/** `overloads` are the types that go into the name. */
export function intrinsic(base: string, overloads: readonly Type[], result: Type, operands: readonly Operand[]): LlvmFunction {
  const name = ['llvm', base, ...overloads.map(mangle)].join('.');
  let callee = intrinsics.get(name);
  if (!callee)
    intrinsics.set(
      name,
      (callee = declaration(
        name,
        functionType(
          result,
          operands.map(({ type }) => type),
        ),
      )),
    );
  return callee;
}

function intrinsicFor(operation: string, operands: readonly Operand[], result: Type): LlvmFunction {
  const { type } = operands[0];
  const bool = shapedLike(type, intType(1));
  if (operation.endsWith('.overflow')) return intrinsic(operation, [type], structType([type, bool]), operands);
  if (operation.startsWith('vector.reduce.')) return intrinsic(operation, [operands.at(-1)!.type], scalarOf(type), operands);
  switch (operation) {
    case 'is.fpclass':
      return intrinsic(operation, [type], bool, operands);
    case 'scmp':
    case 'ucmp':
    case 'fptosi.sat':
    case 'fptoui.sat':
      return intrinsic(operation, [result, type], result, operands);
    case 'ldexp':
    case 'ptrmask':
      return intrinsic(operation, [type, operands[1].type], type, operands);
    default:
      return intrinsic(operation === 'ftrunc' ? 'trunc' : operation, [type], type, operands);
  }
}

/** It has no flags. `result` matters only to conversions, and `poisonSwitch` only to `abs`, `ctlz` and `cttz`. */
export function makeOperation(
  operation: string,
  name: string | undefined,
  operands: readonly Operand[],
  result: Type,
  poisonSwitch = false,
): Instruction {
  if (OPCODES.has(operation)) return makeInstruction(operation as Opcode, name, operands, { type: result });
  if (PREDICATES.has(operation)) {
    return makeInstruction(scalarOf(operands[0].type).kind === 'float' ? 'fcmp' : 'icmp', name, operands, {
      predicate: operation,
    });
  }
  const all = TAKES_POISON_SWITCH.has(operation) ? [operands[0], intConstant(intType(1), Number(poisonSwitch))] : operands;
  return makeCall(name, intrinsicFor(operation, all, result), all);
}

/** The same name, operands and type under another operation of the family, with the flags that `allowedIn` keeps. */
export function withOperation(
  instruction: Instruction,
  operation: string,
  allowedIn: (made: Instruction) => number,
): Instruction {
  const [, second] = instruction.operands;
  const poisonSwitch = second?.kind === 'int' && second.bits === 1n;
  const made = makeOperation(operation, instruction.name, dataOperands(instruction), instruction.type, poisonSwitch);
  const attributes = { ...NO_ATTRIBUTES, result: instruction.call?.attributes.result ?? NONE };
  return Object.assign(made, { flags: instruction.flags & allowedIn(made), call: made.call && { ...made.call, attributes } });
}
