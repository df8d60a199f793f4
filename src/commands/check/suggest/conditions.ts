// The simple conditions that a fold may ask of its values, as instructions.
import { signBit, toSigned } from '../../../core/integer/bits.ts';
import { intrinsic, makeOperation } from '../../../generate/llvm/operations.ts';
import {
  changeInstruction,
  intConstant,
  makeCall,
  makeInstruction,
  nameSupply,
  valueOf,
  zeroConstant,
} from '../../../llvm/edit.ts';
import type { Instruction, LlvmFunction, Operand } from '../../../llvm/ir.ts';
import { printValue } from '../../../llvm/syntax/print.ts';
import { intType, scalarOf, shapedLike, widthOf } from '../../../llvm/types.ts';
import { assuming } from '../assume.ts';
import { insertedAfter } from './edits.ts';

class Writer {
  readonly instructions: Instruction[] = [];
  readonly #freshName: (hint: string) => string;

  constructor(fn: LlvmFunction) {
    this.#freshName = nameSupply(fn);
  }

  #add(instruction: Instruction): Operand {
    this.instructions.push(instruction);
    return valueOf(instruction);
  }

  /** A number stands for a constant of the first operand's type. */
  apply(operation: string, first: Operand, ...rest: readonly (Operand | bigint)[]): Operand {
    const operands = rest.map((operand) => (typeof operand === 'bigint' ? intConstant(first.type, operand) : operand));
    return this.#add(makeOperation(operation, this.#freshName('pre'), [first, ...operands], first.type));
  }

  staysInRange(operation: string, x: Operand, y: Operand): Operand {
    const checked = this.apply(`${operation}.with.overflow`, x, y);
    const overflows = this.#add(makeInstruction('extractvalue', this.#freshName('pre'), [checked], { indices: [1] }));
    return this.apply('xor', overflows, 1n);
  }

  isInClass(x: Operand, classes: number): Operand {
    const operands = [x, intConstant(intType(32), classes)];
    return this.#add(makeOperation('is.fpclass', this.#freshName('pre'), operands, shapedLike(x.type, intType(1))));
  }

  assume(condition: Operand): void {
    this.instructions.push(...assuming(condition, this.#freshName));
  }

  assumeDefined(x: Operand): void {
    const always = [intConstant(intType(1), 1)];
    const assume = makeCall(undefined, intrinsic('assume', always), always);
    const bundles = [{ tag: 'noundef', operands: [x] }];
    this.instructions.push(changeInstruction(assume, { call: assume.call && { ...assume.call, bundles } }));
  }
}

export interface Condition {
  readonly text: string;
  readonly values: readonly Operand[];
  readonly write: (writer: Writer) => void;
}

export function withConditions(fn: LlvmFunction, conditions: readonly Condition[]): LlvmFunction {
  return conditions.reduce((current, { values, write }) => {
    const writer = new Writer(current);
    write(writer);
    return insertedAfter(current, values, writer.instructions);
  }, fn);
}

type Tests = Readonly<Record<string, (writer: Writer) => Operand>>;

function conditionsFrom(subject: string, values: readonly Operand[], tests: Tests): Condition[] {
  return Object.entries(tests).map(([words, test]) => ({
    text: `${subject} ${words}`,
    values,
    write: (writer) => writer.assume(test(writer)),
  }));
}

/** The masks of `llvm.is.fpclass`. */
const FLOAT_CLASSES = { all: 1023, nan: 3, infinite: 516, zero: 96, negativeZero: 32, negative: 60, denormal: 144 };

function floatTests(x: Operand): Tests {
  const { all, nan, infinite, zero, negativeZero, negative, denormal } = FLOAT_CLASSES;
  const excluding = (classes: number) => (writer: Writer) => writer.isInClass(x, all & ~classes);
  return {
    'is not -0.0': excluding(negativeZero),
    'is not NaN': excluding(nan),
    'is not infinite': excluding(infinite),
    'is not zero': excluding(zero),
    'is not denormal': excluding(denormal),
    'is finite': excluding(nan | infinite),
    'is not negative': excluding(negative),
    'is neither negative nor NaN': excluding(negative | nan),
    'is finite and not zero': excluding(nan | infinite | zero),
    'is finite and not negative': excluding(nan | infinite | negative),
  };
}

function integerTests(x: Operand): Tests {
  const width = widthOf(x.type);
  if (width === 1) return { 'is true': () => x, 'is false': (w) => w.apply('xor', x, 1n) };
  return {
    'is not zero': (w) => w.apply('ne', x, 0n),
    'is not the least signed value': (w) => w.apply('ne', x, signBit(width)),
    'is not the greatest signed value': (w) => w.apply('ne', x, signBit(width) - 1n),
    'is not -1': (w) => w.apply('ne', x, -1n),
    'is not negative': (w) => w.apply('sge', x, 0n),
    'is positive': (w) => w.apply('sgt', x, 0n),
    'is negative': (w) => w.apply('slt', x, 0n),
    'is even': (w) => w.apply('eq', w.apply('and', x, 1n), 0n),
    'is odd': (w) => w.apply('ne', w.apply('and', x, 1n), 0n),
    'is a power of two or zero': (w) => w.apply('ule', w.apply('ctpop', x), 1n),
    'is a power of two': (w) => w.apply('eq', w.apply('ctpop', x), 1n),
  };
}

/** The weakest comes first: an assumption about a value also rules out that it is poison. */
export function conditionsOn(x: Operand): Condition[] {
  const name = printValue(x);
  const defined: Condition = { text: `${name} is not poison or undef`, values: [x], write: (writer) => writer.assumeDefined(x) };
  const { kind } = scalarOf(x.type);
  if (kind === 'pointer')
    return [defined, ...conditionsFrom(name, [x], { 'is not null': (w) => w.apply('ne', x, zeroConstant(x.type)) })];
  return [defined, ...conditionsFrom(name, [x], kind === 'float' ? floatTests(x) : integerTests(x))];
}

/** For two integers of one type. The second may be a constant. */
export function conditionsBetween(x: Operand, y: Operand): Condition[] {
  const [first, second] = [printValue(x), printValue(y)];
  const overflow = (sign: string, operation: string, a: Operand, b: Operand): Condition[] =>
    conditionsFrom(`${printValue(a)} ${sign} ${printValue(b)}`, [a, b], {
      'has no signed overflow': (w) => w.staysInRange(`s${operation}`, a, b),
      'has no unsigned overflow': (w) => w.staysInRange(`u${operation}`, a, b),
    });
  return [
    ...conditionsFrom(`${first} and ${second}`, [x, y], {
      'have no common bits': (w) => w.apply('eq', w.apply('and', x, y), 0n),
      differ: (w) => w.apply('ne', x, y),
    }),
    ...overflow('+', 'add', x, y),
    ...overflow('-', 'sub', x, y),
    ...(y.kind === 'local' ? overflow('-', 'sub', y, x) : []),
    ...overflow('*', 'mul', x, y),
    ...conditionsFrom(first, [x, y], {
      [`is at least ${second}, signed`]: (w) => w.apply('sge', x, y),
      [`is at most ${second}, signed`]: (w) => w.apply('sle', x, y),
      [`is above ${second}, signed`]: (w) => w.apply('sgt', x, y),
      [`is below ${second}, signed`]: (w) => w.apply('slt', x, y),
      [`is above ${second}, unsigned`]: (w) => w.apply('ugt', x, y),
      [`is below ${second}, unsigned`]: (w) => w.apply('ult', x, y),
    }),
  ];
}

/** For the operands of a `shl`. Nothing is lost if the shift can be undone. */
export function conditionsOnShift(x: Operand, amount: Operand): Condition[] {
  const isUndoneBy = (shift: string) => (w: Writer) => w.apply('eq', w.apply(shift, w.apply('shl', x, amount), amount), x);
  return conditionsFrom(`${printValue(x)} << ${printValue(amount)}`, [x, amount], {
    'has no signed overflow': isUndoneBy('ashr'),
    'has no unsigned overflow': isUndoneBy('lshr'),
  });
}

/** A range that grows with `count`, the number of values in it. */
export type Range = (count: bigint) => Condition;

export function rangesOf(x: Operand): Range[] {
  const width = widthOf(x.type);
  const range = (words: string, test: Tests[string]): Condition => conditionsFrom(printValue(x), [x], { [words]: test })[0];
  const signed = (bits: bigint): bigint => toSigned(width, bits);
  return [
    (count) => range(`is below ${count}, unsigned`, (w) => w.apply('ult', x, count)),
    (count) => range(`is at least ${2n * signBit(width) - count}, unsigned`, (w) => w.apply('uge', x, -count)),
    (count) => range(`is below ${signed(signBit(width) + count)}, signed`, (w) => w.apply('slt', x, signBit(width) + count)),
    (count) => range(`is at least ${signed(signBit(width) - count)}, signed`, (w) => w.apply('sge', x, signBit(width) - count)),
    (count) =>
      range(`is from ${-(count / 2n)} to ${count - count / 2n - 1n}`, (w) =>
        w.apply('ult', w.apply('add', x, count / 2n), count),
      ),
  ];
}
