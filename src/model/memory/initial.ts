// Memory that the caller or an unknown callee filled, and the pointers that they hand over.
import { Hint } from './hint.ts';
import { patternedWord } from '../workgroup/contents.ts';
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import { DOUBLE, FLOAT, HALF } from '../../core/float/formats.ts';
import type { CoreFunction, Table, Value } from '../../core/language/program.ts';
import { input, inputPort, type InputPort, INTEGER, OFFSET, rare, type Shape, UNIFORM } from '../values/inputs.ts';
import { impossibleIf } from '../outcomes.ts';
import { type Setting, type Shapes, type Side, sideRoutine } from '../setting.ts';
import { homeOf } from './addresses.ts';
import { ObjectRecord, Trait } from './objects.ts';
import { ANYWHERE, FIRST_INPUT_INDEX, isKind, Kind, NO_OBJECT, WILD } from './provenance.ts';

export const WORD_BITS = inputPort('memory', 64, UNIFORM);
export const WORD_PROVENANCE = inputPort('memory provenance', 64, UNIFORM);
/** A bit for each byte. */
export const WORD_POISON = inputPort('memory poison', 8, rare(8));
export const WORD_UNDEF = inputPort('memory undef', 8, rare(4));

export const LANES: readonly [Hint, number, Shape][] = [
  [Hint.i32, 32, INTEGER],
  [Hint.i64, 64, INTEGER],
  [Hint.i8, 8, INTEGER],
  [Hint.i16, 16, INTEGER],
  [Hint.half, 16, { kind: 'float', format: HALF }],
  [Hint.float, 32, { kind: 'float', format: FLOAT }],
  [Hint.double, 64, { kind: 'float', format: DOUBLE }],
];

export interface Pointer {
  readonly object: Value;
  /** In the pointer's own width. */
  readonly bits: Value;
}

/** Numbers with this bit belong to objects that only one pointer from outside reaches. */
export const EXCLUSIVE = 1 << 9;

/** A search does not aim at `unsought` globals, but a proof must cover them. */
export type Aliasing = 'none' | 'inputs' | 'inputs and globals' | 'inputs and unsought globals';

/** Set in the number of a plain pointer's input object, which tells a solver at once that it is none of the special ones. */
const PLAIN_OBJECT = 1 << 14;

/** Any address in any object, with nothing between the ports and the solver. It covers all that a search can draw. */
function plainPointer(
  b: Builder,
  draw: (suffix: string, size: number, shape: Shape) => Value,
  width: number,
  own: Value,
  aliasing: Aliasing,
): Pointer & { readonly isUsed: Value } {
  const number = b.and(b.zext(draw(' object', 14, UNIFORM), 32), ~(2 | EXCLUSIVE));
  const anInput = b.or(b.and(number, ~Kind.global), PLAIN_OBJECT);
  let object = own;
  if (aliasing !== 'none') object = aliasing === 'inputs' ? anInput : b.select(b.bit(number, 0), number, anInput);
  return { object, bits: draw(' address', width, UNIFORM), isUsed: draw(' is plain', 1, UNIFORM) };
}

/** No other module can have the address of a global that is private to this one. */
function isUnreachable(b: Builder, setting: Setting, object: Value): Value {
  return b.and(isKind(b, object, Kind.global), new ObjectRecord(b, setting.source, object).has(Trait.private | Trait.static));
}

/** Leaves only numbers of input objects and globals. */
const SHARED_OBJECT = 0xffff & ~(2 | EXCLUSIVE);

/** Whether any pointer from outside may have this provenance, and not only the one that it is the exclusive object of. */
export const canComeFromOutside = (object: number): boolean => object !== 0 && (object & ~SHARED_OBJECT) === 0;

/** The global of that index, which `exists` if there is one and a pointer from outside can have its address. */
export function globalFromOutside(b: Builder, setting: Setting, index: Value): { object: Value; low: Value; exists: Value } {
  const object = b.or(b.shl(index, 2), Kind.global);
  const low = new ObjectRecord(b, setting.source, object).get('low');
  return { object, low, exists: b.andNot(b.ne(low, 0), isUnreachable(b, setting, object)) };
}

/** Where it is not zero, the object of a pointer that a search made whole. Its address is then that of a plain pointer. */
const givenObjectPort = (name: string): InputPort => inputPort(`${name} given object`, 16, UNIFORM);
export const addressPort = (name: string, width = 64): InputPort => inputPort(`${name} address`, width, UNIFORM);

/** The object that such a pointer has, whatever was asked for. One that may not alias is null or has its own. */
function allowedObject(b: Builder, given: Value, own: Value, aliasing: Aliasing): Value {
  return aliasing === 'none' ? b.select(b.eq(given, NO_OBJECT), NO_OBJECT, own) : b.and(given, SHARED_OBJECT);
}

function shapedPointer(
  b: Builder,
  setting: Setting,
  shapes: Shapes,
  name: string,
  own: Value,
  aliasing: Aliasing,
  keys: Value[],
): Pointer {
  const made = shapes.pointer(b, setting.source, addressPort(name), own, ...keys);
  const object = allowedObject(b, b.select(canAlias(b, made.object), made.object, own), own, aliasing);
  const isMoved = b.ne(object, made.object);
  const bits = b.select(isMoved, b.add(homeOf(b, b.zext(object, 64), 64), b.and(made.bits, 0xffff)), made.bits);
  impossibleIf(b, isUnreachable(b, setting, object), UNREACHABLE);
  setting.inputs.suggest(b, givenObjectPort(name), object, ...keys);
  setting.inputs.suggest(b, addressPort(name), bits, ...keys);
  return { object, bits };
}

const canAlias = (b: Builder, object: Value): Value => b.and(b.ne(object, 0), b.eq(b.and(object, ~SHARED_OBJECT), 0));

/** `offset` is drawn outside, so that the caller can see that the inputs are too many to enumerate. */
function makePointer(
  b: Builder,
  setting: Setting,
  name: string,
  width: number,
  own: Value,
  aliasing: Aliasing,
  offset: Value,
  keys: readonly Value[],
): Pointer {
  const draw = (suffix: string, size: number, shape: Shape): Value => input(b, setting, name + suffix, size, shape, ...keys);
  const addressWidth = Math.min(width, 64);
  const isNull = draw(' is null', 1, rare(8));
  const plain = setting.inputs.random ? undefined : plainPointer(b, draw, addressWidth, own, aliasing);
  if (setting.policy.coversAll) {
    impossibleIf(b, b.not(plain!.isUsed), 'A proof needs only plain pointers');
    return { object: b.select(isNull, NO_OBJECT, plain!.object), bits: b.zext(plain!.bits, width) };
  }
  let object = own;
  if (aliasing !== 'none') {
    // A search keeps to the first few objects, so that pointers meet.
    const near = b.zext(draw(' alias', 2, rare(2)), 32);
    object = b.select(b.eq(near, 0), own, b.shl(b.add(near, FIRST_INPUT_INDEX - 1), 2));
  }
  // Another object's home, so that pointers of different provenance can be equal.
  let home = homeOf(b, b.select(draw(' strays', 1, rare(16)), constant(32, FIRST_INPUT_INDEX * 4), object), addressWidth);
  if (aliasing === 'inputs and globals') {
    const global = globalFromOutside(b, setting, b.zext(draw(' global', 2, rare(2)), 32));
    [object, home] = [
      b.select(global.exists, global.object, object),
      b.select(global.exists, b.zext(global.low, addressWidth), home),
    ];
  }
  const isPlainNull = b.andNot(isNull, draw(' is moved', 1, rare(8)));
  const moved = b.add(b.select(isNull, constant(addressWidth, 0), home), offset);
  let bits = b.select(isPlainNull, constant(addressWidth, 0), moved);
  if (plain) [object, bits] = [b.select(plain.isUsed, plain.object, object), b.select(plain.isUsed, plain.bits, bits)];
  if (plain) impossibleIf(b, b.and(plain.isUsed, isUnreachable(b, setting, plain.object)), UNREACHABLE);
  object = b.select(isNull, NO_OBJECT, object);
  if (!plain || width !== 64) return { object, bits: b.zext(bits, width) };
  const given = b.zext(setting.inputs.read(b, givenObjectPort(name), ...keys), 32);
  const [isGiven, allowed] = [b.ne(given, 0), allowedObject(b, given, own, aliasing)];
  const isForeign = b.any(b.eq(allowed, ANYWHERE), b.eq(allowed, WILD), isUnreachable(b, setting, allowed));
  impossibleIf(b, b.and(isGiven, isForeign), UNREACHABLE);
  return { object: b.select(isGiven, allowed, object), bits: b.select(isGiven, plain.bits, bits) };
}

const UNREACHABLE = 'A pointer from outside has a provenance that none can have';
const pointerRoutines = new WeakMap<Setting, Map<string, CoreFunction>>();

/** A pointer from outside. It is to `own` unless the input says otherwise, which lets it be null or share an object. */
export function inputPointer(
  b: Builder,
  setting: Setting,
  name: string,
  width: number,
  own: Value,
  aliasing: Aliasing,
  ...keys: Value[]
): Pointer {
  const { shapes } = setting.inputs;
  if (shapes && width === 64) return shapedPointer(b, setting, shapes, name, own, aliasing, keys);
  const offset = input(b, setting, `${name} offset`, Math.min(width, 64), OFFSET, ...keys);
  if (!setting.inputs.random) return makePointer(b, setting, name, width, own, aliasing, offset, keys);
  // Built and compiled once, since most programs that a search sees have the same few pointers.
  if (!pointerRoutines.has(setting)) pointerRoutines.set(setting, new Map());
  const [known, variant] = [pointerRoutines.get(setting)!, `${name} ${width} ${aliasing} ${keys.length}`];
  if (!known.has(variant)) {
    const signature = { name: 'draw pointer', parameters: [32, offset.width, ...keys.map(() => 64)], results: [32, width] };
    known.set(
      variant,
      routine(signature, (inner, object, distance, ...places) => {
        const pointer = makePointer(inner, setting, name, width, object, aliasing, distance, places);
        return [pointer.object, pointer.bits];
      })(),
    );
  }
  const [object, bits] = b.call(known.get(variant)!, own, offset, ...keys);
  return { object, bits };
}

/** One of the objects that no argument has for its own. */
export function anonymousObject(b: Builder, key: Value): Value {
  const spread = b.zext(b.lshr(b.mul(key, 0x9e3779b97f4a7c15n), 59), 32);
  return b.shl(b.add(spread, 30), 2);
}

const drawWord = sideRoutine({ name: 'drawWord', parameters: [64, 32], results: [64, 64] }, (b, { setting }, key, hint) => {
  const repeated = (parts: Value[]): Value =>
    b.join(Array.from({ length: 64 / parts[0].width }, (_, lane) => parts[lane % parts.length]));
  for (const [code, width, shape] of LANES) {
    b.when(b.eq(hint, code), () => {
      const lanes = Array.from({ length: Math.min(64 / width, 3) }, (_, lane) =>
        input(b, setting, 'lane', width, shape, key, constant(64, lane)),
      );
      b.return(repeated(lanes), constant(64, 0));
    });
  }
  for (const [code, width] of [
    [Hint.pointer64, 64],
    [Hint.pointer32, 32],
  ]) {
    b.when(b.eq(hint, code), () => {
      const { bits, object } = inputPointer(
        b,
        setting,
        'stored pointer',
        width,
        anonymousObject(b, key),
        'inputs and globals',
        key,
      );
      b.return(repeated([bits]), repeated([b.zext(object, width)]));
    });
  }
  return [input(b, setting, 'lane', 64, UNIFORM, key), constant(64, 0)];
});

const DRAWN: Table = { name: 'drawn words', fields: 3 };

const placeOfWord = (b: Builder, key: Value, epoch: Value): Value => b.xor(key, b.mul(epoch, 0x9e3779b97f4a7c15n));

/** The bits and the provenance that a word gets unless `Shapes` has something else for it. */
export function randomWord(b: Builder, side: Side, key: Value, epoch: Value, hint: Value): Value[] {
  return b.call(drawWord(side), placeOfWord(b, key, epoch), hint);
}

function steeredWord(b: Builder, side: Side, key: Value, epoch: Value, hint: Value): Value[] {
  const place = placeOfWord(b, key, epoch);
  b.when(b.eq(b.read(DRAWN, place, 2), 0), () => {
    const { shapes } = side.setting.inputs;
    const drawn = (): Value[] => randomWord(b, side, key, epoch, hint);
    const shaped = (): Value[] => {
      const [address, object] = shapes!.word!(b, side, key, epoch, hint);
      const isPossible = b.andNot(canAlias(b, object), isUnreachable(b, side.setting, b.zext(object, 32)));
      return [address, b.select(isPossible, object, 0)];
    };
    const [bits, provenance] = b.either(shapes?.word ? b.ne(hint, Hint.pointer32) : FALSE, shaped, drawn);
    [bits, provenance, constant(64, 1)].forEach((value, field) => b.write(DRAWN, place, field, value));
    side.setting.inputs.suggest(b, WORD_BITS, bits, key, epoch);
    b.when(b.ne(provenance, 0), () => side.setting.inputs.suggest(b, WORD_PROVENANCE, provenance, key, epoch));
  });
  return [b.read(DRAWN, place, 0), b.read(DRAWN, place, 1)];
}

/** Wherever in the word a pointer starts. */
const SHARED_OBJECTS = BigInt(SHARED_OBJECT) * 0x100000001n;

/** The four planes of a word as it was at the start (epoch 0), or after the callee of that epoch. */
export function initialWord(b: Builder, side: Side, key: Value, epoch: Value, hint: Value): Value[] {
  const { inputs, poisonInputs, undefInputs } = side.setting;
  const drawn = (): Value[] =>
    inputs.random
      ? steeredWord(b, side, key, epoch, hint)
      : [inputs.read(b, WORD_BITS, key, epoch), b.and(inputs.read(b, WORD_PROVENANCE, key, epoch), SHARED_OBJECTS)];
  const [bits, provenance] = side.policy.interleaves ? patternedWord(b, key, epoch, hint, drawn) : drawn();
  if (side.policy.scrutinises) {
    for (const object of b.split(provenance, 32)) {
      impossibleIf(b, b.or(b.eq(object, ANYWHERE), isUnreachable(b, side.setting, object)), UNREACHABLE);
    }
  }
  const perByte = (flags: Value): Value =>
    b.either(
      b.eq(flags, 0),
      () => [constant(64, 0)],
      () => [b.join(b.split(flags, 1).map((flag) => b.zext(flag, 8)))],
    )[0];
  const undef = undefInputs === true ? b.mul(perByte(inputs.read(b, WORD_UNDEF, key, epoch)), 255) : constant(64, 0);
  return [bits, undef, poisonInputs ? perByte(inputs.read(b, WORD_POISON, key, epoch)) : constant(64, 0), provenance];
}
