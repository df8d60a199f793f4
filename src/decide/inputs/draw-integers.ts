// Integers worth trying, as sums of a few terms. One table row says which, so a draw takes no branch.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { type Dice, isSmall, trialBits } from './dice.ts';

/** `short` has a random length, `pooled` and `other` are the programs' constants, and `sign` is the least signed value. */
const TERMS = ['one', 'random', 'short', 'power', 'pooled', 'other', 'earlier', 'small', 'sign'] as const;
type Recipe = Partial<Record<(typeof TERMS)[number], number>>;

const withNeighbours = (weight: number, recipe: Recipe): [number, Recipe][] => [
  [weight, recipe],
  [weight / 4, { ...recipe, one: 1 }],
  [weight / 4, { ...recipe, one: -1 }],
];

/** The weights sum to the table's capacity. */
const WEIGHTED: readonly [number, Recipe][] = [
  [36, { random: 1 }],
  [12, { short: 1 }],
  [8, { short: -1 }],
  // Zero and all ones let another operand through, so they make comparisons of several inputs come out equal.
  [22, {}],
  [8, { one: -1 }],
  [4, { one: 1 }],
  [10, { small: 1 }],
  [4, { small: -1 }],
  [6, { sign: 1 }],
  [6, { sign: 1, one: -1 }],
  [2, { sign: 1, small: 1 }],
  [4, { sign: 1, small: -1 }],
  [10, { power: 1 }],
  [6, { power: 1, one: -1 }],
  [4, { power: -1 }],
  [2, { power: -1, one: -1 }],
  [2, { power: 1, one: 1 }],
  ...withNeighbours(44, { pooled: 1 }),
  [4, { pooled: -1 }],
  [2, { pooled: -1, one: -1 }],
  [2, { pooled: 1, small: 1 }],
  [2, { pooled: 1, small: -1 }],
  [2, { pooled: 1, sign: 1 }],
  [2, { pooled: 1, power: 1 }],
  [2, { pooled: 1, other: 1 }],
  [2, { pooled: 1, other: -1 }],
  ...withNeighbours(8, { earlier: 1 }),
  [2, { earlier: -1 }],
  [2, { earlier: -1, one: -1 }],
  [4, { earlier: -1, pooled: 1 }],
  [4, { earlier: 1, pooled: 1 }],
  [2, { earlier: -1, sign: 1 }],
];

const RECIPES: Table = { name: 'integer recipes', fields: TERMS.length, capacity: 256 };

export function fillRecipes(storage: Storage): void {
  const rows = WEIGHTED.flatMap(([weight, recipe]) => new Array<Recipe>(weight).fill(recipe));
  if (rows.length !== RECIPES.capacity) throw new Error(`the weights of integer recipes sum to ${rows.length}`);
  rows.forEach((recipe, row) =>
    TERMS.forEach((term, field) => recipe[term] && storage.write(RECIPES, row, field, BigInt(recipe[term]))),
  );
}

/** Bits above the width are arbitrary. */
export function drawInteger(b: Builder, dice: Dice, width: Value): Value {
  const small = b.lshr(dice.bits(5), b.and(trialBits(b, 0, 2), 63));
  return b.either(
    isSmall(b),
    () => [small],
    () => {
      const row = dice.bits(8);
      const one = constant(64, 1);
      const power = b.shl(one, b.and(dice.below(width), 63));
      const [pooled, other, earlier] = [dice.pooled(), dice.pooled(), dice.earlier()];
      const random = dice.bits(64);
      const short = b.and(random, b.sub(b.add(power, power), 1));
      const terms = { one, random, short, power, pooled, other, earlier, small, sign: b.shl(one, b.and(b.sub(width, 1), 63)) };
      return [
        TERMS.map((term, field) => b.mul(terms[term], b.read(RECIPES, row, field))).reduce((sum, term) => b.add(sum, term)),
      ];
    },
  )[0];
}
