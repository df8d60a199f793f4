// A function is the C library's only if it has the library's prototype.
import type { LlvmFunction } from '../../ir.ts';
import { scalarOf, type Type } from '../../types.ts';
import type { Rule } from '../instructions/operation.ts';

/**
 * The prototype has a letter for the result and then one for each parameter: `v` void, `p` a pointer, `i` an int, `l`
 * a long or a size, `q` a long long, `f` the one type of float, or of vector of floats.
 * A last `.` stands for more arguments.
 */
export type LibraryFunction = readonly [prototype: string, rule: Rule];
export type Library = Readonly<Record<string, LibraryFunction>>;

const WIDTHS: Readonly<Record<string, readonly number[]>> = { i: [16, 32], l: [16, 32, 64], q: [64] };
const KINDS: Readonly<Record<string, Type['kind']>> = { v: 'void', p: 'pointer', f: 'float' };

export function hasPrototype({ result, parameters, variadic }: LlvmFunction, prototype: string): boolean {
  const types = [result, ...parameters.map(({ type }) => type)];
  return (
    variadic === prototype.endsWith('.') &&
    types.length === prototype.replace('.', '').length &&
    types.every((type, index) => {
      const letter = prototype[index];
      if (letter !== 'p' && type.text !== types[prototype.indexOf(letter)].text) return false;
      return type.kind === 'int'
        ? WIDTHS[letter]?.includes(type.width)
        : (letter === 'f' ? scalarOf(type) : type).kind === KINDS[letter];
    })
  );
}
