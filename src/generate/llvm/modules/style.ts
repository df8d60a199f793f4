// The features of one batch of modules. As with the mixes of single functions, each batch has only a few of them.
import type { Random, Weighted } from '../../../core/random.ts';
import type { Dialect } from '../dialect.ts';

/** One access, call or computation. */
export type ActionName = 'load' | 'store' | 'transfer' | 'compute' | 'unknown' | 'known' | 'assume';
/** Where an action stands: `twice` in a row, on both arms of a branch (`twins`), on one arm, in a loop, or before an exit. */
export type ShapeName = 'plain' | 'twice' | 'twins' | 'guarded' | 'loop' | 'exit';

type Range = readonly [least: number, most: number];

export interface Theme {
  /** How many functions are defined beside the exported `@f`. */
  readonly helpers: Range;
  readonly globals: Range;
  /** In each function. */
  readonly statements: Range;
  readonly actions: Partial<Record<ActionName, number>>;
  readonly shapes: Partial<Record<ShapeName, number>>;
  /** The share of batches that have alias metadata. */
  readonly aliasing: number;
  /** The share of the kinds of promise that a batch has, if not the usual one. */
  readonly promiseShare?: number;
  /** Most parameters are pointers. */
  readonly isAboutPointers?: boolean;
  /** Functions call themselves and their callers, with a counter that soon reaches zero. */
  readonly isRecursive?: boolean;
  /** The helpers are copies of one function that differ in a few promises. */
  readonly hasClones?: boolean;
  /** That a module has an alias, and that a call goes through a pointer. */
  readonly indirection?: number;
  /** That a module has constructors. Such a module needs a run of `opt` for itself, so they are rare. */
  readonly constructors?: number;
}

const CALLEES: Theme = {
  helpers: [1, 2],
  globals: [0, 1],
  statements: [1, 3],
  actions: { load: 3, store: 2, transfer: 0.5, compute: 2, unknown: 3, known: 2, assume: 0.3 },
  shapes: { plain: 8, guarded: 1.5, twins: 0.5, loop: 0.5, exit: 1.5 },
  aliasing: 0.25,
};

/** One function, whose promises a pass must weaken when it merges or moves what carries them. */
export const PROMISE_THEMES: Readonly<Record<string, Theme>> = {
  aliasing: {
    helpers: [0, 0],
    globals: [0, 1],
    statements: [2, 4],
    actions: { load: 5, store: 4, transfer: 2, unknown: 1 },
    shapes: { plain: 5, twice: 2, twins: 2, guarded: 1, loop: 1.5 },
    aliasing: 1,
    isAboutPointers: true,
  },
  twins: {
    helpers: [0, 0],
    globals: [0, 0],
    statements: [1, 3],
    actions: { load: 2, store: 1, transfer: 1, compute: 1, unknown: 5 },
    shapes: { plain: 2, twice: 3, twins: 4, guarded: 1, loop: 1 },
    aliasing: 0.2,
  },
};

export const INTERPROCEDURAL_THEMES: Readonly<Record<string, Theme>> = {
  callees: CALLEES,
  // Argument promotion and the inference of attributes need a callee that does little but use its arguments.
  arguments: {
    ...CALLEES,
    statements: [1, 2],
    isAboutPointers: true,
    actions: { load: 6, store: 2, compute: 1, unknown: 1, known: 1 },
  },
  // The inliner moves the attributes of a call to the calls inside the callee.
  wrappers: {
    ...CALLEES,
    helpers: [1, 1],
    globals: [0, 0],
    statements: [1, 2],
    actions: { unknown: 8, compute: 1, store: 1 },
    shapes: { plain: 4, twice: 1, exit: 3, guarded: 1 },
    aliasing: 0.1,
    promiseShare: 0.7,
  },
  recursion: { ...CALLEES, actions: { ...CALLEES.actions, known: 6 }, isRecursive: true },
  globals: {
    ...CALLEES,
    helpers: [0, 2],
    globals: [1, 3],
    actions: { load: 5, store: 4, transfer: 0.7, compute: 1, unknown: 1, known: 1 },
    aliasing: 0.1,
    indirection: 0.25,
    constructors: 0.04,
  },
  clones: { ...CALLEES, helpers: [2, 2], aliasing: 0.4, hasClones: true, indirection: 0.15 },
};

/** A rate is a probability. */
export interface Style {
  readonly theme: Theme;
  readonly dialect: Dialect;
  /** The type of most integers. */
  readonly int: string;
  /** Of results and of what memory holds. */
  readonly types: readonly string[];
  /** What most functions return, so that one can return the result of another. */
  readonly result: string;
  readonly parameterTypes: readonly string[];
  readonly actions: Weighted<ActionName>;
  readonly shapes: Weighted<ShapeName>;
  readonly linkages: readonly string[];
  /** Says, by its name, whether the batch has an attribute or a kind of metadata. */
  has(promise: string): boolean;
  /** That a place gets a promise that the batch has and that fits there. */
  readonly promiseRate: number;
  readonly hasAliasMetadata: boolean;
  readonly flagRate: number;
  /** What accesses claim. */
  readonly align: number;
}

const TYPES = [['ptr'], ['ptr'], ['ptr', 'ptr'], ['ptr', 'float'], ['float', 'float'], []];
/** Passes do the most to internal symbols. With the other linkages, they must hold back. */
const LINKAGES = [
  ['internal'],
  ['internal'],
  ['internal', 'private', 'external'],
  ['internal', 'external', 'linkonce_odr', 'weak_odr'],
  ['internal', 'weak', 'linkonce', 'available_externally'],
];
/** The share of the promises, and of the actions and shapes, that a batch keeps. */
const KEPT = { promises: [0.15, 0.3, 0.5], statements: 0.75 };
const PROMISE_RATES = [0.2, 0.35, 0.5];

function someOf<Name extends string>(random: Random, weights: Partial<Record<Name, number>>): Weighted<Name> {
  const all = Object.entries(weights).map(([name, weight]) => [weight as number, name as Name] as const);
  return random.subset(all, KEPT.statements);
}

export function drawStyle(theme: Theme, dialect: Dialect, random: Random): Style {
  const int = random.pick(['i8', 'i32', 'i32']);
  const types = [int, ...random.pick(TYPES)];
  const [key, share] = [random.word(), theme.promiseShare ?? random.pick(KEPT.promises)];
  return {
    theme,
    dialect,
    int,
    types,
    result: random.pick(types),
    parameterTypes: theme.isAboutPointers ? [int, 'ptr', 'ptr', 'ptr'] : types,
    actions: someOf(random, theme.actions),
    shapes: someOf(random, theme.shapes),
    linkages: random.pick(LINKAGES),
    has: (promise) => dialect.knows(promise) && fractionOf(key, promise) < share,
    promiseRate: random.pick(PROMISE_RATES),
    hasAliasMetadata: random.chance(theme.aliasing),
    flagRate: random.pick([0, 0.3]),
    align: random.pick([1, 1, 4]),
  };
}

/** A hash, so that the answer does not depend on the order of the questions. */
function fractionOf(key: number, name: string): number {
  let hash = key;
  for (const letter of name) hash = Math.imul(hash ^ (hash >>> 15) ^ letter.charCodeAt(0), 0x9e3779b1);
  return (hash >>> 0) / 2 ** 32;
}
