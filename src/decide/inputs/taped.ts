// Inputs that come from a tape where it has them, and are drawn where it has not. What a trial read becomes a tape again.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { CoreFunction, Table, Value } from '../../core/language/program.ts';
import { Hint } from '../../model/memory/hint.ts';
import { LANES, type Pointer, WORD_BITS, WORD_POISON, WORD_UNDEF } from '../../model/memory/initial.ts';
import type { Probes } from '../../model/probes.ts';
import { type InputSource, type Shapes, type Side, sideRoutine } from '../../model/setting.ts';
import type { InputPort, Shape } from '../../model/values/inputs.ts';
import { Dice, isCalm, remember, trialBits } from './dice.ts';
import { drawShape, type RandomInputs } from './draw.ts';
import { drawCountOrInteger, drawShapedPointer, lastPointer, type Neighbour, rememberPointer } from './draw-shapes.ts';
import { logInput, type PortNumbers, saltOf } from './input-log.ts';
import { Field, FIELDS, GIVEN_TAPE, headerOf, MOST_CELLS, READ_TAPE, Sort, SORT_SHIFT } from './tape.ts';

const word = (value: number | bigint): Value => constant(64, value);

export const GIVEN_LENGTH: Table = { name: 'length of the given tape', fields: 1, capacity: 1 };
export const cellsRead = globalVariable(64);

/** The trial's cells by their places. They have a tape's fields, and one more. */
const CELLS: Table = { name: 'cells', fields: FIELDS + 1 };
const STATE = FIELDS;
const State = { absent: 0, given: 1, read: 2 } as const;

const portIn = (b: Builder, header: Value): Value => b.and(header, 0xffffffffn);
const sortIn = (b: Builder, header: Value): Value => b.extract(header, SORT_SHIFT, 8);

function placeOf(b: Builder, header: Value, first: Value, second: Value): Value {
  return b.add(first, b.add(b.mul(portIn(b, header), 0x9e3779b97f4a7c15n), b.mul(second, 0xc2b2ae3d27d4eb4fn)));
}

const load = routine({ name: 'loadTape' }, (b) => {
  b.forRange(0, b.read(GIVEN_LENGTH, 0), (row) => {
    const given = (field: number): Value => b.read(GIVEN_TAPE, row, field);
    const place = placeOf(b, given(Field.header), given(Field.first), given(Field.second));
    for (const field of [Field.header, Field.bits, Field.provenance]) b.write(CELLS, place, field, given(field));
    b.write(CELLS, place, STATE, State.given);
  });
});

/** Call it before anything is read. */
export function loadTape(b: Builder): void {
  b.call(load());
}

/** The bits and the provenance of one cell. */
function readCell(b: Builder, header: Value, first: Value, second: Value, draw: () => readonly Value[]): Value[] {
  const place = placeOf(b, header, first, second);
  const contents = (): Value[] => [b.read(CELLS, place, Field.bits), b.read(CELLS, place, Field.provenance)];
  const state = b.read(CELLS, place, STATE);
  b.when(b.ne(state, State.read), () => {
    const givenHeader = b.read(CELLS, place, Field.header);
    const [sort, givenSort] = [sortIn(b, header), sortIn(b, givenHeader)];
    // On another path, the same word may be read as something else. A number would make a useless pointer.
    const clashes = b.all(
      b.ne(sort, Sort.raw),
      b.ne(givenSort, Sort.raw),
      b.xor(b.eq(sort, Sort.pointer), b.eq(givenSort, Sort.pointer)),
    );
    b.when(b.or(b.eq(state, State.absent), clashes), () => {
      const [bits, provenance = word(0)] = draw();
      b.write(CELLS, place, Field.bits, bits);
      b.write(CELLS, place, Field.provenance, provenance);
    });
    b.write(CELLS, place, STATE, State.read);
    const [bits, provenance] = contents();
    b.when(b.eq(sort, Sort.pointer), () => rememberPointer(b, bits, provenance));
    b.when(b.eq(sort, Sort.integer), () => remember(b, bits));
    b.when(b.ult(b.get(cellsRead), MOST_CELLS), () => {
      const row = b.increment(cellsRead);
      const typed = b.select(b.and(b.eq(sort, Sort.raw), b.ne(givenSort, Sort.raw)), givenHeader, header);
      [typed, first, second, bits, provenance].forEach((value, field) => b.write(READ_TAPE, row, field, value));
    });
  });
  return contents();
}

function sortOf({ kind }: Shape): Sort {
  if (kind === 'rare') return Sort.flag;
  return kind === 'float' ? Sort.float : Sort.integer;
}

function keyOf(b: Builder, salt: Value, first: Value, second: Value): Value {
  return b.add(b.mul(b.add(b.mul(first, 0x2545f4914f6cdd1dn), second), 0xd6e8feb86659fd93n), salt);
}

function drawScalar(b: Builder, shape: Shape, width: Value, key: Value): Value {
  if (shape.kind === 'integer') return b.call(drawCountOrInteger(), width, key)[0];
  const dice = new Dice(b, word(3), key, word(0));
  if (shape.kind !== 'rare') return drawShape(b, dice, shape, width);
  const isSet = b.andNot(b.eq(dice.below(shape.oneIn), 0), isCalm(b));
  return b.select(isSet, b.or(dice.bits(32), b.zext(b.eq(width, 1), 64)), word(0));
}

const scalarRoutine = (shape: Shape): CoreFunction =>
  routine({ name: `read ${shape.kind}`, parameters: [64, 64, 64, 64], results: [64] }, (b, header, salt, first, second) => {
    const width = b.and(b.lshr(header, SORT_SHIFT + 8), 0xff);
    const [bits] = readCell(b, header, first, second, () => [drawScalar(b, shape, width, keyOf(b, salt, first, second))]);
    const value = b.and(bits, b.lshr(word(-1), b.sub(word(64), width)));
    logInput(b, portIn(b, header), first, second, value);
    return [value];
  })();

const pointerCell = sideRoutine(
  { name: 'read pointer', parameters: [64, 64, 64, 64, 64], results: [64, 64] },
  (b, side, header, salt, own, first, second) =>
    readCell(b, header, first, second, () => {
      const [bits, provenance] = lastPointer(b);
      return drawShapedPointer(b, side, keyOf(b, salt, first, second), own, { bits, provenance, direction: word(1) });
    }),
);

/** The nearest pointer that is stored beside the word, as the begin and the end of a vector are. */
function storedNeighbour(b: Builder, header: Value, key: Value, epoch: Value): Neighbour {
  return [2, -2, 1, -1].reduce(
    (farther: Neighbour, distance) => {
      const place = placeOf(b, header, b.add(key, distance), epoch);
      const provenance = b.read(CELLS, place, Field.provenance);
      const ifPointer = (value: Value, otherwise: Value): Value => b.select(b.ugt(provenance, 1), value, otherwise);
      return {
        bits: ifPointer(b.read(CELLS, place, Field.bits), farther.bits),
        provenance: ifPointer(provenance, farther.provenance),
        direction: ifPointer(word(-Math.sign(distance)), farther.direction),
      };
    },
    { bits: word(0), provenance: word(0), direction: word(0) },
  );
}

const wordCell = sideRoutine(
  { name: 'read word', parameters: [64, 64, 64, 32], results: [64, 64] },
  (b, side, port, key, epoch, hint) => {
    const diceKey = keyOf(b, word(0), key, epoch);
    const readAs = (sort: Sort, width: number, draw: () => readonly Value[]): Value[] =>
      readCell(b, b.or(port, headerOf(0, sort, width, 64 / width)), key, epoch, draw);
    const drawPointer = (): Value[] => drawShapedPointer(b, side, diceKey, word(0), storedNeighbour(b, port, key, epoch));
    for (const [code, width, shape] of LANES) {
      const lane = (index: number): Value => b.zext(drawScalar(b, shape, word(width), b.add(diceKey, index)), width);
      const lanes = (): Value[] => [b.join(Array.from({ length: 64 / width }, (_, index) => lane(index)))];
      b.when(b.eq(hint, code), () => b.return(...readAs(sortOf(shape), width, lanes)));
    }
    b.when(b.eq(hint, Hint.pointer64), () => b.return(...readAs(Sort.pointer, 64, drawPointer)));
    // What is copied now may be read as anything later.
    return readAs(Sort.raw, 64, () => {
      const dice = new Dice(b, word(4), diceKey, word(0));
      const number = (): Value[] => [dice.pick(dice.bits(64), drawScalar(b, { kind: 'integer' }, word(64), diceKey)), word(0)];
      return b.either(b.ult(dice.bits(2), trialBits(b, 30, 2)), drawPointer, number);
    });
  },
);

export class TapedInputs implements InputSource, Shapes {
  readonly random = true;
  readonly shapes: Shapes = this;
  readonly areKept = true;
  probes: Probes | undefined;
  readonly #ports: PortNumbers;
  readonly #drawn: RandomInputs;
  /** Only a cache. */
  readonly #routines = new Map<string, CoreFunction>();

  constructor(ports: PortNumbers, drawn: RandomInputs) {
    this.#ports = ports;
    this.#drawn = drawn;
  }

  read(b: Builder, port: InputPort, first = word(0), second = word(0)): Value {
    const { shape, width } = port;
    // These are many, and nearly always zero. Or they are choices, which are no part of an input.
    if (port === WORD_POISON || port === WORD_UNDEF || shape.kind === 'choice') return this.#drawn.read(b, port, first, second);
    const variant = JSON.stringify(shape);
    const reader = this.#routines.get(variant) ?? scalarRoutine(shape);
    this.#routines.set(variant, reader);
    const header = headerOf(this.#ports.numberOf(port), sortOf(shape), width, 1);
    return b.zext(b.call(reader, header, saltOf(port.name), first, second)[0], width);
  }

  readWide(b: Builder, parts: readonly InputPort[], first?: Value, second?: Value): Value {
    return b.join(parts.map((part) => this.read(b, part, first, second)));
  }

  suggest(b: Builder, port: InputPort, value: Value, first?: Value, second?: Value): void {
    this.#drawn.suggest(b, port, value, first, second);
  }

  pointer(b: Builder, side: Side, port: InputPort, own: Value, first = word(0), second = word(0)): Pointer {
    this.probes?.pointer?.(port, own);
    const header = headerOf(this.#ports.numberOf(port), Sort.pointer, 64, 1);
    const [bits, object] = b.call(pointerCell(side), header, saltOf(port.name), b.zext(own, 64), first, second);
    return { bits, object: b.zext(object, 32) };
  }

  word(b: Builder, side: Side, key: Value, epoch: Value, hint: Value): Value[] {
    return b.call(wordCell(side), this.#ports.numberOf(WORD_BITS), key, epoch, hint);
  }
}
