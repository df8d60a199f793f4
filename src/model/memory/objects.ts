// The table of objects: where each lies, and what may be done with it.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { inputPort, UNIFORM } from '../values/inputs.ts';
import { impossibleIf, undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';
import { homeOf, isValidExtent } from './addresses.ts';
import { ANYWHERE, hasAny, isKind, isLocal, Kind, withoutTags } from './provenance.ts';

const OBJECTS: Table = { name: 'objects', fields: 8 };
const FIELDS = { low: 0, high: 1, traits: 2, source: 3, target: 4, partner: 5, freedAfterEvent: 6, lastWritten: 7 };

export const Trait = {
  /** It has an extent. An input object gets one when it is first used. */
  placed: 1 << 0,
  /** Its start is known, so a search cannot move it. */
  anchored: 1 << 1,
  /** Its size is known too. */
  sized: 1 << 2,
  constant: 1 << 3,
  /** Its contents are never compared. */
  hidden: 1 << 4,
  /** No unknown callee writes it, unless it is passed to one. */
  private: 1 << 5,
  /** No unknown callee frees it. */
  lasting: 1 << 6,
  /** The source has written it, or was promised that it may. */
  writable: 1 << 7,
  /** A stack object outside its lifetime. */
  dormant: 1 << 8,
  /** A local that the caller or a callee can reach. */
  escaped: 1 << 9,
  /** Its address has been seen as an integer. */
  exposed: 1 << 10,
  /** A global that only one side has, so that its address means nothing to the other. */
  static: 1 << 11,
  freedBySource: 1 << 12,
  freedByTarget: 1 << 13,
  /** A callee's `noalias` result or a private global that the source has not handed on, so that the caller cannot see it. */
  fresh: 1 << 14,
  /** Part of a frame that a tail call has given up. */
  barred: 1 << 15,
  /** The source called it dereferenceable at an unknown call, so the target may say so again. This bit is above the alignment. */
  vouchedFor: 1 << 22,
  /** A local whose address a callee could read from memory, which no promise about an argument takes back. */
  stored: 1 << 23,
  /** Callees see its contents, but the caller does not. */
  deadAtEnd: 1 << 24,
  /** The source has handed it to an unknown callee through a pointer that may not write, so that callee left it alone. */
  handedOverToRead: 1 << 25,
} as const;

/** Above the traits stand the alignment of a local or global, as a logarithm, and its whole provenance. */
export const ALIGNMENT_SHIFT = 16;
export const PROVENANCE_SHIFT = 32;

export function freedTrait(side: Side): number {
  return side.role === 'source' ? Trait.freedBySource : Trait.freedByTarget;
}

/** One row of the table. The fields `source` and `target` hold each side's stamp; see words.ts. */
export class ObjectRecord {
  readonly number: Value;
  readonly #b: Builder;
  readonly #side: Side;
  readonly #key: Value;

  constructor(b: Builder, side: Side, provenance: Value) {
    this.#b = b;
    this.#side = side;
    this.number = withoutTags(b, provenance);
    const key = b.zext(this.number, 64);
    this.#key = side.role === 'source' ? key : b.or(key, b.shl(b.zext(isLocal(b, provenance), 64), 32));
  }

  get(field: keyof typeof FIELDS): Value {
    const stored = this.#b.read(OBJECTS, this.#key, FIELDS[field]);
    if (this.#side.policy.objects !== 'any' || (field !== 'low' && field !== 'high')) return stored;
    return this.#b.select(this.isUnopened(), givenExtent(this.#b, this.#side, this)[field], stored);
  }

  /** Whether it is an input object that is described by the input alone. In a proof it stays so. */
  isUnopened(): Value {
    return this.#b.andNot(isKind(this.#b, this.number, Kind.input), this.has(Trait.placed));
  }

  set(field: keyof typeof FIELDS, value: Operand): void {
    this.#b.write(OBJECTS, this.#key, FIELDS[field], value);
  }

  has(traits: number): Value {
    const b = this.#b;
    const stored = hasAny(b, this.get('traits'), traits);
    const { objects } = this.#side.policy;
    if (objects === 'grow' || objects === 'own' || (traits & Trait.constant) === 0) return stored;
    // A callee may get an object before any access has opened it, and both sides must find it the same.
    return b.or(stored, b.and(this.isUnopened(), isGivenAsConstant(b, this.#side, this)));
  }

  add(traits: Operand): void {
    this.set('traits', this.#b.or(this.get('traits'), traits));
  }

  remove(traits: number): void {
    this.set('traits', this.#b.and(this.get('traits'), ~traits));
  }

  covers(first: Value, end: Value): Value {
    const b = this.#b;
    return b.all(b.ule(this.get('low'), first), b.ule(first, end), b.ule(end, this.get('high')));
  }
}

export const OBJECT_LOW = inputPort('object start', 64, UNIFORM);
export const OBJECT_SIZE = inputPort('object size', 64, UNIFORM);
export const OBJECT_IS_CONSTANT = inputPort('object is constant', 1, UNIFORM);

function givenExtent(b: Builder, { setting: { inputs } }: Side, object: ObjectRecord): { low: Value; high: Value } {
  const key = b.zext(object.number, 64);
  const low = inputs.read(b, OBJECT_LOW, key);
  return { low, high: b.add(low, inputs.read(b, OBJECT_SIZE, key)) };
}

/** Machine code knows no objects. It is held to the bytes that its source stores to. */
function isGivenAsConstant(b: Builder, { setting: { inputs } }: Side, object: ObjectRecord): Value {
  const isWritable = b.or(object.has(Trait.writable), b.eq(object.number, ANYWHERE));
  return b.andNot(inputs.read(b, OBJECT_IS_CONSTANT, b.zext(object.number, 64)), isWritable);
}

const PLACED: Table = { name: 'placed objects', fields: 1, capacity: 1 << 16 };
const placedCount = globalVariable(64);

/** The shared objects that have an extent. A proof needs no such list. */
export function forEachPlaced(b: Builder, side: Side, body: (object: ObjectRecord) => void): void {
  b.forRange(0, b.get(placedCount), (index) => body(new ObjectRecord(b, side, b.zext(b.read(PLACED, index), 32))));
}

function listAsPlaced(b: Builder, { setting }: Side, object: ObjectRecord): void {
  if (setting.policy.objects === 'any' && !setting.inputs.replayable) return;
  undecidedIf(b, b.eq(b.get(placedCount), PLACED.capacity!), 'there are too many objects');
  b.write(PLACED, b.increment(placedCount), 0, b.zext(object.number, 64));
}

function setExtent(b: Builder, side: Side, object: ObjectRecord, low: Value, high: Value): void {
  object.set('low', low);
  object.set('high', high);
  b.when(b.not(object.has(Trait.placed)), () => listAsPlaced(b, side, object));
  object.add(Trait.placed);
}

const declare = sideRoutine(
  { name: 'declareObject', parameters: [32, 64, 64, 64, 64] },
  (b, side, provenance, low, size, traits, filling) => {
    const { policy, inputs } = side.setting;
    const object = new ObjectRecord(b, side, provenance);
    const open = b.and(b.not(hasAny(b, traits, Trait.sized)), policy.objects === 'given' || policy.objects === 'any' ? 1 : 0);
    const [extra] = b.either(
      open,
      () => [inputs.read(b, OBJECT_SIZE, b.zext(provenance, 64))],
      () => [size],
    );
    const high = b.add(low, b.umax(extra, size));
    impossibleIf(
      b,
      b.not(b.and(isValidExtent(b, side.setting, low, high), b.ult(b.sub(high, low), 2 ** 42))),
      'A global lies at an impossible place',
    );
    setExtent(b, side, object, low, high);
    object.add(b.or(traits, Trait.anchored | Trait.lasting | Trait.writable));
    object.set('source', filling);
    object.set('target', filling);
  },
);

/** A shared object at a known flat address. Without `Trait.sized`, `size` is only the least that it can be. */
export function declareObject(
  b: Builder,
  side: Side,
  object: Value,
  low: Value,
  size: Operand,
  traits: number,
  filling = 0,
): void {
  b.call(declare(side.setting.source), object, low, size, traits, filling);
}

/** Where the input is fixed, an input object takes its extent from it. */
export function openObject(b: Builder, side: Side, object: ObjectRecord): void {
  const { policy } = side;
  if (policy.objects === 'grow' || policy.objects === 'own') return;
  b.when(object.isUnopened(), () => {
    const { low, high } = givenExtent(b, side, object);
    const isEmpty = b.eq(policy.objects === 'any' ? b.or(low, high) : high, 0);
    impossibleIf(b, b.not(b.or(isEmpty, isValidExtent(b, side.setting, low, high))), 'An object lies at an impossible place');
    // What a solver is not told to remember, it need not tell apart from every other object.
    if (policy.objects === 'any') return listAsPlaced(b, side, object);
    setExtent(b, side, object, b.select(isEmpty, high, low), high);
    object.add(b.select(isGivenAsConstant(b, side, object), constant(64, Trait.constant), 0));
  });
}

/** Whether an input object has grown so far that it may overlap another. */
const hasStrayed = globalVariable(1);

function isFarFromHome(b: Builder, object: ObjectRecord, low: Value, high: Value): Value {
  const [home, next] = [0, 4].map((step) => homeOf(b, b.add(object.number, step), 64));
  const reach = b.lshr(b.sub(next, home), 1);
  return b.and(
    isKind(b, object.number, Kind.input),
    b.or(b.slt(b.sub(low, home), b.negate(reach)), b.sgt(b.sub(high, home), reach)),
  );
}

const grow = sideRoutine({ name: 'growObject', parameters: [32, 64, 64], results: [1] }, (b, side, provenance, first, end) => {
  const object = new ObjectRecord(b, side, provenance);
  const placed = object.has(Trait.placed);
  const low = b.select(placed, b.umin(object.get('low'), first), first);
  const high = b.umax(object.get('high'), end);
  const movable = b.andNot(isKind(b, provenance, Kind.input), object.has(Trait.anchored));
  const extensible = b.all(
    placed,
    b.not(object.has(Trait.sized)),
    b.eq(low, object.get('low')),
    b.ult(b.sub(high, low), 2 ** 42),
  );
  const grows = b.all(b.or(movable, extensible), b.ule(first, end), isValidExtent(b, side.setting, low, high));
  b.when(grows, () => {
    setExtent(b, side, object, low, high);
    if (side.setting.inputs.shapes?.areKept) b.when(isFarFromHome(b, object, low, high), () => b.set(hasStrayed, 1));
    const key = b.zext(object.number, 64);
    side.setting.inputs.suggest(b, OBJECT_LOW, low, key);
    side.setting.inputs.suggest(b, OBJECT_SIZE, b.sub(high, low), key);
  });
  return [grows];
});

/**
 * Whether the object spans the range. In a search the source makes it so where it can, which leaves the source nearly
 * always defined and the target no room to stray.
 */
export function spans(b: Builder, side: Side, object: ObjectRecord, first: Value, end: Value, mayGrow?: () => Value): Value {
  openObject(b, side, object);
  const covered = object.covers(first, end);
  if (side.role === 'target' || side.policy.objects !== 'grow') return covered;
  const tryGrowing = (): readonly Value[] => b.call(grow(side), object.number, first, end);
  return b.either(covered, () => [covered], mayGrow ? () => b.either(mayGrow(), tryGrowing, () => [covered]) : tryGrowing)[0];
}

const overlapsAnother = routine(
  { name: 'overlapsAnother', parameters: [64, 64, 64, 64], results: [1] },
  (b, low, high, otherLow, otherHigh) => {
    // Whole words, because two objects must not share one.
    const word = (address: Value): Value => b.lshr(address, 3);
    return [
      b.all(
        b.ne(low, high),
        b.ne(otherLow, otherHigh),
        b.ule(word(low), word(b.sub(otherHigh, 1))),
        b.ule(word(otherLow), word(b.sub(high, 1))),
      ),
    ];
  },
);

/** A heap object has an address of its own even if it has no bytes, so that an integer can say which one is freed. */
function isFreedAtAddressOf(b: Builder, object: ObjectRecord, other: ObjectRecord): Value {
  const [address, low] = [object.get('low'), other.get('low')];
  const liesThere = b.or(b.eq(address, low), b.and(b.ult(low, address), b.ult(address, other.get('high'))));
  return b.and(object.has(Trait.freedBySource), liesThere);
}

const requireDisjoint = sideRoutine({ name: 'requireDisjoint' }, (b, side) => {
  forEachPlaced(b, side, (object) =>
    forEachPlaced(b, side, (other) => {
      b.when(b.ult(other.number, object.number), () => {
        const [overlap] = b.call(overlapsAnother(), object.get('low'), object.get('high'), other.get('low'), other.get('high'));
        // The words of globals are keyed by object, so that two of them may be neighbours.
        const areGlobals = b.and(isKind(b, object.number, Kind.global), isKind(b, other.number, Kind.global));
        const sharesByte = b.and(b.ult(object.get('low'), other.get('high')), b.ult(other.get('low'), object.get('high')));
        impossibleIf(b, b.and(overlap, b.or(b.not(areGlobals), sharesByte)), 'Two objects overlap');
        impossibleIf(b, b.or(isFreedAtAddressOf(b, object, other), isFreedAtAddressOf(b, other, object)), 'Two objects overlap');
      });
    }),
  );
});

/** Discards an input whose objects overlap. Call it when the source has finished. */
export function requireDisjointObjects(b: Builder, side: Side): void {
  if (side.policy.objects === 'given' || side.setting.inputs.replayable) b.call(requireDisjoint(side));
  else if (side.setting.inputs.shapes?.areKept) b.when(b.get(hasStrayed), () => b.call(requireDisjoint(side)));
}
