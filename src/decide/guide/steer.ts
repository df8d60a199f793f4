// Changes a tape so that a comparison may go the other way: finds the cell that an operand came from, and moves it to the other.
import type { Random } from '../../core/random.ts';
import { canComeFromOutside } from '../../model/memory/initial.ts';
import { Field, Sort, type Tape } from '../inputs/tape.ts';
import type { Sample } from './sensors.ts';

/** A part of a cell. */
interface Lane {
  readonly cell: number;
  readonly offset: number;
  readonly width: number;
}

/** A long tape is searched at its start, where the arguments are, and just before the comparison. */
const [FIRST_CELLS, LATEST_CELLS] = [24, 96];
/** An operand this near a lane's value may be that value plus a constant or an index. */
const NEAR = 64;

/** A position below `end`, most often one just below. */
export function shortlyBefore(random: Random, end: number): number {
  return end - 1 - random.below(Math.min(end, 2 << random.below(5)));
}

function forEachCandidate(end: number, visit: (cell: number) => void): void {
  for (let cell = 0; cell < Math.min(end, FIRST_CELLS); cell++) visit(cell);
  for (let cell = Math.max(FIRST_CELLS, end - LATEST_CELLS); cell < end; cell++) visit(cell);
}

/** Mostly the last, since an operand tends to be loaded just before it is compared. */
function pickLate<T>(random: Random, items: readonly T[]): T | undefined {
  return random.chance(0.5) ? items.at(-1) : random.pick(items);
}

function steerPointer(random: Random, tape: Tape, sample: Sample, moved: number, end: number): boolean {
  const [from, to] = [sample.operands[moved], sample.operands[1 - moved]];
  const [fromObject, toObject] = [sample.objects[moved], sample.objects[1 - moved]];
  const [exact, near]: number[][] = [[], []];
  forEachCandidate(end, (cell) => {
    if (tape.provenance(cell) === fromObject) (tape.bitsAt(cell, 0) === Number(from & 0xffffffffn) ? exact : near).push(cell);
  });
  const cell = pickLate(random, exact.length > 0 && random.chance(0.85) ? exact : near);
  if (cell === undefined) return false;
  if (from === to && (to === 0n || random.chance(0.5))) tape.forget(cell);
  else if (to === 0n) tape.set(cell, 0n, toObject);
  else if (canComeFromOutside(toObject) || toObject === fromObject) {
    const beside =
      from === to || random.chance(0.3) ? random.pick([1, -1]) * random.between(1, 4) * random.pick([1, 4, 8, 16]) : 0;
    tape.set(cell, tape.get(cell, Field.bits) + to - from + BigInt(beside), toObject);
  } else return false;
  return true;
}

/** The lanes that hold the operand, or nearly. A word may be read in parts of any size, whatever it was first read as. */
function lanesLike(tape: Tape, operand: bigint, width: number, end: number, slack: number): Lane[] {
  const lanes: Lane[] = [];
  const low = Number(BigInt.asIntN(32, operand));
  const look = (cell: number, size: number, total: number): void => {
    const spare = 32 - Math.min(size, 32);
    for (let offset = 0; offset < total; offset += size)
      if (Math.abs(((tape.bitsAt(cell, offset) - low) << spare) >> spare) <= slack) lanes.push({ cell, offset, width: size });
  };
  forEachCandidate(end, (cell) => {
    if (tape.sort(cell) === Sort.flag || (tape.sort(cell) === Sort.pointer && width < 64)) return;
    const [own, total] = [tape.width(cell), tape.width(cell) * tape.lanes(cell)];
    const fits = own >= width || BigInt.asIntN(own + 1, operand) === operand;
    if (fits) look(cell, own, total);
    if (own !== width && total === 64 && 64 % width === 0 && (low > NEAR || tape.sort(cell) === Sort.raw))
      look(cell, width, total);
  });
  return lanes;
}

export function anyLane(random: Random, tape: Tape, cell: number): Lane {
  const isWord = tape.width(cell) * tape.lanes(cell) === 64;
  const width =
    isWord && random.chance(tape.sort(cell) === Sort.raw ? 0.6 : 0.15) ? random.pick([8, 16, 32, 32, 64]) : tape.width(cell);
  return { cell, width, offset: isWord ? width * random.below(64 / width) : 0 };
}

function reversedBytes(value: bigint, width: number): bigint {
  let reversed = 0n;
  for (let low = 0; low < width; low += 8) reversed = (reversed << 8n) | ((value >> BigInt(low)) & 0xffn);
  return reversed;
}

/** For a field of a file or a packet, such as a magic number: it may start at any byte of a word, and have either byte order. */
function steerField(random: Random, tape: Tape, { operands: [from, to], width }: Sample, end: number): boolean {
  if (width !== 16 && width !== 32 && width !== 64) return false;
  const isReversed = random.chance(0.7);
  const [old, wanted] = [from, to].map((value) => BigInt.asIntN(width, isReversed ? reversedBytes(value, width) : value));
  const lowByte = Number(old & 0xffn);
  const fields: Lane[] = [];
  forEachCandidate(end, (cell) => {
    if (tape.sort(cell) === Sort.pointer || tape.width(cell) * tape.lanes(cell) !== 64) return;
    for (let offset = 0; offset + width <= 64; offset += 8)
      if ((tape.bitsAt(cell, offset) & 0xff) === lowByte && tape.lane(cell, offset, width) === old)
        fields.push({ cell, offset, width });
  });
  const field = pickLate(random, fields);
  if (field) tape.setLane(field.cell, field.offset, width, wanted);
  return field !== undefined;
}

function steerInteger(random: Random, tape: Tape, sample: Sample, moved: number, end: number): boolean {
  const [from, to] = [sample.operands[moved], sample.operands[1 - moved]];
  const alike = random.chance(0.75) ? lanesLike(tape, from, sample.width, end, random.chance(0.7) ? 0 : NEAR) : [];
  // An operand that was computed, such as the distance between two pointers, may still move in step with some cell.
  const guess = (): Lane =>
    anyLane(random, tape, random.chance(0.5) ? shortlyBefore(random, end) : random.below(Math.min(end, FIRST_CELLS)));
  const { cell, offset, width } = pickLate(random, alike) ?? guess();
  if (tape.sort(cell) === Sort.flag) return false;
  let change = to - from + random.pick(from === to ? [1n, -1n] : [0n, 0n, 1n, -1n]);
  if (alike.length === 0) {
    if (random.chance(0.3)) change = -change;
    if (random.chance(0.5))
      change <<= BigInt(random.chance(0.6) ? random.pick([1, 2, 2, 3, 3, -1, -2, -3]) : random.between(4, 12));
  }
  if (tape.sort(cell) === Sort.pointer) tape.set(cell, tape.get(cell, Field.bits) + change, tape.provenance(cell));
  else tape.setLane(cell, offset, width, tape.lane(cell, offset, width) + change);
  return true;
}

/** `sample` is from a trial of this tape. Returns whether there was a cell to change. */
export function steer(random: Random, tape: Tape, sample: Sample): boolean {
  const end = Math.min(sample.cellsRead, tape.length);
  if (end === 0) return false;
  if (sample.objects[0] === 0 && sample.objects[1] === 0) {
    if (random.chance(0.2) && steerField(random, tape, sample, end)) return true;
    // A constant stands on the right.
    return steerInteger(random, tape, sample, random.chance(0.7) ? 0 : 1, end);
  }
  const moved = sample.operands[1] === 0n ? 0 : random.below(2);
  return steerPointer(random, tape, sample, moved, end) || steerPointer(random, tape, sample, 1 - moved, end);
}
