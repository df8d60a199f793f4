// Swarm testing: each batch of programs uses a few features only, so that they meet each other often, and so that no
// one fault is within reach of every batch. weights.ts has the numbers, with their reasons.
import type { Operand } from '../../llvm/ir.ts';
import type { FloatName, Type } from '../../llvm/types.ts';
import type { Random, Weighted } from '../../core/random.ts';
import { CPU_THEMES } from './cpu/themes.ts';
import type { Dialect } from './dialect.ts';
import { GPU_THEMES } from './gpu/themes.ts';
import { Idiom } from './idiom.ts';
import { COMPARISON_IDIOMS, CONDITION_BASICS, CONNECTIVE_IDIOMS } from './idioms/condition.ts';
import { FLOAT_BASICS, FLOAT_IDIOMS } from './idioms/float.ts';
import { INDEX_IDIOMS, INTEGER_ALGEBRA, INTEGER_BASICS, INTEGER_INTRINSICS, SELECT_IDIOMS } from './idioms/integer.ts';
import { assumed, conditionally, guarded, loop, phi } from './productions/control.ts';
import {
  ADDRESS_PRODUCTIONS,
  comparePointers,
  indexedAddress,
  POINTER_PRODUCTIONS,
  pointerDistance,
} from './productions/addresses.ts';
import { callForEffect, callForValue } from './productions/calls.ts';
import { LOAD_PRODUCTIONS, loaded, MEMORY_STATEMENTS, siblingAccesses, storeValue } from './productions/memory.ts';
import { buildFromLanes, combineLanes, storeLanes, VECTOR_PRODUCTIONS } from './productions/vectors.ts';
import type { Sketch } from './sketch.ts';
import { compileTemplates, type Role, type Template } from './template.ts';
import { Extra, Growth, Kept, MostIdioms, Reuse, Size, Statements, USUAL, VectorMixes, Weight } from './weights.ts';
import { NEW_SYNTAX_SINCE } from '../../llvm/releases.ts';
import { RECENT_INTEGER_PRODUCTIONS, RECENT_STATEMENTS } from './productions/recent.ts';

export type Kind = 'int' | 'bool' | 'float' | 'pointer';

/** Emits a value of the type. It gives undefined, having emitted nothing, for a type that it cannot make. */
export type Production = (sketch: Sketch, type: Type) => Operand | undefined;
export type Statement = (sketch: Sketch) => void;

/** A rate is a probability. */
export interface Mix {
  readonly dialect: Dialect;
  readonly widths: readonly number[];
  readonly floats: readonly FloatName[];
  /** The length of every vector. */
  readonly lanes: number;
  /** The address space of pointers. */
  readonly space: number;
  /** Accesses claim the alignment of their type, and not just 1. */
  readonly aligned: boolean;
  /** What the function returns, and what other values of no given type are. */
  readonly kinds: Weighted<Kind>;
  readonly productions: Readonly<Record<Kind, Weighted<Production>>>;
  /** Idioms for productions that supply the variables themselves. */
  readonly laneTemplates: Readonly<Record<Kind, readonly Template[]>>;
  readonly statements: Weighted<Statement>;
  /** What the function is built around, if not any production. */
  readonly centre: Production | undefined;
  /** About the most instructions in a function. */
  readonly size: number;
  /** That a value of no given type is a vector. */
  readonly vectorRate: number;
  /** That a store, a call or the like comes before an instruction. */
  readonly statementRate: number;
  /** That an operand is computed, and is not a leaf. */
  readonly growthRate: number;
  /** That a leaf is an earlier value, and not a new argument. */
  readonly reuseRate: number;
  /** That a leaf is a constant. */
  readonly constantRate: number;
  /** That an instruction has a flag such as `nsw`. */
  readonly flagRate: number;
  /** That a value has attributes, or a load has metadata. */
  readonly attributeRate: number;
  /** That some value of the function is also passed to an unknown callee. */
  readonly extraUseRate: number;
  /** That the lanes of a vector constant differ. */
  readonly unevenLaneRate: number;
  /** That a vector constant has a poison lane. */
  readonly poisonLaneRate: number;
  /** That a leaf is `undef` or `poison`. */
  readonly undefRate: number;
  /** That an `i1` is made by arithmetic, like any other integer. */
  readonly booleanArithmeticRate: number;
  /** Of a departure from an idiom, at each of its parts. */
  readonly noise: number;
}

const KINDS: readonly Kind[] = ['int', 'bool', 'float', 'pointer'];
const KIND_OF_ROLE: Partial<Record<Role, Kind>> = { x: 'int', c: 'bool', f: 'float' };

/** In operations. A lane's idiom is repeated for every lane. */
const LARGEST_LANE_IDIOM = 3;
/** From one idiom alone to a few that feed each other. */
const PEEPHOLE_SIZES = [2, 4, 4, 6, 8];
/** From one GEP with its index to a chain of them. */
const ADDRESS_SIZES = [3, 5, 8];
/** High, since a constant leaves an extended index only if each step has `nsw` or `nuw`. */
const INDEX_FLAG_RATES = [0.4, 0.7, 0.9];
/** Two and four limbs, beside one limb, and widths that fill no limb. */
const WIDE_WIDTHS = [[128], [256], [64, 128], [64, 256], [65, 96]];
/** The elements and lengths that the vectorisers find worthwhile. */
const LANE_WIDTHS = [[8, 32], [32], [16, 32], [32, 64]];
const LANE_COUNTS = [2, 4, 4];
/** Inserts, extracts and reductions need scalars beside the vectors, and mixed accesses need both at one address. */
const VECTOR_RATES = { vectors: 0.75, lanes: 0.5, memory: [0, 0, 0.4] };
/** What a pass may do around an unknown call follows from the attributes, so every such mix has them. */
const CALL_ATTRIBUTE_RATE = 0.3;

/** What each family returns: mostly its subject, and otherwise a comparison or a conversion, which folds in other ways. */
const RESULTS = {
  integers: [
    [3, 'int'],
    [1, 'bool'],
  ],
  backgroundFloats: [
    [3, 'float'],
    [1, 'bool'],
  ],
  floats: [
    [5, 'float'],
    [2, 'bool'],
    [0.5, 'int'],
  ],
  pointers: [
    [2, 'bool'],
    [1, 'int'],
    [1, 'pointer'],
  ],
  memory: [
    [8, 'int'],
    [1, 'float'],
    [1, 'pointer'],
  ],
} satisfies Record<string, Weighted<Kind>>;

const only = (kind: Kind): Weighted<Kind> => [[1, kind]];

/** By table and LLVM version. */
const compiled = new Map<string, Template[][]>();

function templatesOf(table: string, dialect: Dialect): readonly Template[] {
  const byVersion = compiled.get(table) ?? [];
  compiled.set(table, byVersion);
  const isReadable = ({ nodes }: Template): boolean =>
    nodes.every(({ kind, choices }) => kind !== 'operation' || choices.some((name) => dialect.knows(name)));
  const role = table === FLOAT_BASICS || table === FLOAT_IDIOMS ? 'f' : 'x';
  byVersion[dialect.version] ??= compileTemplates(table, role).filter(isReadable);
  return byVersion[dialect.version];
}

/** Collects the features of one mix. */
export class Recipe {
  readonly random: Random;
  readonly dialect: Dialect;
  readonly productions: Record<Kind, [number, Production][]> = { int: [], bool: [], float: [], pointer: [] };
  readonly laneTemplates: Record<Kind, Template[]> = { int: [], bool: [], float: [], pointer: [] };
  readonly statements: [number, Statement][] = [];

  constructor(random: Random, dialect: Dialect) {
    this.random = random;
    this.dialect = dialect;
  }

  /** A few idioms of the table, which share the weight. */
  idioms(table: string, weight: number, most: number = MostIdioms.USUAL): this {
    const templates = templatesOf(table, this.dialect);
    const count = this.random.between(2, most);
    for (let drawn = 0; drawn < count; drawn++) {
      const template = this.random.pick(templates);
      const kind = KIND_OF_ROLE[template.root.role]!;
      this.productions[kind].push([weight / count, (sketch, type) => Idiom.of(sketch, template, type)?.build()]);
      if (template.size <= LARGEST_LANE_IDIOM) this.laneTemplates[kind].push(template);
    }
    return this;
  }

  some(productions: readonly Production[], weight: number, kinds = KINDS): this {
    const chosen = this.random.subset(productions, Kept.PRODUCTIONS);
    for (const kind of kinds) for (const production of chosen) this.productions[kind].push([weight / chosen.length, production]);
    return this;
  }

  doing(statements: readonly Statement[], weight: number = Weight.GARNISH): this {
    const chosen = this.random.subset(statements, Kept.STATEMENTS);
    for (const statement of chosen) this.statements.push([weight / chosen.length, statement]);
    return this;
  }

  maybe(probability: number, add: () => unknown): this {
    if (this.random.chance(probability)) add();
    return this;
  }

  /** A background for themes that are about something else. */
  scalars(weight: number): Partial<Mix> {
    const table = this.random.pick([
      INTEGER_ALGEBRA,
      INTEGER_INTRINSICS,
      SELECT_IDIOMS,
      COMPARISON_IDIOMS,
      CONNECTIVE_IDIOMS,
      FLOAT_IDIOMS,
    ]);
    this.idioms(INTEGER_BASICS, weight).maybe(Extra.MOSTLY, () => this.idioms(table, weight));
    if (table !== FLOAT_IDIOMS) return { kinds: RESULTS.integers };
    this.idioms(FLOAT_BASICS, weight * 2, MostIdioms.BROAD);
    return { kinds: RESULTS.backgroundFloats };
  }
}

const peephole =
  (table: string, kinds: Weighted<Kind>) =>
  (recipe: Recipe): Partial<Mix> => {
    recipe
      .idioms(table, Weight.LEADING, MostIdioms.BROAD)
      .maybe(Extra.RARELY, () => recipe.some([assumed, guarded, phi], Weight.GARNISH));
    return { kinds, size: recipe.random.pick(PEEPHOLE_SIZES), vectorRate: recipe.random.chance(VectorMixes.PEEPHOLES) ? 1 : 0 };
  };

/** Each adds its features to the recipe, and gives the settings that it cares about. */
const THEMES: Readonly<Record<string, (recipe: Recipe) => Partial<Mix>>> = {
  algebra: peephole(INTEGER_ALGEBRA, only('int')),
  intrinsics: peephole(INTEGER_INTRINSICS, only('int')),
  selects: peephole(SELECT_IDIOMS, only('int')),
  comparisons: peephole(COMPARISON_IDIOMS, only('bool')),
  connectives: peephole(CONNECTIVE_IDIOMS, only('bool')),
  floats: (recipe) => peephole(FLOAT_IDIOMS, RESULTS.floats)(recipe.idioms(FLOAT_BASICS, Weight.MINOR)),
  chains: (recipe) => ({
    ...recipe.scalars(Weight.SUPPORTING),
    size: Size.LARGE,
    growthRate: Growth.DEEP,
    reuseRate: Reuse.HIGH,
  }),
  wide: (recipe) => {
    recipe.idioms(INTEGER_ALGEBRA, Weight.GARNISH).idioms(INDEX_IDIOMS, Weight.MAJOR, MostIdioms.BROAD);
    return { widths: recipe.random.pick(WIDE_WIDTHS), size: Size.SMALL, growthRate: Growth.DEEP };
  },
  vectors: (recipe) => ({
    ...recipe.some(VECTOR_PRODUCTIONS, Weight.LEADING).scalars(Weight.MINOR),
    vectorRate: VECTOR_RATES.vectors,
    size: Size.USUAL,
  }),
  lanes: (recipe) => {
    const settings = recipe.some([buildFromLanes, combineLanes], Weight.GARNISH).doing([storeLanes]).scalars(Weight.GARNISH);
    const centre: Production = (sketch, type) => (type.kind === 'vector' ? buildFromLanes : combineLanes)(sketch, type);
    return {
      ...settings,
      centre,
      widths: recipe.random.pick(LANE_WIDTHS),
      lanes: recipe.random.pick(LANE_COUNTS),
      vectorRate: VECTOR_RATES.lanes,
      size: Size.LANE,
      statementRate: Statements.SOME,
    };
  },
  addresses: (recipe) => {
    const { random } = recipe;
    recipe
      .idioms(INDEX_IDIOMS, Weight.EXCLUSIVE, MostIdioms.BROAD)
      .some(ADDRESS_PRODUCTIONS, Weight.DOMINANT, ['pointer'])
      .maybe(Extra.SELDOM, () => recipe.some([phi], Weight.MAJOR, ['int']));
    return { kinds: only('pointer'), size: random.pick(ADDRESS_SIZES), vectorRate: random.chance(VectorMixes.ADDRESSES) ? 1 : 0 };
  },
  indices: ({ random }) => ({
    kinds: only('pointer'),
    centre: indexedAddress,
    flagRate: random.pick(INDEX_FLAG_RATES),
    size: Size.TINY,
  }),
  siblings: (recipe) => {
    recipe
      .idioms(INDEX_IDIOMS, Weight.EXCLUSIVE, MostIdioms.BROAD)
      .doing([siblingAccesses])
      .maybe(Extra.VERY_OFTEN, () => recipe.some([phi, phi, loop], Weight.EXCLUSIVE, ['int']));
    const centre: Production = (sketch, type) => {
      sketch.statement();
      return sketch.leaf(type);
    };
    return { centre, size: Size.SMALL };
  },
  pointers: (recipe) => {
    recipe
      .idioms(INDEX_IDIOMS, Weight.SUPPORTING)
      .some([...ADDRESS_PRODUCTIONS, ...POINTER_PRODUCTIONS, phi], Weight.DOMINANT, ['pointer']);
    recipe.some([comparePointers], Weight.DOMINANT, ['bool']).some([pointerDistance], Weight.MINOR, ['int']);
    return {
      kinds: RESULTS.pointers,
      reuseRate: Reuse.HIGHEST,
      size: Size.USUAL,
    };
  },
  memory: (recipe) => {
    recipe
      .some(POINTER_PRODUCTIONS, Weight.DOMINANT, ['pointer'])
      .some(LOAD_PRODUCTIONS, Weight.MAJOR)
      .doing(MEMORY_STATEMENTS, Weight.MAJOR);
    recipe
      .maybe(Extra.OFTEN, () => recipe.some([phi], Weight.GARNISH).doing([conditionally]))
      .maybe(Extra.QUARTER, () => recipe.doing([callForEffect]));
    recipe.maybe(Extra.AT_TIMES, () => recipe.some(VECTOR_PRODUCTIONS, Weight.MINOR));
    return {
      kinds: RESULTS.memory,
      statementRate: Statements.MOST,
      reuseRate: Reuse.HIGH,
      growthRate: Growth.SHALLOW,
      size: Size.LARGE,
      vectorRate: recipe.random.pick(VECTOR_RATES.memory),
    };
  },
  calls: (recipe) => {
    recipe
      .some([callForValue], Weight.MAJOR)
      .some([phi, guarded, assumed, loaded], Weight.MINOR)
      .doing([callForEffect, storeValue]);
    return {
      ...recipe.scalars(Weight.GARNISH),
      statementRate: Statements.SOME,
      reuseRate: Reuse.HIGHEST,
      attributeRate: CALL_ATTRIBUTE_RATE,
      size: Size.ROOMY,
    };
  },
  branches: (recipe) => {
    recipe
      .some([phi, phi, guarded, assumed], Weight.MAJOR)
      .maybe(Extra.OFTEN, () => recipe.doing([conditionally, storeValue]).some([loaded], Weight.GARNISH));
    return { ...recipe.scalars(Weight.MINOR), statementRate: Statements.FEW, reuseRate: Reuse.HIGH, size: Size.LARGE };
  },
  strides: (recipe) => {
    recipe.idioms(INDEX_IDIOMS, Weight.SUPPORTING);
    return {
      kinds: only('pointer'),
      centre: loop,
      size: Size.USUAL,
      vectorRate: recipe.random.chance(VectorMixes.STRIDES) ? 1 : 0,
    };
  },
  loops: (recipe) => {
    const { random } = recipe;
    recipe.maybe(Extra.VERY_OFTEN, () => recipe.doing([storeValue, callForEffect, conditionally]).some([loaded], Weight.GARNISH));
    recipe.maybe(Extra.OFTEN, () => recipe.some([phi, loop], Weight.NESTED));
    const settings = recipe.scalars(Weight.SUPPORTING);
    return {
      ...settings,
      centre: loop,
      reuseRate: Reuse.HIGH,
      size: Size.ROOMY,
      vectorRate: random.chance(VectorMixes.LOOPS) ? 1 : 0,
    };
  },
};

export const THEME_NAMES: readonly string[] = Object.keys(THEMES);

export function drawMix(theme: string, dialect: Dialect, random: Random): Mix {
  const recipe = new Recipe(random, dialect)
    .idioms(INTEGER_BASICS, Weight.BASICS)
    .idioms(CONDITION_BASICS, Weight.BASICS)
    .idioms(FLOAT_BASICS, Weight.TRACE);
  recipe.some(ADDRESS_PRODUCTIONS, Weight.GARNISH, ['pointer']);
  const settings = (THEMES[theme] ?? GPU_THEMES[theme] ?? CPU_THEMES[theme])(recipe);
  const { productions, laneTemplates, statements } = recipe;
  if (dialect.version >= NEW_SYNTAX_SINCE) {
    recipe.some(RECENT_INTEGER_PRODUCTIONS, Weight.GARNISH, ['int']);
    if (statements.length > 0) recipe.doing(RECENT_STATEMENTS);
  }
  for (const kind of KINDS) if (productions[kind].length === 0) recipe.some([() => undefined], Weight.GARNISH, [kind]);
  return {
    dialect,
    productions,
    laneTemplates,
    statements,
    widths: random.weighted<readonly number[]>(USUAL.widths),
    floats: random.pick(USUAL.floats),
    lanes: random.pick(USUAL.lanes),
    space: random.chance(USUAL.defaultSpaceChance) ? 0 : random.pick(dialect.spaces),
    aligned: random.chance(USUAL.alignedChance),
    kinds: only('int'),
    centre: undefined,
    size: Size.USUAL,
    vectorRate: 0,
    statementRate: 0,
    growthRate: random.pick(USUAL.growthRates),
    reuseRate: random.pick(USUAL.reuseRates),
    constantRate: random.pick(USUAL.constantRates),
    flagRate: random.pick(USUAL.flagRates),
    attributeRate: random.pick(USUAL.attributeRates),
    extraUseRate: random.pick(USUAL.extraUseRates),
    unevenLaneRate: random.pick(USUAL.unevenLaneRates),
    poisonLaneRate: random.pick(USUAL.poisonLaneRates),
    undefRate: random.chance(USUAL.undef.chance) ? USUAL.undef.rate : 0,
    booleanArithmeticRate: random.chance(USUAL.booleanArithmetic.chance) ? USUAL.booleanArithmetic.rate : 0,
    noise: random.pick(USUAL.noises),
    ...settings,
  };
}
