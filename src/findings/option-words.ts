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
}: CheckOptions): string[] {
  const valued = Object.entries({ seed, inputs, entry, solver, 'smt-to': proofSeconds && Math.ceil(proofSeconds * 1000) });
  return [
    ...valued.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
    ...(poisonInputs === false ? ['--disable-poison-input'] : []),
    ...(typeof undefInputs === 'boolean' ? [undefInputs ? '--undef-input' : '--disable-undef-input'] : []),
  ];
}
