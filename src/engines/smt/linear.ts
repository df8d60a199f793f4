// A term as a constant plus multiples of other terms. Equal sums are equal terms, however they were written.
import { allOnes } from '../../core/integer/bits.ts';
import type { Value } from '../../core/language/program.ts';

export interface Sum {
  /** In the order of the terms' ids. No factor is zero. */
  readonly parts: readonly { readonly term: Value; readonly factor: bigint }[];
  readonly offset: bigint;
}

export function plainSum(term: Value): Sum {
  return term.bits === undefined ? { parts: [{ term, factor: 1n }], offset: 0n } : { parts: [], offset: term.bits };
}

export function scale(width: number, { parts, offset }: Sum, by: bigint): Sum {
  const mask = allOnes(width);
  const scaled = parts.map(({ term, factor }) => ({ term, factor: (factor * by) & mask }));
  return { parts: scaled.filter(({ factor }) => factor !== 0n), offset: (offset * by) & mask };
}

export function addSums(width: number, a: Sum, b: Sum): Sum {
  const mask = allOnes(width);
  const parts: Sum['parts'][number][] = [];
  for (let [left, right] = [0, 0]; left < a.parts.length || right < b.parts.length;) {
    const order = (a.parts[left]?.term.id ?? Infinity) - (b.parts[right]?.term.id ?? Infinity);
    if (order !== 0) parts.push(order < 0 ? a.parts[left++] : b.parts[right++]);
    else {
      const { term, factor } = a.parts[left++];
      const total = (factor + b.parts[right++].factor) & mask;
      if (total !== 0n) parts.push({ term, factor: total });
    }
  }
  return { parts, offset: (a.offset + b.offset) & mask };
}

export function subtractSums(width: number, a: Sum, b: Sum): Sum {
  return addSums(width, a, scale(width, b, -1n));
}

/** The same for two sums just if they differ by a constant. */
export function baseOf({ parts }: Sum): string {
  let base = '';
  for (const { term, factor } of parts) base += `${factor}*${term.id}+`;
  return base;
}
