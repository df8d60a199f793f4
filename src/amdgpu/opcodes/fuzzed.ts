// The part of a row that lets refute write the opcode: in generated programs, mutants, shrinking and the reference passes.
// Operand lists are spelled out, not worked out from what the simulator reads, and llc's verifier is their test.
import type { Family } from '../assembly/forms.ts';
import type { Gpu } from '../gpus.ts';

export type Availability = (gpu: Gpu) => boolean;

/** A `plain` opcode is spelled as its row is named. */
export type FormEncoding = 'plain' | 'e32' | 'e64' | 'packed' | 'sdwa';

export interface FormQuirks {
  /** A pseudo that llc expands, so that its immediate need not fit a literal. */
  readonly anyLiteral?: boolean;
  readonly onlyImmediate?: boolean;
  /** It reads at most one scalar or literal, even on GPUs whose other opcodes can read two. */
  readonly narrowBus?: boolean;
  /** Where the usual class of its result's kind will not do. */
  readonly resultClass?: string;
  /** How many bits of memory it loads or stores. */
  readonly accessBits?: number;
}

export interface FormRow extends FormQuirks {
  readonly encoding: FormEncoding;
  readonly family: Family;
  /** `results = slots`, in the words of `assembly/forms.ts`. `>scc` is an implicit write, and `<scc` a read. */
  readonly signature: string;
  readonly isOn: Availability;
}

/** The row, with forms to write it in. A `false` stands for none, so that some rows of a family can go without. */
export function fuzzed<Row>(row: Row, ...forms: (FormRow | readonly FormRow[] | false)[]): Row & { forms: FormRow[] } {
  return { ...row, forms: forms.flatMap((form) => form || []) };
}

/** By generation: 9 is gfx900 to gfx950. */
export const from =
  (first: number, last = Infinity): Availability =>
  ({ generation }) =>
    generation >= first && generation <= last;

const everywhere = from(0);

const encodedAs =
  (encoding: FormEncoding) =>
  (family: Family, signature: string, isOn = everywhere): FormRow => ({ encoding, family, signature, isOn });

export const plain = encodedAs('plain');
export const e32 = encodedAs('e32');
export const e64 = encodedAs('e64');

// The usual forms of vector opcodes. `fields` follow the sources in the 64-bit encoding. In the 32-bit one, the second source
// must be a vector register.

export const unary = (family: Family): FormRow[] => [e32(family, 'v32 = I32'), e64(family, 'v32 = I32')];

export const binary = (family: Family, isOn = everywhere, fields = ''): FormRow[] => [
  e32(family, 'v32 = I32 v32', isOn),
  e64(family, `v32 = I32 I32 ${fields}`, isOn),
];

export const ternary = (family: Family, isOn = everywhere, fields = ''): FormRow =>
  e64(family, `v32 = I32 I32 I32 ${fields}`, isOn);

/** Later GPUs spell 16-bit opcodes with suffixes and operands that depend on the release of LLVM. */
export const binary16 = (fields = ''): FormRow[] => [
  e32('half', 'v32 = I16 v32', from(8, 9)),
  e64('half', `v32 = I16 I16 ${fields}`, from(8, 9)),
];

/** The `V_PK_` opcode that runs a 16-bit row on each half. */
export const packed = (clamp: 'clamp' | 'zero' = 'zero'): FormRow =>
  encodedAs('packed')('packed', `v32 = opsel P16 opsel P16 ${clamp} zero zero zero zero`, from(9));

export const SDWA = encodedAs('sdwa')('sdwa', 'v32 = sext v32 sext v32 zero select unused select select', from(9, 10));
