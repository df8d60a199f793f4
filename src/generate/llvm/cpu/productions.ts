// Shuffles, masks and addresses in the shapes that a processor has instructions for.
import { intConstant, makeInstruction, zeroConstant } from '../../../llvm/edit.ts';
import type { Operand } from '../../../llvm/ir.ts';
import { intType, type Type, type VectorType, vectorType, widthOf } from '../../../llvm/types.ts';
import type { Random } from '../../../core/random.ts';
import { vectorConstant } from '../constants.ts';
import type { Production, Statement } from '../mix.ts';
import { CLASSES } from '../operations.ts';
import { element } from '../productions/addresses.ts';
import { load, store } from '../productions/memory.ts';
import { BOOL, I32, I64, I8, kindOf, type Sketch } from '../sketch.ts';

/** The widest register. A vector has at most so many lanes, too. */
const MOST_BITS = 512;
const MOST_LANES = 64;

/** Gives the lane, of two sources with `length` lanes each, for a position. */
function drawPattern(random: Random, length: number): (position: number) => number {
  const group = Math.min(length, random.pick([2, 4, 4, 8, 16, length]));
  const within = Array.from({ length: group }, () => random.below(group) + (random.chance(0.3) ? length : 0));
  const [step, side, stride] = [random.below(group), random.below(2), random.pick([2, 2, 3, 4, 8])];
  const start = (position: number): number => position - (position % group);
  const blocks = Array.from({ length: MOST_LANES }, () => group * random.below(Math.ceil((2 * length) / group)));
  return random.pick<(position: number) => number>([
    // The same permutation in each group, and whole groups moved.
    (position) => start(position) + within[position % group],
    (position) => blocks[Math.floor(position / group)] + (position % group),
    // Unpacking, transposing and unzipping.
    (position) => start(position) + ((position % group) >> 1) + side * (group >> 1) + (position & 1) * length,
    (position) => (position & ~1) + side + (position & 1) * length,
    (position) => position * stride + (step % stride),
    // Shifting or rotating within each group, and reversing it.
    (position) =>
      start(position) + (((position % group) + step) % group) + ((position % group) + step >= group ? side * length : 0),
    (position) => start(position) + group - 1 - (position % group),
    // Spreading lanes apart, with the second source between them.
    (position) => (position % stride === 0 ? position / stride + step : length + position),
    // Blending, and inserting one lane.
    (position) => position + (within[position % group] >= length ? length : 0),
    (position) => (position === step ? length + within[0] : position),
  ]);
}

function shuffleBy(sketch: Sketch, sources: readonly Operand[], length: number, lane: (position: number) => number): Operand {
  const { random, mix } = sketch;
  const lanes = 2 * (sources[0].type as VectorType).length;
  const elements = Array.from({ length }, (_, position): Operand => {
    if (random.chance(mix.poisonLaneRate / 2)) return { kind: 'poison', type: I32 };
    return intConstant(I32, (random.chance(mix.noise / 2) ? random.below(lanes) : lane(position)) % lanes);
  });
  return sketch.emit('shufflevector', [...sources, vectorConstant(vectorType(length, I32), elements)]);
}

const ofVector =
  (build: (sketch: Sketch, type: VectorType) => Operand | undefined): Production =>
  (sketch, type) => {
    if (type.kind !== 'vector' || kindOf(type) === 'pointer') return undefined;
    sketch.fuel--;
    return build(sketch, type);
  };

const fits = (length: number, lane: Type): boolean =>
  length >= 1 && length <= MOST_LANES && length * widthOf(lane) <= 2 * MOST_BITS;

const patternedShuffle = ofVector((sketch, type) => {
  const { random } = sketch;
  const wanted = random.pick([1, 1, 1, 2, 0.5]) * type.length;
  const source = Number.isInteger(wanted) && fits(wanted, type.element) ? vectorType(wanted, type.element) : type;
  const first = sketch.value(source);
  const second = random.pick([
    () => sketch.value(source, [first]),
    () => zeroConstant(source),
    () => first,
    () => sketch.constant(source),
  ]);
  return shuffleBy(sketch, [first, second()], type.length, drawPattern(random, source.length));
});

const concatenation = ofVector((sketch, { length, element: lane }) => {
  if (length % 2 !== 0) return undefined;
  const half = vectorType(length / 2, lane);
  const low = sketch.value(half);
  return shuffleBy(sketch, [low, sketch.random.chance(0.2) ? zeroConstant(half) : sketch.value(half, [low])], length, (at) => at);
});

const half = ofVector((sketch, { length, element: lane }) => {
  if (!fits(2 * length, lane)) return undefined;
  const whole = sketch.value(vectorType(2 * length, lane));
  const start = sketch.random.below(2) * length;
  return shuffleBy(sketch, [whole, whole], length, (position) => start + position);
});

/** Neighbouring lanes meet, as in a horizontal sum. */
const pairwise = ofVector((sketch, type) => {
  const { random } = sketch;
  const sources = [sketch.value(type), sketch.value(type)];
  const [even, odd] = [0, 1].map((first) => shuffleBy(sketch, sources, type.length, (position) => 2 * position + first));
  return sketch.apply(random.pick(kindOf(type) === 'float' ? ['fadd', 'fsub'] : ['add', 'add', 'sub', ...CLASSES.SAT]), [
    even,
    odd,
  ]);
});

/** The same bits as other lanes, a mask as an integer among them. */
const reinterpretation: Production = (sketch, type) => {
  const total = widthOf(type) * (type.kind === 'vector' ? type.length : 1);
  const width = sketch.random.pick([1, 1, 8, 16, 32, 64, total]);
  if (kindOf(type) === 'pointer' || total % width !== 0 || total > MOST_BITS || total / width > MOST_LANES) return undefined;
  const source = width === total ? intType(total) : vectorType(total / width, intType(width));
  if (source.text === type.text || (width === total && total > 128)) return undefined;
  sketch.fuel--;
  return sketch.apply('bitcast', [sketch.compute(source)], type);
};

/** A test of all lanes at once, as MOVMSK, PTEST and KORTEST make it. */
const maskTest: Production = (sketch, type) => {
  if (type.kind !== 'int') return undefined;
  const { random, mix } = sketch;
  sketch.fuel -= 2;
  const bits = sketch.apply('bitcast', [sketch.compute(vectorType(mix.lanes, BOOL))], intType(mix.lanes));
  if (type.width > 1)
    return sketch.resize(random.chance(0.3) ? sketch.apply(random.pick(['ctpop', 'cttz']), [bits]) : bits, type);
  return sketch.apply(random.pick(CLASSES.COMPARE), [
    bits,
    random.chance(0.7) ? intConstant(bits.type, -random.below(2)) : sketch.constant(bits.type),
  ]);
};

/** A sum of widened lanes, as dot products and sums of differences are. */
const wideningReduction: Production = (sketch, type) => {
  if (type.kind !== 'int' || type.width < 16) return undefined;
  const { random, mix } = sketch;
  const [wide, narrow] = [type, intType(random.pick([1, 8, 8, type.width >> 1]))].map((lane) => vectorType(mix.lanes, lane));
  const widened = (): Operand => sketch.resize(sketch.value(narrow), wide);
  const term = random.pick([
    widened,
    () => sketch.apply('mul', [widened(), widened()]),
    () => sketch.apply('abs', [sketch.apply('sub', [widened(), widened()])]),
  ]);
  sketch.fuel -= 3;
  return sketch.apply(random.chance(0.7) ? 'vector.reduce.add' : random.pick(CLASSES.REDUCE), [term()]);
};

export const SHUFFLE_PRODUCTIONS = [
  patternedShuffle,
  patternedShuffle,
  patternedShuffle,
  concatenation,
  half,
  pairwise,
  reinterpretation,
];
export const MASK_PRODUCTIONS = [maskTest, maskTest, reinterpretation, wideningReduction];

/** Displacements at the ends of what an instruction can hold. */
const DISPLACEMENTS = [0, 0, 1, 4, 8, 16, -8, 127, -128, 255, -256, 504, 2040, 2047, 2048, -2049, 4095, 4096, 32760, 32768];

/** A base, a scaled index that is kept small, and a displacement. */
export const addressingMode: Production = (sketch, type) => {
  if (type.kind !== 'pointer') return undefined;
  const { random } = sketch;
  sketch.fuel -= 2;
  const indexType = random.pick([I8, intType(16), I32, I64]);
  const bounded = (): Operand =>
    sketch.apply('and', [sketch.value(indexType), intConstant(indexType, random.pick([3, 15, 60, 255, 1020]))]);
  let index = widthOf(indexType) === 8 ? sketch.value(indexType) : bounded();
  if (random.chance(0.5))
    index = sketch.apply(random.pick(['add', 'sub', 'or', 'xor', 'shl', 'mul', 'lshr']), [
      index,
      intConstant(indexType, random.between(1, 5)),
    ]);
  const wide = random.chance(0.6) ? sketch.resize(index, I64) : index;
  const scaled = sketch.emit('getelementptr', [sketch.leaf(type), wide], { elementType: intType(8 << random.below(4)) });
  return element(sketch, I8, scaled, random.pick(DISPLACEMENTS));
};

/** Accesses to neighbouring places in any order, which are paired, merged or forwarded. */
export const neighbours: Statement = (sketch) => {
  const { random } = sketch;
  const type = sketch.someType();
  if (kindOf(type) === 'pointer' || widthOf(type) % 8 !== 0) return;
  const [base, other] = [sketch.leaf(sketch.pointer), sketch.leaf(sketch.pointer)];
  const count = random.pick([2, 2, 3, 4]);
  const whole = type.kind === 'int' ? sketch.leaf(intType(type.width * count)) : undefined;
  const partAt = (position: number): Operand =>
    sketch.resize(sketch.apply('lshr', [whole!, intConstant(whole!.type, position * widthOf(type))]), type);
  const valueAt = random.pick<(position: number) => Operand>([
    () => sketch.constant(type),
    () => sketch.value(type),
    (position) => load(sketch, type, element(sketch, type, other, position)),
    ...(whole ? [partAt, (position: number) => partAt(count - 1 - position)] : []),
  ]);
  const order = random.chance(0.5) ? [...Array(count).keys()] : random.shuffled([...Array(count).keys()]);
  const early = random.chance(0.5) ? order.map(valueAt) : undefined;
  sketch.fuel -= count;
  order.forEach((position, turn) => {
    store(sketch, early?.[turn] ?? valueAt(position), element(sketch, type, base, position));
    if (random.chance(0.15)) sketch.statement();
  });
};

const UPDATES = ['xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor', 'max', 'min', 'umax', 'umin'];

/** One thread shows whether the old value, the new one and the bytes around a narrow one are right. */
export const atomicUpdate: Production = (sketch, type) => {
  if (type.kind !== 'int' || ![8, 16, 32, 64].includes(type.width)) return undefined;
  const { random } = sketch;
  sketch.fuel--;
  const operands = [sketch.leaf(sketch.pointer), sketch.value(type)];
  const details = { predicate: random.pick(UPDATES), ordering: random.pick(['monotonic', 'seq_cst']), align: type.width / 8 };
  return sketch.add(makeInstruction('atomicrmw', sketch.name('v'), operands, details));
};
