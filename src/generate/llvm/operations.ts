// Opcodes, predicates and intrinsics under one name each, so that one can stand in for another.
import { intrinsicOf, listedRows, rowNamed } from '../../llvm/catalogue/index.ts';
import { mangledName } from '../../llvm/catalogue/names.ts';
import type { Intrinsic, OperationClass } from '../../llvm/catalogue/row.ts';
import { formsOf, isImmediate, matchSignature, resultFor } from '../../llvm/catalogue/signature.ts';
import { declaration, intConstant, makeCall, makeInstruction } from '../../llvm/edit.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../../llvm/instructions.ts';
import { type Instruction, type LlvmFunction, NO_ATTRIBUTES, NONE, type Opcode, type Operand } from '../../llvm/ir.ts';
import { type FunctionType, functionType, intType, scalarOf, type Type, VOID } from '../../llvm/types.ts';
import type { Random } from '../../core/random.ts';

const list = (names: string): readonly string[] => names.split(' ');

/** The opcode `trunc` has taken that name, so the intrinsic goes by this one. */
const FLOAT_TRUNC = 'ftrunc';
const operationNamed = (intrinsic: string): string => (intrinsic === 'trunc' ? FLOAT_TRUNC : intrinsic);
const intrinsicFor = (operation: string): string => (operation === FLOAT_TRUNC ? 'trunc' : operation);

const CLASSED_ROWS = listedRows().filter(([, { classes }]) => classes);

/** The intrinsics whose rows name a class. */
function members(wanted: OperationClass): string[] {
  return CLASSED_ROWS.flatMap(([name, { classes = [] }]) =>
    classes.filter((each) => each === wanted).map(() => operationNamed(name)),
  );
}

/** A name that is repeated is drawn more often. */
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
  MINMAX: members('MINMAX'),
  SAT: members('SAT'),
  INTRINSIC: members('INTRINSIC'),
  COUNT: members('COUNT'),
  REVERSE: members('REVERSE'),
  UNARY: members('UNARY'),
  FUNNEL: members('FUNNEL'),
  CHECKED: members('CHECKED'),
  THREEWAY: members('THREEWAY'),
  COMPARE: [...INTEGER_PREDICATES, 'eq', 'ne'],
  EQUAL: INTEGER_PREDICATES.slice(0, 2),
  ORDER: INTEGER_PREDICATES.slice(2),
  FARITH: list('fadd fsub fmul fdiv'),
  FMINMAX: members('FMINMAX'),
  FBINARY: [...list('fadd fsub fmul fdiv frem'), ...members('FBINARY')],
  FSIGN: [...list('fneg'), ...members('FSIGN')],
  ROUND: members('ROUND'),
  FUNARY: [...list('fneg fneg'), ...members('FUNARY')],
  FUSED: members('FUSED'),
  FCOMPARE: FLOAT_PREDICATES.slice(1, -1),
  ITOF: list('sitofp uitofp'),
  FTOI: list('fptosi fptoui'),
  REDUCE: members('REDUCE'),
  FREDUCE: members('FREDUCE'),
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

const COMMUTATIVE = new Set(list('add mul and or xor eq ne fadd fmul'));
const OPCODES = new Set([
  ...CLASSES.BINARY,
  ...CLASSES.FARITH,
  ...CLASSES.EXT,
  ...CLASSES.ITOF,
  ...CLASSES.FTOI,
  ...list('frem fneg trunc fptrunc fpext bitcast ptrtoint inttoptr addrspacecast select freeze'),
]);
const PREDICATES = new Set([...INTEGER_PREDICATES, ...FLOAT_PREDICATES]);

/** Undefined for an opcode or a predicate. */
export const rowOf = (operation: string): Intrinsic | undefined =>
  OPCODES.has(operation) ? undefined : rowNamed(intrinsicFor(operation));

/** As `abs` has: a constant after the operand, which says whether a corner case is poison. */
function takesPoisonSwitch(operation: string): boolean {
  const row = rowOf(operation);
  return isImmediate(row, 2, 1) && formsOf(row)[0].parameters[1] === 'i1';
}

export const isCommutative = (operation: string): boolean => COMMUTATIVE.has(operation) || rowOf(operation)?.commutative === true;
export const isPredicate = (operation: string): boolean => PREDICATES.has(operation);

export function operationOf(instruction: Instruction): string {
  const intrinsic = intrinsicOf(instruction);
  if (intrinsic) return operationNamed(intrinsic);
  return instruction.opcode === 'icmp' || instruction.opcode === 'fcmp' ? instruction.predicate! : instruction.opcode;
}

/** Without a poison switch. */
function dataOperands(instruction: Instruction): readonly Operand[] {
  return takesPoisonSwitch(operationOf(instruction)) ? instruction.operands.slice(0, 1) : instruction.operands;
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

/** The type of a call. `open` is its result where the operands do not decide that. */
function typeOfCall(row: Intrinsic, operands: readonly Operand[], open: Type): FunctionType {
  const parameters = operands.map(({ type }) => type);
  return functionType(resultFor(row, parameters) ?? open, parameters);
}

/** The operation, or what its row puts in its place if it cannot take these types. */
export function suitedTo(operation: string, operands: readonly Operand[], result: Type): string {
  const row = rowOf(operation);
  return row?.standIn && !matchSignature(row, typeOfCall(row, operands, result)) ? row.standIn : operation;
}

const declarations = new Map<string, LlvmFunction>();

/** The declaration for a call with these operands. If they do not fit, the verifier will refuse the call. */
export function intrinsic(name: string, operands: readonly Operand[], result: Type = VOID): LlvmFunction {
  let key = `${name} ${result.text}`;
  for (const { type } of operands) key += `,${type.text}`;
  let callee = declarations.get(key);
  if (!callee) {
    const row = rowNamed(name)!;
    const type = typeOfCall(row, operands, result);
    callee = declaration(mangledName(name, row.experimental, matchSignature(row, type)?.overloads ?? type.parameters), type);
    declarations.set(key, callee);
  }
  return callee;
}

/** It has no flags. `result` matters only to conversions, and `poisonSwitch` only to what takes one. */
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
  const all = takesPoisonSwitch(operation) ? [operands[0], intConstant(intType(1), Number(poisonSwitch))] : operands;
  return makeCall(name, intrinsic(intrinsicFor(operation), all, result), all);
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
