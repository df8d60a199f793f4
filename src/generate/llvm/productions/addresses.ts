// Pointers, and what is computed from them.
import { intConstant, splat, zeroConstant } from '../../../llvm/edit.ts';
import type { Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { arrayType, intType, pointerType, scalarOf, shapedLike, structType, type Type, widthOf } from '../../../llvm/types.ts';
import { shiftAmount } from '../constants.ts';
import type { Production } from '../mix.ts';
import { CLASSES } from '../operations.ts';
import { I16, I32, I64, I8, kindOf, type Sketch } from '../sketch.ts';

export const AGGREGATES = [
  arrayType(4, I32),
  arrayType(3, I8),
  arrayType(2, arrayType(4, I16)),
  structType([I32, I8, arrayType(4, I16)]),
];

const indexTypeOf = (sketch: Sketch, pointer: Type): Type => intType(dataLayoutOf(sketch.dialect).indexWidth(spaceOf(pointer)));
const spaceOf = (type: Type): number => (scalarOf(type) as { space: number }).space;

export function element(sketch: Sketch, elementType: Type, array: Operand, position: number): Operand {
  return position === 0 ? array : sketch.emit('getelementptr', [array, intConstant(I64, position)], { elementType });
}

export function steppedType(sketch: Sketch): Type {
  const { random } = sketch;
  return random.chance(0.15) ? random.pick(AGGREGATES) : random.pick([I8, I8, I8, I16, I32, I32, I64]);
}

export function someIndexType(sketch: Sketch): Type {
  return sketch.random.chance(0.7) ? sketch.int : indexTypeOf(sketch, sketch.pointer);
}

export function step(sketch: Sketch, base: Operand, index: Operand, elementType = steppedType(sketch)): Operand {
  const { random } = sketch;
  const operands = [base, index];
  for (let type = elementType; (type.kind === 'array' || type.kind === 'struct') && random.chance(0.8);) {
    const field = random.below(type.kind === 'array' ? type.length : type.fields.length);
    operands.push(type.kind === 'array' && random.chance(0.6) ? sketch.value(someIndexType(sketch)) : sketch.index(field));
    type = type.kind === 'array' ? type.element : type.fields[field];
  }
  // Source languages index an array behind a pointer this way.
  if (operands.length > 2 && operands[2].kind === 'local' && index.type.kind !== 'vector' && random.chance(0.4)) {
    operands.splice(1, 2, zeroConstant(I64), index);
  }
  sketch.fuel--;
  return sketch.emit('getelementptr', operands, { elementType });
}

const address: Production = (sketch, type) => {
  const vectorBase = type.kind === 'vector' && sketch.random.chance(0.5);
  const index =
    type.kind === 'vector' && (!vectorBase || sketch.random.chance(0.5))
      ? shapedLike(type, someIndexType(sketch))
      : someIndexType(sketch);
  return step(
    sketch,
    sketch.value(vectorBase ? type : scalarOf(type)),
    sketch.random.chance(0.7) ? sketch.compute(index) : sketch.leaf(index),
  );
};

/** An index as front ends and earlier passes leave it: scaled or masked, moved by constants, and then resized. */
function chainedIndex(sketch: Sketch): Operand {
  const { random } = sketch;
  let index = sketch.leaf(random.chance(0.6) ? I8 : sketch.someInteger());
  const operate = (operation: string, bits: bigint): Operand => sketch.apply(operation, [index, intConstant(index.type, bits)]);
  const draw = (): bigint => (random.chance(0.5) ? random.bits(widthOf(index.type)) : sketch.drawBits(index.type));
  if (random.chance(0.75)) {
    index = random.chance(0.4)
      ? operate('and', draw())
      : operate(random.chance(0.85) ? 'shl' : 'lshr', shiftAmount(random, widthOf(index.type)));
  }
  for (let count = random.pick([1, 1, 1, 2]); count > 0; count--) {
    index = operate(random.pick([...CLASSES.OFFSET, 'add', 'xor']), draw());
    for (let casts = random.pick([0, 1, 1, 1, 2]); casts > 0; casts--)
      index = sketch.resize(index, random.pick([I8, I16, I32, I32, I64, I64]));
  }
  return index;
}

export const indexedAddress: Production = (sketch, type) =>
  type.kind === 'pointer' ? step(sketch, sketch.leaf(type), chainedIndex(sketch)) : undefined;

const addressOfAddress: Production = (sketch, type) => {
  const { random } = sketch;
  const elementType = steppedType(sketch);
  const index = someIndexType(sketch);
  const inner = sketch.value(random.chance(0.5) ? shapedLike(type, index) : index);
  const base = step(sketch, sketch.leaf(random.chance(0.3) ? type : scalarOf(type)), inner, elementType);
  const outerType = base.type.kind === 'vector' && random.chance(0.5) ? index : shapedLike(type, index);
  const cancels = inner.type.text === outerType.text && random.chance(0.2);
  const outer = cancels ? sketch.apply('sub', [sketch.leaf(outerType), inner]) : sketch.value(outerType, [inner]);
  return step(sketch, base, outer, random.chance(0.7) ? elementType : steppedType(sketch));
};

const ofOnePointer =
  (build: (sketch: Sketch, type: Type) => Operand | undefined): Production =>
  (sketch, type) =>
    type.kind === 'pointer' ? build(sketch, type) : undefined;

const nearby = ofOnePointer((sketch, type) => {
  const offset = intConstant(I64, sketch.random.pick([1, 1, 2, 2, 3, 4, 4, 8, -1, -2]));
  return step(sketch, sketch.leaf(type), offset, sketch.random.pick([I8, I8, sketch.int]));
});

const selectPointer: Production = (sketch, type) => {
  sketch.fuel--;
  return sketch.select(sketch.condition(), sketch.value(type), sketch.value(type));
};

const maskPointer = ofOnePointer((sketch, type) => {
  const mask = indexTypeOf(sketch, type);
  return sketch.apply('ptrmask', [
    sketch.value(type),
    sketch.random.chance(0.7) ? intConstant(mask, -2 << sketch.random.below(4)) : sketch.leaf(mask),
  ]);
});

const castPointer = ofOnePointer((sketch, type) => {
  const space = sketch.random.pick(sketch.dialect.spaces);
  // Without a target, a cast between address spaces has no meaning to check.
  if (sketch.dialect.triple === undefined || space === 0 || spaceOf(type) !== 0) return undefined;
  return sketch.apply('addrspacecast', [sketch.value(pointerType(space))], type);
});

function contents(sketch: Sketch, type: Type): Operand {
  if (type.kind !== 'array') return sketch.constant(type);
  return { kind: 'aggregate', type, elements: Array.from({ length: type.length }, () => contents(sketch, type.element)) };
}

export function objectType(sketch: Sketch): Type {
  const type = widthOf(sketch.int) % 8 === 0 ? sketch.int : I8;
  return sketch.random.chance(0.3) ? I64 : arrayType(sketch.random.pick([2, 4, 8, 16]), type);
}

const global = ofOnePointer((sketch, type) => {
  const name = sketch.name('g');
  const object = objectType(sketch);
  const constant = sketch.random.chance(0.6);
  const initializer = constant ? contents(sketch, object) : undefined;
  sketch.globals.set(name, { name, linkage: 'external', space: spaceOf(type), align: 8, type: object, constant, initializer });
  return { kind: 'global', type, name };
});

export const comparePointers: Production = (sketch, type) => {
  const pointer = shapedLike(type, sketch.pointer);
  const first = sketch.compute(pointer);
  const second = sketch.random.chance(0.15) ? splat(pointer, zeroConstant(sketch.pointer)) : sketch.value(pointer, [first]);
  return kindOf(type) === 'bool' ? sketch.apply(sketch.random.pick(CLASSES.COMPARE), [first, second]) : undefined;
};

export const pointerDistance: Production = (sketch, type) => {
  const pointer = shapedLike(type, sketch.pointer);
  const integer = sketch.random.chance(0.7) ? shapedLike(type, indexTypeOf(sketch, pointer)) : type;
  const first = sketch.apply('ptrtoint', [sketch.compute(pointer)], integer);
  if (sketch.random.chance(0.3)) return sketch.resize(first, type);
  return sketch.resize(sketch.apply('sub', [first, sketch.apply('ptrtoint', [sketch.value(pointer)], integer)]), type);
};

export const ADDRESS_PRODUCTIONS: readonly Production[] = [address, address, address, addressOfAddress];
export const POINTER_PRODUCTIONS: readonly Production[] = [
  address,
  nearby,
  nearby,
  nearby,
  selectPointer,
  maskPointer,
  castPointer,
  global,
];
export const NEARBY_PRODUCTIONS: readonly Production[] = [address, nearby, nearby, selectPointer];
