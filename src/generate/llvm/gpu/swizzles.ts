// The offsets at which work-items keep a tile in LDS, in the form that Triton gives them: a base that is made of the bits of
// the work-item's id, and for each of its elements an xor of that with a literal.
import type { Random } from '../../../core/random.ts';
import type { BodyText } from './body-text.ts';

/** For each bit of the id, and then of the element's number, the bits of the position that it flips. */
export type Layout = readonly number[];

/** It gives each element a position of its own, since moving bits and adding one to another can both be undone. */
export function drawLayout(random: Random, idBits: number, elementBits: number): Layout {
  const bits = idBits + elementBits;
  const turn = random.below(bits);
  const columns = Array.from({ length: bits }, (_, bit) => 1 << ((bit + turn) % bits));
  for (let swizzles = random.below(4); swizzles > 0; swizzles--) {
    const [from, to] = [random.below(bits), random.below(bits)];
    if (from === to) continue;
    columns.forEach((column, bit) => {
      columns[bit] = column ^ (((column >> from) & 1) << to);
    });
  }
  return columns;
}

/** The masks of the id's bits that move by each distance. */
function fieldsOf(columns: Layout): Map<number, number> {
  const fields = new Map<number, number>();
  columns.forEach((column, from) => {
    for (let to = 0; column >> to !== 0; to++)
      if ((column >> to) & 1) fields.set(to - from, (fields.get(to - from) ?? 0) | (1 << from));
  });
  return fields;
}

function baseOf(text: BodyText, id: string, columns: Layout): string {
  let base: string | undefined;
  let taken = 0;
  for (const [distance, mask] of fieldsOf(columns)) {
    const field = text.emit(`and i32 ${id}, ${mask}`);
    const shift = distance > 0 ? 'shl nuw nsw' : 'lshr exact';
    const moved = distance === 0 ? field : text.emit(`${shift} i32 ${field}, ${Math.abs(distance)}`);
    const reach = mask * 2 ** distance;
    base = base ? text.emit(`${reach & taken ? 'xor' : 'or disjoint'} i32 ${base}, ${moved}`) : moved;
    taken |= reach;
  }
  return base!;
}

/** The offset of each of a work-item's elements, where one is `stride` from the next. `id` has `idBits` bits. */
export function offsetsOf(text: BodyText, id: string, idBits: number, layout: Layout, stride: number): string[] {
  const columns = layout.map((column) => column * stride);
  const base = baseOf(text, id, columns.slice(0, idBits));
  const literals = columns.slice(idBits).reduce((all, column) => [...all, ...all.map((literal) => literal ^ column)], [0]);
  return literals.map((literal) => (literal === 0 ? base : text.emit(`xor i32 ${base}, ${literal}`)));
}
