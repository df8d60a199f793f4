// Flags, attributes and metadata: the promises that a rewrite must drop when it no longer keeps them.
import { toSigned, wrap } from '../../core/integer/bits.ts';
import { intConstant } from '../../llvm/edit.ts';
import { type Attribute, FAST_MATH, Flag, type Metadata } from '../../llvm/ir.ts';
import { intType, scalarOf, type Type, widthOf } from '../../llvm/types.ts';
import type { Random } from '../../core/random.ts';
import { integerBits } from './constants.ts';
import type { Dialect } from './dialect.ts';

const FLOAT_CLASSES = ['nan', 'inf', 'nan inf', 'zero', 'nzero', 'pzero', 'sub', 'ninf', 'pinf', 'ninf nzero nsub nnorm', 'norm'];
const FREE_RESULT = Flag.reassoc | Flag.arcp | Flag.contract | Flag.afn;

/** Each of the allowed flags at the given rate. Those that leave a result unknown are rare, since they hide faults. */
export function drawFlags(random: Random, allowed: number, rate: number): number {
  let flags = 0;
  for (let rest = rate > 0 ? allowed : 0; rest !== 0; rest &= rest - 1) {
    const flag = rest & -rest;
    if (random.chance(rate * shareOf(flag))) flags |= flag;
  }
  return flags & Flag.inbounds ? flags & ~Flag.nusw : flags;
}

/** Neither empty nor full. */
function drawRange(random: Random, width: number): bigint[] {
  const low = random.chance(0.7) ? BigInt(random.below(2)) : integerBits(random, width, []);
  const high = random.chance(0.4) ? wrap(width, BigInt(width + random.below(2))) : integerBits(random, width, []);
  return [low, low === high ? wrap(width, high + 1n) : high];
}

/** For a parameter, an argument or a result. */
export function drawAttribute(random: Random, dialect: Dialect, type: Type, isParameter: boolean): Attribute {
  const scalar = scalarOf(type);
  if (random.chance(0.25)) return { name: 'noundef' };
  if (scalar.kind === 'int' && dialect.knows('range')) {
    const [low, high] = drawRange(random, scalar.width).map((bound) => toSigned(scalar.width, bound));
    return { name: 'range', argument: `${scalar.text} ${low}, ${high}` };
  }
  if (scalar.kind === 'float' && dialect.knows('nofpclass')) return { name: 'nofpclass', argument: random.pick(FLOAT_CLASSES) };
  if (type.kind !== 'pointer') return { name: 'noundef' };
  const name = random.pick([
    'nonnull',
    'align',
    'dereferenceable',
    'dereferenceable_or_null',
    ...(isParameter ? ['noalias'] : []),
  ]);
  return name === 'nonnull' || name === 'noalias'
    ? { name }
    : { name, argument: String(2 << random.below(name === 'align' ? 4 : 5)) };
}

const tuple = (type: Type, values: readonly bigint[]): Metadata => ({
  kind: 'tuple',
  distinct: false,
  elements: values.map((bits) => ({ kind: 'value', value: intConstant(type, bits) })),
});

export function drawLoadMetadata(random: Random, dialect: Dialect, type: Type): Map<string, Metadata> {
  const metadata = new Map<string, Metadata>();
  if (type.kind === 'int' && random.chance(0.7)) metadata.set('range', tuple(type, drawRange(random, widthOf(type))));
  if (type.kind === 'pointer' && random.chance(0.6)) metadata.set('nonnull', tuple(type, []));
  if (type.kind === 'pointer' && random.chance(0.3)) metadata.set('align', tuple(intType(64), [random.pick([2n, 8n])]));
  if (metadata.size === 0 || !dialect.hasPoisonMetadata || random.chance(0.3)) metadata.set('noundef', tuple(type, []));
  return metadata;
}

/** How often a flag is drawn, beside the usual ones. */
function shareOf(flag: number): number {
  if (flag & FREE_RESULT) return 0.02;
  if (flag & (Flag.nusw | Flag.samesign)) return 0.5;
  if (flag === Flag.nsz) return 0.4;
  return flag & FAST_MATH ? 0.7 : 1;
}
