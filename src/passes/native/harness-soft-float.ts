// Arithmetic for code that passes floats in integer registers, as plain RISC-V does. Debian's libgcc expects them in others.
import { MATH, ownRoutine } from './harness-math.ts';

const FLOATS = [
  { mode: 'sf', type: 'float', bits: 'i32' },
  { mode: 'df', type: 'double', bits: 'i64' },
];
const INTEGERS = [
  { mode: 'si', type: 'i32' },
  { mode: 'di', type: 'i64' },
];

/** What each gives for a NaN. Otherwise it is below, at or above zero as the first operand is to the second. */
const COMPARISONS = { eq: 1, ne: 1, lt: 1, le: 1, gt: -1, ge: -1 };

export const softRoutine = (name: string): string => `refute.soft.${name}`;

const bitsOf = (type: string): string => FLOATS.find((float) => float.type === type)?.bits ?? type;

/** `body` computes `%r` from `%x0` and so on. An integer of 32 bits is returned with its sign, as RISC-V has it. */
function routine(name: string, result: string, parameters: readonly string[], body: string): [string, string] {
  const received = parameters.map((type, index) => `%x${index} = bitcast ${bitsOf(type)} %p${index} to ${type}`);
  const head = `${result === 'i32' ? 'signext ' : ''}${bitsOf(result)} @${softRoutine(name)}`;
  const lines = [...received, body, `%bits = bitcast ${result} %r to ${bitsOf(result)}`, `ret ${bitsOf(result)} %bits`];
  return [name, `define ${head}(${parameters.map((type, index) => `${bitsOf(type)} %p${index}`)}) {\n${lines.join('\n')}\n}`];
}

function routinesFor({ mode, type }: (typeof FLOATS)[number]): [string, string][] {
  const two = [type, type];
  const compared = (ifNan: number): string => `%isLess = fcmp olt ${type} %x0, %x1
%isEqual = fcmp oeq ${type} %x0, %x1
%isGreater = fcmp ogt ${type} %x0, %x1
%a = select i1 %isLess, i64 -1, i64 ${ifNan}
%b = select i1 %isEqual, i64 0, i64 %a
%r = select i1 %isGreater, i64 1, i64 %b`;
  return [
    ...['add', 'sub', 'mul', 'div'].map((name) => routine(`__${name}${mode}3`, type, two, `%r = f${name} ${type} %x0, %x1`)),
    ...Object.entries(COMPARISONS).map(([name, ifNan]) => routine(`__${name}${mode}2`, 'i64', two, compared(ifNan))),
    routine(`__unord${mode}2`, 'i64', two, `%is = fcmp uno ${type} %x0, %x1\n%r = zext i1 %is to i64`),
    ...INTEGERS.flatMap((integer) => [
      routine(`__fix${mode}${integer.mode}`, integer.type, [type], `%r = fptosi ${type} %x0 to ${integer.type}`),
      routine(`__fixuns${mode}${integer.mode}`, integer.type, [type], `%r = fptoui ${type} %x0 to ${integer.type}`),
      routine(`__float${integer.mode}${mode}`, type, [integer.type], `%r = sitofp ${integer.type} %x0 to ${type}`),
      routine(`__floatun${integer.mode}${mode}`, type, [integer.type], `%r = uitofp ${integer.type} %x0 to ${type}`),
    ]),
  ];
}

/** Their definitions, by the names of libgcc and libm. */
export const SOFT_FLOAT: ReadonlyMap<string, string> = new Map([
  ...FLOATS.flatMap(routinesFor),
  ...[...MATH].map(([name, { result, parameters }]) => {
    const operands = parameters.map((type, index) => `${type} %x${index}`);
    return routine(name, result, parameters, `%r = call ${result} @${ownRoutine(name)}(${operands})`);
  }),
  routine('__extendsfdf2', 'double', ['float'], '%r = fpext float %x0 to double'),
  routine('__truncdfsf2', 'float', ['double'], '%r = fptrunc double %x0 to float'),
]);
