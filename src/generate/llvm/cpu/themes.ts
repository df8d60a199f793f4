// Mixes for llc on a processor. Each has a subject, and types of one shape: legal or odd, scalar or vector.
import type { Weighted } from '../../../core/random.ts';
import {
  BYTE_IDIOMS,
  CARRY_IDIOMS,
  DIVISION_IDIOMS,
  FIELD_IDIOMS,
  LOGIC_IDIOMS,
  PAIR_IDIOMS,
  PRODUCT_IDIOMS,
} from '../gpu/idioms.ts';
import { COMPARISON_IDIOMS, CONNECTIVE_IDIOMS } from '../idioms/condition.ts';
import { INTEGER_ALGEBRA, INTEGER_INTRINSICS, SELECT_IDIOMS } from '../idioms/integer.ts';
import type { Kind, Mix, Recipe } from '../mix.ts';
import { NEARBY_PRODUCTIONS } from '../productions/addresses.ts';
import { callForEffect, callForValue } from '../productions/calls.ts';
import { conditionally, guarded, loop, phi } from '../productions/control.ts';
import { LOAD_PRODUCTIONS, loaded, MEMORY_STATEMENTS, storeValue } from '../productions/memory.ts';
import { buildFromLanes, combineLanes, VECTOR_PRODUCTIONS } from '../productions/vectors.ts';
import { Extra, MostIdioms, Reuse, Size, Statements, Weight } from '../weights.ts';
import { BIT_IDIOMS, CONVERSION_IDIOMS, FLAG_IDIOMS, SWAP_IDIOMS, WIDENING_IDIOMS } from './idioms.ts';
import { addressingMode, atomicUpdate, MASK_PRODUCTIONS, neighbours, SHUFFLE_PRODUCTIONS } from './productions.ts';

type Theme = (recipe: Recipe) => Partial<Mix>;

/** Each is promoted, legal or split in its own way. */
const SCALAR_WIDTHS: Weighted<readonly number[]> = [
  [4, [32, 64]],
  [2, [8, 32]],
  [2, [16, 32]],
  [2, [8, 16, 32, 64]],
  [1, [8, 16]],
  [1.5, [64, 128]],
  [0.3, [128, 256]],
  // Types that the legaliser must repair, where the bits above a value are easily forgotten.
  [0.7, [3, 7, 32]],
  [0.7, [24, 48, 64]],
  [0.5, [17, 33]],
  [0.5, [32, 65, 96]],
];
const LANE_WIDTHS: Weighted<readonly number[]> = [
  [3, [8, 16]],
  [3, [16, 32]],
  [3, [32, 64]],
  [2, [8, 32]],
  [1, [8, 16, 32, 64]],
  [0.5, [4, 8, 24]],
];
/** Of a vector of the mix's widest lanes. The model's cost grows with the lanes, so the long ones are rare. */
const VECTOR_BITS: Weighted<number> = [
  [1, 64],
  [4, 128],
  [3, 256],
  [1, 512],
];
const ODD_LANES = { chance: 0.12, counts: [1, 2, 3, 3, 5, 6] };
const MOST_LANES = 32;

/** What a mix for a processor draws in place of the usual settings. A repeated entry is likelier. */
const CPU = {
  floats: [['float'], ['float'], ['double'], ['double'], ['half']],
  /** llc has a fixed cost for each function, so a larger one tries more patterns for little more. */
  sizes: [4, 6, 9, 13],
  furtherComputations: [0, 1, 2, 3],
  growthRates: [0.35, 0.55, 0.7],
  // Mostly off. Any code is right where the IR gives poison, so these three hide more faults than they show.
  flagRates: [0, 0, 0, 0.3],
  attributeRates: [0, 0, 0, 0.15],
  poisonLaneRates: [0, 0, 0.25],
  /** A second use keeps a value alive across a call, and stops the folds that ask for one use. */
  extraUseRates: [0, 0, 0, 0.3],
  /** Where a theme is about scalars and vectors alike. */
  vectorChance: 0.4,
  /** The rest are scalars, to insert and extract. */
  vectorRate: 0.85,
} as const;

const RESULTS = {
  conditions: [
    [2, 'bool'],
    [1, 'int'],
  ],
  conversions: [
    [3, 'float'],
    [3, 'int'],
    [1, 'bool'],
  ],
  any: [
    [6, 'int'],
    [1, 'bool'],
    [1, 'float'],
  ],
} satisfies Record<string, Weighted<Kind>>;

const TABLES = [
  BIT_IDIOMS,
  SWAP_IDIOMS,
  FLAG_IDIOMS,
  WIDENING_IDIOMS,
  FIELD_IDIOMS,
  CARRY_IDIOMS,
  LOGIC_IDIOMS,
  INTEGER_INTRINSICS,
];

function settings({ random }: Recipe, vectorChance: number): Partial<Mix> {
  const hasVectors = random.chance(vectorChance);
  const widths = random.weighted(hasVectors ? LANE_WIDTHS : SCALAR_WIDTHS);
  const fitting = 2 ** Math.max(1, Math.floor(Math.log2(random.weighted(VECTOR_BITS) / random.pick(widths))));
  return {
    widths,
    lanes: random.chance(ODD_LANES.chance) ? random.pick(ODD_LANES.counts) : Math.min(fitting, MOST_LANES),
    vectorRate: hasVectors ? CPU.vectorRate : 0,
    floats: random.pick(CPU.floats),
    size: random.pick(CPU.sizes),
    growthRate: random.pick(CPU.growthRates),
    flagRate: random.pick(CPU.flagRates),
    attributeRate: random.pick(CPU.attributeRates),
    poisonLaneRate: random.pick(CPU.poisonLaneRates),
    extraUseRate: random.pick(CPU.extraUseRates),
    undefRate: 0,
  };
}

/** Some computations, joined so that a fault in any of them shows. Checking a small function of scalars is mostly fixed cost. */
const severalJoined: Mix['centre'] = (sketch, type) => {
  if (type.kind !== 'int' || type.width === 1) return undefined;
  const { random, mix } = sketch;
  let joined = sketch.compute(type);
  for (let more = random.pick(CPU.furtherComputations); more > 0; more--) {
    sketch.fuel = random.between(mix.size >> 1, mix.size);
    joined = sketch.apply(random.pick(['add', 'sub', 'xor']), [joined, sketch.compute(type)]);
  }
  return joined;
};

/** One of the tables, and sometimes another around it. Operands come from memory at times, since instructions fold loads. */
const around =
  (tables: readonly string[], vectorChance: number = CPU.vectorChance, kinds?: Weighted<Kind>): Theme =>
  (recipe) => {
    const { random } = recipe;
    recipe
      .idioms(random.pick(tables), Weight.DOMINANT, MostIdioms.MORE)
      .maybe(Extra.VERY_OFTEN, () => recipe.idioms(random.pick(TABLES), Weight.SUPPORTING))
      .maybe(Extra.SELDOM, () => recipe.some([loaded], Weight.MINOR).some(NEARBY_PRODUCTIONS, Weight.EXCLUSIVE, ['pointer']));
    return { ...settings(recipe, vectorChance), centre: severalJoined, ...(kinds && { kinds }) };
  };

const withBackground =
  (vectorChance: number, theme: Theme): Theme =>
  (recipe) => {
    recipe.idioms(recipe.random.pick(TABLES), Weight.SUPPORTING);
    return { ...settings(recipe, vectorChance), kinds: RESULTS.any, ...theme(recipe) };
  };

export const CPU_THEMES: Readonly<Record<string, Theme>> = {
  'cpu bit fields': around([BIT_IDIOMS, BIT_IDIOMS, FIELD_IDIOMS], Extra.AT_TIMES),
  'cpu byte swaps': around([SWAP_IDIOMS, SWAP_IDIOMS, BYTE_IDIOMS], Extra.AT_TIMES),
  'cpu carries': around([FLAG_IDIOMS, CARRY_IDIOMS, PAIR_IDIOMS], Extra.RARELY),
  'cpu selects': around([FLAG_IDIOMS, SELECT_IDIOMS]),
  'cpu comparisons': around([COMPARISON_IDIOMS, CONNECTIVE_IDIOMS], CPU.vectorChance, RESULTS.conditions),
  'cpu products': around([PRODUCT_IDIOMS, DIVISION_IDIOMS], Extra.OFTEN),
  'cpu algebra': around([INTEGER_ALGEBRA, INTEGER_INTRINSICS, LOGIC_IDIOMS]),
  'cpu widening': around([WIDENING_IDIOMS], Extra.MOSTLY),
  'cpu conversions': around([CONVERSION_IDIOMS], CPU.vectorChance, RESULTS.conversions),
  'cpu shuffles': withBackground(1, (recipe) => {
    recipe.some(SHUFFLE_PRODUCTIONS, Weight.DOMINANT).maybe(Extra.OFTEN, () => recipe.some([loaded], Weight.MINOR));
    recipe.maybe(Extra.VERY_OFTEN, () => recipe.some(VECTOR_PRODUCTIONS, Weight.MAJOR));
    return {};
  }),
  'cpu lanes': withBackground(1, (recipe) => {
    recipe.some([...VECTOR_PRODUCTIONS, buildFromLanes, combineLanes], Weight.LEADING);
    return { lanes: recipe.random.pick([2, 3, 4, 4, 8]) };
  }),
  'cpu reductions': withBackground(1, (recipe) => {
    recipe.some(MASK_PRODUCTIONS, Weight.LEADING).maybe(Extra.VERY_OFTEN, () => recipe.some(SHUFFLE_PRODUCTIONS, Weight.MINOR));
    return { vectorRate: Extra.AT_TIMES, kinds: RESULTS.conditions };
  }),
  'cpu memory': withBackground(Extra.OFTEN, (recipe) => {
    recipe
      .some([...LOAD_PRODUCTIONS, atomicUpdate], Weight.LEADING)
      .doing([...MEMORY_STATEMENTS, neighbours, neighbours], Weight.MAJOR);
    recipe.some([...NEARBY_PRODUCTIONS, addressingMode, addressingMode], Weight.EXCLUSIVE, ['pointer']);
    return { statementRate: Statements.HALF, reuseRate: Reuse.HIGH, size: Size.ROOMY };
  }),
  'cpu branches': withBackground(Extra.RARELY, (recipe) => {
    recipe.idioms(recipe.random.pick([COMPARISON_IDIOMS, CONNECTIVE_IDIOMS, FLAG_IDIOMS]), Weight.MAJOR);
    recipe.some([phi, phi, guarded], Weight.LEADING).maybe(Extra.QUARTER, () => recipe.doing([conditionally, storeValue]));
    return { reuseRate: Reuse.HIGH, statementRate: Statements.FEW, size: Size.LARGE };
  }),
  'cpu loops': withBackground(Extra.RARELY, (recipe) => {
    recipe.maybe(Extra.OFTEN, () => recipe.some([phi, loop], Weight.NESTED));
    const centre: Mix['centre'] = (sketch, type) => {
      const result = loop(sketch, type)!;
      return type.kind === 'int'
        ? sketch.apply(sketch.random.pick(['add', 'xor', 'urem']), [result, sketch.value(type)])
        : result;
    };
    return { centre, reuseRate: Reuse.HIGH, size: Size.ROOMY };
  }),
  'cpu calls': withBackground(Extra.OFTEN, (recipe) => {
    recipe.some([callForValue], Weight.MAJOR).some([phi, loaded], Weight.MINOR).doing([callForEffect, storeValue]);
    return { statementRate: Statements.SOME, reuseRate: Reuse.HIGHEST, size: Size.ROOMY };
  }),
};
