import type { CheckOptions } from '../compare/comparison.ts';

/** The options of `refute check` that decide which inputs are tried. */
export function checkOptionWords({
  seed,
  inputs,
  entry,
  poisonInputs,
  undefInputs,
  solver,
  proofSeconds,
  launch = {},
}: CheckOptions): string[] {
  const valued = Object.entries({
    seed,
    inputs,
    entry,
    solver,
    'smt-to': proofSeconds && Math.ceil(proofSeconds * 1000),
    'workgroup-size': launch.groupSize,
    'workgroup-id': launch.groupId,
  });
  return [
    ...valued.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
    ...Object.entries(launch.arguments ?? {}).flatMap(([name, value]) => ['--argument', `${name}=${value}`]),
    ...(poisonInputs === false ? ['--disable-poison-input'] : []),
    ...(typeof undefInputs === 'boolean' ? [undefInputs ? '--undef-input' : '--disable-undef-input'] : []),
  ];
}
