// Memory as one side's machine code sees it. What the caller can see is the memory of the common model; the frame and a
// kernel's own LDS are a hidden object.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value, Variable } from '../../core/language/program.ts';
import { blur, choose } from '../../model/values/choice.ts';
import { loadBytes, loadWord, plainBytes, storeBytes } from '../../model/memory/access.ts';
import { Hint } from '../../model/memory/hint.ts';
import { allocate } from '../../model/memory/locals.ts';
import { ObjectRecord, Trait } from '../../model/memory/objects.ts';
import type { FlatPointer } from '../../model/memory/pointers.ts';
import { ANYWHERE, Kind } from '../../model/memory/provenance.ts';
import { type Bytes, excusingNewStores } from '../../model/memory/words.ts';
import { approximatedIf, impossibleIf, undefinedIf } from '../../model/outcomes.ts';
import type { Side } from '../../model/setting.ts';
import type { Machine } from '../machine.ts';
import type { MirInstruction, MirOperand } from '../mir.ts';
import { literalOffsets } from '../function/survey.ts';
import { printMirOperand } from '../syntax/print.ts';
import { APERTURES, isInAperture, OWN_BYTES, Space } from './address-spaces.ts';
import type { Conflicts } from './conflicts.ts';
import type { Frame } from './frame.ts';
import type { Lane } from './lanes.ts';
import type { Segments } from './segments.ts';

/** By the size of an access in bytes. */
const NARROW_HINTS: Readonly<Record<number, Hint | undefined>> = { 1: Hint.i8, 2: Hint.i16 };

export interface Access {
  readonly instruction?: MirInstruction;
  /** Addresses in `lds` and `private` have 32 bits, and the others 64. */
  readonly space: 'global' | 'flat' | 'lds' | 'private';
  /** None for a scalar access. */
  readonly lane?: Lane;
  readonly enabled: Value;
  /** The cache bits. */
  readonly policy?: number;
}

/** An access of an instruction that takes place. */
export interface Transaction extends Access {
  readonly instruction: MirInstruction;
  readonly kind: 'load' | 'store' | 'update';
  /** Flat. */
  readonly address: Value;
  readonly size: number;
  /** False for a compare-and-swap that fails. */
  readonly succeeds: Value;
}

export interface Surroundings {
  readonly segments: Segments;
  /** None where neither side uses the stack. */
  readonly frame: Frame | undefined;
  /** The address of a global, as wide as a pointer to it. */
  readonly addressOfGlobal: (name: string) => Value;
  /** The globals that have their own objects in the model. */
  readonly globals?: readonly Value[];
  /** The low end of LDS is laid out by llc, and no one else sees it. */
  readonly ownsLds?: boolean;
  readonly conflicts?: Conflicts;
  /** Whether pointers into the caller's private memory may be passed in. */
  readonly reachesCaller: boolean;
  readonly monitors?: readonly { readonly access?: (transaction: Transaction) => void }[];
}

/** Room for the LDS, a whole wave and as many lanes of spilled scalars. */
const OWN_PARTS = 1 + 2 * 64;

export class WaveMemory {
  readonly frame: Frame | undefined;
  /** What the last `S_GETPC_B64` gave, from which relative addresses count. */
  programCounter: (() => Value) | undefined;
  readonly #b: Builder;
  readonly #side: Side;
  readonly #machine: Machine;
  readonly #around: Surroundings;
  readonly #own: FlatPointer | undefined;
  /** In code with calls, the highest private address that an instruction has stored to. */
  readonly highestStore: Variable | undefined;
  #literals: Map<MirOperand, number> | undefined;

  constructor(b: Builder, side: Side, machine: Machine, around: Surroundings) {
    this.#b = b;
    this.#side = side;
    this.#machine = machine;
    this.#around = around;
    this.frame = around.frame;
    this.highestStore = machine.survey.calls ? b.variable(32, 0) : undefined;
    if (!around.frame && !around.ownsLds) return;
    const size = constant(64, OWN_PARTS * OWN_BYTES + 64);
    const [object, address] = allocate(b, side, { kind: Kind.stack, space: 0, width: 64, size, align: 16, traits: Trait.hidden });
    this.#own = { object, address };
  }

  /** Of a stack object or a symbol. A relative address counts from the literal that holds it. */
  addressOf(operand: MirOperand): Value {
    if (operand.kind === 'stack') {
      const object = this.#machine.fn.stack.find(({ id, fixed }) => id === operand.id && fixed === operand.fixed);
      if (object) return this.frame!.addresses.get(object)!;
    }
    if (operand.kind === 'other' && operand.text.includes('SCRATCH_RSRC_DWORD')) return constant(32, 0);
    const [, kind, half] =
      (operand.kind === 'global' && /^amdgpu-(abs|rel|gotprel)32-(lo|hi)$/.exec(operand.targetFlags ?? 'amdgpu-abs32-lo')) || [];
    if (operand.kind !== 'global' || !kind) throw new Unsupported(`operand ${printMirOperand(operand)}`);
    const b = this.#b;
    const symbol = b.zext(this.#around.addressOfGlobal(operand.name), 64);
    const address = kind === 'gotprel' ? this.#around.segments.slotOf(operand.name) : symbol;
    this.#literals ??= literalOffsets(this.#machine.survey);
    const literal = kind === 'abs' ? 0 : (this.#literals.get(operand) ?? 0);
    const from = (kind !== 'abs' && this.programCounter?.()) || 0;
    return b.extract(b.sub(b.add(address, operand.offset - BigInt(literal)), from), half === 'hi' ? 32 : 0, 32);
  }

  #announce(access: Access, kind: Transaction['kind'], address: Value, size: number, succeeds = TRUE): void {
    const { instruction } = access;
    if (!instruction) return;
    const transaction = { ...access, instruction, kind, address: this.#flatten(access, address), size, succeeds };
    for (const monitor of this.#around.monitors ?? []) monitor.access?.(transaction);
  }

  load(access: Access, address: Value, size: number): Value {
    const load = (): Value[] => {
      this.#announce(access, 'load', address, size);
      return [this.#read(access, address, size)];
    };
    return this.#b.either(access.enabled, load, () => [constant(8 * size, 0)])[0];
  }

  store(access: Access, address: Value, value: Value): void {
    this.#b.when(access.enabled, () => {
      this.#announce(access, 'store', address, value.width / 8);
      this.#write(access, address, value, this.#isPrivate(access, address));
    });
  }

  /** Returns the old contents. */
  update(access: Access, address: Value, size: number, change: (old: Value) => { value: Value; succeeds: Value }): Value {
    const update = (): Value[] => {
      const old = this.#read(access, address, size);
      const { value, succeeds } = change(old);
      this.#announce(access, 'update', address, size, succeeds);
      this.#write(access, address, value, TRUE);
      return [old];
    };
    return this.#b.either(access.enabled, update, () => [constant(8 * size, 0)])[0];
  }

  #isPrivate({ space }: Access, address: Value): Value {
    if (space === 'flat') return isInAperture(this.#b, address, 'private');
    return space === 'private' ? TRUE : FALSE;
  }

  #read(access: Access, address: Value, size: number): Value {
    const b = this.#b;
    const flat = this.#flatten(access, address);
    const { segments } = this.#around;
    const fromMemory = (): Value[] => {
      const { pointer, isPlain } = this.#locate(access, flat, size, false);
      const hint = NARROW_HINTS[size] ?? Hint.i32;
      const bytes = this.#around.globals?.length
        ? this.#loadPastEnd(pointer, size)
        : loadBytes(b, this.#side, pointer, size, 1, hint);
      return [isPlain ? bytes.bits : blur(b, this.#side, bytes.bits, bytes.undef)];
    };
    const space = access.instruction?.memory[0]?.space ?? Space.flat;
    const mayBeSegment = address.width === 64 && (address.bits !== undefined || !access.lane || space === Space.constant);
    const fromSegment = (): Value[] => [segments.read(flat, size, () => choose(b, this.#side, 32))];
    return b.either(mayBeSegment ? segments.holds(flat) : FALSE, fromSegment, fromMemory)[0];
  }

  /** llc widens an aligned load, even past the end of a global. */
  #loadPastEnd({ object, address }: FlatPointer, size: number): Pick<Bytes, 'bits' | 'undef'> {
    const b = this.#b;
    const left = b.select(
      b.eq(object, ANYWHERE),
      constant(64, size),
      b.sub(new ObjectRecord(b, this.#side, object).get('high'), address),
    );
    const words = Array.from({ length: Math.ceil(size / 8) }, (_, index) => {
      const start = b.umin(b.sub(left, 1), 8 * index);
      return loadWord(
        b,
        this.#side,
        { object, address: b.add(address, start) },
        b.umin(b.sub(left, start), Math.min(8, size - 8 * index)),
      );
    });
    const plane = (name: 'bits' | 'undef'): Value => b.zext(b.join(words.map((word) => word[name])), 8 * size);
    return { bits: plane('bits'), undef: plane('undef') };
  }

  /** With `cannotRace`, no other thread is harmed if it stores a byte back that the source leaves alone. */
  #write(access: Access, address: Value, value: Value, cannotRace: Value): void {
    const [b, side] = [this.#b, this.#side];
    const { pointer } = this.#locate(access, this.#flatten(access, address), value.width / 8, true);
    excusingNewStores(b, side.role === 'target' ? cannotRace : FALSE, () => storeBytes(b, side, pointer, plainBytes(value)));
  }

  #flatten({ space }: Access, address: Value): Value {
    return space === 'lds' || space === 'private' ? this.#b.or(this.#b.zext(address, 64), APERTURES[space]) : address;
  }

  #locate(access: Access, flat: Value, size: number, writes: boolean): { pointer: FlatPointer; isPlain: boolean } {
    const b = this.#b;
    const { conflicts, globals = [], ownsLds = false } = this.#around;
    const within = (space: 'lds' | 'private'): Value =>
      this.#own && (access.space === space || access.space === 'flat') ? b.ult(b.sub(flat, APERTURES[space]), OWN_BYTES) : FALSE;
    const [inFrame, inLds] = [within('private'), ownsLds ? within('lds') : FALSE];
    const address = access.space === 'lds' || access.space === 'private' ? b.zext(flat, 32) : flat;
    impossibleIf(b, b.ugt(address, -size), 'An access wraps around its address space');
    const { instruction, lane } = access;
    if (instruction && this.#side.role === 'source') this.#requireInObject(access, instruction, flat, size, inFrame);
    if (writes && this.frame) {
      undefinedIf(b, this.#side, b.and(inFrame, b.ult(b.zext(flat, 32), this.frame.base)), "writes to its caller's stack frame");
      // The runtime sets aside only as much private memory as the frames say that they need.
      const isBounded = instruction && this.frame.addresses.size > 0 && !this.#machine.survey.calls;
      const isAbove = isBounded ? b.and(inFrame, b.ugt(b.add(b.zext(flat, 32), size), this.frame.top)) : FALSE;
      approximatedIf(b, this.#side, isAbove, 'a store above the stack frame');
    }
    if (writes && instruction && this.highestStore) {
      b.set(this.highestStore, b.umax(b.get(this.highestStore), b.select(inFrame, b.zext(flat, 32), 0)));
    }
    if (instruction && conflicts) b.when(b.not(inFrame), () => conflicts.use(instruction, lane, flat, size, writes));

    const isOwn = b.or(inFrame, inLds);
    const object = globals.reduce(
      (otherwise, global) => b.select(new ObjectRecord(b, this.#side, global).covers(flat, b.add(flat, 1)), global, otherwise),
      ANYWHERE,
    );
    if (isOwn === FALSE || !this.#own) return { pointer: { object, address: flat }, isPlain: object === ANYWHERE };
    const part = b.select(inFrame, constant(64, ((lane?.index ?? 0) + 1) * OWN_BYTES), 0);
    const ownAddress = b.add(this.#own.address, b.add(b.and(flat, OWN_BYTES - 1), part));
    return {
      pointer: { object: b.select(isOwn, this.#own.object, object), address: b.select(isOwn, ownAddress, flat) },
      isPlain: false,
    };
  }

  /** Passes move stack objects about, so a source that strays from them has no one meaning. */
  #requireInObject({ space }: Access, { memory }: MirInstruction, flat: Value, size: number, inFrame: Value): void {
    const b = this.#b;
    if (!this.frame?.addresses.size || (space !== 'private' && space !== 'flat')) return;
    const namesSlot = memory.some(({ text }) => /%(fixed-)?stack\./.test(text));
    const inside = [...this.frame.addresses]
      .filter(([object]) => object.size >= size && (namesSlot || object.type !== 'spill-slot'))
      .map(([object, address]) => b.ule(b.sub(flat, b.or(b.zext(address, 64), APERTURES.private)), object.size - size));
    // The arguments of calls lie above the frame.
    if (this.#machine.survey.calls) inside.push(b.and(inFrame, b.uge(b.zext(flat, 32), this.frame.top)));
    const isPrivate = space === 'private' ? TRUE : isInAperture(b, flat, 'private');
    undefinedIf(
      b,
      this.#side,
      b.andNot(this.#around.reachesCaller ? inFrame : isPrivate, b.any(...inside)),
      'accesses memory outside its stack objects',
    );
  }
}
