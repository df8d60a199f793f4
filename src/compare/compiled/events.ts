// Logs the volatile and atomic accesses, the fences and the barriers of IR, for the machine code that was made of it.
import type { Machine } from '../../amdgpu/machine.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import type { AccessKind } from '../../amdgpu/ordering/duties.ts';
import { logPlainAccess, logUnknownVolatile, MOST_BYTES, Trait } from '../../amdgpu/ordering/log.ts';
import { type Marks, readMarks } from '../../amdgpu/ordering/marks.ts';
import { logAccess, logBarrier, logFence, type Standard } from '../../amdgpu/ordering/source-log.ts';
import { isInAperture, Space } from '../../amdgpu/wave/address-spaces.ts';
import type { Lane } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { intrinsicOf } from '../../llvm/catalogue/index.ts';
import { Flag, type Instruction, type LlvmModule, type Metadata } from '../../llvm/ir.ts';
import type { Operation, SharedAccess } from '../../llvm/lower/instructions/operation.ts';
import { elementsOf } from '../../llvm/metadata.ts';
import { ObjectRecord, Trait as ObjectTrait } from '../../model/memory/objects.ts';
import { isKind, isLocal, Kind } from '../../model/memory/provenance.ts';
import { running } from '../../model/workgroup/state.ts';
import type { CompiledSource } from './source.ts';

const isVolatile = ({ flags }: Instruction): boolean => (flags & Flag.volatile) !== 0;
const marksOf = (instruction: Instruction, fails = false): Marks =>
  readMarks(instruction.ordering ?? '', isVolatile(instruction), fails);

/** Lanes that run as coroutines share their code. */
const keyOf = (b: Builder, { key }: Lane): Value => (key.bits === undefined ? b.zext(b.get(running.item), 64) : key);

function stringsIn(module: LlvmModule, node: Metadata | undefined): string[] {
  return elementsOf(module, node).flatMap((element) => (element.kind === 'string' ? element.value : stringsIn(module, element)));
}

/** A tag may narrow a fence to one address space. */
function marksOfFence(module: LlvmModule, fence: Instruction): Marks {
  const tags = stringsIn(module, fence.metadata?.get('mmra'));
  const [isLocalOnly, isGlobalOnly] = [tags.includes('local'), tags.includes('global')];
  if (isLocalOnly === isGlobalOnly) return marksOf(fence);
  return { ...marksOf(fence), only: isLocalOnly ? 'lds' : 'global' };
}

const BARRIER = /^amdgcn\.s\.barrier(\.signal)?$/;
const TOUCHES_MEMORY = /^mem|\b(load|store|atomic|read|gather|scatter|expandload|compressstore|ds)\b/;
const ACCESSES = new Set(['load', 'store', 'atomicrmw', 'cmpxchg']);

export class EventLogger {
  readonly #standard: Standard;
  readonly #module: LlvmModule;
  readonly #movesLds: boolean;
  /** llc lets one lane make the update of many, and counts the lanes to do so. */
  readonly #mergesUpdates: boolean;
  readonly #hasLoopsOfSwaps: boolean;

  constructor(standard: Standard, { module }: CompiledSource, { survey }: Machine, movesLds: boolean) {
    this.#standard = standard;
    this.#module = module;
    this.#movesLds = movesLds;
    this.#mergesUpdates = survey.all.some(({ opcode }) => opcode.startsWith('V_MBCNT'));
    this.#hasLoopsOfSwaps = survey.all.some(({ opcode }) => rowOf(opcode).compareSwaps);
  }

  before(b: Builder, lane: Lane, instruction: Instruction): void {
    const { opcode } = instruction;
    const intrinsic = intrinsicOf(instruction) ?? '';
    if (opcode === 'fence') logFence(b, keyOf(b, lane), this.#standard, marksOfFence(this.#module, instruction));
    else if (BARRIER.test(intrinsic)) logBarrier(b, keyOf(b, lane), this.#standard);
    else if (TOUCHES_MEMORY.test(intrinsic)) this.#logUnknown(b, keyOf(b, lane));
    else if (ACCESSES.has(opcode) && !isVolatile(instruction) && !marksOf(instruction).isAtomic) {
      logPlainAccess(b, keyOf(b, lane), opcode !== 'load');
    }
  }

  #logUnknown(b: Builder, key: Value): void {
    logPlainAccess(b, key, true);
    logUnknownVolatile(b, key);
  }

  access(operation: Operation, lane: Lane, { kind, pointer, changes, succeeds }: SharedAccess): void {
    const { b, side, context, instruction } = operation;
    const marks = marksOf(instruction);
    if (!marks.isAtomic && !marks.isVolatile) return;
    const key = keyOf(b, lane);
    const { type } = kind === 'load' ? instruction : instruction.operands[kind === 'store' ? 0 : 1];
    const pointerType = instruction.operands[kind === 'store' ? 1 : 0].type;
    const space = pointerType.kind === 'pointer' ? pointerType.space : Space.flat;
    const size = context.layout.storeSize(type);
    // Padding is left out of an aggregate.
    const isWhole = type.kind !== 'struct' && type.kind !== 'array' && size > 0 && size <= MOST_BYTES;
    if (!isWhole || (space !== Space.flat && space !== Space.global && space !== Space.lds)) return this.#logUnknown(b, key);
    const { object, address } = pointer;
    const isConstant = b.and(isKind(b, object, Kind.global), new ObjectRecord(b, side, object).has(ObjectTrait.constant));
    const isUnshared = b.any(isLocal(b, object), isInAperture(b, address, 'private'), isConstant);
    const inLds = space === Space.global ? FALSE : isInAperture(b, address, 'lds');
    const log = (as: AccessKind, given: Marks): void => {
      const traits = b.or(
        as === 'update' ? this.#latitude(operation, changes) : constant(64, 0),
        b.select(inLds, constant(64, this.#movesLds ? Trait.unplaced : 0), 0),
      );
      logAccess(b, key, this.#standard, { marks: given, kind: as, address, size, inLds, moreTraits: traits });
    };
    const logShared = (): void => {
      if (kind === 'update' && marks.isVolatile) logUnknownVolatile(b, key);
      b.when(
        succeeds,
        () => log(kind, marks),
        () => log('load', marksOf(instruction, true)),
      );
    };
    b.when(isUnshared, () => this.#logUnknown(b, key), logShared);
  }

  /** An update that changes nothing may become a load. A loop of swaps starts with a load too, which is not that one. */
  #latitude({ b, instruction: { operands } }: Operation, changes: Value): Value {
    const mayBeLoad = operands[1].kind === 'int' || !this.#hasLoopsOfSwaps;
    const always = this.#mergesUpdates ? Trait.optional : 0;
    return b.select(changes, constant(64, always), always | (mayBeLoad ? Trait.load : 0));
  }
}
