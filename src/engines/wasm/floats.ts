// The float operations that WebAssembly has.
import { DOUBLE, FLOAT, type FloatFormat, type FloatOperation } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { quietNanBits } from '../../core/float/softfloat.ts';
import { Code, codesFor, F32, F64, type Writer } from './encoding.ts';

const CODES = new Map([
  [FLOAT, { type: F32, fromBits: 0xbe, toBits: 0xbc, eq: 0x5b, ceil: 0x8d, convert: 0xb6, fromInteger: 0xb2, toInteger: 0 }],
  [DOUBLE, { type: F64, fromBits: 0xbf, toBits: 0xbd, eq: 0x61, ceil: 0x9b, convert: 0xbb, fromInteger: 0xb7, toInteger: 2 }],
]);
/** Counted from `ceil`. */
const OFFSETS = { up: 0, down: 1, towardZero: 2, nearestEven: 3, sqrt: 4, add: 5, subtract: 6, multiply: 7, divide: 8 };
const SATURATING = 0xfc;

export function isNativeFloat(value: Value): boolean {
  const operation = value.detail as FloatOperation;
  if (!CODES.has(operation.format)) return false;
  if (operation.kind === 'toInteger') return operation.width === 32 || operation.width === 64;
  if (operation.kind === 'roundToIntegral') return operation.rounding !== 'nearestAway';
  if (operation.rounding !== 'nearestEven') return false;
  if (operation.kind === 'convert') return CODES.has(operation.from) && operation.from !== operation.format;
  return operation.kind === 'fromInteger' ? value.a!.width <= 64 : operation.kind in OFFSETS;
}

export interface FloatContext {
  readonly out: Writer;
  push(value: Value): void;
  pushSigned(value: Value): void;
  scratch(type: number, which: 0 | 1): number;
}

export function emitFloat(context: FloatContext, value: Value): void {
  const { out } = context;
  const operation = value.detail as FloatOperation;
  const codes = CODES.get(operation.format)!;
  const push = (operand: Value | undefined, format: FloatFormat = operation.format): void => {
    if (!operand) return;
    context.push(operand);
    out.byte(CODES.get(format)!.fromBits);
  };

  if (operation.kind === 'toInteger') {
    push(value.a);
    out.indexed(SATURATING, codes.toInteger + (operation.width === 64 ? 4 : 0) + (operation.signed ? 0 : 1));
    return;
  }
  if (operation.kind === 'fromInteger') {
    context[operation.signed ? 'pushSigned' : 'push'](value.a!);
    out.byte(codes.fromInteger + (value.a!.width > 32 ? 2 : 0) + (operation.signed ? 0 : 1)).byte(codes.toBits);
    return;
  }
  push(value.a, operation.kind === 'convert' ? operation.from : operation.format);
  push(value.b);
  const name = operation.kind === 'roundToIntegral' ? operation.rounding : operation.kind;
  out.byte(operation.kind === 'convert' ? codes.convert : codes.ceil + OFFSETS[name as keyof typeof OFFSETS]);
  // The hardware's NaN need not be the core's.
  const result = context.scratch(codes.type, 0);
  out.indexed(Code.localTee, result).byte(codes.toBits).constant(codesFor(value.width), quietNanBits(operation.format));
  out.indexed(Code.localGet, result).indexed(Code.localGet, result).byte(codes.eq).byte(Code.select);
}
