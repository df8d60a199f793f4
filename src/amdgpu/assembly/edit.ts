// Makes machine instructions, and changed copies of machine functions.
import { extractGlobals } from '../../llvm/edit/extract.ts';
import {
  instructionsOf,
  isDef,
  isVirtual,
  type MirFunction,
  type MirInstruction,
  type MirModule,
  type MirOperand,
  RegisterFlag,
  type RegisterOperand,
  registersOf,
} from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import type { DataKind } from './encoding.ts';
import { findForm } from './forms.ts';

export const immediate = (value: bigint | number): MirOperand => ({ kind: 'immediate', value: BigInt(value) });

export function use(name: string, subregister?: string): RegisterOperand {
  return subregister === undefined ? { kind: 'register', name, flags: 0 } : { kind: 'register', name, subregister, flags: 0 };
}

export const withFlags = (operand: RegisterOperand, flags: number): RegisterOperand =>
  operand.flags === flags ? operand : { ...operand, flags };
export const definition = (name: string, subregister?: string): RegisterOperand =>
  withFlags(use(name, subregister), RegisterFlag.def);
export const implicitUse = (name: string): RegisterOperand => withFlags(use(name), RegisterFlag.implicit);
export const implicitDef = (name: string): RegisterOperand => withFlags(use(name), RegisterFlag.implicit | RegisterFlag.def);

/** An opcode that has a form gets its implicit operands from there. */
export function instruction(
  opcode: string,
  defs: readonly RegisterOperand[],
  operands: readonly MirOperand[],
  implicit?: readonly RegisterOperand[],
): MirInstruction {
  const form = findForm(opcode);
  implicit ??= form ? [...form.writes.map(implicitDef), ...form.reads.map(implicitUse)] : [];
  return { opcode, defs, operands, implicit, flags: form?.reads.includes('$mode') ? ['nofpexcept'] : [], memory: [] };
}

/** Replaces each instruction that is not inside a bundle by any number of others. */
export function mapInstructions(
  fn: MirFunction,
  replace: (instruction: MirInstruction) => MirInstruction | readonly MirInstruction[],
): MirFunction {
  const blocks = fn.blocks.map((block) => {
    const instructions: MirInstruction[] = [];
    for (const old of block.instructions) {
      const replacement = replace(old);
      if ('opcode' in replacement) instructions.push(replacement);
      else instructions.push(...replacement);
    }
    return { ...block, instructions };
  });
  return { ...fn, blocks };
}

export function replaceInstruction(fn: MirFunction, old: MirInstruction, ...replacements: MirInstruction[]): MirFunction {
  return mapInstructions(fn, (present) => (present === old ? replacements : present));
}

/** The instruction itself if no register changes. */
export function mapRegisters(old: MirInstruction, replace: (operand: RegisterOperand) => RegisterOperand): MirInstruction {
  let changed = old.bundled !== undefined;
  const visit = <Operand extends MirOperand>(operand: Operand): Operand | RegisterOperand => {
    const result = operand.kind === 'register' ? replace(operand) : operand;
    changed ||= result !== operand;
    return result;
  };
  const parts = { defs: old.defs.map(visit), operands: old.operands.map(visit), implicit: old.implicit.map(visit) };
  if (!changed) return old;
  return old.bundled
    ? { ...old, ...parts, bundled: old.bundled.map((member) => mapRegisters(member, replace)) }
    : { ...old, ...parts };
}

/** The instruction that writes each virtual register, for those written once and as a whole. */
export function uniqueDefinitions(fn: MirFunction): Map<string, MirInstruction> {
  const definitions = new Map<string, MirInstruction>();
  const others = new Set<string>();
  for (const present of instructionsOf(fn)) {
    for (const operand of registersOf(present)) {
      if (!isDef(operand) || !isVirtual(operand.name)) continue;
      if (definitions.has(operand.name) || operand.subregister) others.add(operand.name);
      definitions.set(operand.name, present);
    }
  }
  for (const name of others) definitions.delete(name);
  return definitions;
}

export function moveOpcode(kind: DataKind, value: bigint): string {
  const s64 = value >= -16n && value < 2n ** 31n ? 'S_MOV_B64' : 'S_MOV_B64_IMM_PSEUDO';
  return { s32: 'S_MOV_B32', s64, v32: 'V_MOV_B32_e32', v64: 'V_MOV_B64_PSEUDO' }[kind];
}

export const moveOf = (kind: DataKind, result: RegisterOperand, value: bigint): MirInstruction =>
  instruction(moveOpcode(kind, value), [result], [immediate(value)]);

export const isMove = ({ opcode }: MirInstruction): boolean => rowOf(opcode).isMove === true;

/** The value that the instruction moves into its result, if that is an immediate. */
export function movedImmediate(move: MirInstruction | undefined): bigint | undefined {
  const source = move?.operands.length === 1 ? move.operands[0] : undefined;
  return source?.kind === 'immediate' && isMove(move!) ? source.value : undefined;
}

function hasEffect(present: MirInstruction): boolean {
  const { terminator, pure, stores } = rowOf(present.opcode);
  // Of an opcode with a form, every effect is known to be in its operands, unless it stores.
  const isRemovable = pure || (findForm(present.opcode) !== undefined && !stores);
  if (terminator || !isRemovable) return true;
  return registersOf(present).some(
    (operand) => isDef(operand) && !isVirtual(operand.name) && !(operand.flags & RegisterFlag.dead),
  );
}

/** Removes what nothing reads. A physical register counts as read unless it is marked `dead`. */
export function withoutDeadCode(fn: MirFunction): MirFunction {
  const writers = new Map<string, MirInstruction[]>();
  const needed = new Set<MirInstruction>();
  let count = 0;
  for (const { instructions } of fn.blocks) {
    count += instructions.length;
    for (const present of instructions) {
      if (hasEffect(present)) needed.add(present);
      for (const operand of registersOf(present)) {
        if (isDef(operand) && !writers.get(operand.name)?.push(present)) writers.set(operand.name, [present]);
      }
    }
  }
  for (const present of needed) {
    for (const { name } of present.bundled ? [present, ...present.bundled].flatMap(registersOf) : registersOf(present)) {
      if (!isVirtual(name)) continue;
      for (const writer of writers.get(name) ?? []) needed.add(writer);
      writers.delete(name);
    }
  }
  return needed.size === count ? fn : mapInstructions(fn, (present) => (needed.has(present) ? present : []));
}

export const onlyFunction = ({ functions }: MirModule): MirFunction => functions.values().next().value!;

/** The text of the embedded IR goes, since it may define other functions. What the function needs of it stays. */
export function withFunction(module: MirModule, fn: MirFunction): MirModule {
  const isWhole = module.ir?.functions.has(fn.name) && (module.irText !== undefined || module.functions.size > 1);
  const globals = isWhole
    ? instructionsOf(fn).flatMap(({ operands }) => operands.flatMap((operand) => (operand.kind === 'global' ? operand.name : [])))
    : [];
  const ir = isWhole ? extractGlobals(module.ir!, [fn.name, ...globals]) : module.ir;
  return { ...module, ir, irText: undefined, functions: new Map([[fn.name, fn]]) };
}
