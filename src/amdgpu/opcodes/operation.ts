// The shape of a row in the tables of arithmetic: operand types, and what one lane computes.
import type { Builder } from '../../core/builder/builder.ts';
import type { FloatFormat } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import type { FormRow } from './fuzzed.ts';

/** As in the manuals: `b` is bits, `u` unsigned, `i` signed and `f` floating point. */
export interface OperandType {
  readonly kind: 'b' | 'u' | 'i' | 'f';
  readonly width: number;
}

export interface Alu {
  readonly b: Builder;
  readonly wave: Wave;
  readonly lane: Lane;
  readonly clamp: boolean;
}

/** The result, and the bit for SCC or for this lane of a mask. */
export type Flagged = readonly [result: Value, flag: Value];
export type Compute = (alu: Alu, ...sources: Value[]) => Value | Flagged;

export interface Traits {
  /** One more source follows the others: SCC, or this lane's bit of a mask. */
  readonly readsFlag?: boolean;
  /** The last source is the destination's register. */
  readonly accumulates?: boolean;
  /** The clamp bit saturates the integer result. */
  readonly saturates?: boolean;
  /** The last source is a constant of the encoding, and has no modifiers. */
  readonly table?: boolean;
  /** The hardware's result is only close to this one. */
  readonly approximation?: string;
  /** The operation on its first two sources that flags such as `nuw` and `exact` make promises about. */
  readonly promises?: 'add' | 'sub' | 'mul' | 'or' | 'shl' | 'shr' | 'compare';
  /** The flags `contract`, `reassoc` and their kin let a pass rewrite it. In a chain, its result grows in this way. */
  readonly grows?: 'by sums' | 'by products' | 'not' | 'inexactly';
  /** The result is several floats of this format. */
  readonly packs?: FloatFormat;
  readonly isReversed?: boolean;
  readonly isMove?: boolean;
  /** On gfx9, its 16-bit result leaves the other half of the register alone. */
  readonly keepsOtherHalf?: boolean;
  /** The forms in which refute writes it. */
  readonly forms?: readonly FormRow[];
}

export interface Operation extends Traits {
  readonly result: OperandType;
  readonly sources: readonly OperandType[];
  readonly compute: Compute;
}

export type Operations = Record<string, Operation>;

/** `signature` lists the types of the result and the sources, such as `u64 u32 u32`. */
export function operation(signature: string, compute: Compute, traits?: Traits): Operation {
  const [result, ...sources] = signature
    .split(' ')
    .map((type) => ({ kind: type[0], width: Number(type.slice(1)) }) as OperandType);
  return { result, sources, compute, ...traits };
}

/** A result and `count` sources, all of one type. */
export function uniform(type: string, count: number, compute: Compute, traits?: Traits): Operation {
  return operation(new Array<string>(count + 1).fill(type).join(' '), compute, traits);
}

/** The `REV` form, whose first two sources are swapped. */
export function reversed(row: Operation): Operation {
  const [first, second, ...others] = row.sources;
  return {
    ...row,
    isReversed: true,
    sources: [second, first, ...others],
    compute: (alu, x, y, ...rest) => row.compute(alu, y, x, ...rest),
  };
}

/** The rows of a family, for each of its variants. */
export function variants<T>(list: readonly T[], rows: (variant: T) => Operations): Operations {
  return Object.assign({}, ...list.map(rows));
}

export const DWORD: OperandType = { kind: 'b', width: 32 };
export const QWORD: OperandType = { kind: 'b', width: 64 };
