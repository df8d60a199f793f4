// Calls of intrinsics as text, well-typed and not, for tests of their signatures.
import { InputError } from '../../support/errors.ts';
import { verified } from '../testing.ts';
import { mangledName } from './names.ts';
import type { Intrinsic } from './row.ts';
import { fieldsOf, type Form, formsOf } from './signature.ts';

export interface Call {
  readonly name: string;
  readonly row: Intrinsic;
  /** The result, and then the parameters. */
  readonly types: readonly string[];
  /** The positions of the arguments that are constants. */
  readonly constants: readonly number[];
  readonly text: string;
}

const SCALARS: Readonly<Record<string, string>> = { I: 'i64', J: 'i32', F: 'float', G: 'double', B: 'i1', P: 'ptr', T: 'i32' };
const SPELLINGS: Readonly<Record<string, string>> = {
  n: 'i32',
  int: 'i64',
  ints: 'i32',
  floats: 'float',
  any: 'i32',
  f16: 'half',
  bf16: 'bfloat',
  f32: 'float',
  f64: 'double',
  p0: 'ptr',
};
const OTHER_TYPES = ['i1', 'i16', 'i32', 'i64', 'float', 'ptr', '<2 x i32>', '<2 x float>'];

/** What LLVM asks of metadata arguments. The last ones are taken. */
const WORDS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/fcmp/, ['!"oeq"', '!"fpexcept.strict"']],
  [/constrained/, ['!"round.upward"', '!"fpexcept.strict"']],
  [/round|reloc/, ['!"round.upward"']],
  [/./, ['!0']],
];

export function call(name: string, row: Intrinsic, types: readonly string[], constants: readonly number[]): Call {
  const [result, ...parameters] = types.map((type, at) => (constants.includes(at - 1) ? `${type}!` : type));
  return { name, row, types, constants, text: `${result} ${name}(${parameters.join(', ')})` };
}

function constantOf(type: string, name: string): string {
  if (type === 'double' || type === 'float') return '0.5';
  if (!/^i\d+$/.test(type)) return 'zeroinitializer';
  return /^vector\.(insert|extract)$/.test(name) ? '0' : '1';
}

function functionOf({ name, row, types: [result, ...parameters], constants }: Call, index: number): string {
  // LLVM puts the types into the name itself. With none at all, it takes this one for an old name of `vector.extract`.
  const callee = `@${mangledName(name, row.experimental, [])}${name.endsWith('last.active') ? '.v2i32' : ''}`;
  const words = WORDS.find(([pattern]) => pattern.test(name))![1];
  const valueOf = (type: string, at: number): string => {
    if (type === 'metadata') return words.at(at - parameters.length) ?? words[0];
    if (constants.includes(at)) return constantOf(type, name);
    if (type !== 'ptr') return `%a${at}`;
    return name === 'threadlocal.address' ? '@own' : 'align 8 %object';
  };
  const own = parameters.flatMap((type, at) => (type === 'metadata' ? [] : [`${type} %a${at}`]));
  const values = parameters.map((type, at) => `${type} ${valueOf(type, at)}`);
  const [list, more] = formsOf(row)[0]?.variadic ? [[...parameters, '...'], '(...)'] : [parameters, ''];
  return `declare ${result} ${callee}(${list.join(', ')})
define void @f${index}(${[...own, '...'].join(', ')}) {
  %object = alloca i8
  call ${result} ${more} ${callee}(${values.join(', ')})
  ret void
}
`;
}

export function moduleOf(calls: readonly Call[], version: number): string {
  const text = `@own = thread_local global i8 0\n${calls.map(functionOf).join('')}!0 = !{!1}\n!1 = distinct !{!1, !2}\n!2 = distinct !{!2}\n`;
  if (version >= 15) return text;
  return text.replace(/(?<![\w.])ptr( addrspace\(\d\))?(?![\w.])/g, 'i8$1*');
}

export function isAccepted(one: Call): boolean {
  try {
    verified(moduleOf([one], 22));
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** Types for a form, where capitals have `lanes` lanes, or are scalars for 0, and a `vector` has `others`. */
function typesFor({ result, parameters }: Form, lanes: number, others: number, element: string, float: string): string[] {
  const scalars: Record<string, string> = { ...SCALARS, V: element, G: float };
  const first = [result, ...parameters].find((pattern) => pattern in scalars) ?? 'I';
  const spell = (pattern: string): string => {
    const fields = fieldsOf(pattern);
    if (fields) return `{ ${fields.map(spell).join(', ')} }`;
    if (pattern in scalars) return lanes > 0 ? `<${lanes} x ${scalars[pattern]}>` : scalars[pattern];
    if (pattern === 'e') return scalars[first];
    if (pattern === 'vector') return `<${others} x ${element}>`;
    const [, length, inner] = /^v(\d+)(.+)/.exec(pattern) ?? [];
    if (length) return `<${length} x ${spell(inner)}>`;
    return SPELLINGS[pattern] ?? pattern.replace(/^p(\d)$/, 'ptr addrspace($1)');
  };
  return [result, ...parameters].map(spell);
}

/** For each form of the signature, a call that refute accepts. */
export function samplesOf(name: string, row: Intrinsic): Call[] {
  const others = 2 * Number(/\d$/.exec(name) ?? 1);
  const choices = [
    [0, 'i32', 'double'],
    [2, 'i32', 'double'],
    [2, 'i1', 'half'],
  ] as const;
  return formsOf(row).map((form) => {
    const calls = choices.map(([lanes, element, float]) =>
      call(name, row, typesFor(form, lanes, others, element, float), form.immediates),
    );
    const found = calls.find(isAccepted);
    if (!found) throw new Error(`No call fits the signature of ${name}`);
    return found;
  });
}

/** The call with another type in one place, or in all places that have one type, or with a variable for a constant. */
export function variantsOf({ name, row, types, constants }: Call): Call[] {
  const retyped = OTHER_TYPES.flatMap((other) =>
    types.flatMap((type, at) =>
      type === other || type === 'metadata' ? [] : [types.with(at, other), types.map((each) => (each === type ? other : each))],
    ),
  );
  const variants = [
    ...retyped.map((changed) => call(name, row, changed, constants)),
    ...constants.map((_, at) => call(name, row, types, constants.toSpliced(at, 1))),
  ];
  return [...new Map(variants.map((variant) => [variant.text, variant])).values()];
}
