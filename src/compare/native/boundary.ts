// What crosses between the code and the harness: arguments, results, and the memory that the other side can see.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { explainValue } from '../../llvm/lower/values/display.ts';
import { formatOf } from '../../llvm/lower/instructions/floats.ts';
import { scalarTypes, type ScalarType } from '../../llvm/lower/values/lanes.ts';
import { explain, explains } from '../../model/explain.ts';
import { hex, showDifferingWord } from '../../model/memory/display.ts';
import { Hint } from '../../model/memory/hint.ts';
import { ObjectRecord, Trait } from '../../model/memory/objects.ts';
import { isLocal, WILD } from '../../model/memory/provenance.ts';
import { type Bytes, forEachWritten, Mark, markedBits, planesOf, readWord, wordKey } from '../../model/memory/words.ts';
import { type Datum, datum, isUndefOrPoison } from '../../model/values/datum.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { lanesFrom, type Passed, wordsOf } from './exchange.ts';
import { isObserved, observedWord, wrongBits } from './observation.ts';
import type { Expectation, Observer, Subject } from './observer.ts';
import { madeChoices } from './recorder.ts';
import { Step } from './script.ts';

/** The time of the script. */
const clock = globalVariable(64);
const NO_HINT = constant(32, Hint.none);
const word = (value: number | bigint): Value => constant(64, value);
/** Of a local that a callee is given. */
const MOST_LOCAL_BYTES = 256;

/** The address of a local is the compiler's to choose. */
function definedBits(b: Builder, { marks, undef }: Bytes): Value {
  return b.not(b.or(undef, b.or(markedBits(b, marks, Mark.poison), markedBits(b, marks, Mark.localAddress))));
}

export class Boundary {
  readonly #context: Context;
  readonly #observer: Observer;
  readonly #extendsTo: number;

  /** `extendsTo` is how many bits of a register `signext` and `zeroext` settle. */
  constructor(context: Context, observer: Observer, extendsTo: number) {
    this.#context = context;
    this.#observer = observer;
    this.#extendsTo = extendsTo;
  }

  get time(): Value {
    return this.#context.b.get(clock);
  }

  /** The code calls the stub of that number, or returns. `names` has a name for each. */
  arriveAt(event: number, names: readonly string[]): void {
    const { b, side } = this.#context;
    b.increment(clock);
    const expectation = { kind: Step.event, time: this.time, place: word(0), bits: word(event), mask: word(-1) };
    this.#observer.expect(b, 'event', expectation);
    if (!explains(side.setting)) return;
    b.when(b.ne(wrongBits(b, expectation), 0), () => {
      explain(b, 'difference', 'source', [], () => names[event]);
      explain(b, 'difference', 'target', [observedWord(b, this.time, word(0))], ([other]) => names[Number(other)]);
    });
  }

  /** What the convention leaves open above a narrow integer gets any bits. A `bool` always fills its byte. */
  #inRegister({ extension }: Passed, bits: Value, name: string, label: string): Value {
    const { b, side } = this.#context;
    const settled = bits.width > this.#extendsTo ? 64 : this.#extendsTo;
    const own = extension ? b[extension](bits, settled) : b.zext(bits, bits.width === 1 ? 8 : bits.width);
    if (own.width === 64) return own;
    const above = b.zext(input(b, side.setting, `above ${name}`, 64, UNIFORM, this.time), 64 - own.width);
    const whole = b.concat(above, own);
    if (explains(side.setting)) explain(b, 'target', `the register of ${label}`, [whole], ([all]) => hex(all));
    return whole;
  }

  /** Hands the code a value. Under poison lie any bits. `name` tells the values of one time apart. */
  provide(passed: Passed, lanes: Lanes, name: string, label: string): void {
    const { b } = this.#context;
    const bits = lanes.map((lane) => (passed.isNarrow ? this.#inRegister(passed, lane.bits, name, label) : lane.bits));
    for (const { address, bits: value } of wordsOf(b, passed, bits)) this.#observer.provide(b, this.time, address, value);
  }

  /** Which NaN comes out is a choice, and the judge is slow. So a search takes one quiet NaN for another. */
  #lenientMask(scalar: ScalarType, bits: Value): Value {
    const { b, side } = this.#context;
    const all = constant(bits.width, -1);
    const format = scalar.kind === 'float' && side.policy.samples ? formatOf(scalar) : undefined;
    if (format?.width !== bits.width) return all;
    const quietNan = constant(bits.width, (1n << BigInt(bits.width - 1)) - (1n << BigInt(format.fractionBits - 1)));
    return b.select(b.and(madeChoices(b), b.eq(b.and(bits, quietNan), quietNan)), quietNan, all);
  }

  #maskOf(scalar: ScalarType, { bits, poison, undef, object }: Datum): Value {
    const { b } = this.#context;
    const isOpen = b.or(poison, object ? isLocal(b, object) : FALSE);
    return b.andNot(this.#lenientMask(scalar, bits), b.or(undef, b.sext(isOpen, bits.width)));
  }

  /** The code must hand over a value that refines this one. */
  expect(subject: 'argument' | 'result', passed: Passed, lanes: Lanes, label: string): void {
    const context = this.#context;
    const { b, side } = context;
    const scalars = scalarTypes(context, passed.type);
    const { extension } = passed;
    // The harness relies on an extension as any caller would, so a missing one shows above the value.
    const widenMask = (mask: Value, stride: number): Value =>
      extension ? b.concat(b.sext(b.eq(mask, -1), stride - mask.width), mask) : b.zext(mask, stride);
    const masks = lanes.map((lane, index) => this.#maskOf(scalars[index], lane));
    const maskWords = wordsOf(b, passed, masks, widenMask);
    const values = lanes.map(({ bits }) => bits);
    const { time } = this;
    const expectations = wordsOf(b, passed, values, (lane, stride) => b[extension ?? 'zext'](lane, stride)).map(
      ({ address, bits }, index): Expectation => ({
        kind: Step.peek,
        time,
        place: word(address),
        bits,
        mask: maskWords[index].bits,
      }),
    );
    for (const expectation of expectations) this.#observer.expect(b, subject, expectation);
    if (explains(side.setting) && expectations.length > 0) this.#explain(subject, passed, lanes, expectations, label);
  }

  #explain(subject: Subject, passed: Passed, lanes: Lanes, expectations: readonly Expectation[], label: string): void {
    const context = this.#context;
    const { b } = context;
    const [{ time, place }] = expectations;
    const seen = lanesFrom(b, passed, (address) => observedWord(b, time, address)).map((bits, index) =>
      datum(bits, FALSE, undefined, lanes[index].object && WILD),
    );
    if (subject === 'result') {
      explainValue(context, 'source', 'returns', passed.type, lanes);
      b.when(isObserved(b, time, place), () => explainValue(context, 'target', 'returns', passed.type, seen));
    }
    b.when(b.any(...expectations.map((expectation) => b.ne(wrongBits(b, expectation), 0))), () => {
      explainValue(context, 'difference', `source ${label}`, passed.type, lanes);
      explainValue(context, 'difference', `target ${label}`, passed.type, seen);
      if (passed.extension) explain(b, 'difference', 'extended to', [observedWord(b, time, place)], ([all]) => hex(all));
    });
  }

  #expectWord(subject: Subject, kind: Step, place: Value, object: ObjectRecord, key: Value): void {
    const { b, side } = this.#context;
    const bytes = readWord(b, side, object, key, NO_HINT);
    const expectation = { kind, time: this.time, place, bits: bytes.bits, mask: definedBits(b, bytes) };
    this.#observer.expect(b, subject, expectation);
    if (!explains(side.setting)) return;
    const seen = [observedWord(b, this.time, place), word(0), word(0), word(0)];
    const shown = [object.number, key, object.get('low'), wrongBits(b, expectation), ...planesOf(bytes), ...seen];
    explain(b, 'difference', 'memory', shown, showDifferingWord);
  }

  /** Of what the source has written so far. A callee does not see what a `noalias` argument points to. */
  expectMemory(subject: 'memory' | 'memory at a call'): void {
    const { b, side } = this.#context;
    const unseen = Trait.constant | Trait.deadAtEnd | (subject === 'memory' ? 0 : Trait.private);
    forEachWritten(b, side, (key, number) => {
      const object = new ObjectRecord(b, side, number);
      b.when(b.not(b.or(isLocal(b, number), object.has(unseen))), () =>
        this.#expectWord(subject, Step.peek, b.shl(key, 3), object, key),
      );
    });
  }

  /** If a callee is given a pointer into a local, it can read that local, wherever the code has put it. */
  expectLocalBehind({ leaves: [{ address }] }: Passed, pointer: Datum): void {
    const { b, side } = this.#context;
    const object = new ObjectRecord(b, side, pointer.object!);
    const isInside = b.andNot(object.covers(pointer.bits, b.add(pointer.bits, 1)), object.has(Trait.dormant));
    b.when(b.all(isLocal(b, pointer.object!), b.not(isUndefOrPoison(b, pointer)), isInside), () => {
      const end = b.umin(object.get('high'), b.add(pointer.bits, MOST_LOCAL_BYTES));
      b.forRange(b.lshr(pointer.bits, 3), b.lshr(b.add(end, 7), 3), (index) => {
        const start = b.shl(index, 3);
        const place = b.concat(constant(32, address), b.zext(b.sub(start, pointer.bits), 32));
        this.#expectWord('memory at a call', Step.peekThrough, place, object, wordKey(b, object, start));
      });
    });
  }
}
