// AMDGPU's intrinsics on the values of one work-item.
import type { Builder } from '../../../core/builder/builder.ts';
import {
  alignBytes,
  averageBytes,
  countLanesBelow,
  type FieldTerms,
  lookUpBits,
  MASKED_DIFFERENCES,
  differences,
  extractField,
  findSignChange,
  highProduct24,
  permuteBytes,
  product24,
  products,
  shiftAmount,
  sumOverFields,
} from '../../../core/integer/gpu.ts';
import type { Value } from '../../../core/language/program.ts';
import type { Intrinsic, Rows } from '../../catalogue/row.ts';
import { FLOAT_FUNCTIONS, FLOAT_PAIRS } from '../values/float/functions.ts';
import { floatRule } from '../instructions/floats.ts';
import { combine, lanewise, type Rule } from '../instructions/operation.ts';
import { laneIndex } from './gpu.ts';
import { eachLane } from './integer.ts';
import { oddCall, resultWidth } from './operands.ts';
import { uncomputed } from './uncomputed.ts';

const onWords = (count: number, compute: (b: Builder, ...words: Value[]) => Value): Intrinsic => ({
  signature: `i32${' i32'.repeat(count)}`,
  rule: eachLane(compute),
});

/** LLVM's verifier lets these have vectors, but no GPU has such an instruction. */
const onScalars =
  (rule: Rule): Rule =>
  (operation) => {
    if (operation.instruction.type.kind === 'vector') throw oddCall(operation);
    return rule(operation);
  };

const bitField = (signed: boolean): Intrinsic => ({
  signature: 'I I i32 i32',
  rule: onScalars(eachLane((b, x, offset, size) => extractField(b, signed, x, offset, shiftAmount(b, size, x.width)))),
});

const multiply24 = (signed: boolean): Intrinsic => ({
  signature: 'i32 i32 i32|I i32 i32',
  rule: onScalars((operation) => lanewise(operation, ([x, y]) => product24(operation.b, signed, x, y, resultWidth(operation)))),
});

const firstSignChange: Rule = (operation) => {
  if (resultWidth(operation) !== 32) throw oddCall(operation);
  return eachLane(findSignChange)(operation);
};

const sumOfDifferences = (terms: FieldTerms): Intrinsic =>
  onWords(3, (b, ...words) => sumOverFields(b, { signed: false, width: 32, clamp: false }, terms, words));

const dotProduct =
  (signed: boolean, size: number): Rule =>
  (operation) => {
    const { b, side } = operation;
    const lanes = operation.operands.flat();
    return [
      combine(b, side, lanes, (bits) => {
        const [x, y, addend, clamps] = b.split(b.join(bits), 32);
        const sum = (clamp: boolean): Value =>
          sumOverFields(b, { signed, width: 32, clamp }, products(size, signed), [x, y, addend]);
        return b.select(clamps, sum(true), sum(false));
      }),
    ];
  };

/** Each factor follows a constant that says if its fields are signed. */
const mixedDotProduct = (size: number): Intrinsic => ({
  signature: 'i32 i1! i32 i1! i32 i32 i1!',
  since: 15,
  rule: eachLane((b, firstSigned, x, secondSigned, y, addend, clamps) => {
    const terms = products(size, firstSigned.bits === 1n, secondSigned.bits === 1n);
    return sumOverFields(b, { signed: true, width: 32, clamp: clamps.bits === 1n }, terms, [x, y, addend]);
  }),
});

const lanesBelow = (first: number): Intrinsic => ({
  signature: 'i32 i32 i32',
  rule: (operation) =>
    eachLane((b, mask, addend) => b.add(addend, countLanesBelow(b, laneIndex(operation), mask, first)))(operation),
});

const ROWS: Rows = {
  ubfe: bitField(false),
  sbfe: bitField(true),
  'mul.u24': multiply24(false),
  'mul.i24': multiply24(true),
  'mulhi.u24': { ...onWords(2, (b, x, y) => highProduct24(b, false, x, y)), since: 14 },
  'mulhi.i24': { ...onWords(2, (b, x, y) => highProduct24(b, true, x, y)), since: 14 },
  perm: onWords(3, permuteBytes),
  alignbyte: onWords(3, alignBytes),
  sffbh: { signature: 'I I', rule: onScalars(firstSignChange) },
  'sad.u8': sumOfDifferences(differences(8)),
  'sad.hi.u8': sumOfDifferences(differences(8, 16)),
  'sad.u16': sumOfDifferences(differences(16)),
  sdot2: { signature: 'i32 v2i16 v2i16 i32 i1!', rule: dotProduct(true, 16) },
  udot2: { signature: 'i32 v2i16 v2i16 i32 i1!', rule: dotProduct(false, 16) },
  sdot4: { signature: 'i32 i32 i32 i32 i1!', rule: dotProduct(true, 8) },
  udot4: { signature: 'i32 i32 i32 i32 i1!', rule: dotProduct(false, 8) },
  sdot8: { signature: 'i32 i32 i32 i32 i1!', rule: dotProduct(true, 4) },
  udot8: { signature: 'i32 i32 i32 i32 i1!', rule: dotProduct(false, 4) },

  class: { signature: 'B F i32', accepts: ({ result }) => result.kind === 'int', rule: floatRule(FLOAT_FUNCTIONS['is.fpclass']) },
  ldexp: { signature: 'F F i32', until: 17, rule: floatRule(FLOAT_FUNCTIONS.ldexp) },
  'frexp.mant': { signature: 'F F', rule: floatRule(FLOAT_PAIRS.frexp[0]) },

  'mbcnt.lo': lanesBelow(0),
  'mbcnt.hi': lanesBelow(32),

  sudot4: mixedDotProduct(8),
  sudot8: mixedDotProduct(4),
  lerp: onWords(3, averageBytes),
  'msad.u8': sumOfDifferences(MASKED_DIFFERENCES),
  bitop3: {
    signature: 'I I I I i32!',
    since: 20,
    rule: onScalars(eachLane((b, x, y, z, table) => lookUpBits(b, b.zext(table, 8), [x, y, z], x.width))),
  },

  ...uncomputed('rsq.clamp log.clamp', 'F F'),
  ...uncomputed('tanh', 'F F', { since: 21 }),
  ...uncomputed('rcp.legacy rsq.legacy', 'f32 f32'),
  ...uncomputed('fdiv.fast', 'f32 f32 f32'),
  ...uncomputed('cubeid cubema cubesc cubetc', 'f32 f32 f32 f32'),
  ...uncomputed('qsad.pk.u16.u8 mqsad.pk.u16.u8', 'i64 i64 i32 i64'),
  ...uncomputed('mqsad.u32.u8', 'v4i32 i64 i32 v4i32'),
  ...uncomputed('prng.b32', 'i32 i32', { since: 20 }),
  ...uncomputed('s.wqm s.quadmask', 'ints ints', { since: 18 }),
  ...uncomputed('s.bitreplicate', 'i64 i32', { since: 18 }),

  ...uncomputed('wqm softwqm strict.wqm', 'T T'),
  ...uncomputed('wqm.vote', 'i1 i1'),
  ...uncomputed('is.shared is.private', 'i1 p0'),
  ...uncomputed('groupstaticsize', 'i32'),
  ...uncomputed('dispatch.id s.getpc', 'i64'),
  ...uncomputed('s.getreg', 'i32 i32!'),
};

export const AMDGPU_INTRINSICS: Rows = Object.fromEntries(Object.entries(ROWS).map(([name, row]) => [`amdgcn.${name}`, row]));
