// Promises about floats.
import { notModelled, type PromiseTable, rule } from './row.ts';

export const FLOAT_PROMISES: PromiseTable = {
  value: { nofpclass: rule('A value of such a class is poison.') },
  metadata: {
    nofpclass: rule('As the attribute of that name.'),
    fpmath: notModelled('The result may be inexact.', { stopsProof: 'in the target' }),
  },
  function: {
    '"denormal-fp-math" "denormal-fp-math-f32" strictfp': notModelled('The mode of arithmetic.', { stopsProof: 'if changed' }),
    ['"no-infs-fp-math" "no-nans-fp-math" "no-signed-zeros-fp-math" "unsafe-fp-math" "approx-func-fp-math" ' +
    '"less-precise-fpmad" "no-trapping-math"']: notModelled('As a flag on each operation.', { stopsProof: 'if added' }),
  },
};
