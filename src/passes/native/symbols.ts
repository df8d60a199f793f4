// Gives the globals of a function names and places in a linked program. No name of the user's reaches the linker.
import { CONSTANTS, GUARD_PERIOD, PAGE, VARIABLES } from '../../compare/native/memory-map.ts';
import type { Runnable } from '../../compare/native/pair.ts';
import { alignmentOfSymbol, sizeOfSymbol } from '../../llvm/analysis/linkage.ts';
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { byKind } from '../../llvm/edit/extract.ts';
import { ReferenceMapper } from '../../llvm/edit/references.ts';
import type { GlobalVariable, LlvmModule } from '../../llvm/ir.ts';
import { dataLayoutOf } from '../../llvm/layout.ts';
import { Unsupported } from '../../support/errors.ts';
import { LIBRARY_FUNCTIONS } from './confine.ts';

export interface Placed {
  readonly runnable: Runnable;
  /** With the names that the linker sees. */
  readonly module: LlvmModule;
  /** Both by the user's name. */
  readonly symbols: ReadonlyMap<string, string>;
  readonly addresses: ReadonlyMap<string, number>;
}

const roundUp = (value: number, align: number): number => Math.ceil(value / align) * align;
/** A section of its own lets the linker put a constant where the model has it. */
export const sectionOf = (symbol: string): string => `.rodata.refute.${symbol}`;

/** The linker gives a constant its contents. Any other variable is only an address to it. */
export const isLinkedIn = ({ constant, initializer }: GlobalVariable): boolean => constant && initializer !== undefined;

export function withoutInitialContents(module: LlvmModule): LlvmModule {
  const variables = [...module.globals.values()].map((variable) =>
    isLinkedIn(variable) ? variable : { ...variable, initializer: undefined },
  );
  return { ...module, globals: byKind(variables).globals };
}

/** For the functions of one linked program. */
export class Placer {
  #count = 0;
  #endOfConstants = CONSTANTS.start;

  /** Each variable ends at a guard page of its own. One of unknown size starts at one. */
  #addressesIn(module: LlvmModule): Map<string, number> {
    const layout = dataLayoutOf(module);
    let guard = VARIABLES.start;
    let end = this.#endOfConstants;
    const addressOf = (variable: GlobalVariable): number => {
      const [size, align] = [sizeOfSymbol(layout, variable), alignmentOfSymbol(layout, variable)];
      if (variable.initializer) {
        // No two objects of the model share a word.
        const start = roundUp(end, Math.max(align, 64));
        end = start + size + 1;
        return start;
      }
      guard += size === 0 ? 2 * GUARD_PERIOD : GUARD_PERIOD;
      if (size + align > GUARD_PERIOD - PAGE) throw new Unsupported(`a variable as large as @${variable.name}`);
      return size === 0 ? guard - GUARD_PERIOD + roundUp(PAGE, align) : guard - roundUp(size, align);
    };
    const addresses = new Map([...module.globals.values()].map((variable) => [variable.name, addressOf(variable)]));
    if (guard > VARIABLES.end || end > CONSTANTS.end) throw new Unsupported('so many global variables in code that is to be run');
    this.#endOfConstants = end;
    return addresses;
  }

  place(runnable: Runnable): Placed {
    const module = withoutInitialContents(runnable.module);
    const addresses = this.#addressesIn(module);
    const symbols = new Map<string, string>();
    const keepsName = (name: string): boolean =>
      isIntrinsicName(name) || (LIBRARY_FUNCTIONS.includes(name) && module.functions.get(name)?.blocks.length === 0);
    for (const name of [...module.functions.keys(), ...module.globals.keys()])
      symbols.set(name, keepsName(name) ? name : `symbol${this.#count++}`);
    const mapper = new ReferenceMapper(
      (name) => symbols.get(name)!,
      (name) => name,
    );
    const variables = [...module.globals.values()].map((variable) => {
      const placement = variable.initializer && [`section "${sectionOf(symbols.get(variable.name)!)}"`];
      return { ...variable, placement, align: alignmentOfSymbol(dataLayoutOf(module), variable) };
    });
    const definitions = [...variables, ...module.functions.values()].map((value) => mapper.definition(value));
    return { runnable, module: { ...module, ...byKind(definitions) }, symbols, addresses };
  }
}
