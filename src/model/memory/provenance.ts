// A provenance is 32 bits: the object's number, with its kind in the low bits, and tags above it.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';

/** Inputs and globals are shared by both sides. Each side has its own stack and heap objects, its locals. */
export const Kind = { input: 0, global: 1, stack: 2, heap: 3 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export const NUMBER_BITS = 22;

export function objectNumber(kind: Kind, index: number): Value {
  return constant(32, index * 4 + kind);
}

/** Of a pointer made from an integer: it reaches whichever object lies at its address. */
export const WILD = objectNumber(Kind.input, 0);
/** Of null: an empty object at address 0. */
export const NO_OBJECT = objectNumber(Kind.global, 0);
/** For machine code: every address is valid, and is the same memory as that of the input objects. */
export const ANYWHERE = objectNumber(Kind.input, 1);
export const FIRST_INPUT_INDEX = 2;

/** What the parameter on which a pointer is based has promised. `refute run` keeps a generation in these bits. */
export const Tag = {
  noRead: 1 << NUMBER_BITS,
  noWrite: 2 << NUMBER_BITS,
  noCapture: 4 << NUMBER_BITS,
  argument: 8 << NUMBER_BITS,
} as const;

/** Above the tags stands the number of the pointer's loan; see loans.ts. */
export const LOAN_SHIFT = NUMBER_BITS + 4;

export function withoutTags(b: Builder, provenance: Value): Value {
  return b.and(provenance, 2 ** NUMBER_BITS - 1);
}

export function hasAny(b: Builder, value: Value, mask: number | bigint): Value {
  return b.ne(b.and(value, mask), 0);
}

export function isKind(b: Builder, provenance: Value, kind: Kind): Value {
  return b.eq(b.extract(provenance, 0, 2), kind);
}

export function isLocal(b: Builder, provenance: Value): Value {
  return b.bit(provenance, 1);
}

export function describeObject(provenance: bigint): string {
  const number = Number(provenance) % 2 ** NUMBER_BITS;
  if (number === Number(WILD.bits)) return 'no particular object';
  if (number === Number(NO_OBJECT.bits)) return 'no object';
  const index = number >> 2;
  return [`object ${index - FIRST_INPUT_INDEX}`, `global ${index}`, `stack object ${index}`, `heap object ${index}`][number & 3];
}
