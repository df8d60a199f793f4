// Mixes for llc on a GPU: legal types, and the shapes that its combines, selection patterns and machine passes match.
import type { Weighted } from '../../random.ts';
import { COMPARISON_IDIOMS, CONNECTIVE_IDIOMS } from '../idioms/condition.ts';
import { INDEX_IDIOMS, INTEGER_ALGEBRA, INTEGER_INTRINSICS, SELECT_IDIOMS } from '../idioms/integer.ts';
import type { Mix, Recipe } from '../mix.ts';
import { conditionally, guarded, loop, phi } from '../productions/control.ts';
import { NEARBY_PRODUCTIONS } from '../productions/addresses.ts';
import { LOAD_PRODUCTIONS, MEMORY_STATEMENTS, storeValue } from '../productions/memory.ts';
import { buildFromLanes, combineLanes, VECTOR_PRODUCTIONS } from '../productions/vectors.ts';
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

const USUAL: Widths = [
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
const NARROW: Widths = [
  [4, [16, 32]],
  [2, [8, 32]],
  [1, [8, 16, 32]],
  [1, [32]],
];
const TABLES = [BYTE_IDIOMS, CARRY_IDIOMS, FIELD_IDIOMS, LOGIC_IDIOMS, PAIR_IDIOMS, PRODUCT_IDIOMS];

function settings({ random }: Recipe, widths: Widths): Partial<Mix> {
  return {
    widths: random.weighted(widths),
    floats: random.pick([['float'], ['float'], ['half'], ['double']]),
    space: random.pick([1, 1, 3, 0]),
    aligned: random.chance(0.8),
    // llc spends a millisecond on any function, so a larger one tries more patterns for little more.
    size: random.pick([5, 8, 14]),
    growthRate: random.pick([0.35, 0.55, 0.7]),
    flagRate: random.pick([0, 0, 0, 0.3]),
    attributeRate: random.pick([0, 0, 0, 0.2]),
    poisonLaneRate: random.pick([0, 0, 0.25]),
    // A second use is a call, and the simulator runs one function.
    extraUseRate: 0,
    undefRate: 0,
  };
}

/** One table, and sometimes another around it, since a pattern's operands decide what later passes fold. */
const around =
  (table: string, widths = USUAL): Theme =>
  (recipe) => {
    const { random } = recipe;
    recipe.idioms(table, 8, 8).maybe(0.4, () => recipe.idioms(random.pick(TABLES), 3));
    return { ...settings(recipe, widths), vectorRate: random.chance(0.15) ? 1 : 0, lanes: random.pick([2, 2, 4]) };
  };

const withBackground =
  (theme: Theme): Theme =>
  (recipe) => {
    recipe.idioms(recipe.random.pick(TABLES), 3);
    return { ...settings(recipe, USUAL), ...theme(recipe) };
  };

export const GPU_THEMES: Readonly<Record<string, Theme>> = {
  'gpu fields': around(FIELD_IDIOMS),
  'gpu bytes': around(BYTE_IDIOMS, NARROW),
  'gpu logic': around(LOGIC_IDIOMS),
  'gpu products': around(PRODUCT_IDIOMS),
  'gpu divisions': around(DIVISION_IDIOMS),
  'gpu carries': around(CARRY_IDIOMS),
  'gpu pairs': around(PAIR_IDIOMS, [
    [2, [32, 64]],
    [1, [64]],
  ]),
  'gpu peepholes': (recipe) => around(recipe.random.pick([INTEGER_ALGEBRA, INTEGER_INTRINSICS, SELECT_IDIOMS]))(recipe),
  'gpu conditions': (recipe) => ({
    ...around(recipe.random.pick([COMPARISON_IDIOMS, CONNECTIVE_IDIOMS]))(recipe),
    kinds: [
      [2, 'bool'],
      [1, 'int'],
    ],
  }),
  'gpu floats': (recipe) => {
    recipe.idioms(GPU_FLOAT_IDIOMS, 12, 12);
    const vectorRate = recipe.random.chance(0.15) ? 1 : 0;
    return {
      ...settings(recipe, USUAL),
      kinds: [
        [4, 'float'],
        [1, 'int'],
        [1, 'bool'],
      ],
      flagRate: 0,
      lanes: 2,
      vectorRate,
    };
  },
  'gpu vectors': withBackground((recipe) => {
    const { random } = recipe;
    recipe.some([...VECTOR_PRODUCTIONS, buildFromLanes, combineLanes], 4);
    const widths = random.pick([[16], [16, 32], [8, 16], [8, 32], [32], [32, 64]]);
    return { widths, lanes: random.pick([2, 2, 2, 3, 4, 4]), vectorRate: 0.8, unevenLaneRate: 0.8 };
  }),
  'gpu memory': withBackground((recipe) => {
    recipe.idioms(INDEX_IDIOMS, 2).some(LOAD_PRODUCTIONS, 6).doing(MEMORY_STATEMENTS, 4);
    recipe.some(NEARBY_PRODUCTIONS, 8, ['pointer']);
    return { statementRate: 0.5, reuseRate: 0.85, size: 6, vectorRate: recipe.random.pick([0, 0, 0.4]) };
  }),
  'gpu branches': withBackground((recipe) => {
    recipe.some([phi, phi, guarded], 4).maybe(0.25, () => recipe.doing([conditionally, storeValue]));
    return {
      kinds: [
        [4, 'int'],
        [1, 'bool'],
      ],
      reuseRate: 0.85,
      size: 8,
      vectorRate: recipe.random.chance(0.2) ? 0.7 : 0,
    };
  }),
  'gpu loops': withBackground((recipe) => {
    recipe.maybe(0.3, () => recipe.some([phi], 1));
    const centre: Mix['centre'] = (sketch, type) =>
      sketch.apply(sketch.random.pick(['add', 'xor']), [loop(sketch, type)!, sketch.value(type)]);
    return { centre, reuseRate: 0.85, size: 6 };
  }),
};
