// Addresses, loads, stores and calls.
import { declaration, intConstant, makeInstruction, mangle, splat, zeroConstant } from '../../../llvm/edit.ts';
import { type Attribute, Flag, type LlvmFunction, type Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import {
  arrayType, functionType, intType, pointerType, scalarOf, shapedLike, structType, type Type, VOID,
} from '../../../llvm/types.ts';
import { drawLoadMetadata } from '../annotations.ts';
import { shiftAmount, widthOf } from '../constants.ts';
import type { Production, Statement } from '../mix.ts';
import { CLASSES, intrinsic } from '../operations.ts';
import { BOOL, kindOf, type Sketch } from '../sketch.ts';

const [I8, I16, I32, I64] = [8, 16, 32, 64].map(intType);
const AGGREGATES = [arrayType(4, I32), arrayType(3, I8), arrayType(2, arrayType(4, I16)), structType([I32, I8, arrayType(4, I16)])];

const indexTypeOf = (sketch: Sketch, pointer: Type): Type => intType(dataLayoutOf(sketch.dialect).indexWidth(spaceOf(pointer)));
const spaceOf = (type: Type): number => (scalarOf(type) as { space: number }).space;

function alignment(sketch: Sketch, type: Type): number {
  return sketch.mix.aligned ? Math.min(dataLayoutOf(sketch.dialect).alignOf(scalarOf(type)), 8) : 1;
}

export function load(sketch: Sketch, type: Type, address: Operand): Operand {
  const { random, mix, dialect } = sketch;
  const metadata = random.chance(mix.attributeRate) ? drawLoadMetadata(random, dialect, type) : undefined;
  const flags = random.chance(mix.noise / 4) ? Flag.volatile : 0;
  return sketch.add(makeInstruction('load', sketch.name('v'), [address], { type, align: alignment(sketch, type), metadata, flags }));
}

export function store(sketch: Sketch, value: Operand, address: Operand): void {
  sketch.emit('store', [value, address], { align: alignment(sketch, value.type) });
}

export function element(sketch: Sketch, elementType: Type, array: Operand, position: number): Operand {
  return position === 0 ? array : sketch.emit('getelementptr', [array, intConstant(I64, position)], { elementType });
}

function steppedType(sketch: Sketch): Type {
  const { random } = sketch;
  return random.chance(0.15) ? random.pick(AGGREGATES) : random.pick([I8, I8, I8, I16, I32, I32, I64]);
}

function someIndexType(sketch: Sketch): Type {
  return sketch.random.chance(0.7) ? sketch.int : indexTypeOf(sketch, sketch.pointer);
}

export function step(sketch: Sketch, base: Operand, index: Operand, elementType = steppedType(sketch)): Operand {
  const { random } = sketch;
  const operands = [base, index];
  for (let type = elementType; (type.kind === 'array' || type.kind === 'struct') && random.chance(0.8); ) {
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
  const index = type.kind === 'vector' && (!vectorBase || sketch.random.chance(0.5))
    ? shapedLike(type, someIndexType(sketch))
    : someIndexType(sketch);
  return step(sketch, sketch.value(vectorBase ? type : scalarOf(type)), sketch.random.chance(0.7) ? sketch.compute(index) : sketch.leaf(index));
};

/** An index as front ends and earlier passes leave it: scaled or masked, moved by constants, and then resized. */
function chainedIndex(sketch: Sketch): Operand {
  const { random } = sketch;
  let index = sketch.leaf(random.chance(0.6) ? I8 : sketch.someInteger());
  const operate = (operation: string, bits: bigint): Operand => sketch.apply(operation, [index, intConstant(index.type, bits)]);
  const draw = (): bigint => (random.chance(0.5) ? random.bits(widthOf(index.type)) : sketch.drawBits(index.type));
  if (random.chance(0.75)) {
    index = random.chance(0.4) ? operate('and', draw()) : operate(random.chance(0.85) ? 'shl' : 'lshr', shiftAmount(random, widthOf(index.type)));
  }
  for (let count = random.pick([1, 1, 1, 2]); count > 0; count--) {
    index = operate(random.pick([...CLASSES.OFFSET, 'add', 'xor']), draw());
    for (let casts = random.pick([0, 1, 1, 1, 2]); casts > 0; casts--) index = sketch.resize(index, random.pick([I8, I16, I32, I32, I64, I64]));
  }
  return index;
}

const indexedAddress: Production = (sketch, type) =>
  (type.kind === 'pointer' ? step(sketch, sketch.leaf(type), chainedIndex(sketch)) : undefined);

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

const ofOnePointer = (build: (sketch: Sketch, type: Type) => Operand | undefined): Production => (sketch, type) =>
  (type.kind === 'pointer' ? build(sketch, type) : undefined);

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
  return sketch.apply('ptrmask', [sketch.value(type), sketch.random.chance(0.7) ? intConstant(mask, -2 << sketch.random.below(4)) : sketch.leaf(mask)]);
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

function objectType(sketch: Sketch): Type {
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

function transfer(sketch: Sketch, name: string, to: Operand, from: Operand, length: Operand): void {
  const operands = [to, from, length, intConstant(BOOL, 0)];
  const overloads = (name === 'memset' ? [to, length] : [to, from, length]).map(({ type }) => type);
  sketch.call(intrinsic(name, overloads, VOID, operands), operands);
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

const loaded: Production = (sketch, type) => {
  sketch.fuel--;
  return type.kind === 'vector' && widthOf(type) % 8 !== 0 ? undefined : load(sketch, type, sketch.value(sketch.pointer));
};

const storeValue: Statement = (sketch) => {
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
  sketch.fuel -= type.width / part.width * 4;
  return positions.map((position) => {
    if (sketch.random.chance(0.15)) sketch.statement();
    const wide = sketch.resize(load(sketch, part, element(sketch, part, base, position)), type, 'zext');
    const shift = (descending ? positions.length - 1 - position : position) * part.width;
    return shift === 0 ? wide : sketch.apply('shl', [wide, intConstant(type, shift)]);
  }).reduce((whole, next) => sketch.apply('or', [whole, next]));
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
  if (type.kind !== 'vector' || widthOf(type) === 0 || widthOf(type) % 8 !== 0) return undefined;
  const mask = sketch.condition(type);
  const place = [sketch.value(sketch.pointer), ...(sketch.dialect.version < 22 ? [sketch.index(1)] : []), mask];
  const value = sketch.value(type);
  const reads = sketch.random.chance(0.6);
  const operands = reads ? [...place, value] : [value, ...place];
  const result = sketch.call(intrinsic(reads ? 'masked.load' : 'masked.store', [type, sketch.pointer], reads ? type : VOID, operands), operands);
  return reads ? result : load(sketch, type, place[0]);
};

/** Addresses whose indices are variants of one value, as unrolled and swizzled code has them. */
const siblingAccesses: Statement = (sketch) => {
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

const comparePointers: Production = (sketch, type) => {
  const pointer = shapedLike(type, sketch.pointer);
  const first = sketch.compute(pointer);
  const second = sketch.random.chance(0.15) ? splat(pointer, zeroConstant(sketch.pointer)) : sketch.value(pointer, [first]);
  return kindOf(type) === 'bool' ? sketch.apply(sketch.random.pick(CLASSES.COMPARE), [first, second]) : undefined;
};

const pointerDistance: Production = (sketch, type) => {
  const pointer = shapedLike(type, sketch.pointer);
  const integer = sketch.random.chance(0.7) ? shapedLike(type, indexTypeOf(sketch, pointer)) : type;
  const first = sketch.apply('ptrtoint', [sketch.compute(pointer)], integer);
  if (sketch.random.chance(0.3)) return sketch.resize(first, type);
  return sketch.resize(sketch.apply('sub', [first, sketch.apply('ptrtoint', [sketch.value(pointer)], integer)]), type);
};

/** What an unknown function may do, from anything down to nothing. The attributes are spelt so that every release reads them. */
const EFFECTS: Readonly<Record<string, string>> = {
  any: '',
  returning: 'nounwind willreturn',
  local: 'argmemonly nounwind willreturn',
  reading: 'readonly nounwind willreturn',
  stateless: 'readnone',
  pure: 'readnone nounwind willreturn',
};
const MEMORY_EFFECTS: Readonly<Record<string, string | undefined>> = { argmemonly: 'argmem: readwrite', readonly: 'read', readnone: 'none' };

function unknownFunction({ dialect }: Sketch, effect: string, result: Type, parameter: Type): LlvmFunction {
  const callee = declaration(`${effect}.${mangle(result)}.${mangle(parameter)}`, functionType(result, [parameter]));
  const attributes = EFFECTS[effect].split(' ').filter(Boolean).map((name): Attribute =>
    (MEMORY_EFFECTS[name] && dialect.knows('memory') ? { name: 'memory', argument: MEMORY_EFFECTS[name] } : { name }));
  return { ...callee, attributes: { ...callee.attributes, function: attributes } };
}

const callForValue: Production = (sketch, type) => {
  const effect = sketch.random.pick(Object.keys(EFFECTS));
  const argument = sketch.value(sketch.random.chance(0.6) ? sketch.int : sketch.pointer);
  sketch.fuel--;
  return sketch.call(unknownFunction(sketch, effect, type, argument.type), [argument]);
};

const callForEffect: Statement = (sketch) => {
  const argument = sketch.value(sketch.random.chance(0.5) ? sketch.pointer : sketch.someType());
  sketch.call(unknownFunction(sketch, sketch.random.pick(['any', 'returning', 'local']), VOID, argument.type), [argument]);
};

/** Many rewrites take another path when a value has a second use. */
export function useAgain(sketch: Sketch, value: Operand): void {
  if (value.type.kind === 'struct') return;
  sketch.call(unknownFunction(sketch, 'returning', VOID, value.type), [value]);
}

export const ADDRESS_PRODUCTIONS: readonly Production[] = [address, address, address, addressOfAddress];
export const POINTER_PRODUCTIONS: readonly Production[] = [address, nearby, nearby, nearby, selectPointer, maskPointer, castPointer, global];
export const NEARBY_PRODUCTIONS: readonly Production[] = [address, nearby, nearby, selectPointer];
export const LOAD_PRODUCTIONS: readonly Production[] = [loaded, loaded, loaded, loadInParts, maskedAccess];
export const MEMORY_STATEMENTS: readonly Statement[] = [storeValue, storeValue, update, copyByLoad, transferBytes, transferBytes, stackObject];
export { callForEffect, callForValue, comparePointers, indexedAddress, loaded, pointerDistance, siblingAccesses, storeValue };
