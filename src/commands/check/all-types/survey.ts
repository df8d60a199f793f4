// Which types of a fold can change, and what ties them to each other.
import { definitionsOf, instructionsOf } from '../../../generate/llvm/surgery.ts';
import { intrinsicOf } from '../../../llvm/catalogue/index.ts';
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import { constantBits, mangle } from '../../../llvm/edit.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { isLibraryFunction } from '../../../llvm/lower/calls/callees.ts';
import { type FloatType, type IntType, scalarOf, type Type } from '../../../llvm/types.ts';

export type NumberType = IntType | FloatType;

const MEMORY_OPCODES: readonly string[] = ['load', 'store', 'alloca', 'atomicrmw', 'cmpxchg'];
const LANE_OPCODES: readonly string[] = ['extractelement', 'insertelement'];
const ADDRESS_CASTS: readonly string[] = ['ptrtoint', 'ptrtoaddr', 'inttoptr'];
const BIT_COUNTS: readonly (string | undefined)[] = ['ctpop', 'ctlz', 'cttz'];

function scalarsIn(type: Type): Type[] {
  if (type.kind === 'struct') return type.fields.flatMap(scalarsIn);
  return type.kind === 'array' || type.kind === 'vector' ? scalarsIn(type.element) : [type];
}

const isNumber = (type: Type): type is NumberType => type.kind === 'float' || (type.kind === 'int' && type.width > 1);

/** Such a type, or a constant of such a kind, is never written anew. */
function isRigid({ type, kind }: Operand): boolean {
  if (type.kind === 'vector' && type.scalable) return kind !== 'local' && kind !== 'poison';
  if (type.kind === 'struct') return type.name !== undefined || kind === 'aggregate';
  return type.kind === 'array' || kind === 'expression' || kind === 'other';
}

export class TypeSurvey {
  /** The integer and float types of values, other than `i1`, by their text. */
  readonly numbers = new Map<string, NumberType>();
  /** Those that something outside the fold decides, such as the prototype of `sqrtf`. */
  readonly pinned = new Set<string>();
  /** Of the addresses that integers are added to or cast to. */
  readonly indexWidths = new Set<number>();
  readonly lengths = new Set<number>();
  /** The least length that has every lane that an index names. */
  leastLength = 1;
  /** Offsets, alignments and metadata stay as they are, so they may not suit another type. */
  dependsOnSizes = false;
  /** A count of bits may not fit a type that shrinks with it. */
  countsBits = false;
  crossesLanes = false;
  /** Vectors can take the place of scalars, and have another length. */
  canReshape = true;
  /** The float types that a `bitcast` turns into integers of their width, or back. */
  readonly reinterpreted = new Set<string>();

  constructor(modules: readonly LlvmModule[]) {
    for (const module of modules) {
      for (const fn of module.functions.values()) if (fn.blocks.length === 0) this.#declaration(fn);
      for (const fn of definitionsOf(module)) {
        for (const type of [fn.result, ...fn.parameters.map((parameter) => parameter.type)]) this.#value(type);
        for (const instruction of instructionsOf(fn)) this.#instruction(instruction, module);
      }
    }
  }

  #value(type: Type): void {
    for (const scalar of scalarsIn(type).filter(isNumber)) this.numbers.set(scalar.text, scalar);
    if (type.kind === 'vector') this.lengths.add(type.length);
  }

  #pin(type: Type): void {
    for (const scalar of scalarsIn(type).filter(isNumber)) this.pinned.add(scalar.text);
  }

  #declaration(fn: LlvmFunction): void {
    if (!isIntrinsicName(fn.name) && !isLibraryFunction(fn) && !fn.variadic) return;
    const isOverloaded = (type: Type): boolean => isIntrinsicName(fn.name) && fn.name.includes(mangle(type));
    for (const type of scalarsIn(fn.result)) if (!isOverloaded(type)) this.#pin(type);
    if (isIntrinsicName(fn.name)) return;
    for (const { type } of fn.parameters) this.#pin(type);
    this.canReshape = false;
  }

  #instruction(instruction: Instruction, module: LlvmModule): void {
    const { opcode, operands, type, metadata } = instruction;
    const types = [type, ...operands.map((operand) => operand.type)];
    this.#value(type);
    if (opcode === 'store') this.#value(operands[0].type);
    for (const operand of operands.filter(isRigid)) this.#pin(operand.type);
    const usesMemory = MEMORY_OPCODES.includes(opcode) || operands.some(({ kind }) => kind === 'global');
    if (usesMemory || opcode === 'shufflevector' || operands.some(isRigid)) this.canReshape = false;
    this.dependsOnSizes ||= usesMemory || opcode === 'getelementptr' || (metadata?.size ?? 0) > 0;
    this.countsBits ||= BIT_COUNTS.includes(intrinsicOf(instruction));

    if (opcode === 'getelementptr' || ADDRESS_CASTS.includes(opcode)) {
      for (const scalar of types.map(scalarOf))
        if (scalar.kind === 'pointer') this.indexWidths.add(dataLayoutOf(module).indexWidth(scalar.space));
    }
    if (opcode === 'bitcast') {
      for (const scalar of types.map(scalarOf)) if (scalar.kind === 'float') this.reinterpreted.add(scalar.text);
    }
    if (LANE_OPCODES.includes(opcode))
      this.leastLength = Math.max(this.leastLength, Number(constantBits(operands.at(-1)!) ?? 0n) + 1);
    const hasVector = types.some(({ kind }) => kind === 'vector');
    const mixesLanes = LANE_OPCODES.includes(opcode) || opcode === 'bitcast' || intrinsicOf(instruction)?.includes('vector.');
    if (hasVector && mixesLanes) this.crossesLanes = true;
  }
}
