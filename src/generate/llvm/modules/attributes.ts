// Attributes of functions, parameters, results and calls, as text. None is given to code that plainly breaks it.
import type { Random } from '../../../core/random.ts';
import type { Style } from './style.ts';

/** What a function may do, with one of its pointers or at all. `beyond` is an access to anything but its arguments. */
export type Use = 'read' | 'write' | 'capture' | 'beyond' | 'recurse';

interface Row {
  readonly name: string;
  /** What may follow the name. */
  readonly forms?: readonly string[];
  readonly brokenBy?: readonly Use[];
  readonly needs?: Use;
  /** A list has one attribute of a family at most. By default the name is the family. */
  readonly family?: string;
}

const NOUNDEF: Row = { name: 'noundef' };
const FLOAT: readonly Row[] = [NOUNDEF, { name: 'nofpclass', forms: ['(nan)', '(inf)', '(nan inf)', '(zero)', '(nzero)'] }];
const POINTER: readonly Row[] = [
  NOUNDEF,
  { name: 'nonnull' },
  { name: 'align', forms: [' 2', ' 4', ' 8'] },
  { name: 'dereferenceable', forms: ['(1)', '(4)', '(8)'] },
  { name: 'dereferenceable_or_null', forms: ['(4)', '(8)'] },
];
const POINTER_PARAMETER: readonly Row[] = [
  ...POINTER,
  { name: 'noalias' },
  { name: 'nofree' },
  { name: 'nocapture', brokenBy: ['capture'], family: 'captures' },
  { name: 'captures', forms: ['(address)', '(address_is_null)', '(address, read_provenance)', '(ret: address, provenance)'] },
  { name: 'readonly', brokenBy: ['write'], family: 'access' },
  { name: 'writeonly', brokenBy: ['read'], family: 'access' },
  { name: 'readnone', brokenBy: ['read', 'write'], family: 'access' },
  { name: 'writable', family: 'access' },
  { name: 'initializes', forms: ['((0, 1))', '((0, 4))'], brokenBy: ['read'], needs: 'write', family: 'access' },
  { name: 'dead_on_unwind' },
  { name: 'dead_on_return' },
];
const FUNCTION: readonly Row[] = [
  { name: 'nounwind' },
  { name: 'willreturn' },
  { name: 'mustprogress' },
  { name: 'nosync' },
  { name: 'nofree' },
  { name: 'norecurse', brokenBy: ['recurse'] },
  { name: 'memory', forms: ['(none)'], brokenBy: ['read', 'write'] },
  { name: 'memory', forms: ['(read)'], brokenBy: ['write'] },
  { name: 'memory', forms: ['(write)'], brokenBy: ['read'] },
  { name: 'memory', forms: ['(argmem: read)'], brokenBy: ['write', 'beyond'] },
  { name: 'memory', forms: ['(argmem: readwrite)', '(argmem: readwrite, inaccessiblemem: readwrite)'], brokenBy: ['beyond'] },
];
const DEFINITION: readonly Row[] = [
  ...FUNCTION,
  { name: 'noinline', family: 'inlining' },
  { name: 'alwaysinline', family: 'inlining' },
  { name: 'null_pointer_is_valid' },
];

/** The names of those that may stand on a function and on a call alike. */
export const DRAWN_ATTRIBUTES: ReadonlySet<string> = new Set(
  [...FUNCTION, ...POINTER_PARAMETER, ...FLOAT].map(({ name }) => name).concat('range'),
);

/** Each holds 1, and most hold the other small constants that programs use. */
export const RANGES = [
  [0, 2],
  [0, 8],
  [1, 0],
  [1, 64],
  [-4, 5],
  [0, -128],
];

function rowsFor(type: string, isParameter: boolean): readonly Row[] {
  if (type === 'void') return [];
  if (type === 'ptr') return isParameter ? POINTER_PARAMETER : POINTER;
  if (type === 'float') return FLOAT;
  return [NOUNDEF, { name: 'range', forms: RANGES.map(([low, high]) => `(${type} ${low}, ${high})`) }];
}

function draw(rows: readonly Row[], style: Style, random: Random, uses: ReadonlySet<Use> | undefined): string[] {
  const byFamily = new Map<string, string>();
  for (const { name, forms = [''], brokenBy = [], needs, family = name } of random.shuffled(rows)) {
    const isWanted = random.chance(style.promiseRate) && style.has(name);
    const form = random.pick(forms);
    const spelling = name === 'nocapture' && style.dialect.knows('captures') ? 'captures(none)' : name + form;
    const isBroken = uses && (brokenBy.some((use) => uses.has(use)) || (needs && !uses.has(needs)));
    if (isWanted && !isBroken) byFamily.set(family, spelling);
  }
  return [...byFamily.values()];
}

export interface Signature {
  readonly result: string;
  readonly parameters: readonly Slot[];
  /** Undefined for an unknown function, which keeps any promise. */
  readonly uses?: ReadonlySet<Use>;
  /** The position of the parameter that it always returns. */
  readonly returned?: number;
}

export interface Slot {
  readonly type: string;
  /** Such as `byval(i32)`, on which a function and its calls must agree. */
  readonly passing?: string;
  readonly uses?: ReadonlySet<Use>;
}

export interface Attributes {
  readonly own: readonly string[];
  readonly result: readonly string[];
  readonly parameters: readonly (readonly string[])[];
}

/** LLVM rejects a parameter that must be written in a function that may write nothing. */
export const needsWrites = (attribute: string): boolean => /^(?:writable|initializes)/.test(attribute);

export function drawAttributes(signature: Signature, isDefinition: boolean, style: Style, random: Random): Attributes {
  const parameters = signature.parameters.map(({ type, passing, uses }, position) => {
    const isReturned = random.chance(style.promiseRate) && position === signature.returned;
    const drawn = draw(rowsFor(type, true), style, random, uses);
    // The `align` of a copy is part of how it is passed.
    const own = passing?.startsWith('byval') ? drawn.filter((name) => !name.startsWith('align')) : drawn;
    return [...(passing ? [passing] : []), ...own, ...(isReturned ? ['returned'] : [])];
  });
  const own = draw(isDefinition ? DEFINITION : FUNCTION, style, random, signature.uses);
  return {
    own: parameters.flat().some(needsWrites) ? own.filter((name) => !name.startsWith('memory')) : own,
    result: draw(rowsFor(signature.result, false), style, random, undefined),
    parameters,
  };
}

export function drawPassing(type: string, style: Style, random: Random): string | undefined {
  if (!random.chance(style.promiseRate) || type === 'float') return undefined;
  if (type !== 'ptr') return style.has('signext') ? random.pick(['signext', 'zeroext']) : undefined;
  const copied = random.pick([style.int, `{ ${style.int}, i32 }`]);
  return style.has('byval') ? `byval(${copied}) align ${random.pick([1, 4, 8])}` : undefined;
}
