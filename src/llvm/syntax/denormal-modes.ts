// `denormal_fpenv(...)` of LLVM 23 says what two string attributes said before. A module always holds the strings.
import type { Attribute } from '../ir.ts';

const FOR_ALL_TYPES = '"denormal-fp-math"';
const FOR_FLOAT = '"denormal-fp-math-f32"';
const DEFAULT_PAIR = 'ieee,ieee';

const PAIR = '(ieee|preservesign|positivezero|dynamic)(\\|(ieee|preservesign|positivezero|dynamic))?';
export const DENORMAL_ARGUMENT = `${PAIR}|(${PAIR}, )?float: ${PAIR}`;

/** From `output|input`, or one mode for both. */
function asStringValue(pair: string): string {
  const [output, input = output] = pair.replace(/(sign|zero)/g, '-$1').split('|');
  return `${output},${input}`;
}

/** The attributes that the argument of `denormal_fpenv` stands for. */
export function denormalAttributes(argument: string): Attribute[] {
  const [general, special] = argument.split(/(?:, )?float: /);
  const all = general === '' ? DEFAULT_PAIR : asStringValue(general);
  const float = special === undefined ? all : asStringValue(special);
  return [
    ...(all === DEFAULT_PAIR ? [] : [{ name: FOR_ALL_TYPES, argument: all }]),
    ...(float === all ? [] : [{ name: FOR_FLOAT, argument: float }]),
  ];
}
