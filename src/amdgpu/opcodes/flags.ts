// What the flags of an instruction mean. They leave a pass free where the source has them, and bind it where the target does.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { isFloatFinite, isFloatZero, isInfinite, isNan } from '../../core/float/bits.ts';
import { signBit } from '../../core/integer/bits.ts';
import { shift } from '../../core/integer/gpu.ts';
import { constant, FALSE, isZero, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { endExactRunIf, isExactRun, meetNumber, takeRoom } from '../../llvm/lower/values/float/exact-run.ts';
import { formatOf } from '../../model/gpu/float-unit.ts';
import { approximatedIf } from '../../model/outcomes.ts';
import { metUnknown, overwrite } from '../../model/values/choice.ts';
import { input, rare } from '../../model/values/inputs.ts';
import type { MirInstruction } from '../mir.ts';
import { allowsRewrites, flagReachIn } from './flag-reach.ts';
import type { Alu, Operation } from './operation.ts';

type IsBroken = (b: Builder, x: Value, y: Value) => Value;

const wrapping = (op: 'add' | 'sub' | 'mul'): Record<string, IsBroken> => ({
  nuw: (b, x, y) => b.overflows(op, false, x, y),
  nsw: (b, x, y) => b.overflows(op, true, x, y),
});

const losesBits =
  (there: 'shl' | 'lshr', back: 'shl' | 'lshr' | 'ashr'): IsBroken =>
  (b, x, amount) =>
    b.ne(shift(b, back, shift(b, there, x, amount), amount), x);

const PROMISES: Record<NonNullable<Operation['promises']>, Partial<Record<string, IsBroken>>> = {
  add: wrapping('add'),
  sub: wrapping('sub'),
  mul: wrapping('mul'),
  or: { disjoint: (b, x, y) => b.ne(b.and(x, y), 0) },
  shl: { nuw: losesBits('shl', 'lshr'), nsw: losesBits('shl', 'ashr') },
  shr: { exact: losesBits('lshr', 'shl') },
  compare: { samesign: (b, x, y) => b.isNegative(b.xor(x, y)) },
};

/** One lane's run of a row. */
export interface Computation {
  readonly row: Operation;
  readonly sources: readonly Value[];
  readonly result: Value;
  readonly flag?: Value;
}

const floatsOf = ({ row, sources, result }: Computation): Value[] => [
  ...sources.filter((_, index) => row.sources[index]?.kind === 'f'),
  ...(row.result.kind === 'f' ? [result] : []),
];

function breaks(b: Builder, flag: string, computation: Computation): Value {
  const { row, sources } = computation;
  // A select has such flags for the value that it picks.
  const floats = row.readsFlag && row.sources[0].kind === 'f' ? [computation.result] : floatsOf(computation);
  if (flag === 'nnan') return b.any(...floats.map((x) => isNan(b, formatOf(x), x)));
  if (flag === 'ninf') return b.any(...floats.map((x) => isInfinite(b, formatOf(x), x)));
  const [x, y] = row.isReversed ? [sources[1], sources[0]] : sources;
  return (row.promises && PROMISES[row.promises][flag]?.(b, x, y)) ?? FALSE;
}

/** Both sides spoil values with equal keys in the same way, so that a flag which a pass keeps makes no difference. */
function withOpenBits({ b, wave: { side } }: Alu, value: Value, open: Value, key = value): Value {
  if (isZero(open)) return value;
  const half = (which: string): Value =>
    input(b, side.setting, `${which} bits after a broken flag`, 32, rare(4), b.zext(key, 64));
  const draw = (): Value[] => [b.zext(value.width > 32 ? b.concat(half('high'), half('low')) : half('low'), value.width)];
  const noise = b.and(open, b.either(b.ne(open, 0), draw, () => [constant(value.width, 0)])[0]);
  const spoilt = b.xor(value, noise);
  if (side.role === 'target') return spoilt;
  if (!side.policy.samples) return overwrite(b, side, spoilt, open);
  b.set(metUnknown, b.or(b.get(metUnknown), b.ne(open, 0)));
  return spoilt;
}

/** The scalar unit's lane is also the first one of the vector unit, so that one always counts. */
const counts = ({ wave, lane }: Alu): Value => (lane === wave.scalar ? TRUE : wave.isActive(lane));

const sourceBrokePromise = globalVariable(1);

/** A broken promise gives poison, which spreads. Registers do not track it, so all that may have come from one is excused. */
function mayBePoison(alu: Alu, instruction: MirInstruction, broken: Value): Value {
  const { b, wave } = alu;
  if (!wave.side.policy.isForgiven || !wave.side.policy.scrutinises) return broken;
  if (!isZero(broken)) b.set(sourceBrokePromise, b.or(b.get(sourceBrokePromise), b.and(counts(alu), broken)));
  return flagReachIn(wave.machine).followsPromise(instruction) ? b.or(broken, b.get(sourceBrokePromise)) : broken;
}

function continueExactRun(alu: Alu, computation: Computation): void {
  const { b } = alu;
  const { grows } = computation.row;
  const floats = floatsOf(computation).map((x) => b.select(counts(alu), x, 0));
  for (const x of floats) meetNumber(b, formatOf(x), x);
  if (grows === 'inexactly') endExactRunIf(b);
  else if (grows !== 'not') takeRoom(b, formatOf(floats[0]), grows === 'by sums' ? [] : floats.slice(0, 2));
}

/** The source allows no rewrite at all, and this one could at least change the last digit. */
function afterGainedRewrites(alu: Alu, instruction: MirInstruction, computation: Computation): Value {
  const { b, wave } = alu;
  const { result } = computation;
  continueExactRun(alu, computation);
  if (!flagReachIn(wave.machine).mayMerge(instruction)) return result;
  const isRounded = b.andNot(isFloatFinite(b, formatOf(result), result), b.or(isExactRun(b), isFloatZero(b, result)));
  return withOpenBits(alu, result, b.zext(isRounded, result.width), FALSE);
}

/** As in IR, no error bound holds for a rewrite. So the source's result is known only while every order is exact. */
function afterRewrites(alu: Alu, instruction: MirInstruction, computation: Computation): Value {
  const { b, wave } = alu;
  const { side } = wave;
  const { row, result } = computation;
  if (!row.grows || !flagReachIn(wave.machine).hasRewrites) return result;
  const isExcused = wave.options.excuses('a flag that allows rewrites') || wave.options.staleRegisters === true;
  if (side.policy.isAccused && !isExcused) return afterGainedRewrites(alu, instruction, computation);
  if (!side.policy.mayDoMore) return result;
  if (side.policy.isForgiven) continueExactRun(alu, computation);
  if (!allowsRewrites(instruction)) return result;
  if (!wave.options.staleRegisters) approximatedIf(b, side, TRUE, 'arithmetic that fast-math flags allow to be rewritten');
  if (side.policy.samples) b.set(metUnknown, b.or(b.get(metUnknown), b.not(isExactRun(b))));
  if (!side.policy.scrutinises) return result;
  const zeroSign = b.select(isFloatZero(b, result), constant(result.width, signBit(result.width)), 0);
  return overwrite(b, side, result, b.select(isExactRun(b), zeroSign, -1));
}

/** The result is poison where a promise is broken, and the sign of a zero is open under `nsz`. */
export function withFlags(alu: Alu, instruction: MirInstruction, computation: Computation): { result: Value; flag?: Value } {
  const { b, wave } = alu;
  const { flags } = instruction;
  const { row, flag } = computation;
  const result = afterRewrites(alu, instruction, computation);
  // Instruction selection copies flags to instructions that break them, and no GPU minds. So against IR they only stop a proof.
  if (wave.options.staleRegisters && !wave.side.policy.coversAll) return { result, flag };
  const broken = mayBePoison(alu, instruction, b.any(...flags.map((name) => breaks(b, name, computation))));
  if (flags.length === 0 && isZero(broken)) return { result, flag };
  const isUnsigned = row.result.kind === 'f' && flags.includes('nsz') ? isFloatZero(b, computation.result) : FALSE;
  const open = b.or(b.sext(broken, result.width), b.select(isUnsigned, constant(result.width, signBit(result.width)), 0));
  // A NaN has other bits in a search than when it is confirmed.
  const key = row.result.kind === 'f' ? FALSE : result;
  return { result: withOpenBits(alu, result, open, key), flag: flag && withOpenBits(alu, flag, broken) };
}
