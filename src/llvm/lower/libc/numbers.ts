// The C library's functions on integers and floats.
import { signBit } from '../../../core/integer/bits.ts';
import type { Builder } from '../../../core/builder/builder.ts';
import { TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { findAttribute, Flag, type LlvmFunction } from '../../ir.ts';
import { scalarOf } from '../../types.ts';
import { FLOAT_FUNCTIONS } from '../values/float/functions.ts';
import { floatRule } from '../instructions/floats.ts';
import { lanewise, type Rule } from '../instructions/operation.ts';
import { floatFunction } from '../intrinsics/floats.ts';
import { eachLane } from '../intrinsics/integer.ts';
import { resultWidth } from '../intrinsics/operands.ts';
import { settingErrno } from './errno.ts';
import { openClBuiltin } from './known.ts';
import type { Library, LibraryFunction } from './prototype.ts';

const toInt =
  (compute: (b: Builder, x: Value) => Value): Rule =>
  (operation) =>
    lanewise(operation, ([x]) => operation.b.zext(compute(operation.b, x), resultWidth(operation)));

const absolute = eachLane((b, x) => ({ bits: b.select(b.isNegative(x), b.negate(x), x), poison: b.eq(x, signBit(x.width)) }));
const firstSet = toInt((b, x) => b.select(b.ne(x, 0), b.add(b.count('ctz', x), 1), 0));
const lastSet = toInt((b, x) => b.negate(b.sub(b.count('clz', x), x.width)));

export const INTEGER_LIBRARY: Library = {
  abs: ['ii', absolute],
  labs: ['ll', absolute],
  llabs: ['qq', absolute],
  ffs: ['ii', firstSet],
  ffsl: ['il', firstSet],
  ffsll: ['iq', firstSet],
  fls: ['ii', lastSet],
  flsl: ['il', lastSet],
  flsll: ['iq', lastSet],
  isascii: ['ii', toInt((b, x) => b.ult(x, 128))],
  isdigit: ['ii', toInt((b, x) => b.ult(b.sub(x, 48), 10))],
  toascii: ['ii', toInt((b, x) => b.and(x, 127))],
};

/** By prototype. `name=other` has the meaning of the intrinsic `other`, and `!` marks one that may set `errno`. */
const MATHS: Readonly<Record<string, string>> = {
  ff:
    'fabs floor ceil trunc round roundeven rint nearbyint sqrt! sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh ' +
    'exp exp2 exp10 expm1 log log2 log10 log1p cbrt erf tgamma __sinpi=sinpi __cospi=cospi',
  fff: 'copysign fmin=minnum fmax=maxnum fminimum_num=minimumnum fmaximum_num=maximumnum fmod=frem! fdim! pow atan2 hypot',
  ffi: 'ldexp! scalbn=ldexp!',
};

const DEVICE_ONLY = new Map<string, LibraryFunction>([
  ['fma', ['ffff', floatRule(FLOAT_FUNCTIONS.fma)]],
  ['mad', ['ffff', floatRule(FLOAT_FUNCTIONS.fmuladd)]],
]);

let maths: Map<string, LibraryFunction> | undefined;

function mathsEntry(prototype: string, entry: string): [string, LibraryFunction] {
  const [name, meaning = name] = entry.replace('!', '').split('=');
  const rule = floatRule(floatFunction(meaning)!);
  return [
    name,
    [
      prototype,
      (operation) => {
        const { b, side, context, instruction } = operation;
        const strict = findAttribute(context.fn.attributes.function, 'strictfp');
        if (entry.endsWith('!') || strict) approximatedIf(b, side, TRUE, `what ${name} does with errno and the environment`);
        // LLVM gives these `nsz`, since C leaves the order of the zeros open.
        const unsigned = side.policy.mayDoMore && (name === 'fmin' || name === 'fmax');
        return rule(
          unsigned ? { ...operation, instruction: { ...instruction, flags: instruction.flags | Flag.nsz } } : operation,
        );
      },
    ],
  ];
}

/** In C, the name ends in `f` for float and in `l` for long double, which is double on some targets. */
export function mathsFunction(callee: LlvmFunction): LibraryFunction | undefined {
  const { name, result } = callee;
  if (scalarOf(result).kind !== 'float') return undefined;
  maths ??= new Map(
    Object.entries(MATHS).flatMap(([prototype, entries]) => entries.split(' ').map((entry) => mathsEntry(prototype, entry))),
  );
  const onDevice = /^__ocml_(\w+)_2?f(?:16|32|64)$/.exec(name)?.[1] ?? openClBuiltin(name);
  if (onDevice) return maths.get(onDevice) ?? DEVICE_ONLY.get(onDevice);
  if (result.kind !== 'float' || result.width === 16) return undefined;
  const plain = name.replace(/^__(\w+)_finite$/, '$1');
  const suffixed = plain.endsWith(result.name === 'float' ? 'f' : 'l') ? maths.get(plain.slice(0, -1)) : undefined;
  const found = suffixed ?? (result.name === 'double' ? maths.get(plain) : undefined);
  return found && plain === name ? [found[0], settingErrno(found[1], callee)] : found;
}
