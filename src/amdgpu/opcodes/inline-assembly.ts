// Inline assembly with no text, which programs use to hide a value from the optimiser.
import { Unsupported } from '../../support/errors.ts';
import { isDef, type RegisterOperand } from '../mir.ts';
import { moved } from './generic.ts';
import type { Lower, Semantics } from './semantics.ts';

/** Triton writes a wait this way. It changes no value, and llc does not count on it. */
export const IDLE_ASSEMBLY = String.raw`\s*(?:s_wait\w+ [\w()& ]*)?`;
const IDLE_TEXT = new RegExp(`^&"${IDLE_ASSEMBLY}"$`);

/** Each output is tied to an input, and so has its value. */
const passOn: Lower = (wave, { operands }) => {
  const [text] = operands;
  if (text?.kind !== 'other' || !IDLE_TEXT.test(text.text)) throw new Unsupported('inline assembly');
  const moves = operands.flatMap((def, index) => {
    if (def.kind !== 'register' || !isDef(def)) return [];
    const input = operands.find(
      (operand): operand is RegisterOperand => operand.kind === 'register' && operand.tiedDef === index,
    );
    if (!input) throw new Unsupported('inline assembly with an output that is not tied');
    const place = wave.place(def);
    return wave.lanesOf(place).map((lane) => ({ def, lane, value: moved(wave, input, place, lane) }));
  });
  for (const { def, lane, value } of moves) wave.write(def, lane, value);
};

export const INLINE_ASSEMBLY: Semantics = { lower: passOn };
