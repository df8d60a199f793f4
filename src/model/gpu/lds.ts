// The accesses to LDS in which a lane's place in its wave matters. They are the same for an opcode and for an intrinsic.
import type { Builder } from '../../core/builder/builder.ts';
import type { Value } from '../../core/language/program.ts';
import { undecidedIf } from '../outcomes.ts';
import { ballot, share, sharedBy } from '../workgroup/exchange.ts';
import type { PlaceInWave } from '../workgroup/moves.ts';

/** In a load straight to LDS, how far a lane's bytes lie from the wave's address. Fewer than four fill a dword. */
export function offsetInLds(b: Builder, { position }: PlaceInWave, bytes: number): Value {
  return b.mul(position, bytes > 4 ? 16 : 4);
}

const GROUP = 16;

/**
 * Each group of 16 lanes has loaded a matrix with rows of 16 elements, 64 bits a lane, and each lane gets one of its columns.
 * Every plane is moved alike.
 */
export function transposed(b: Builder, wave: PlaceInWave, isActive: Value, planes: readonly Value[], bits: number): Value[] {
  undecidedIf(b, b.ne(b.zext(ballot(b, isActive), wave.size), -1), 'a transposing read has lanes that are switched off');
  share(b, planes);
  const rows = 64 / bits;
  const column = b.and(wave.position, GROUP - 1);
  const holder = b.add(b.and(wave.position, -GROUP), b.lshr(column, Math.log2(rows)));
  const shift = b.zext(b.mul(b.and(column, rows - 1), bits), 64);
  const element = (slot: number, row: number): Value =>
    b.zext(b.lshr(sharedBy(b, b.add(holder, (row * GROUP) / rows), slot), shift), bits);
  return planes.map((_, slot) => b.join(Array.from({ length: rows }, (_, row) => element(slot, row))));
}
