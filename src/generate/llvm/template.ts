// The notation of idioms, such as `select(COMPARE(x, C), BINARY(x, y), y)`. Idioms are separated by `;` or a line break.
// - An operation is a name of operations.ts, a list (`add|sub`), or a class (`SHIFT`). Within an idiom one spelling is one
//   choice, so write `SHIFT2` for another. Equal subexpressions are one value.
// - A variable's letter gives its type (see VARIABLES). A conversion gives the type of `x`, or the one after its colon.
// - A constant takes the type of its place (see idiom.ts). Operations on constants alone are folded, except the outermost.
import { type Form, formsOf } from '../../llvm/catalogue/signature.ts';
import { CLASSES, isPredicate, rowOf } from './operations.ts';

/** An integer, a narrower and a wider one, `i1`, `i32`, a float and another float. */
export type Role = 'x' | 'n' | 'w' | 'c' | 'k' | 'f' | 'e';

const VARIABLES: Readonly<Record<string, Role | undefined>> = {
  x: 'x',
  y: 'x',
  z: 'x',
  n: 'n',
  m: 'n',
  w: 'w',
  v: 'w',
  c: 'c',
  d: 'c',
  b: 'c',
  k: 'k',
  j: 'k',
  f: 'f',
  g: 'f',
  h: 'f',
  e: 'e',
  a: 'e',
};

const CLASSES_WITH_SHORTHANDS: Readonly<Record<string, readonly string[] | undefined>> = {
  ...CLASSES,
  SIGN: ['negative', 'nonnegative'],
  ANDOR: ['and', 'or', 'logical.and', 'logical.or'],
  JOIN: ['and', 'or', 'logical.and', 'logical.or', 'logical.and', 'logical.or', 'xor'],
  RESIZE: ['fpext'],
};

const TESTS = new Set(['negative', 'overflow']);
const CONVERSIONS = new Set([...CLASSES.EXT, ...CLASSES.ITOF, ...CLASSES.FTOI, 'trunc', 'fpext', 'bitcast']);

export interface Node {
  readonly kind: 'variable' | 'constant' | 'operation';
  readonly name: string;
  readonly role: Role;
  readonly operands: readonly Node[];
  /** The operations to choose from. */
  readonly choices: readonly string[];
  /** Its position in `Template.nodes`. */
  readonly slot: number;
}

export interface Template {
  readonly text: string;
  readonly root: Node;
  readonly nodes: readonly Node[];
  /** How many operations it has. */
  readonly size: number;
  /** It has a bitcast, so `x` and `f` must have one width. */
  readonly tiesWidths: boolean;
}

interface Tree {
  readonly name: string;
  readonly written: Role | undefined;
  readonly operands: readonly Tree[];
}

function parseTree(tokens: string[]): Tree {
  const [name, written] = tokens.shift()!.split(':');
  const operands: Tree[] = [];
  if (tokens[0] === '(') while (tokens.shift() !== ')') operands.push(parseTree(tokens));
  return { name, written: written as Role | undefined, operands };
}

const choicesOf = (name: string): readonly string[] => CLASSES_WITH_SHORTHANDS[name.replace(/\d$/, '')] ?? name.split('|');
const formOf = (operation: string): Form | undefined => formsOf(rowOf(operation))[0];
const isTest = (operation: string): boolean =>
  isPredicate(operation) || TESTS.has(operation) || formOf(operation)?.result === 'B';

/** Its operands do not decide the type of its result. */
function isConversion(operation: string): boolean {
  const form = formOf(operation);
  return form ? form.result === 'I' && !form.parameters.includes('I') : CONVERSIONS.has(operation);
}

/** It works on a float, with an integer after it. */
const takesExponent = (operation: string): boolean => formOf(operation)?.parameters.join() === 'F,I';

const firstRole = (trees: readonly Tree[]): Role | undefined => trees.map(roleOf).find((role) => role !== undefined);

/** Undefined if only the place can tell. */
function roleOf({ name, written, operands }: Tree): Role | undefined {
  if (written || operands.length === 0) return written ?? VARIABLES[name];
  const [operation] = choicesOf(name);
  if (isTest(operation)) return 'c';
  if (takesExponent(operation)) return 'f';
  return isConversion(operation) ? 'x' : firstRole(operation === 'select' ? operands.slice(1) : operands);
}

function operandRole(operation: string, role: Role, operands: readonly Tree[], position: number): Role {
  if (isTest(operation) || isConversion(operation)) return firstRole(operands) ?? 'x';
  if (operation === 'select' && position === 0) return 'c';
  return position === 1 && takesExponent(operation) ? 'k' : role;
}

/** `fallback` is the role of an idiom that selects between constants. */
function compile(text: string, fallback: Role): Template {
  const nodes = new Map<string, Node>();
  const resolve = ({ name, operands: trees }: Tree, role: Role): Node => {
    const choices = trees.length > 0 ? choicesOf(name) : [];
    const operands = trees.map((tree, position) => resolve(tree, operandRole(choices[0], role, trees, position)));
    const key = `${name}:${role}(${operands.map(({ slot }) => slot)})`;
    const leafKind = VARIABLES[name] ? 'variable' : 'constant';
    const kind = trees.length > 0 ? 'operation' : leafKind;
    if (!nodes.has(key)) nodes.set(key, { kind, name, role, operands, choices, slot: nodes.size });
    return nodes.get(key)!;
  };
  const tree = parseTree(text.match(/[(),]|[^(),\s]+/g)!);
  const root = resolve(tree, roleOf(tree) ?? fallback);
  const all = [...nodes.values()];
  return {
    text,
    root,
    nodes: all,
    size: all.filter(({ kind }) => kind === 'operation').length,
    tiesWidths: text.includes('bitcast'),
  };
}

export function compileTemplates(table: string, fallback: Role = 'x'): Template[] {
  return table
    .split(/[;\n]/)
    .map((text) => text.trim())
    .filter(Boolean)
    .map((text) => compile(text, fallback));
}
