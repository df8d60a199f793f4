// Folds moves of immediates into their users, as AMDGPU's SIFoldOperands does.
import { toSigned } from '../../../core/integer/bits.ts';
import { immediate, mapInstructions, movedImmediate, moveOf, uniqueDefinitions } from '../../../amdgpu/assembly/edit.ts';
import { canEncode, kindOf } from '../../../amdgpu/assembly/encoding.ts';
import { findForm } from '../../../amdgpu/assembly/forms.ts';
import type { Gpu } from '../../../amdgpu/gpus.ts';
import {
  allRegistersOf,
  isDef,
  type MirFunction,
  type MirInstruction,
  type MirOperand,
  RegisterFlag,
} from '../../../amdgpu/mir.ts';
import { simplify, type SimplifyRules } from './simplify.ts';

export interface FoldRules extends SimplifyRules {
  /** Also simplify an instruction that has just received an immediate. */
  readonly refolds: boolean;
}

const HALF_SHIFTS = new Map([
  ['sub0', 0n],
  ['sub1', 32n],
]);

class Folder {
  readonly #fn: MirFunction;
  readonly #gpu: Gpu;
  readonly #rules: FoldRules;
  /** Kept up to date, so that what has become a move is folded in its turn. */
  readonly #definitions: Map<string, MirInstruction>;

  constructor(fn: MirFunction, gpu: Gpu, rules: FoldRules) {
    this.#fn = fn;
    this.#gpu = gpu;
    this.#rules = rules;
    this.#definitions = uniqueDefinitions(fn);
  }

  fold(old: MirInstruction): MirInstruction {
    const direct = (operand: MirOperand): bigint | undefined =>
      operand.kind === 'immediate' ? operand.value : this.#moved(operand);
    const usesMove = old.operands.some((operand) => this.#moved(operand) !== undefined);
    let result = usesMove ? simplify(old, direct, this.#rules) : undefined;
    if (!result) {
      result = this.#substitute(old);
      // All of an instruction's substitutions come first, so that none is left to land in an operand that has gone.
      if (result !== old && this.#rules.refolds) result = simplify(result, direct, this.#rules) ?? result;
    }
    for (const { name } of result.defs) if (this.#definitions.has(name)) this.#definitions.set(name, result);
    return result;
  }

  /** The value of a whole register that a move wrote. */
  #moved(operand: MirOperand): bigint | undefined {
    if (operand.kind !== 'register' || operand.subregister || operand.flags & (RegisterFlag.undef | RegisterFlag.def)) {
      return undefined;
    }
    return movedImmediate(this.#definitions.get(operand.name));
  }

  /** Also of one half of a 64-bit move, and of one element of a REG_SEQUENCE. */
  #reaching(operand: MirOperand): bigint | undefined {
    if (operand.kind !== 'register' || !operand.subregister) return this.#moved(operand);
    const source = this.#definitions.get(operand.name);
    const [whole, shift] = [movedImmediate(source), HALF_SHIFTS.get(operand.subregister)];
    if (whole !== undefined) return shift === undefined ? undefined : toSigned(32, whole >> shift);
    if (source?.opcode !== 'REG_SEQUENCE') return undefined;
    const position = source.operands.findIndex((index) => index.kind === 'subregister' && index.name === operand.subregister);
    return position > 0 ? this.#moved(source.operands[position - 1]) : undefined;
  }

  #substitute(old: MirInstruction): MirInstruction {
    const { registers } = this.#fn;
    if (old.opcode === 'COPY' && old.defs.length === 1 && old.operands.length === 1 && !old.implicit.some(isDef)) {
      const [value, kind] = [this.#reaching(old.operands[0]), kindOf(old.defs[0], registers)];
      return value === undefined || kind === undefined ? old : moveOf(kind, old.defs[0], value);
    }
    const form = findForm(old.opcode);
    if (!form) return old;
    let { operands } = old;
    for (const [index, operand] of old.operands.entries()) {
      const value = this.#reaching(operand);
      const tried = value === undefined ? undefined : operands.with(index, immediate(value));
      if (tried && canEncode(form, tried, registers, this.#gpu)) operands = tried;
    }
    return operands === old.operands ? old : { ...old, operands };
  }
}

function namesRead(fn: MirFunction): Set<string> {
  return new Set(
    allRegistersOf(fn)
      .filter((operand) => !isDef(operand))
      .map(({ name }) => name),
  );
}

/** Undefined if nothing changes. */
export function foldImmediates(fn: MirFunction, gpu: Gpu, rules: FoldRules): MirFunction | undefined {
  const folder = new Folder(fn, gpu, rules);
  let changed = false;
  const folded = mapInstructions(fn, (old) => {
    const result = folder.fold(old);
    changed ||= result !== old;
    return result;
  });
  if (!changed) return undefined;
  const read = namesRead(folded);
  const isSpent = (move: MirInstruction): boolean =>
    movedImmediate(move) !== undefined && move.defs.every(({ name }) => fn.registers.has(name) && !read.has(name));
  return mapInstructions(folded, (present) => (isSpent(present) ? [] : present));
}
