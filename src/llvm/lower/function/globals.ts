// Where the globals of both sides lie, and what they hold at first.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { explain, explains } from '../../../model/explain.ts';
import { input, rare, type Shape, UNIFORM } from '../../../model/values/inputs.ts';
import { firstGlobalAddress, flatAddress, showAddress } from '../../../model/memory/addresses.ts';
import { ALIGNMENT_SHIFT, declareObject, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { describeObject, Kind, objectNumber } from '../../../model/memory/provenance.ts';
import { declareTwin } from '../../../model/memory/twins.ts';
import { Fill } from '../../../model/memory/words.ts';
import { probesOf } from '../../../model/probes.ts';
import { impossibleIf } from '../../../model/outcomes.ts';
import { otherSide, type Side } from '../../../model/setting.ts';
import { absoluteRangeOf, hasInsignificantAddress } from '../../analysis/linkage.ts';
import { isFunction } from '../../edit/references.ts';
import type { GlobalVariable } from '../../ir.ts';
import { printName } from '../../syntax/print.ts';
import { type GlobalObject, globalObjectsOf, type Moment } from './global-objects.ts';
import { presetConstant } from './images.ts';
import { storeInitialiser } from './initialisers.ts';
import type { Context, Host } from '../instructions/operation.ts';
import type { Pair } from './pair.ts';
import { twinClassesOf } from './twins.ts';

interface Placed extends GlobalObject {
  readonly index: number;
  readonly object: Value;
  readonly space: number;
  /** Its usual address, in the pointer's own width. */
  readonly bits: Value;
  readonly isAlwaysThere: boolean;
  /** From `!absolute_symbol`. */
  readonly range?: { readonly first: bigint; readonly count: bigint };
}

/** Keeps objects that the machine code placed apart from the arguments' objects. */
const FIRST_FIXED_INDEX = 256;
const MOST_DISJOINT_IN_PROOFS = 8;
/** How many globals the input may move. It can put any of them right after any other. */
const MOST_MOVABLE = 4;
/** The bits of the number of bytes by which another module's definition is larger than its declaration. */
const SURPLUS_BITS = 10;
/** The bits of the number of its own alignments by which a movable global lies above its usual address. */
const SHIFT_BITS = 5;

const draw = (b: Builder, { setting }: Side, { index }: Placed, what: string, width: number, shape: Shape): Value =>
  input(b, setting, `global ${what}`, width, shape, constant(64, index));

export class Globals {
  /** By object number. */
  readonly names = new Map<bigint, string>();
  readonly functionNames: string[] = [];
  /** Why the two sides' globals rule out a proof. */
  readonly incomplete: string | undefined;
  readonly #placed = { source: new Map<string, Placed>(), target: new Map<string, Placed>() };
  readonly #all: Placed[] = [];
  readonly #movable: Placed[] = [];
  readonly #twins: ReadonlyMap<number, number>;
  readonly #ends = new Map<number, bigint>();
  readonly #pair: Pair;
  readonly #host: Host;

  constructor(pair: Pair, { policy }: Side, host: Host, moment: Moment = {}) {
    this.#pair = pair;
    this.#host = host;
    const objects = globalObjectsOf(pair, policy, moment);
    for (const object of objects) this.#place(object);
    this.incomplete = objects.find(({ obstacle }) => obstacle)?.obstacle;
    // A proof lets constants and functions lie anywhere, and so on top of each other.
    this.#twins = twinClassesOf(policy.coversAll || pair.source === pair.target ? [] : objects.map(({ versions }) => versions));
  }

  #place(global: GlobalObject): void {
    const { versions, size, align, traits } = global;
    const [{ module, symbol }] = versions;
    const { name, space } = symbol;
    const { source, target, layout } = this.#pair;
    const width = layout.pointerWidth(space);
    if (width > 64 || width < 16) throw new Unsupported(`a global with ${width}-bit pointers`);
    const fixed = this.#host.globalAddress?.(name);
    const range = source === target ? undefined : absoluteRangeOf(module, symbol);
    const isMovable =
      source !== target &&
      source.observesAddresses &&
      this.#movable.length < MOST_MOVABLE &&
      width >= 32 &&
      !range &&
      (traits & (Trait.sized | Trait.static)) === Trait.sized;
    // No better aligned than it says, so that an access which claims more is caught.
    const step = BigInt(Math.max(2 * align, 32));
    const start = this.#ends.get(width) ?? firstGlobalAddress(width);
    const address = fixed ?? (start / step + 1n) * step + BigInt(align);
    const room = size + (global.mayBeLarger && width >= 32 ? 2 ** SURPLUS_BITS : 0) + (isMovable ? align * 2 ** SHIFT_BITS : 0);
    if (fixed === undefined) this.#ends.set(width, address + BigInt(traits & Trait.sized ? room : 2 ** Math.min(width - 8, 32)));
    if (address + BigInt(size) >= 1n << BigInt(width - 1))
      throw new Unsupported(`globals that fill half of address space ${space}`);
    const index = this.#all.length + 1;
    const object = fixed === undefined ? objectNumber(Kind.global, index) : objectNumber(Kind.input, FIRST_FIXED_INDEX + index);
    const isAlwaysThere = source === target || symbol.linkage !== 'extern_weak';
    const placed = { ...global, index, object, space, bits: constant(width, address), isAlwaysThere, range };
    this.#all.push(placed);
    if (isMovable) this.#movable.push(placed);
    this.names.set(object.bits!, `@${printName(name)}`);
    if (isFunction(symbol)) this.functionNames.push(name);
    for (const role of isFunction(symbol) ? (['source', 'target'] as const) : versions.map((version) => version.role))
      this.#placed[role].set(name, placed);
  }

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  get hasTwins(): boolean {
    return this.#twins.size > 0;
  }

  /** Whether some global is on one side only, so that the other side may have it anywhere. */
  get hasLoneObjects(): boolean {
    return this.#all.some(({ traits }) => traits & Trait.static);
  }

  objectOf(side: Side, name: string): Value {
    return this.#placed[side.role].get(name)!.object;
  }

  #hasUsualPlace(side: Side, placed: Placed): boolean {
    return side.policy.objects !== 'any' && !placed.range && !this.#movable.includes(placed);
  }

  /** The start and size of a global whose place and size are settled, so that its bounds need no table. */
  extentOf(side: Side, object: Value): [Value, number] | undefined {
    const placed = object.bits === undefined ? undefined : this.#all[Number(object.bits >> 2n) - 1];
    if (!placed || placed.object.bits !== object.bits || placed.mayBeLarger) return undefined;
    return placed.traits & Trait.sized && this.#hasUsualPlace(side, placed) ? [placed.bits, placed.size] : undefined;
  }

  /** Whether it is an `extern_weak` symbol that no module defines, and whose address is used. */
  isAbsent(b: Builder, side: Side, name: string): Value {
    const placed = this.#placed[side.role].get(name);
    return !placed || placed.isAlwaysThere ? FALSE : draw(b, side, placed, 'is absent', 1, rare(4));
  }

  /** In the pointer's own width. */
  addressOf(b: Builder, side: Side, name: string): Value {
    const placed = this.#placed[side.role].get(name)!;
    const { width } = placed.bits;
    const start = (): Value =>
      this.#hasUsualPlace(side, placed) ? placed.bits : b.zext(new ObjectRecord(b, side, placed.object).get('low'), width);
    return b.select(
      this.isAbsent(b, side, name),
      constant(width, 0),
      placed.range ? this.#absoluteAddress(b, side, placed) : start(),
    );
  }

  #absoluteAddress(b: Builder, side: Side, placed: Placed): Value {
    const { first, count } = placed.range!;
    const any = draw(b, side, placed, 'absolute address', 64, rare(2));
    const offset = count === 0n ? any : b.urem(any, count);
    const address = b.and(b.add(offset, first), -placed.align);
    if (count !== 0n) impossibleIf(b, b.uge(b.sub(address, first), count), 'A global lies at an impossible place');
    return b.zext(address, placed.bits.width);
  }

  #sizeOf(b: Builder, side: Side, placed: Placed): Value {
    const size = constant(64, placed.size);
    if (!placed.mayBeLarger || placed.bits.width < 32) return size;
    return b.add(size, b.zext(draw(b, side, placed, 'surplus', SURPLUS_BITS, rare(2)), 64));
  }

  /** Where the input puts it: at its usual address, a little above that, or right after another global. */
  #startOf(b: Builder, side: Side, placed: Placed): Value {
    const { width } = placed.bits;
    if (placed.range) {
      // No object of ours lies at null.
      const address = this.#absoluteAddress(b, side, placed);
      return b.select(b.eq(address, 0), placed.bits, address);
    }
    if (!this.#movable.includes(placed)) return placed.bits;
    const shifted = (global: Placed): Value =>
      b.add(global.bits, b.mul(b.zext(draw(b, side, global, 'shift', SHIFT_BITS, rare(2)), width), global.align));
    const leader = draw(b, side, placed, 'follows', 3, rare(4));
    // What follows another must fit into the gap before the next.
    const fits = !placed.mayBeLarger || this.#all.length <= MOST_MOVABLE;
    return this.#movable.reduce((start, other, position) => {
      if (other === placed || other.space !== placed.space || !fits) return start;
      const end = b.add(shifted(other), b.zext(this.#sizeOf(b, side, other), width));
      return b.select(b.and(b.eq(leader, position + 1), b.eq(b.and(end, placed.align - 1), 0)), end, start);
    }, shifted(placed));
  }

  declare(b: Builder, side: Side): void {
    const { policy, inputs } = side.setting;
    const extents: [Value, Value][] = [];
    for (const placed of this.#all) {
      const { index, object, space, bits, size, align, traits } = placed;
      const free = policy.objects === 'any' && !inputs.replayable && b.extract(object, 0, 2).bits === BigInt(Kind.global);
      const start = free ? b.and(input(b, side.setting, `global ${index - 1} address`, bits.width, UNIFORM), -align) : undefined;
      const low = flatAddress(b, space, start ?? this.#startOf(b, side, placed));
      const known = (free && placed.mayBeLarger ? traits & ~Trait.sized : traits) | (Math.log2(align) << ALIGNMENT_SHIFT);
      declareObject(
        b,
        side,
        object,
        low,
        free ? size : this.#sizeOf(b, side, placed),
        known,
        placed.initialised ? Fill.zero : Fill.input,
      );
      if (explains(side.setting)) this.#explain(b, side, placed);
      probesOf(side)?.global?.(this.names.get(object.bits!)!, object, bits);
      if (!free || size === 0 || traits & Trait.constant || extents.length >= MOST_DISJOINT_IN_PROOFS) continue;
      const high = b.add(low, size);
      for (const [otherLow, otherHigh] of extents)
        impossibleIf(b, b.and(b.ult(low, otherHigh), b.ult(otherLow, high)), 'Two objects overlap');
      extents.push([low, high]);
    }
    if (!policy.coversAll) this.#keepMovedApart(b, side);
    for (const [position, first] of this.#twins) {
      const { object, versions } = this.#all[position];
      const roles = versions.filter(({ symbol }) => hasInsignificantAddress(symbol)).map(({ role }) => role);
      declareTwin(b, side, object, this.#all[first].object, roles);
    }
  }

  #keepMovedApart(b: Builder, side: Side): void {
    const records = this.#movable.map(({ object }) => new ObjectRecord(b, side, object));
    records.forEach((one, position) => {
      for (const other of records.slice(0, position))
        impossibleIf(
          b,
          b.and(b.ult(one.get('low'), other.get('high')), b.ult(other.get('low'), one.get('high'))),
          'Two objects overlap',
        );
    });
  }

  #explain(b: Builder, side: Side, placed: Placed): void {
    const name = this.names.get(placed.object.bits!)!;
    explain(b, 'names', describeObject(placed.object.bits!), [], () => name);
    const record = new ObjectRecord(b, side, placed.object);
    const values = [record.get('low'), record.get('high'), this.isAbsent(b, side, placed.versions[0].symbol.name)];
    explain(b, 'input', name, values, ([low, high, isAbsent]) => {
      if (isAbsent) return 'null, as no module defines it';
      const isUsual = BigInt.asUintN(placed.bits.width, low) === placed.bits.bits && high - low === BigInt(placed.size);
      return isUsual ? undefined : `${high - low} ${high - low === 1n ? 'byte' : 'bytes'} at ${showAddress(low)}`;
    });
  }

  /** Gives the globals their first contents on the context's side. */
  initialise(context: Context): void {
    const { b, side } = context;
    for (const { object, space, traits, initialised, versions } of this.#all) {
      const usedBy = (role: Side['role']): GlobalVariable | undefined =>
        versions.find((version) => version.role === role && this.#pair[role].globals.has(version.symbol))
          ?.symbol as GlobalVariable;
      const variable = usedBy(side.role);
      if (!initialised || !variable) continue;
      const start = { object, address: flatAddress(b, space, this.addressOf(b, side, variable.name)) };
      // A side that never names it may still reach it through a pointer, or have it compared.
      const other = otherSide(side);
      const sides = usedBy(other.role) ? [side] : [side, other];
      const isPreset = traits & Trait.constant && presetConstant(context, sides, start, variable.initializer!);
      if (!isPreset) storeInitialiser(context, sides, start, variable.initializer!);
    }
  }

  /** Call this between the runs of the two sides. A variable that the target has made constant is so from here on. */
  turnToTarget(b: Builder, side: Side): void {
    for (const { object, traits, versions } of this.#all) {
      const becomesConstant = (versions.at(-1)!.symbol as GlobalVariable).constant;
      if (becomesConstant && !(traits & Trait.constant)) new ObjectRecord(b, side, object).add(Trait.constant);
    }
  }
}
