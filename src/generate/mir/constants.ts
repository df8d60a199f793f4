// Immediates at which folding changes its mind: identities, the ends of the inline range, masks and inline floats.
import { INLINE_FLOATS, INLINE_HALVES } from '../../amdgpu/assembly/encoding.ts';
import type { Field, Slot } from '../../amdgpu/assembly/forms.ts';
import { toSigned, wrap } from '../../core/integer/bits.ts';
import type { Random, Weighted } from '../../core/random.ts';
import { ODDS } from './odds.ts';

const SHIFTS = [1n, 2n, 8n, 15n, 16n, 24n, 31n, 32n, 33n, 63n];
const EDGES = [-17n, -16n, 64n, 65n, 0x7fffn, 0x8000n, -0x8000n, -0x8001n, 0x10000n, 0x7fffffffn, 0x80000000n, 0xfffffffen];
const MASKS = [0xffn, 0xff00n, 0xffffn, 0xffffffn, 0xffff0000n, 0xff000000n, 0x00ff00ffn, 0x80008000n];
const INVERSE_TWO_PI = 0x3e22f983n;
const DOUBLES = [0x3ff0000000000000n, 0xc000000000000000n, 0x3fe0000000000000n];

type Draw = (random: Random) => bigint;

function aroundOneBit(random: Random): bigint {
  const bit = 1n << BigInt(random.below(32));
  return random.pick([bit, ~bit, bit - 1n, -bit]);
}

/** Zero, all ones and shift amounts weigh most, since most folds look for one of them. */
const INTEGERS: Weighted<Draw> = [
  [2, () => 0n],
  [2, () => -1n],
  [2, (random) => random.pick(SHIFTS)],
  [1, (random) => random.pick(EDGES)],
  [1, (random) => random.pick(MASKS)],
  [1, aroundOneBit],
  // Whatever needs no literal.
  [1, (random) => BigInt(random.between(-16, 64))],
  // A field for S_BFE.
  [0.5, (random) => (random.pick(SHIFTS) << 16n) | random.pick(SHIFTS)],
  // An inline constant with its bits reversed, which llc shrinks to a BREV.
  [0.5, (random) => random.bits(5) << 27n],
  [0.7, (random) => random.bits(32)],
  // The bits of a float are inline in an integer opcode too.
  [0.3, single],
];

const integer: Draw = (random) => random.weighted(INTEGERS)(random);

/** Folds split a 64-bit immediate in halves or extend a 32-bit one, and either can go wrong. */
const WIDE_INTEGERS: Weighted<Draw> = [
  [4, (random) => pair(32, () => integer(random), random)],
  [3, (random) => toSigned(32, integer(random))],
  [1, (random) => random.pick(DOUBLES)],
];

function single(random: Random): bigint {
  const size = random.chance(ODDS.inlineFloat)
    ? random.pick(INLINE_FLOATS)
    : random.pick([0n, INVERSE_TWO_PI, 0x7f800000n, 0x40400000n, 0x41200000n]);
  return size | (random.chance(ODDS.negativeFloat) ? 0x80000000n : 0n);
}

function half(random: Random): bigint {
  return random.pick([...INLINE_HALVES, 0n, 0x4200n, 0x7c00n]) | (random.chance(ODDS.negativeFloat) ? 0x8000n : 0n);
}

function pair(width: number, part: () => bigint, random: Random): bigint {
  const low = wrap(width, part());
  const high = random.pick([low, 0n, -1n, part(), part()]);
  return random.chance(ODDS.onlyHighHalf) ? low << BigInt(width) : low | (high << BigInt(width));
}

/** Signed, as instruction selection writes it. */
export function drawConstant(slot: Slot, random: Random): bigint {
  if (slot.endsWith('64')) return toSigned(64, random.weighted(WIDE_INTEGERS)(random));
  if (slot === 'F32' && random.chance(ODDS.singleForSingle)) return toSigned(32, single(random));
  if (slot === 'F16' && random.chance(ODDS.halfForHalf)) return half(random);
  return toSigned(
    32,
    slot === 'P16' && random.chance(ODDS.pairForPacked) ? pair(16, () => integer(random), random) : integer(random),
  );
}

/** A modifier keeps its default unless `isSet`. */
export function drawField(field: Field, isSet: boolean, random: Random, llvmVersion = Infinity): number {
  switch (field) {
    case 'zero':
      return 0;
    case 'offset':
      return random.pick([0, 0, 4, 8, 12, 16, 256, 1024, 1028]);
    case 'select':
      return random.pick([0, 1, 2, 3, 4, 5, 6, 6, 6, 6]);
    case 'unused':
      return Number(isSet);
    case 'opsel':
      return isSet ? random.pick([0, 4, 12]) : 8;
    case 'sext':
      if (!isSet) return 0;
      return llvmVersion >= 21 ? 16 : 1;
    case 'negabs':
      return isSet ? random.between(1, 3) : 0;
    case 'clamp':
      return Number(isSet);
    // The hardware ignores an output modifier in the default floating-point mode, and llc never sets one there.
    case 'omod':
      return 0;
  }
}
