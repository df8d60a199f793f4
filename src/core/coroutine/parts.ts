// Divides a large coroutine among several functions. Its regions share nothing but what is kept, so any two can be parted.
import { successors } from '../language/program.ts';
import { edgePauses, type Piece, type Pieces } from './pieces.ts';

/** The sites from here on are no pauses. At one of them, a part hands over to another. */
export const FIRST_HANDOVER = 2 ** 30;

export interface Parts {
  /** The first starts with the entry. */
  readonly parts: readonly (readonly Piece[])[];
  /** The site of each piece to which another part jumps. */
  readonly handovers: ReadonlyMap<Piece, number>;
}

/** A part takes regions until it has `size` values. */
export function divide({ pieces }: Pieces, size: number): Parts {
  const parts: Piece[][] = [];
  const partOf = new Map<Piece | undefined, Piece[]>();
  let filled = Infinity;
  for (const piece of pieces.flat()) {
    if (!partOf.has(piece.region)) {
      if (filled >= size) {
        parts.push([]);
        filled = 0;
      }
      partOf.set(piece.region, parts.at(-1)!);
    }
    partOf.get(piece.region)!.push(piece);
    filled += piece.instructions.length;
  }
  const handovers = new Map<Piece, number>();
  for (const ofBlock of pieces) {
    const { block, region } = ofBlock.at(-1)!;
    for (const { index } of successors(block)) {
      const [to] = pieces[index];
      if (partOf.get(to.region) === partOf.get(region) || edgePauses(block, to) || handovers.has(to)) continue;
      handovers.set(to, FIRST_HANDOVER + handovers.size);
    }
  }
  return { parts, handovers };
}
