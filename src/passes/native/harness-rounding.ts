// The functions of libm that llc calls where a processor has no instruction to round. They are plain arithmetic, which
// no llc turns back into such a call.

const FLOATS = [
  { suffix: 'f', type: 'float', mangled: 'f32', whole: '8388608.0' },
  { suffix: '', type: 'double', mangled: 'f64', whole: '4503599627370496.0' },
];

function routinesFor({ suffix, type, mangled, whole }: (typeof FLOATS)[number]): [string, string][] {
  const define = (name: string, parameters: string, body: string): [string, string] => [
    name + suffix,
    `define ${type} @${ownRoutine(name + suffix)}(${parameters}) {${body}\n}`,
  ];
  // From `whole` on every float is an integer, so adding it rounds to the nearest. `pick` makes `%size` from these.
  const rounding = (name: string, pick: string): [string, string] =>
    define(
      name,
      `${type} %x`,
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
  ];
}

export function ownRoutine(name: string): string {
  return `refute.own.${name}`;
}

/** Their definitions, by libm's names. */
export const ROUNDING: ReadonlyMap<string, string> = new Map(FLOATS.flatMap(routinesFor));

export const ROUNDING_DECLARES = FLOATS.map(
  ({ type, mangled }) =>
    `declare ${type} @llvm.fabs.${mangled}(${type})\ndeclare ${type} @llvm.copysign.${mangled}(${type}, ${type})`,
).join('\n');
