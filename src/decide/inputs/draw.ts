// Random inputs, drawn inside WebAssembly and logged as they are.
import { drawExtent } from './draw-extents.ts';
import { signBit } from '../../core/integer/bits.ts';
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { CoreFunction, Value } from '../../core/language/program.ts';
import { totalWidth } from '../../engines/wasm/limbs.ts';
import type { InputPort, Shape } from '../../model/values/inputs.ts';
import type { Probes } from '../../model/probes.ts';
import type { InputSource } from '../../model/setting.ts';
import { Control, CONTROLS, Dice, isCalm, isSmall, POOL, remember, trialBits } from './dice.ts';
import { drawFloat } from './draw-floats.ts';
import { drawInteger } from './draw-integers.ts';
import { logInput, PORT_NUMBER_BITS, type PortNumbers, saltOf } from './input-log.ts';

const word = (value: number | bigint): Value => constant(64, value);

function drawOffset(b: Builder, dice: Dice, width: Value): Value {
  const aligned = b.shl(dice.bits(4), b.add(dice.below(5), 2));
  const near = b.select(
    isCalm(b),
    dice.pick(word(0), b.shl(dice.bits(3), 4)),
    dice.pick(word(0), aligned, aligned, dice.bits(4)),
  );
  // From the middle of the space an index can go far in both directions.
  const middle = b.shl(b.zext(b.eq(trialBits(b, 2, 2), 0), 64), b.and(b.sub(width, 1), 63));
  return b.either(
    b.or(isCalm(b), b.ne(trialBits(b, 4, 2), 0)),
    () => [b.add(near, middle)],
    () => {
      const far = drawInteger(b, dice, width);
      return [dice.pick(far, b.and(far, -16), near, near)];
    },
  )[0];
}

function drawChoice(b: Builder, dice: Dice): Value {
  return b.select(b.eq(trialBits(b, 6, 1), 0), word(0), dice.pick(word(-1), dice.bits(64), dice.bits(64), dice.bits(2)));
}

function drawRare(b: Builder, dice: Dice, width: Value, rarity: Value): Value {
  b.when(b.ne(b.and(dice.bits(16), b.sub(b.shl(word(1), rarity), 1)), 0), () => b.return(word(0)));
  return b.or(dice.bits(32), b.zext(b.eq(width, 1), 64));
}

type Draw = (b: Builder, dice: Dice, width: Value, rarity: Value) => Value;

const DRAWS: Record<Exclude<Shape['kind'], 'float'>, Draw> = {
  integer: drawInteger,
  rare: drawRare,
  offset: drawOffset,
  extent: drawExtent,
  choice: drawChoice,
  uniform: (_b, dice) => dice.bits(64),
};

export function drawShape(b: Builder, dice: Dice, shape: Shape, width: Value, rarity = word(0)): Value {
  return shape.kind === 'float' ? drawFloat(b, dice, shape.format) : DRAWS[shape.kind](b, dice, width, rarity);
}

/** A port as a draw routine gets it: width, rarity, number, and the salt of its dice. */
function describe({ name, shape }: InputPort, number: number, width: number): Value {
  const rarity = shape.kind === 'rare' ? Math.log2(shape.oneIn) : 0;
  return constant(64, BigInt(width + (rarity << 7) + number * 2 ** 11) | (BigInt(saltOf(name)) << 32n));
}

function drawRoutine(shape: Shape, keyed: boolean): CoreFunction {
  const signature = { name: `draw ${shape.kind}`, parameters: keyed ? [64, 64, 64] : [64], results: [64] };
  return routine(signature, (b, port, first = word(0), second = word(0)) => {
    if (shape.kind === 'rare') b.when(isCalm(b), () => b.return(word(0)));
    const [width, rarity, number] = [
      [0, 7],
      [7, 4],
      [11, PORT_NUMBER_BITS],
    ].map(([low, size]) => b.and(b.lshr(port, low), 2 ** size - 1));
    const dice = new Dice(b, b.lshr(port, 32), first, second);
    const drawn = drawShape(b, dice, shape, width, rarity);
    const spare = b.and(b.sub(word(64), width), 63);
    const value = b.lshr(b.shl(drawn, spare), spare);
    if (!keyed && (shape.kind === 'integer' || shape.kind === 'float')) remember(b, b.ashr(b.shl(drawn, spare), spare));
    logInput(b, number, first, second, value);
    return [value];
  })();
}

/** Only a cache. */
const routines = new Map<string, CoreFunction>();

function routineFor(shape: Shape, keyed: boolean): CoreFunction {
  const key = `${shape.kind === 'float' ? shape.format.name : shape.kind} ${keyed}`;
  const known = routines.get(key) ?? drawRoutine(shape, keyed);
  routines.set(key, known);
  return known;
}

/** A WebAssembly function has few results. */
const WIDEST_BY_ROUTINE = 1024;

/** `limbs` has a draw for each of the parts. */
function drawWide(b: Builder, parts: readonly InputPort[], limbs: Value[], first?: Value, second?: Value): Value {
  const width = totalWidth(parts);
  const { shape } = parts[0];
  if (shape.kind !== 'integer' && shape.kind !== 'float') return b.join(limbs);
  const dice = new Dice(b, word(saltOf(parts[0].name) + 1), first ?? word(0), second ?? word(0));
  const record = dice.below(b.read(CONTROLS, Control.poolSize));
  const pooled = b.sext(b.join([0, 1, 2, 3].map((limb) => b.read(POOL, record, limb))), width);
  if (shape.kind === 'float') {
    const low = b.zext(dice.pick(word(0), word(0), word(-1), dice.bits(64)), width - 64);
    return b.select(b.eq(dice.bits(3), 0), pooled, b.concat(limbs[0], low));
  }
  const narrow = b.sext(limbs[0], width);
  const power = b.shl(constant(width, 1), b.zext(dice.below(width), width));
  const top = b.shl(b.zext(limbs[0], width), width - 64);
  const base = dice.pick(b.join(limbs), b.join(limbs), narrow, narrow, power, pooled, top, constant(width, signBit(width)));
  const nudge = b.sext(dice.pick(word(0), word(0), word(1), word(-1)), width);
  return b.select(isSmall(b), narrow, b.add(base, nudge));
}

/** The call that draws a port. */
interface Reader {
  readonly routine: CoreFunction;
  readonly description: Value;
}

export class RandomInputs implements InputSource {
  readonly random = true;
  probes: Probes | undefined;
  readonly #ports: PortNumbers;
  readonly #plainReaders = new Map<InputPort, Reader>();
  readonly #keyedReaders = new Map<InputPort, Reader>();
  /** By the first part, whose name has the whole width. */
  readonly #plainWideReaders = new Map<InputPort, CoreFunction>();
  readonly #keyedWideReaders = new Map<InputPort, CoreFunction>();
  readonly #bitsDrawn = new WeakMap<CoreFunction, number>();

  constructor(ports: PortNumbers) {
    this.#ports = ports;
  }

  #readerOf(port: InputPort, keyed: boolean): Reader {
    const readers = keyed ? this.#keyedReaders : this.#plainReaders;
    let reader = readers.get(port);
    if (!reader) {
      const { shape } = port;
      // A limb of a wide float is drawn as the float's top 64 bits.
      const width = shape.kind === 'float' && shape.format.width > 64 ? 64 : port.width;
      reader = { routine: routineFor(shape, keyed), description: describe(port, this.#ports.numberOf(port), width) };
      readers.set(port, reader);
    }
    return reader;
  }

  #countBits(b: Builder, bits: number): void {
    this.#bitsDrawn.set(b.function, this.bitsDrawnBy(b.function) + bits);
  }

  #readWord(b: Builder, port: InputPort, first?: Value, second?: Value): Value {
    this.#countBits(b, first ? Infinity : port.width);
    const { routine, description } = this.#readerOf(port, first !== undefined);
    return (first ? b.call(routine, description, first, second ?? 0) : b.call(routine, description))[0];
  }

  /** Its callees are not counted. A port with keys has no end of bits. */
  bitsDrawnBy(fn: CoreFunction): number {
    return this.#bitsDrawn.get(fn) ?? 0;
  }

  read(b: Builder, port: InputPort, first?: Value, second?: Value): Value {
    return b.zext(this.#readWord(b, port, first, second), port.width);
  }

  /** A routine, since the draw has more operations than most programs that need it. */
  readWide(b: Builder, parts: readonly InputPort[], first?: Value, second?: Value): Value {
    const width = totalWidth(parts);
    if (width > WIDEST_BY_ROUTINE) return this.#drawParts(b, parts, first, second);
    const readers = first ? this.#keyedWideReaders : this.#plainWideReaders;
    let reader = readers.get(parts[0]);
    if (!reader) {
      const signature = { name: 'draw wide', parameters: first ? [64, 64] : [], results: [width] };
      reader = routine(signature, (inner, ...keys) => [this.#drawParts(inner, parts, keys[0], keys[1])])();
      readers.set(parts[0], reader);
    }
    this.#countBits(b, first ? Infinity : width);
    return (first ? b.call(reader, first, second ?? 0) : b.call(reader))[0];
  }

  #drawParts(b: Builder, parts: readonly InputPort[], first?: Value, second?: Value): Value {
    const limbs = parts.map((part) =>
      part.shape.kind === 'float' ? this.#readWord(b, part, first, second) : this.read(b, part, first, second),
    );
    const value = drawWide(b, parts, limbs, first, second);
    b.split(value, 64).forEach((limb, index) => this.suggest(b, parts[index], limb, first, second));
    return value;
  }

  suggest(b: Builder, port: InputPort, value: Value, first = word(0), second = word(0)): void {
    logInput(b, word(this.#ports.numberOf(port)), first, second, b.zext(value, 64));
  }
}
