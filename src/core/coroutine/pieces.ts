// Cuts a function at its pauses, and finds what has to be kept from one resumption to another.
import { type Block, type CoreFunction, successors, type Value, type Variable } from '../language/program.ts';
import { isPause, REASON_BITS, reasonOf } from './pause.ts';

/** The part of a block between two pauses. */
export interface Piece {
  readonly block: Block;
  readonly instructions: Value[];
  /** The site that resumes here. A loop's first piece has that of the pause before each further trip. */
  site?: number;
  /** What follows the pause that ends it. The last piece of a block has none. */
  next?: Piece;
  /** Control enters a region only at its head, so that nothing pauses between a value and its uses in one region. */
  isHead: boolean;
  region?: Piece;
}

export interface Pieces {
  /** By block. */
  readonly pieces: readonly (readonly Piece[])[];
  /** By the id of a value: the region that makes it. */
  readonly regions: readonly (Piece | undefined)[];
  /** The values and variables that some other region uses. */
  readonly kept: ReadonlySet<Value | Variable>;
}

function piecesOf(block: Block): Piece[] {
  const pieces: Piece[] = [{ block, instructions: [], isHead: block.index === 0 }];
  for (const value of block.instructions) {
    const piece = pieces.at(-1)!;
    if (!isPause(value)) piece.instructions.push(value);
    else {
      piece.next = { block, instructions: [], site: reasonOf(value), isHead: true };
      pieces.push(piece.next);
    }
  }
  return pieces;
}

/** Sites grow in the order of the blocks, and the pause before a loop's next trip comes after all in that loop. */
function numberSites(pieces: readonly Piece[][]): void {
  let count = 0;
  const openLoops: { header: Piece; countBefore: number }[] = [];
  for (const [first, ...resumed] of pieces) {
    if (first.block.loopEnd !== -1) openLoops.push({ header: first, countBefore: count });
    for (const piece of resumed) piece.site = (++count << REASON_BITS) | piece.site!;
    while (openLoops.at(-1)?.header.block.loopEnd === first.block.index) {
      const { header, countBefore } = openLoops.pop()!;
      if (count > countBefore) Object.assign(header, { site: ++count << REASON_BITS, isHead: true });
    }
  }
}

/** Whether the edge pauses, since it closes a loop that does. */
export const edgePauses = (from: Block, to: Piece): boolean => to.block.index <= from.index && to.site !== undefined;

/** Returns whether they are settled. A jump into the middle of a loop can make a head of a piece that is already passed. */
function findRegions(pieces: readonly Piece[][]): boolean {
  for (const [first] of pieces) first.region = undefined;
  let isSettled = true;
  for (const ofBlock of pieces) {
    for (const piece of ofBlock) if (piece.isHead) piece.region = piece;
    const { block, region } = ofBlock.at(-1)!;
    for (const { index } of successors(block)) {
      const [to] = pieces[index];
      to.region ??= region;
      if (to.isHead || to.region === region) continue;
      to.isHead = true;
      isSettled &&= index > block.index;
    }
  }
  return isSettled;
}

function operandsAtEnd({ block: { exit }, next }: Piece): readonly Value[] {
  return !next && exit!.kind === 'branch' ? [exit!.condition] : [];
}

export function cutAtPauses(fn: CoreFunction): Pieces {
  const pieces = fn.blocks.map(piecesOf);
  numberSites(pieces);
  while (!findRegions(pieces));

  const regions = new Array<Piece | undefined>(fn.valueCount);
  const homes = new Map<Variable, Piece | undefined>();
  const kept = new Set<Value | Variable>();
  for (const piece of pieces.flat()) {
    const use = (value: Value | undefined): void => {
      if (value && value.bits === undefined && regions[value.id] !== piece.region) kept.add(value);
    };
    for (const value of piece.instructions) {
      regions[value.id] = piece.region;
      (value.list ?? [value.a, value.b, value.c]).forEach(use);
      const variable = value.op === 'get' || value.op === 'set' ? (value.detail as Variable) : undefined;
      if (!variable || variable.global) continue;
      if (!homes.has(variable)) homes.set(variable, piece.region);
      if (!variable.transient || homes.get(variable) !== piece.region) kept.add(variable);
    }
    operandsAtEnd(piece).forEach(use);
  }
  return { pieces, regions, kept };
}
