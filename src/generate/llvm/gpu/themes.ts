// Mixes for llc on a GPU: legal types, and the shapes that its combines, selection patterns and machine passes match.
import type { Weighted } from '../../../core/random.ts';
import { COMPARISON_IDIOMS, CONNECTIVE_IDIOMS } from '../idioms/condition.ts';
import { INDEX_IDIOMS, INTEGER_ALGEBRA, INTEGER_INTRINSICS, SELECT_IDIOMS } from '../idioms/integer.ts';
import type { Kind, Mix, Recipe } from '../mix.ts';
import { conditionally, guarded, loop, phi } from '../productions/control.ts';
import { NEARBY_PRODUCTIONS } from '../productions/addresses.ts';
import { LOAD_PRODUCTIONS, MEMORY_STATEMENTS, storeValue } from '../productions/memory.ts';
import { buildFromLanes, combineLanes, VECTOR_PRODUCTIONS } from '../productions/vectors.ts';
import { Extra, MostIdioms, Reuse, Size, Statements, VectorMixes, Weight } from '../weights.ts';
import {
  BYTE_IDIOMS,
  CARRY_IDIOMS,
  DIVISION_IDIOMS,
  FIELD_IDIOMS,
  GPU_FLOAT_IDIOMS,
  LOGIC_IDIOMS,
  PAIR_IDIOMS,
  PRODUCT_IDIOMS,
} from './idioms.ts';

type Theme = (recipe: Recipe) => Partial<Mix>;
type Widths = Weighted<readonly number[]>;

/** Registers have 32 bits, so most mixes have that width, alone or with one that is packed or split. Illegal ones are rare. */
const COMMON: Widths = [
  [4, [32]],
  [3, [16, 32]],
  [2, [8, 32]],
  [3, [32, 64]],
  [1, [16]],
  [1, [8, 16]],
  [1, [64]],
  [0.5, [24, 48]],
  [0.3, [64, 128]],
];
/** Byte selects and permutes take parts of one register. */
const NARROW: Widths = [
  [4, [16, 32]],
  [2, [8, 32]],
  [1, [8, 16, 32]],
  [1, [32]],
];
/** A 64-bit value is a pair of registers. */
const PAIRED: Widths = [
  [2, [32, 64]],
  [1, [64]],
];

/** What a mix for a GPU draws in place of the usual settings. A repeated entry is likelier. */
const GPU = {
  /** `float` has the most opcodes and modifiers. */
  floats: [['float'], ['float'], ['half'], ['double']],
  /** Global memory twice as often as LDS or a flat pointer. Each has its own instructions. */
  spaces: [1, 1, 3, 0],
  /** llc splits an unaligned access into bytes, which leaves little to merge. */
  alignedChance: 0.8,
  /** llc has a high fixed cost for each function, so a larger one tries more patterns for little more. */
  sizes: [5, 8, 14],
  /** Deeper than usual, since one machine instruction can cover three operations. */
  growthRates: [0.35, 0.55, 0.7],
  // Mostly off. Any machine code is right where the IR gives poison, so these three hide more faults than they show.
  flagRates: [0, 0, 0, 0.3],
  attributeRates: [0, 0, 0, 0.2],
  poisonLaneRates: [0, 0, 0.25],
  /** Packed instructions have two lanes. */
  lanes: [2, 2, 4],
} as const;

const VECTORS = {
  /** Mostly elements that share a register. */
  widths: [[16], [16, 32], [8, 16], [8, 32], [32], [32, 64]],
  /** Three lanes leave part of a register over. */
  lanes: [2, 2, 2, 3, 4, 4],
  /** The rest are scalars, to insert and extract. */
  rate: 0.8,
  /** A swap of two halves does not show on a splat. */
  unevenLaneRate: 0.8,
  /** Most mixes have scalars only, for llc to merge into wider accesses. */
  ratesInMemory: [0, 0, 0.4],
  /** A phi of vectors is split into registers, which a few mixes cover. */
  inBranches: { chance: 0.2, rate: 0.7 },
};

/** What each family returns: mostly its subject, and otherwise a kind that lives in other registers. */
const RESULTS = {
  conditions: [
    [2, 'bool'],
    [1, 'int'],
  ],
  floats: [
    [4, 'float'],
    [1, 'int'],
    [1, 'bool'],
  ],
  branches: [
    [4, 'int'],
    [1, 'bool'],
  ],
} satisfies Record<string, Weighted<Kind>>;

const TABLES = [BYTE_IDIOMS, CARRY_IDIOMS, FIELD_IDIOMS, LOGIC_IDIOMS, PAIR_IDIOMS, PRODUCT_IDIOMS];

function settings({ random }: Recipe, widths: Widths): Partial<Mix> {
  return {
    widths: random.weighted(widths),
    floats: random.pick(GPU.floats),
    space: random.pick(GPU.spaces),
    aligned: random.chance(GPU.alignedChance),

    size: random.pick(GPU.sizes),
    growthRate: random.pick(GPU.growthRates),
    flagRate: random.pick(GPU.flagRates),
    attributeRate: random.pick(GPU.attributeRates),
    poisonLaneRate: random.pick(GPU.poisonLaneRates),
    // A second use is a call, and the simulator runs one function.
    extraUseRate: 0,
    undefRate: 0,
  };
}

/** One table, and sometimes another around it, since a pattern's operands decide what later passes fold. */
const around =
  (table: string, widths = COMMON): Theme =>
  (recipe) => {
    const { random } = recipe;
    recipe
      .idioms(table, Weight.DOMINANT, MostIdioms.MORE)
      .maybe(Extra.VERY_OFTEN, () => recipe.idioms(random.pick(TABLES), Weight.SUPPORTING));
    return { ...settings(recipe, widths), vectorRate: random.chance(VectorMixes.GPU) ? 1 : 0, lanes: random.pick(GPU.lanes) };
  };

const withBackground =
  (theme: Theme): Theme =>
  (recipe) => {
    recipe.idioms(recipe.random.pick(TABLES), Weight.SUPPORTING);
    return { ...settings(recipe, COMMON), ...theme(recipe) };
  };

export const GPU_THEMES: Readonly<Record<string, Theme>> = {
  'gpu fields': around(FIELD_IDIOMS),
  'gpu bytes': around(BYTE_IDIOMS, NARROW),
  'gpu logic': around(LOGIC_IDIOMS),
  'gpu products': around(PRODUCT_IDIOMS),
  'gpu divisions': around(DIVISION_IDIOMS),
  'gpu carries': around(CARRY_IDIOMS),
  'gpu pairs': around(PAIR_IDIOMS, PAIRED),
  'gpu peepholes': (recipe) => around(recipe.random.pick([INTEGER_ALGEBRA, INTEGER_INTRINSICS, SELECT_IDIOMS]))(recipe),
  'gpu conditions': (recipe) => ({
    ...around(recipe.random.pick([COMPARISON_IDIOMS, CONNECTIVE_IDIOMS]))(recipe),
    kinds: RESULTS.conditions,
  }),
  'gpu floats': (recipe) => {
    recipe.idioms(GPU_FLOAT_IDIOMS, Weight.EXCLUSIVE, MostIdioms.BROADEST);
    const vectorRate = recipe.random.chance(VectorMixes.GPU) ? 1 : 0;
    return {
      ...settings(recipe, COMMON),
      kinds: RESULTS.floats,
      flagRate: 0,
      lanes: 2,
      vectorRate,
    };
  },
  'gpu vectors': withBackground((recipe) => {
    const { random } = recipe;
    recipe.some([...VECTOR_PRODUCTIONS, buildFromLanes, combineLanes], Weight.MAJOR);
    const widths = random.pick(VECTORS.widths);
    return { widths, lanes: random.pick(VECTORS.lanes), vectorRate: VECTORS.rate, unevenLaneRate: VECTORS.unevenLaneRate };
  }),
  'gpu memory': withBackground((recipe) => {
    recipe.idioms(INDEX_IDIOMS, Weight.MINOR).some(LOAD_PRODUCTIONS, Weight.LEADING).doing(MEMORY_STATEMENTS, Weight.MAJOR);
    recipe.some(NEARBY_PRODUCTIONS, Weight.DOMINANT, ['pointer']);
    return {
      statementRate: Statements.HALF,
      reuseRate: Reuse.HIGH,
      size: Size.USUAL,
      vectorRate: recipe.random.pick(VECTORS.ratesInMemory),
    };
  }),
  'gpu branches': withBackground((recipe) => {
    recipe.some([phi, phi, guarded], Weight.MAJOR).maybe(Extra.QUARTER, () => recipe.doing([conditionally, storeValue]));
    return {
      kinds: RESULTS.branches,
      reuseRate: Reuse.HIGH,
      size: Size.ROOMY,
      vectorRate: recipe.random.chance(VECTORS.inBranches.chance) ? VECTORS.inBranches.rate : 0,
    };
  }),
  'gpu loops': withBackground((recipe) => {
    recipe.maybe(Extra.OFTEN, () => recipe.some([phi], Weight.GARNISH));
    const centre: Mix['centre'] = (sketch, type) =>
      sketch.apply(sketch.random.pick(['add', 'xor']), [loop(sketch, type)!, sketch.value(type)]);
    return { centre, reuseRate: Reuse.HIGH, size: Size.USUAL };
  }),
};
