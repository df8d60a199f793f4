// What only LLVM 23 and later can read: byte types, and some intrinsics.
import { byteType } from '../../../llvm/types.ts';
import type { Production, Statement } from '../mix.ts';
import { load, store } from './memory.ts';

const bitsAndProducts: Production = (sketch, type) => {
  const operation = sketch.random.pick(['pdep', 'pext', 'smulh', 'umulh'].filter((name) => sketch.dialect.knows(name)));
  return sketch.apply(operation, [sketch.value(type), sketch.value(type)]);
};

const maskedDivision: Production = (sketch, type) => {
  if (type.kind !== 'vector') return undefined;
  const operation = `masked.${sketch.random.pick(['udiv', 'sdiv', 'urem', 'srem'])}`;
  return sketch.apply(operation, [sketch.value(type), sketch.value(type), sketch.condition(type)]);
};

const throughBytes: Production = (sketch, type) => {
  if (type.kind !== 'int' || type.width % 8 !== 0) return undefined;
  const bytes = sketch.apply('bitcast', [sketch.value(type)], byteType(type.width));
  return sketch.apply('bitcast', [sketch.random.chance(0.3) ? sketch.apply('freeze', [bytes]) : bytes], type);
};

const copyAsBytes: Statement = (sketch) => {
  const bytes = load(sketch, byteType(sketch.random.pick([8, 16, 32, 64, 64])), sketch.value(sketch.pointer));
  if (sketch.random.chance(0.3)) sketch.statement();
  store(sketch, bytes, sketch.value(sketch.pointer));
};

export const RECENT_INTEGER_PRODUCTIONS: readonly Production[] = [bitsAndProducts, maskedDivision, throughBytes];
export const RECENT_STATEMENTS: readonly Statement[] = [copyAsBytes];
