// AMDGPU's intrinsics on the values of one work-item.
import type { Builder } from '../../../core/builder/builder.ts';
import { TRUE } from '../../../core/language/constant.ts';
import {
  alignBytes,
  countLanesBelow,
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

const bitField = (signed: boolean): Rule =>
  taking(
    [0, 32, 32],
    eachLane((b, x, offset, size) => extractField(b, signed, x, offset, shiftAmount(b, size, x.width))),
  );

const multiply24 =
  (signed: boolean): Rule =>
  (operation) =>
    onWords(2, (b, x, y) => product24(b, signed, x, y, resultWidth(operation)))(operation);

const sumOfDifferences = (size: number, shiftedBy = 0): Rule =>
  onWords(3, (b, ...words) => sumOverFields(b, { signed: false, width: 32, clamp: false }, differences(size, shiftedBy), words));

const dotProduct =
  (signed: boolean, size: number): Rule =>
  (operation) => {
    const { b, side } = operation;
    const lanes = operation.operands.flat();
    if (lanes.reduce((sum, { bits }) => sum + bits.width, 0) !== 97) throw oddCall(operation);
    return [
      combine(b, side, lanes, (bits) => {
        const [x, y, addend, clamps] = b.split(b.join(bits), 32);
        const sum = (clamp: boolean): Value =>
          sumOverFields(b, { signed, width: 32, clamp }, products(size, signed), [x, y, addend]);
        return b.select(clamps, sum(true), sum(false));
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

const lanesBelow =
  (first: number): Rule =>
  (operation) =>
    onWords(2, (b, mask, addend) => b.add(addend, countLanesBelow(b, laneIndex(operation), mask, first)))(operation);

const ballot: Rule = (operation) => {
  const width = resultWidth(operation);
  return taking(
    [1],
    eachLane((b, holds) => b.shl(b.zext(holds, width), b.zext(laneIndex(operation), width))),
  )(operation);
};

const ROWS: Rules = {
  ubfe: bitField(false),
  sbfe: bitField(true),
  'mul.u24': multiply24(false),
  'mul.i24': multiply24(true),
  'mulhi.u24': onWords(2, (b, x, y) => highProduct24(b, false, x, y)),
  'mulhi.i24': onWords(2, (b, x, y) => highProduct24(b, true, x, y)),
  perm: onWords(3, permuteBytes),
  alignbyte: onWords(3, alignBytes),
  sffbh: onWords(1, findSignChange),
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

  'mbcnt.lo': lanesBelow(0),
  'mbcnt.hi': lanesBelow(32),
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
