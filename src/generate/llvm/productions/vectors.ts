// Operations across lanes, and scalar code that is alike from lane to lane.
import { intConstant } from '../../../llvm/edit.ts';
import type { Operand } from '../../../llvm/ir.ts';
import { intType, scalarOf, type Type, type VectorType, vectorType, widthOf } from '../../../llvm/types.ts';
import { formatOf, vectorConstant } from '../constants.ts';
import { Idiom } from '../idiom.ts';
import type { Production, Statement } from '../mix.ts';
import { CLASSES } from '../operations.ts';
import { I32, kindOf, type Sketch } from '../sketch.ts';
import { element } from './addresses.ts';
import { load, store } from './memory.ts';

function drawMask({ random, mix }: Sketch, length: number, sourceLength: number, sources: number): Operand {
  const lanes = sourceLength * sources;
  const start = random.below(lanes);
  const lane = random.pick<(position: number) => number>([
    () => random.below(lanes),
    () => random.below(lanes),
    () => 0,
    () => start,
    (position) => position,
    (position) => position + start,
    (position) => length - 1 - position,
    (position) => (position % sourceLength) + sourceLength * random.below(sources),
    (position) => position * 2 + (start & 1),
    (position) => (position >> 1) + (position & 1) * sourceLength,
  ]);
  const elements = Array.from({ length }, (_, position): Operand =>
    random.chance(mix.poisonLaneRate / 2) ? { kind: 'poison', type: I32 } : intConstant(I32, lane(position) % lanes),
  );
  return vectorConstant(vectorType(length, I32), elements);
}

function sourceTypeFor({ random }: Sketch, type: VectorType): VectorType {
  if (random.chance(0.7)) return type;
  return vectorType(type.length < 8 && random.chance(0.5) ? type.length * 2 : Math.max(type.length >> 1, 1), type.element);
}

function laneIndex(sketch: Sketch, length: number): Operand {
  const { random } = sketch;
  if (random.chance(0.85)) return sketch.index(random.below(length));
  const index = sketch.leaf(I32);
  return random.chance(0.5) ? index : sketch.apply(random.pick(['and', 'urem']), [index, sketch.index(length - random.below(2))]);
}

const poison = (type: Type): Operand => ({ kind: 'poison', type });
const shuffled = (sketch: Sketch, first: Operand, second: Operand, mask: Operand): Operand =>
  sketch.emit('shufflevector', [first, second, mask]);

const ofVector =
  (build: (sketch: Sketch, type: VectorType) => Operand | undefined): Production =>
  (sketch, type) => {
    if (type.kind !== 'vector') return undefined;
    sketch.fuel--;
    return build(sketch, type);
  };

const ofScalar =
  (build: (sketch: Sketch, vector: VectorType) => Operand | undefined): Production =>
  (sketch, type) => {
    if (type.kind === 'vector') return undefined;
    sketch.fuel--;
    return build(sketch, vectorType(sketch.mix.lanes, type));
  };

/** One of the mix's small idioms that gives this type. */
function someIdiom(sketch: Sketch, type: Type): Idiom | undefined {
  const templates = sketch.mix.laneTemplates[kindOf(type)!];
  return templates.length > 0 ? Idiom.of(sketch, sketch.random.pick(templates), type) : undefined;
}

const shuffle = ofVector((sketch, type) => {
  const source = sourceTypeFor(sketch, type);
  const first = sketch.value(source);
  const binary = sketch.random.chance(0.5);
  const second = binary ? sketch.value(source, [first]) : poison(source);
  return shuffled(
    sketch,
    first,
    second,
    drawMask(sketch, type.length, source.length, binary || sketch.random.chance(0.1) ? 2 : 1),
  );
});

const insert = ofVector((sketch, type) => {
  const base = sketch.random.chance(0.3) ? poison(type) : sketch.value(type);
  return sketch.emit('insertelement', [base, sketch.value(type.element), laneIndex(sketch, type.length)]);
});

const broadcast = ofVector((sketch, type) => {
  const seed = sketch.emit('insertelement', [poison(type), sketch.value(type.element), sketch.index(0)]);
  return shuffled(sketch, seed, poison(type), drawMask(sketch, type.length, 1, 1));
});

/** Lanes taken from vectors and put into another. */
const gather = ofVector((sketch, type) => {
  let vector = sketch.random.chance(0.5) ? poison(type) : sketch.leaf(type);
  const sources = [sketch.value(sourceTypeFor(sketch, type)), sketch.leaf(type)];
  for (let count = sketch.random.between(1, 3); count > 0; count--) {
    const source = sketch.random.pick(sources);
    const lane = sketch.emit('extractelement', [source, laneIndex(sketch, (source.type as VectorType).length)]);
    vector = sketch.emit('insertelement', [vector, lane, laneIndex(sketch, type.length)]);
  }
  return vector;
});

const operationOfShuffles = ofVector((sketch, type) => {
  const { length } = sourceTypeFor(sketch, type);
  const binary = sketch.random.chance(0.3);
  const mask = drawMask(sketch, type.length, length, binary ? 2 : 1);
  return someIdiom(sketch, type)?.build((_, { element }: Type & { element?: Type }) => {
    const source = vectorType(length, element!);
    return shuffled(sketch, sketch.leaf(source), binary ? sketch.leaf(source) : poison(source), mask);
  });
});

const operationOfInserts = ofVector((sketch, type) => {
  const index = laneIndex(sketch, type.length);
  return someIdiom(sketch, type)?.build((_, vector) => {
    const base = sketch.random.chance(0.5) ? poison(vector) : sketch.constant(vector);
    return sketch.emit('insertelement', [base, sketch.leaf(scalarOf(vector)), index]);
  });
});

const shuffleOfOperations = ofVector((sketch, type) => {
  const source = sourceTypeFor(sketch, type);
  const idiom = someIdiom(sketch, source);
  if (!idiom) return undefined;
  const shared = sketch.leaf(source);
  const side = (): Operand =>
    idiom.build((node, wanted) =>
      wanted.text === source.text && node.slot === 0 && sketch.random.chance(0.6) ? shared : undefined,
    );
  const first = side();
  const second = sketch.random.pick([side, side, () => shared, () => poison(source)])();
  return shuffled(sketch, first, second, drawMask(sketch, type.length, source.length, second.kind === 'poison' ? 1 : 2));
});

const selectWhole = ofVector((sketch, type) => sketch.select(sketch.condition(), sketch.value(type), sketch.value(type)));

const reverse = ofVector((sketch, type) =>
  sketch.dialect.knows('vector.reverse') ? sketch.apply('vector.reverse', [sketch.value(type)]) : undefined,
);

const bitcast: Production = (sketch, type) => {
  const total = widthOf(type) * (type.kind === 'vector' ? type.length : 1);
  const width = sketch.random.pick([1, 8, 8, 16, 32, 64, total, total >> 1, widthOf(sketch.int)]);
  if (kindOf(type) === 'pointer' || total > 128 || width === 0 || total % width !== 0 || total / width > 16) return undefined;
  const scalar = width === widthOf(sketch.float) && sketch.random.chance(0.3) ? sketch.float : intType(width);
  const source = width === total && sketch.random.chance(0.9) ? scalar : vectorType(total / width, scalar);
  if (source.text === type.text) return undefined;
  sketch.fuel--;
  return sketch.apply('bitcast', [sketch.value(source)], type);
};

const extract = ofScalar((sketch, vector) =>
  sketch.emit('extractelement', [sketch.compute(vector), laneIndex(sketch, vector.length)]),
);

const operationOfExtracts = ofScalar((sketch, { element, length }) =>
  someIdiom(sketch, element)?.build((_, type) =>
    sketch.emit('extractelement', [sketch.leaf(vectorType(length, type)), laneIndex(sketch, length)]),
  ),
);

const reduce = ofScalar((sketch, vector) => {
  const { random } = sketch;
  if (vector.element.kind === 'pointer') return undefined;
  if (formatOf(vector) && random.chance(0.5)) {
    return sketch.apply(random.pick(['vector.reduce.fadd', 'vector.reduce.fmul']), [
      sketch.leaf(vector.element),
      sketch.value(vector),
    ]);
  }
  const operation = random.pick(formatOf(vector) ? CLASSES.FREDUCE : CLASSES.REDUCE);
  return sketch.dialect.knows(operation) ? sketch.apply(operation, [sketch.value(vector)]) : undefined;
});

export const VECTOR_PRODUCTIONS: readonly Production[] = [
  shuffle,
  shuffle,
  insert,
  broadcast,
  gather,
  operationOfShuffles,
  operationOfInserts,
  shuffleOfOperations,
  shuffleOfOperations,
  selectWhole,
  reverse,
  bitcast,
  extract,
  extract,
  operationOfExtracts,
  reduce,
];

/** One idiom for each lane, over neighbouring elements of arrays or vectors. Now and then a lane differs. */
function alikeLanes(sketch: Sketch, type: Type, count: number): Operand[] {
  const { random } = sketch;
  const idioms = [someIdiom(sketch, type), someIdiom(sketch, type)];
  const order = [...Array(count).keys()];
  const sources = new Map<string, (lane: number) => Operand>();
  const disordered = (): number[] => (random.chance(0.5) ? random.shuffled(order) : order.map(() => random.below(count)));
  const drawSource = (wanted: Type): ((lane: number) => Operand) => {
    const places = random.chance(0.8) ? order : disordered();
    if (random.chance(0.15)) return () => sketch.leaf(wanted);
    if (widthOf(wanted) % 8 !== 0 || random.chance(0.4)) {
      const vector = sketch.leaf(vectorType(count, wanted));
      return (lane) => sketch.emit('extractelement', [vector, sketch.index(places[lane])]);
    }
    const array = sketch.parameter(sketch.pointer);
    return (lane) => load(sketch, wanted, element(sketch, wanted, array, places[lane]));
  };
  const read = (name: string, wanted: Type, lane: number): Operand => {
    const key = `${name} ${wanted.text}`;
    if (!sources.has(key)) sources.set(key, drawSource(wanted));
    return sources.get(key)!(lane);
  };
  const irregularity = random.pick([0, 0, 0.3]);
  return order.map((lane) => {
    const idiom = idioms[random.chance(irregularity) ? random.below(3) : 0];
    return idiom ? idiom.build(({ name }, wanted) => read(name, wanted, lane)) : read('x', type, lane);
  });
}

export const buildFromLanes = ofVector((sketch, type) =>
  alikeLanes(sketch, type.element, type.length).reduce(
    (vector, lane, position) => sketch.emit('insertelement', [vector, lane, sketch.index(position)]),
    sketch.random.chance(0.8) ? poison(type) : sketch.leaf(type),
  ),
);

export const combineLanes = ofScalar((sketch, { element: type, length }) => {
  const { random } = sketch;
  const kind = kindOf(type);
  if (kind === 'pointer') return undefined;
  const operation = random.pick(
    kind === 'float' ? ['fadd', 'fmul', 'minnum', 'maximum'] : ['add', 'mul', ...CLASSES.LOGIC, ...CLASSES.MINMAX],
  );
  const [isLogical, isOr] = [kind === 'bool' && random.chance(0.7), random.chance(0.5)];
  const lanes = alikeLanes(sketch, type, Math.max(length, 4));
  if (random.chance(0.3))
    lanes.splice(random.below(lanes.length), 0, random.chance(0.5) ? sketch.leaf(type) : random.pick(lanes));
  return lanes.reduce((sum, lane) => {
    const [first, second] = random.chance(0.8) ? [sum, lane] : [lane, sum];
    if (!isLogical) return sketch.apply(operation, [first, second]);
    return isOr ? sketch.select(first, intConstant(type, 1), second) : sketch.select(first, second, intConstant(type, 0));
  });
});

export const storeLanes: Statement = (sketch) => {
  const type = scalarOf(sketch.someType());
  if (widthOf(type) % 8 !== 0 || type.kind === 'pointer') return;
  const lanes = alikeLanes(sketch, type, sketch.mix.lanes);
  const array = sketch.leaf(sketch.pointer);
  lanes.forEach((lane, position) => store(sketch, lane, element(sketch, type, array, position)));
};
