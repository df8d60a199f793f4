// AMDGPU's intrinsics on the values of one work-item.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import { absoluteDifference, extend, findBit, saturate } from '../../../core/integer/functions.ts';
import type { Value } from '../../../core/language/program.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { FLOAT_FUNCTIONS, FLOAT_PAIRS } from '../values/float/functions.ts';
import { floatRule } from '../instructions/floats.ts';
import { combine, type Rule } from '../instructions/operation.ts';
import { laneIndex } from './gpu.ts';
import { eachLane } from './integer.ts';
import { allNamed, calleeName, oddCall, resultWidth, type Rules } from './operands.ts';
import { notComputed } from './uncomputed.ts';

/** Takes the call only if its operands have these widths; 0 stands for the result's. */
const taking =
  (widths: readonly number[], rule: Rule): Rule =>
  (operation) => {
    const { operands } = operation;
    const fits = (width: number, at: number): boolean => operands[at][0]?.bits.width === (width || resultWidth(operation));
    if (operands.length !== widths.length || !widths.every(fits)) throw oddCall(operation);
    return rule(operation);
  };

const onWords = (count: number, compute: (b: Builder, ...words: Value[]) => Value): Rule =>
  taking(new Array<number>(count).fill(32), eachLane(compute));

const extractField = (shift: 'lshr' | 'ashr'): Rule =>
  taking(
    [0, 32, 32],
    eachLane((b, x, ...place) => {
      const [offset, size] = place.map((word) => b.and(b.zext(word, x.width), x.width - 1));
      const unused = b.sub(constant(x.width, x.width), size);
      return b[shift](b.shl(b[shift](x, offset), unused), unused);
    }),
  );

const product24 = (b: Builder, signed: boolean, x: Value, y: Value): Value =>
  b.mul(extend(b, signed, b.zext(x, 24), 64), extend(b, signed, b.zext(y, 24), 64));

const multiply24 =
  (signed: boolean, low: number): Rule =>
  (operation) =>
    onWords(2, (b, x, y) => b.zext(b.lshr(product24(b, signed, x, y), low), resultWidth(operation)))(operation);

function permuteBytes(b: Builder, high: Value, low: Value, selectors: Value): Value {
  const bytes = b.concat(high, low);
  return b.join(
    b.split(selectors, 8).map((selector) => {
      const index = b.zext(selector, 64);
      const sign = b.sext(b.bit(b.lshr(bytes, b.shl(b.and(index, 3), 4)), 15), 8);
      const special = b.select(b.ult(selector, 12), sign, b.sext(b.ne(selector, 12), 8));
      return b.select(b.ult(selector, 8), b.zext(b.lshr(bytes, b.shl(index, 3)), 8), special);
    }),
  );
}

const sumOfDifferences = (size: number, shift = 0): Rule =>
  onWords(3, (b, x, y, addend) => {
    const others = b.split(y, size);
    const differences = b.split(x, size).map((part, at) => b.zext(absoluteDifference(b, part, others[at]), 32));
    return differences.reduce((sum, difference) => b.add(sum, b.shl(difference, shift)), addend);
  });

const dotProduct =
  (signed: boolean, size: number): Rule =>
  (operation) => {
    const { b, side } = operation;
    const lanes = operation.operands.flat();
    if (lanes.reduce((sum, { bits }) => sum + bits.width, 0) !== 97) throw oddCall(operation);
    return [
      combine(b, side, lanes, (bits) => {
        const [x, y, addend, clamps] = b.split(b.join(bits), 32);
        const [left, right] = [x, y].map((word) => b.split(word, size).map((part) => extend(b, signed, part, 64)));
        const sum = left.reduce((total, part, at) => b.add(total, b.mul(part, right[at])), extend(b, signed, addend, 64));
        return b.select(clamps, saturate(b, signed, sum, 32), b.zext(sum, 32));
      }),
    ];
  };

/** A wave with one active lane is a real one, so a fault in it counts. Against machine code, other lanes run too. */
const inLoneLane =
  (rule: Rule): Rule =>
  (operation) => {
    if (operation.context.host.lane?.alone === false) return notComputed(operation);
    approximatedIf(operation.b, operation.side, TRUE, `@${calleeName(operation)}`);
    return rule(operation);
  };

const countLanesBelow =
  (first: number): Rule =>
  (operation) =>
    onWords(2, (b, mask, addend) => {
      const below = b.sub(b.shl(constant(64, 1), b.zext(laneIndex(operation), 64)), 1);
      return b.add(addend, b.count('popcount', b.and(mask, b.extract(below, first, 32))));
    })(operation);

const ballot: Rule = (operation) => {
  const width = resultWidth(operation);
  return taking(
    [1],
    eachLane((b, holds) => b.shl(b.zext(holds, width), b.zext(laneIndex(operation), width))),
  )(operation);
};

const ROWS: Rules = {
  ubfe: extractField('lshr'),
  sbfe: extractField('ashr'),
  'mul.u24': multiply24(false, 0),
  'mul.i24': multiply24(true, 0),
  'mulhi.u24': multiply24(false, 32),
  'mulhi.i24': multiply24(true, 32),
  perm: onWords(3, permuteBytes),
  alignbyte: onWords(3, (b, high, low, count) => b.zext(b.lshr(b.concat(high, low), b.zext(b.shl(b.and(count, 3), 3), 64)), 32)),
  sffbh: onWords(1, (b, x) => findBit(b, 'clz', b.xor(x, b.ashr(x, 31)))),
  'sad.u8': sumOfDifferences(8),
  'sad.hi.u8': sumOfDifferences(8, 16),
  'sad.u16': sumOfDifferences(16),
  sdot2: dotProduct(true, 16),
  udot2: dotProduct(false, 16),
  sdot4: dotProduct(true, 8),
  udot4: dotProduct(false, 8),
  sdot8: dotProduct(true, 4),
  udot8: dotProduct(false, 4),

  class: floatRule(FLOAT_FUNCTIONS['is.fpclass']),
  ldexp: taking([0, 32], floatRule(FLOAT_FUNCTIONS.ldexp)),
  'frexp.mant': taking([0], floatRule(FLOAT_PAIRS.frexp[0])),

  'mbcnt.lo': countLanesBelow(0),
  'mbcnt.hi': countLanesBelow(32),
  ballot: inLoneLane(ballot),
  readfirstlane: inLoneLane(({ operands }) => operands[0]),

  ...allNamed(
    'rcp rcp.legacy rsq rsq.legacy rsq.clamp sqrt sin cos tanh log log.clamp exp2 fract frexp.exp fmed3 fmul.legacy fma.legacy ' +
      'fmad.ftz fdiv.fast div.scale div.fmas div.fixup trig.preop cubeid cubema cubesc cubetc fdot2 sudot4 sudot8 lerp msad.u8 ' +
      'qsad.pk.u16.u8 mqsad.pk.u16.u8 mqsad.u32.u8 ' +
      'prng.b32 bitop3 s.wqm s.quadmask s.bitreplicate wavefrontsize icmp fcmp readlane update.dpp ds.bpermute permlane16 ' +
      'permlanex16 permlane64 wqm softwqm wwm strict.wwm strict.wqm wqm.vote set.inactive inverse.ballot is.shared is.private ' +
      'groupstaticsize dispatch.id s.getreg s.getpc',
    notComputed,
  ),
};

export const AMDGPU_INTRINSICS: Rules = Object.fromEntries(Object.entries(ROWS).map(([name, rule]) => [`amdgcn.${name}`, rule]));
