// Which symbols of a module refer to which, and what runs when the module is loaded and unloaded.
import { memoByObject } from '../../support/memo.ts';
import { type Definition, ReferenceMapper } from '../edit/references.ts';
import type { LlvmModule, Operand } from '../ir.ts';
import { findGlobal } from '../module.ts';

function namesMetBy(walk: (mapper: ReferenceMapper) => void): string[] {
  const names = new Set<string>();
  walk(
    new ReferenceMapper(
      (name) => (names.add(name), name),
      (node) => node,
    ),
  );
  return [...names];
}

export const symbolsIn = (operand: Operand): string[] => namesMetBy((mapper) => mapper.operand(operand));

/** The other symbols that it names, in the order of the text. */
export const referencesOf = memoByObject((symbol: Definition): readonly string[] =>
  namesMetBy((mapper) => mapper.definition(symbol)).slice(1),
);

/** The roots, and all that they name, however indirectly. */
export function reachedFrom(module: LlvmModule, roots: Iterable<string>): Set<string> {
  const names = new Set(roots);
  for (const name of names) {
    const symbol = findGlobal(module, name);
    if (symbol) for (const next of referencesOf(symbol)) names.add(next);
  }
  return names;
}

export const CONSTRUCTORS = 'llvm.global_ctors';
export const DESTRUCTORS = 'llvm.global_dtors';

export interface Structor {
  readonly name: string;
  readonly priority: number;
}

/** The entries of one of the two lists, in an order in which they may run. */
export function structorsOf(module: LlvmModule, list: typeof CONSTRUCTORS | typeof DESTRUCTORS): Structor[] {
  const initialiser = module.globals.get(list)?.initializer;
  if (initialiser?.kind !== 'aggregate') return [];
  const direction = list === CONSTRUCTORS ? 1 : -1;
  return initialiser.elements
    .flatMap((entry) => {
      const [priority, fn] = entry.kind === 'aggregate' ? entry.elements : [];
      return priority?.kind === 'int' ? symbolsIn(fn).map((name) => ({ name, priority: Number(priority.bits) })) : [];
    })
    .sort((a, b) => direction * (a.priority - b.priority));
}
