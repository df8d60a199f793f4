// The numbers that shape generated programs. They are judgements, not fitted values. A change to one changes the
// programs that every seed gives.
import type { FloatName } from '../../llvm/types.ts';
import type { Weighted } from '../../core/random.ts';

/**
 * How often a feature is drawn, beside the others that make the same kind of value. Only ratios matter, so each is best
 * read against BASICS, which every mix has.
 */
export const Weight = {
  /** Plain integer operations and comparisons, so that any operand can be made. */
  BASICS: 1.5,
  /** Floats are slow to check, so they hardly appear unless a theme asks for them. */
  TRACE: 0.1,
  /** A loop or a phi inside a loop. Each level multiplies the steps that a check takes. */
  NESTED: 0.7,
  /** A feature that varies the surroundings of the subject, and is rarer than the basics. */
  GARNISH: 1,
  /** A feature that feeds the subject, about as often as the basics do. */
  MINOR: 2,
  /** Twice the basics: most operands have a shape that a pass knows. */
  SUPPORTING: 3,
  /** The subject, where it needs ordinary arithmetic between its parts, as loads, calls and phis do. */
  MAJOR: 4,
  /** The subject of a peephole: four idioms to one plain operation, so that idioms meet and still have plain operands. */
  LEADING: 6,
  /** The subject, where a chain of it is what passes match, as with GEPs. */
  DOMINANT: 8,
  /** The subject, where one plain operation in the chain already stops the rewrite, as in the index of a GEP. */
  EXCLUSIVE: 12,
} as const;

/** The most idioms that a mix draws from one table. The fewer they are, the more often two given ones meet. */
export const MostIdioms = { USUAL: 6, MORE: 8, BROAD: 10, BROADEST: 12 } as const;

/** The share of a list that one mix keeps. What a mix leaves out cannot get in the way of the rest. */
export const Kept = { PRODUCTIONS: 0.5, STATEMENTS: 0.6 } as const;

/** Values of `Mix.size`. Rewrites match a few instructions, and a small function is quick to check and to shrink. */
export const Size = {
  /** One instruction and an operand, where the centre of the function builds the rest. */
  TINY: 2,
  /** Code that is repeated for each lane. */
  LANE: 4,
  SMALL: 5,
  USUAL: 6,
  /** Room for a loop's body, or for values on both sides of a call. */
  ROOMY: 8,
  /** Room for two accesses and their addresses, or for both arms of a branch. */
  LARGE: 10,
} as const;

/** Values of `Mix.reuseRate` for themes whose faults need two instructions to share an operand or an address. */
export const Reuse = { HIGH: 0.85, HIGHEST: 0.9 } as const;

/** Values of `Mix.growthRate`: shallow operands leave room for statements, and deep ones make long chains. */
export const Growth = { SHALLOW: 0.35, DEEP: 0.7 } as const;

/** Values of `Mix.statementRate`, by how much of a theme is about effects. */
export const Statements = { FEW: 0.2, SOME: 0.3, HALF: 0.5, MOST: 0.6 } as const;

/** The share of a theme's mixes in which every value is a vector. It is highest where passes have vector forms of a rule. */
export const VectorMixes = { PEEPHOLES: 0.25, STRIDES: 0.2, ADDRESSES: 0.15, GPU: 0.15, LOOPS: 0.1 } as const;

/** The share of a theme's mixes that get a feature beside the subject. Most go without, so that the subject stays dense. */
export const Extra = {
  RARELY: 0.1,
  SELDOM: 0.15,
  AT_TIMES: 0.2,
  QUARTER: 0.25,
  OFTEN: 0.3,
  VERY_OFTEN: 0.4,
  MOSTLY: 0.7,
} as const;

/** What a mix draws where its theme has no opinion. It picks one entry of a list, so a repeated entry is likelier. */
export const USUAL = {
  /** Mostly `i8`, where random inputs and constants often hit the one value that matters. Pairs of widths allow casts. */
  widths: [
    [8, [8]],
    [3, [8, 16]],
    [3, [8, 32]],
    [3, [32]],
    [3, [32, 64]],
    [2, [8, 16, 32, 64]],
    [1, [64]],
    // Widths that the author of a rewrite may not have had in mind.
    [1, [4, 8]],
    [1, [2, 3]],
    [1, [5, 33]],
  ] satisfies Weighted<readonly number[]>,
  /** Narrow formats overflow and round on more of their inputs. */
  floats: [['float'], ['float'], ['half'], ['half'], ['double']] satisfies FloatName[][],
  /** Two lanes are the cheapest that can differ. Three is no power of two. */
  lanes: [2, 2, 2, 4, 4, 3],
  /** Few rewrites depend on the address space. */
  defaultSpaceChance: 0.8,
  /** Alignment lets passes do more, and its absence leaves more inputs defined. */
  alignedChance: 0.5,
  /** At most a half, so that an idiom's operands are often plain arguments. */
  growthRates: [0.2, 0.35, 0.5],
  /** From mostly independent operands to mostly shared ones. */
  reuseRates: [0.3, 0.6, 0.85],
  /** Low, since idioms bring their own constants and more would fold the function away. */
  constantRates: [0, 0.05, 0.2],
  /** A wrongly kept flag needs one instruction with it and another without. Many flags make most inputs poison. */
  flagRates: [0, 0.2, 0.3, 0.4, 0.5, 0.5, 0.8],
  /** Off in half of the mixes, since each attribute rules out inputs. */
  attributeRates: [0, 0, 0.1, 0.35],
  /** Mostly off, since a second use stops most peepholes. */
  extraUseRates: [0, 0, 0, 0.3],
  /** Many rewrites match splats only, and the others have separate code for uneven constants. */
  unevenLaneRates: [0, 0.3, 0.8],
  /** Matchers accept a poison lane in a splat, and the rewrite must then not spread it. */
  poisonLaneRates: [0, 0.25, 0.5],
  /** Rare, since faults with undef are of a known class and would crowd out the others. */
  undef: { chance: 0.03, rate: 0.08 },
  /** Arithmetic on `i1`, where 1 is also -1. It takes the place of comparisons, so few mixes have it. */
  booleanArithmetic: { chance: 0.08, rate: 0.5 },
  /** A near miss tests a rewrite's conditions. Much noise would keep it from firing. */
  noises: [0, 0.04, 0.12],
} as const;
