// The functions of libm that llc calls where a processor has no instruction. They are plain arithmetic, which no llc turns
// back into such a call.

export interface MathRoutine {
  readonly result: string;
  readonly parameters: readonly string[];
  readonly definition: string;
}

const FLOATS = [
  { suffix: 'f', type: 'float', mangled: 'f32', whole: '8388608.0' },
  { suffix: '', type: 'double', mangled: 'f64', whole: '4503599627370496.0' },
];

/** `%size` is doubled as far as it fits into the dividend, and then taken off and halved in turn. Each step is exact. */
const remainder = (type: string, mangled: string): string => `
entry:
  %dividend = call ${type} @llvm.fabs.${mangled}(${type} %x)
  %divisor = call ${type} @llvm.fabs.${mangled}(${type} %y)
  %isFinite = fcmp olt ${type} %dividend, 0x7FF0000000000000
  %divides = fcmp ogt ${type} %divisor, 0.0
  %isValid = and i1 %isFinite, %divides
  br i1 %isValid, label %grow, label %invalid
invalid:
  %product = fmul ${type} %x, %y
  %nan = fdiv ${type} %product, %product
  ret ${type} %nan
grow:
  %largest = phi ${type} [ %divisor, %entry ], [ %twice, %grow ]
  %twice = fadd ${type} %largest, %largest
  %grows = fcmp ole ${type} %twice, %dividend
  br i1 %grows, label %grow, label %shrink
shrink:
  %size = phi ${type} [ %largest, %grow ], [ %half, %shrink ]
  %before = phi ${type} [ %dividend, %grow ], [ %rest, %shrink ]
  %fits = fcmp ole ${type} %size, %before
  %less = fsub ${type} %before, %size
  %rest = select i1 %fits, ${type} %less, ${type} %before
  %half = fmul ${type} %size, 0.5
  %goesOn = fcmp ogt ${type} %size, %divisor
  br i1 %goesOn, label %shrink, label %done
done:
  %r = call ${type} @llvm.copysign.${mangled}(${type} %rest, ${type} %x)
  ret ${type} %r`;

function routinesFor({ suffix, type, mangled, whole }: (typeof FLOATS)[number]): [string, MathRoutine][] {
  const define = (name: string, operands: readonly string[], body: string, result = type): [string, MathRoutine] => {
    const head = `${result} @${ownRoutine(name + suffix)}(${operands.map((operand) => `${type} ${operand}`)})`;
    return [name + suffix, { result, parameters: operands.map(() => type), definition: `define ${head} {${body}\n}` }];
  };
  const extreme = (name: string, predicate: string): [string, MathRoutine] =>
    define(
      name,
      ['%x', '%y'],
      `
  %wins = fcmp ${predicate} ${type} %x, %y
  %isAlone = fcmp uno ${type} %y, 0.0
  %isFirst = or i1 %wins, %isAlone
  %r = select i1 %isFirst, ${type} %x, ${type} %y
  ret ${type} %r`,
    );
  const toInteger = (name: string, rounds: string): [string, MathRoutine] =>
    define(
      name,
      ['%x'],
      `
  %whole = call ${type} @${ownRoutine(rounds + suffix)}(${type} %x)
  %r = fptosi ${type} %whole to i64
  ret i64 %r`,
      'i64',
    );
  // From `whole` on every float is an integer, so adding it rounds to the nearest. `pick` makes `%size` from these.
  const rounding = (name: string, pick: string): [string, MathRoutine] =>
    define(
      name,
      ['%x'],
      `
  %absolute = call ${type} @llvm.fabs.${mangled}(${type} %x)
  %sum = fadd ${type} %absolute, ${whole}
  %nearest = fsub ${type} %sum, ${whole}
  %less = fsub ${type} %nearest, 1.0
  %more = fadd ${type} %nearest, 1.0
  %wentUp = fcmp ogt ${type} %nearest, %absolute
  %wentDown = fcmp olt ${type} %nearest, %absolute
  %down = select i1 %wentUp, ${type} %less, ${type} %nearest
  %up = select i1 %wentDown, ${type} %more, ${type} %nearest
  %isNegative = fcmp olt ${type} %x, 0.0
  %fraction = fsub ${type} %absolute, %down
  %isNearerUp = fcmp oge ${type} %fraction, 0.5
  %size = select i1 ${pick}
  %signed = call ${type} @llvm.copysign.${mangled}(${type} %size, ${type} %x)
  %hasFraction = fcmp olt ${type} %absolute, ${whole}
  %r = select i1 %hasFraction, ${type} %signed, ${type} %x
  ret ${type} %r`,
    );
  const either = (condition: string, first: string, second: string): string =>
    `${condition}, ${type} %${first}, ${type} %${second}`;
  return [
    ...['rint', 'nearbyint', 'roundeven'].map((name) => rounding(name, either('true', 'nearest', 'nearest'))),
    rounding('trunc', either('true', 'down', 'down')),
    rounding('floor', either('%isNegative', 'up', 'down')),
    rounding('ceil', either('%isNegative', 'down', 'up')),
    rounding('round', either('%isNearerUp', 'up', 'down')),
    ...['round', 'rint'].flatMap((rounds) => [toInteger(`l${rounds}`, rounds), toInteger(`ll${rounds}`, rounds)]),
    extreme('fmin', 'olt'),
    extreme('fmax', 'ogt'),
    define('fmod', ['%x', '%y'], remainder(type, mangled)),
  ];
}

export function ownRoutine(name: string): string {
  return `refute.own.${name}`;
}

/** By libm's names. */
export const MATH: ReadonlyMap<string, MathRoutine> = new Map(FLOATS.flatMap(routinesFor));

export const MATH_DECLARES = FLOATS.map(
  ({ type, mangled }) =>
    `declare ${type} @llvm.fabs.${mangled}(${type})\ndeclare ${type} @llvm.copysign.${mangled}(${type}, ${type})`,
).join('\n');
