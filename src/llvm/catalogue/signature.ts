// The notation of signatures: the result, and then the parameters. `|` separates the forms of different releases.
// - A capital stands for one type throughout, a scalar or a vector: `I` and `J` of integers, `F` and `G` of floats, `B` of
//   `i1`, `P` of pointers and `T` of anything. `V` is a vector of anything. All capitals have one shape.
// - `e` is the element type of the first capital, which is then a vector. `n` is one scalar integer type throughout.
// - `int`, `ptr` and `vector` are any type of that kind, `ints` and `floats` a scalar or a vector, and `any` is anything.
// - Other types are spelt as in an intrinsic's name (`i32`, `f64`, `v2i16`, `p4`), or are `void` or `metadata`.
// - `{I,B}` is a struct, and a last `...` stands for more arguments. `!` marks an argument that must be a constant.
import { memoByText } from '../../support/memo.ts';
import { mangle } from '../module.ts';
import { type FunctionType, intType, sameType, scalarOf, shapedLike, structType, type Type } from '../types.ts';
import { holds, sameShape } from '../verify/typing.ts';
import type { Intrinsic } from './row.ts';

export interface Form {
  readonly result: string;
  readonly parameters: readonly string[];
  readonly variadic: boolean;
  /** The positions of the arguments that must be constants. */
  readonly immediates: readonly number[];
}

type Test = (type: Type) => boolean;
const holding =
  (kind: Type['kind']): Test =>
  (type) =>
    holds(type, kind);
const ofKind =
  (kind: Type['kind']): Test =>
  (type) =>
    type.kind === kind;
const isValue: Test = (type) => type.kind !== 'void' && type.kind !== 'metadata';

const CAPITALS: Readonly<Record<string, Test | undefined>> = {
  I: holding('int'),
  J: holding('int'),
  F: holding('float'),
  G: holding('float'),
  B: (type) => scalarOf(type).text === 'i1',
  P: holding('pointer'),
  T: isValue,
  V: ofKind('vector'),
};

const WILDCARDS: Readonly<Record<string, Test | undefined>> = {
  int: ofKind('int'),
  ptr: ofKind('pointer'),
  vector: ofKind('vector'),
  ints: holding('int'),
  floats: holding('float'),
  any: isValue,
};

function parseForm(text: string): Form {
  const [result, ...words] = text.split(' ');
  const written = words.filter((word) => word !== '...');
  return {
    result,
    parameters: written.map((word) => word.replace('!', '')),
    variadic: written.length < words.length,
    immediates: written.flatMap((word, position) => (word.endsWith('!') ? [position] : [])),
  };
}

const parseSignature = memoByText((text) => text.split('|').map(parseForm));

export const formsOf = (row: Intrinsic | undefined): readonly Form[] => (row?.signature ? parseSignature(row.signature) : []);

/** The patterns of a struct's fields, or undefined for any other pattern. */
export const fieldsOf = (pattern: string): string[] | undefined =>
  pattern[0] === '{' ? pattern.slice(1, -1).split(',') : undefined;

function isSpelt(type: Type, pattern: string): boolean {
  return type.text === pattern || (type.kind === 'pointer' ? `p${type.space}` : mangle(type)) === pattern;
}

/** The types that the patterns of one call stand for. */
class Match {
  /** The types that go into the name, in order. */
  readonly overloads: Type[] = [];
  readonly #bound = new Map<string, Type>();
  readonly #elements: Type[] = [];
  #firstCapital: Type | undefined;

  add(pattern: string, type: Type): boolean {
    const fields = fieldsOf(pattern);
    if (fields) return type.kind === 'struct' && type.name === undefined && !type.packed && this.addAll(fields, type.fields);
    if (pattern === 'e') {
      this.#elements.push(type);
      return true;
    }
    if (pattern === 'n') return type.kind === 'int' && this.#bind(pattern, type);
    const capital = CAPITALS[pattern];
    if (capital) {
      this.#firstCapital ??= type;
      return capital(type) && sameShape(type, this.#firstCapital) && this.#bind(pattern, type);
    }
    const wildcard = WILDCARDS[pattern];
    if (!wildcard) return isSpelt(type, pattern);
    this.overloads.push(type);
    return wildcard(type);
  }

  addAll(patterns: readonly string[], types: readonly Type[]): boolean {
    return patterns.length === types.length && patterns.every((pattern, at) => this.add(pattern, types[at]));
  }

  #bind(pattern: string, type: Type): boolean {
    const earlier = this.#bound.get(pattern);
    if (earlier) return sameType(type, earlier);
    this.#bound.set(pattern, type);
    // A mask takes its shape from another type, if there is one.
    if (pattern !== 'B') this.overloads.push(type);
    return true;
  }

  get elementsAgree(): boolean {
    const vector = this.#firstCapital;
    return this.#elements.every((element) => vector?.kind === 'vector' && sameType(element, vector.element));
  }

  /** Undefined if what was added so far leaves it open. */
  typeOf(pattern: string): Type | undefined {
    const fields = fieldsOf(pattern)?.map((field) => this.typeOf(field));
    if (fields) return fields.every((field) => field !== undefined) ? structType(fields) : undefined;
    if (pattern === 'e') return this.#firstCapital && scalarOf(this.#firstCapital);
    if (pattern === 'B') return this.#firstCapital && shapedLike(this.#firstCapital, intType(1));
    return this.#bound.get(pattern);
  }
}

/** The form of the row's signature that a type has, and the types for its name. Undefined if the intrinsic cannot have it. */
export function matchSignature(row: Intrinsic, type: FunctionType): { form: Form; overloads: readonly Type[] } | undefined {
  for (const form of formsOf(row)) {
    const match = new Match();
    const fits =
      form.variadic === type.variadic && match.add(form.result, type.result) && match.addAll(form.parameters, type.parameters);
    if (fits && match.elementsAgree && (row.accepts?.(type) ?? true)) return { form, overloads: match.overloads };
  }
  return undefined;
}

/** The type of the result, unless the parameters leave it open, as those of a conversion do. */
export function resultFor(row: Intrinsic, parameters: readonly Type[]): Type | undefined {
  for (const form of formsOf(row)) {
    const match = new Match();
    if (match.addAll(form.parameters, parameters)) return match.typeOf(form.result);
  }
  return undefined;
}

/** Whether that argument of a call with so many must be a constant. */
export function isImmediate(row: Intrinsic | undefined, argumentCount: number, position: number): boolean {
  return formsOf(row).some(({ parameters, immediates }) => parameters.length === argumentCount && immediates.includes(position));
}
