// Loads, stores and transfers of bytes.
import { intConstant, makeInstruction } from '../../../llvm/edit.ts';
import { Flag, type Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { intType, pointerType, scalarOf, type Type, widthOf } from '../../../llvm/types.ts';
import { drawLoadMetadata } from '../annotations.ts';
import type { Production, Statement } from '../mix.ts';
import { CLASSES, intrinsic } from '../operations.ts';
import { BOOL, I64, I8, kindOf, type Sketch } from '../sketch.ts';
import { AGGREGATES, element, objectType, someIndexType, step, steppedType } from './addresses.ts';

function alignment(sketch: Sketch, type: Type): number {
  return sketch.mix.aligned ? Math.min(dataLayoutOf(sketch.dialect).alignOf(scalarOf(type)), 8) : 1;
}

export function load(sketch: Sketch, type: Type, address: Operand): Operand {
  const { random, mix, dialect } = sketch;
  const metadata = random.chance(mix.attributeRate) ? drawLoadMetadata(random, dialect, type) : undefined;
  const flags = random.chance(mix.noise / 4) ? Flag.volatile : 0;
  return sketch.add(
    makeInstruction('load', sketch.name('v'), [address], { type, align: alignment(sketch, type), metadata, flags }),
  );
}

export function store(sketch: Sketch, value: Operand, address: Operand): void {
  sketch.emit('store', [value, address], { align: alignment(sketch, value.type) });
}

function transfer(sketch: Sketch, name: string, to: Operand, from: Operand, length: Operand): void {
  const operands = [to, from, length, intConstant(BOOL, 0)];
  sketch.call(intrinsic(name, operands), operands);
}

/** Later statements find it in scope. It is nearly always filled, since reading it otherwise gives undef. */
const stackObject: Statement = (sketch) => {
  const { random } = sketch;
  const elementType = objectType(sketch);
  const type = pointerType(sketch.dialect.stackSpace);
  const object = sketch.emit('alloca', [], { type, elementType, align: 8 });
  sketch.blocks[0].instructions.unshift(sketch.block.instructions.pop()!);
  const size = intConstant(I64, dataLayoutOf(sketch.dialect).allocSize(elementType));
  if (random.chance(sketch.mix.undefRate)) return;
  if (elementType.kind === 'int') store(sketch, sketch.leaf(elementType), object);
  else if (random.chance(0.5)) transfer(sketch, 'memset', object, sketch.leaf(I8), size);
  else transfer(sketch, 'memcpy', object, sketch.leaf(sketch.pointer, [object]), size);
};

export const loaded: Production = (sketch, type) => {
  sketch.fuel--;
  return type.kind === 'vector' && widthOf(type) % 8 !== 0 ? undefined : load(sketch, type, sketch.value(sketch.pointer));
};

export const storeValue: Statement = (sketch) => {
  const type = sketch.someType();
  store(sketch, sketch.value(kindOf(type) === 'bool' ? sketch.int : type), sketch.value(sketch.pointer));
};

const update: Statement = (sketch) => {
  const place = sketch.value(sketch.pointer);
  const old = load(sketch, sketch.int, place);
  store(sketch, sketch.apply(sketch.random.pick(CLASSES.BINARY), [old, sketch.value(sketch.int, [old])]), place);
};

const copyByLoad: Statement = (sketch) => {
  const type = sketch.random.chance(0.3) ? sketch.random.pick(AGGREGATES) : sketch.int;
  const value = load(sketch, type, sketch.value(sketch.pointer));
  if (sketch.random.chance(0.3)) sketch.statement();
  store(sketch, value, sketch.value(sketch.pointer));
};

/** Neighbouring bytes of one integer, read one by one. */
const loadInParts: Production = (sketch, type) => {
  if (type.kind !== 'int' || type.width % 16 !== 0 || type.width > 64) return undefined;
  const part = intType(type.width / sketch.random.pick(type.width > 16 ? [2, 4] : [2]));
  const base = sketch.leaf(sketch.pointer);
  const positions = [...Array(type.width / part.width).keys()];
  const descending = sketch.random.chance(0.2);
  sketch.fuel -= (type.width / part.width) * 4;
  return positions
    .map((position) => {
      if (sketch.random.chance(0.15)) sketch.statement();
      const wide = sketch.resize(load(sketch, part, element(sketch, part, base, position)), type, 'zext');
      const shift = (descending ? positions.length - 1 - position : position) * part.width;
      return shift === 0 ? wide : sketch.apply('shl', [wide, intConstant(type, shift)]);
    })
    .reduce((whole, next) => sketch.apply('or', [whole, next]));
};

const transferBytes: Statement = (sketch) => {
  const { random } = sketch;
  const name = random.pick(['memset', 'memcpy', 'memcpy', 'memmove']);
  const length = random.chance(0.85)
    ? intConstant(I64, random.pick([0, 1, 2, 3, 4, 4, 8, 8, 12, 16, 16, 32]))
    : sketch.apply('and', [sketch.leaf(I64), intConstant(I64, 15)]);
  const to = sketch.value(sketch.pointer);
  transfer(sketch, name, to, name === 'memset' ? sketch.leaf(I8) : sketch.value(sketch.pointer, [to]), length);
};

const maskedAccess: Production = (sketch, type) => {
  if (type.kind !== 'vector' || kindOf(type) === 'pointer' || widthOf(type) % 8 !== 0) return undefined;
  const mask = sketch.condition(type);
  const place = [sketch.value(sketch.pointer), ...(sketch.dialect.version < 22 ? [sketch.index(1)] : []), mask];
  const value = sketch.value(type);
  const reads = sketch.random.chance(0.6);
  const operands = reads ? [...place, value] : [value, ...place];
  const result = sketch.call(intrinsic(reads ? 'masked.load' : 'masked.store', operands), operands);
  return reads ? result : load(sketch, type, place[0]);
};

/** Addresses whose indices are variants of one value, as unrolled and swizzled code has them. */
export const siblingAccesses: Statement = (sketch) => {
  const { random } = sketch;
  const type = someIndexType(sketch);
  const shared = (random.chance(0.4) && sketch.existing(type)) || sketch.compute(type);
  const base = sketch.leaf(sketch.pointer);
  const elementType = steppedType(sketch);
  const operation = random.pick([...CLASSES.OFFSET, 'xor']);
  const scale = random.pick([0, 0, 0, 1, 2, 4]);
  const small = random.chance(0.7);
  for (let count = random.between(2, 3); count > 0; count--) {
    const offset = small ? intConstant(type, random.below(8) << scale) : sketch.constant(type);
    const place = step(sketch, base, sketch.apply(operation, [shared, offset]), elementType);
    store(sketch, sketch.leaf(I8), place);
  }
};

export const LOAD_PRODUCTIONS: readonly Production[] = [loaded, loaded, loaded, loadInParts, maskedAccess];
export const MEMORY_STATEMENTS: readonly Statement[] = [
  storeValue,
  storeValue,
  update,
  copyByLoad,
  transferBytes,
  transferBytes,
  stackObject,
];
