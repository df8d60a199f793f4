// Swarm testing: each batch of programs uses a few features only, so that they meet each other often, and so that no
// one fault is within reach of every batch.
import type { Operand } from '../../llvm/ir.ts';
import type { FloatName, Type } from '../../llvm/types.ts';
import type { Random, Weighted } from '../random.ts';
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

export type Kind = 'int' | 'bool' | 'float' | 'pointer';

/** Emits a value of the type. It gives undefined, having emitted nothing, for a type that it cannot make. */
export type Production = (sketch: Sketch, type: Type) => Operand | undefined;
export type Statement = (sketch: Sketch) => void;

/** A rate is a probability. */
export interface Mix {
  readonly dialect: Dialect;
  readonly widths: readonly number[];
  readonly floats: readonly FloatName[];
  readonly lanes: number;
  readonly space: number;
  readonly aligned: boolean;
  readonly kinds: Weighted<Kind>;
  readonly productions: Readonly<Record<Kind, Weighted<Production>>>;
  /** Idioms for productions that supply the variables themselves. */
  readonly laneTemplates: Readonly<Record<Kind, readonly Template[]>>;
  readonly statements: Weighted<Statement>;
  /** What the function is built around, if not any production. */
  readonly centre: Production | undefined;
  /** About the most instructions in a function. */
  readonly size: number;
  readonly vectorRate: number;
  readonly statementRate: number;
  readonly growthRate: number;
  readonly reuseRate: number;
  readonly constantRate: number;
  readonly flagRate: number;
  readonly attributeRate: number;
  readonly extraUseRate: number;
  readonly unevenLaneRate: number;
  readonly poisonLaneRate: number;
  readonly undefRate: number;
  readonly booleanArithmeticRate: number;
  /** Of a departure from an idiom, at each of its parts. */
  readonly noise: number;
}

const KINDS: readonly Kind[] = ['int', 'bool', 'float', 'pointer'];
const KIND_OF_ROLE: Partial<Record<Role, Kind>> = { x: 'int', c: 'bool', f: 'float' };
const WIDTHS: Weighted<readonly number[]> = [
  [8, [8]],
  [3, [8, 16]],
  [3, [8, 32]],
  [3, [32]],
  [3, [32, 64]],
  [2, [8, 16, 32, 64]],
  [1, [64]],
  [1, [4, 8]],
  [1, [2, 3]],
  [1, [5, 33]],
];

/** By table and LLVM version. */
const compiled = new Map<string, Template[][]>();

function templatesOf(table: string, dialect: Dialect): readonly Template[] {
  if (!compiled.has(table)) compiled.set(table, []);
  const isReadable = ({ nodes }: Template): boolean =>
    nodes.every(({ kind, choices }) => kind !== 'operation' || choices.some((name) => dialect.knows(name)));
  const role = table === FLOAT_BASICS || table === FLOAT_IDIOMS ? 'f' : 'x';
  return (compiled.get(table)![dialect.version] ??= compileTemplates(table, role).filter(isReadable));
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
  idioms(table: string, weight: number, most = 6): this {
    const templates = templatesOf(table, this.dialect);
    const count = this.random.between(2, most);
    for (let drawn = 0; drawn < count; drawn++) {
      const template = this.random.pick(templates);
      const kind = KIND_OF_ROLE[template.root.role]!;
      this.productions[kind].push([weight / count, (sketch, type) => Idiom.of(sketch, template, type)?.build()]);
      if (template.size <= 3) this.laneTemplates[kind].push(template);
    }
    return this;
  }

  some(productions: readonly Production[], weight: number, kinds = KINDS): this {
    const chosen = this.random.subset(productions, 0.5);
    for (const kind of kinds) for (const production of chosen) this.productions[kind].push([weight / chosen.length, production]);
    return this;
  }

  doing(statements: readonly Statement[], weight = 1): this {
    const chosen = this.random.subset(statements, 0.6);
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
    this.idioms(INTEGER_BASICS, weight).maybe(0.7, () => this.idioms(table, weight));
    if (table !== FLOAT_IDIOMS)
      return {
        kinds: [
          [3, 'int'],
          [1, 'bool'],
        ],
      };
    this.idioms(FLOAT_BASICS, weight * 2, 10);
    return {
      kinds: [
        [3, 'float'],
        [1, 'bool'],
      ],
    };
  }
}

const peephole =
  (table: string, kinds: Weighted<Kind>) =>
  (recipe: Recipe): Partial<Mix> => {
    recipe.idioms(table, 6, 10).maybe(0.1, () => recipe.some([assumed, guarded, phi], 1));
    return { kinds, size: recipe.random.pick([2, 4, 4, 6, 8]), vectorRate: recipe.random.chance(0.25) ? 1 : 0 };
  };

/** Each adds its features to the recipe, and gives the settings that it cares about. */
const THEMES: Readonly<Record<string, (recipe: Recipe) => Partial<Mix>>> = {
  algebra: peephole(INTEGER_ALGEBRA, [[1, 'int']]),
  intrinsics: peephole(INTEGER_INTRINSICS, [[1, 'int']]),
  selects: peephole(SELECT_IDIOMS, [[1, 'int']]),
  comparisons: peephole(COMPARISON_IDIOMS, [[1, 'bool']]),
  connectives: peephole(CONNECTIVE_IDIOMS, [[1, 'bool']]),
  floats: (recipe) =>
    peephole(FLOAT_IDIOMS, [
      [5, 'float'],
      [2, 'bool'],
      [0.5, 'int'],
    ])(recipe.idioms(FLOAT_BASICS, 2)),
  chains: (recipe) => ({ ...recipe.scalars(3), size: 10, growthRate: 0.7, reuseRate: 0.85 }),
  wide: (recipe) => {
    recipe.idioms(INTEGER_ALGEBRA, 1).idioms(INDEX_IDIOMS, 4, 10);
    return { widths: recipe.random.pick([[128], [256], [64, 128], [64, 256], [65, 96]]), size: 5, growthRate: 0.7 };
  },
  vectors: (recipe) => ({ ...recipe.some(VECTOR_PRODUCTIONS, 6).scalars(2), vectorRate: 0.75, size: 6 }),
  lanes: (recipe) => {
    const settings = recipe.some([buildFromLanes, combineLanes], 1).doing([storeLanes]).scalars(1);
    const centre: Production = (sketch, type) => (type.kind === 'vector' ? buildFromLanes : combineLanes)(sketch, type);
    return {
      ...settings,
      centre,
      widths: recipe.random.pick([[8, 32], [32], [16, 32], [32, 64]]),
      lanes: recipe.random.pick([2, 4, 4]),
      vectorRate: 0.5,
      size: 4,
      statementRate: 0.3,
    };
  },
  addresses: (recipe) => {
    const { random } = recipe;
    recipe
      .idioms(INDEX_IDIOMS, 12, 10)
      .some(ADDRESS_PRODUCTIONS, 8, ['pointer'])
      .maybe(0.15, () => recipe.some([phi], 4, ['int']));
    return { kinds: [[1, 'pointer']], size: random.pick([3, 5, 8]), vectorRate: random.chance(0.15) ? 1 : 0 };
  },
  indices: ({ random }) => ({ kinds: [[1, 'pointer']], centre: indexedAddress, flagRate: random.pick([0.4, 0.7, 0.9]), size: 2 }),
  siblings: (recipe) => {
    recipe
      .idioms(INDEX_IDIOMS, 12, 10)
      .doing([siblingAccesses])
      .maybe(0.4, () => recipe.some([phi, phi, loop], 12, ['int']));
    const centre: Production = (sketch, type) => (sketch.statement(), sketch.leaf(type));
    return { centre, size: 5 };
  },
  pointers: (recipe) => {
    recipe.idioms(INDEX_IDIOMS, 3).some([...ADDRESS_PRODUCTIONS, ...POINTER_PRODUCTIONS, phi], 8, ['pointer']);
    recipe.some([comparePointers], 8, ['bool']).some([pointerDistance], 2, ['int']);
    return {
      kinds: [
        [2, 'bool'],
        [1, 'int'],
        [1, 'pointer'],
      ],
      reuseRate: 0.9,
      size: 6,
    };
  },
  memory: (recipe) => {
    recipe.some(POINTER_PRODUCTIONS, 8, ['pointer']).some(LOAD_PRODUCTIONS, 4).doing(MEMORY_STATEMENTS, 4);
    recipe.maybe(0.3, () => recipe.some([phi], 1).doing([conditionally])).maybe(0.25, () => recipe.doing([callForEffect]));
    recipe.maybe(0.2, () => recipe.some(VECTOR_PRODUCTIONS, 2));
    return {
      kinds: [
        [8, 'int'],
        [1, 'float'],
        [1, 'pointer'],
      ],
      statementRate: 0.6,
      reuseRate: 0.85,
      growthRate: 0.35,
      size: 10,
      vectorRate: recipe.random.pick([0, 0, 0.4]),
    };
  },
  calls: (recipe) => {
    recipe.some([callForValue], 4).some([phi, guarded, assumed, loaded], 2).doing([callForEffect, storeValue]);
    return { ...recipe.scalars(1), statementRate: 0.3, reuseRate: 0.9, attributeRate: 0.3, size: 8 };
  },
  branches: (recipe) => {
    recipe.some([phi, phi, guarded, assumed], 4).maybe(0.3, () => recipe.doing([conditionally, storeValue]).some([loaded], 1));
    return { ...recipe.scalars(2), statementRate: 0.2, reuseRate: 0.85, size: 10 };
  },
  strides: (recipe) => {
    recipe.idioms(INDEX_IDIOMS, 3);
    return { kinds: [[1, 'pointer']], centre: loop, size: 6, vectorRate: recipe.random.chance(0.2) ? 1 : 0 };
  },
  loops: (recipe) => {
    const { random } = recipe;
    recipe.maybe(0.4, () => recipe.doing([storeValue, callForEffect, conditionally]).some([loaded], 1));
    recipe.maybe(0.3, () => recipe.some([phi, loop], 0.7));
    const settings = recipe.scalars(3);
    return { ...settings, centre: loop, reuseRate: 0.85, size: 8, vectorRate: random.chance(0.1) ? 1 : 0 };
  },
};

export const THEME_NAMES: readonly string[] = Object.keys(THEMES);

export function drawMix(theme: string, dialect: Dialect, random: Random): Mix {
  const recipe = new Recipe(random, dialect).idioms(INTEGER_BASICS, 1.5).idioms(CONDITION_BASICS, 1.5).idioms(FLOAT_BASICS, 0.1);
  recipe.some(ADDRESS_PRODUCTIONS, 1, ['pointer']);
  const settings = (THEMES[theme] ?? GPU_THEMES[theme])(recipe);
  const { productions, laneTemplates, statements } = recipe;
  for (const kind of KINDS) if (productions[kind].length === 0) recipe.some([() => undefined], 1, [kind]);
  return {
    dialect,
    productions,
    laneTemplates,
    statements,
    widths: random.weighted(WIDTHS),
    floats: random.pick([['float'], ['float'], ['half'], ['half'], ['double']]),
    lanes: random.pick([2, 2, 2, 4, 4, 3]),
    space: random.chance(0.8) ? 0 : random.pick(dialect.spaces),
    aligned: random.chance(0.5),
    kinds: [[1, 'int']],
    centre: undefined,
    size: 6,
    vectorRate: 0,
    statementRate: 0,
    growthRate: random.pick([0.2, 0.35, 0.5]),
    reuseRate: random.pick([0.3, 0.6, 0.85]),
    constantRate: random.pick([0, 0.05, 0.2]),
    flagRate: random.pick([0, 0.2, 0.3, 0.4, 0.5, 0.5, 0.8]),
    attributeRate: random.pick([0, 0, 0.1, 0.35]),
    extraUseRate: random.pick([0, 0, 0, 0.3]),
    unevenLaneRate: random.pick([0, 0.3, 0.8]),
    poisonLaneRate: random.pick([0, 0.25, 0.5]),
    undefRate: random.chance(0.03) ? 0.08 : 0,
    booleanArithmeticRate: random.chance(0.08) ? 0.5 : 0,
    noise: random.pick([0, 0.04, 0.12]),
    ...settings,
  };
}
