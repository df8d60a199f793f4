// Texts with a few slips in them, such as hand editing and pasting make.
import fc from 'fast-check';

const TOKEN = /[-\w$.%@!#]+|"[^"\n]*"|\s+|[^]/gu;
const ODD = [
  '',
  '0',
  '-1',
  '1',
  '65',
  '4294967296',
  '99999999999999999999',
  'undef',
  'poison',
  'zeroinitializer',
  '"',
  '\0',
  'é',
  '\n',
];

/** Tokens of one class can often stand in for each other, which gets the damage past the parser. */
function classOf(token: string): string {
  if (/^i\d+$/.test(token)) return 'type';
  if (/^-?\d/.test(token)) return 'number';
  return /^\w/.test(token) ? 'word' : token[0];
}

function slip(text: string, [kind, where, other]: readonly number[]): string {
  const byLine = kind >= 6;
  const parts = byLine ? text.split(/(?<=\n)/) : (text.match(TOKEN) ?? ['']);
  const solid = parts.flatMap((part, index) => (part.trim() ? [index] : []));
  const at = solid[where % solid.length] ?? 0;
  const pick = (choices: readonly string[]): string => choices[other % choices.length];
  if (kind <= 2) parts[at] = pick(parts.filter((part) => classOf(part) === classOf(parts[at])));
  else if (kind === 3) parts[at] = pick(ODD);
  else if (kind === 4) parts[at] += ` ${pick(parts)}`;
  else if (kind === 5) return text.slice(0, where % (text.length + 1));
  else if (kind === 6) parts[at] = '';
  else parts.splice(other % parts.length, 0, ...parts.splice(at, 1));
  return parts.join('');
}

export function damaged(texts: readonly string[]): fc.Arbitrary<string> {
  const slips = fc.array(fc.noBias(fc.tuple(fc.nat(7), fc.nat(), fc.nat())), { minLength: 1, maxLength: 2 });
  return fc.tuple(fc.noBias(fc.constantFrom(...texts)), slips).map(([text, list]) => list.reduce(slip, text));
}
