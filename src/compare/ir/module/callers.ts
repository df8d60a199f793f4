// An internal function is to blame for a difference only if another module can bring it about, through one of its callers.
import { isExposed } from '../../../llvm/analysis/exposure.ts';
import { referencesOf } from '../../../llvm/analysis/symbol-graph.ts';
import { sameFunctionAndReferences } from '../../../llvm/edit.ts';
import { NO_ATTRIBUTES } from '../../../llvm/ir.ts';
import { type Modules, withSymbols } from './matching.ts';

const MOST_CALLERS = 4;

/** The functions that other modules can call and that lead to this one, the nearest first. */
function* exposedCallersOf({ source }: Modules, name: string): Generator<string> {
  const symbols = [...source.functions.values(), ...source.globals.values(), ...source.aliases.values()];
  const reaching = new Set([name]);
  for (const callee of reaching) {
    if (source.functions.has(callee) && isExposed(source, callee)) yield callee;
    else for (const symbol of symbols) if (referencesOf(symbol).includes(callee)) reaching.add(symbol.name);
  }
}

/** Those exposed callers that run nothing else that has changed, so that a fault in one is this function's. */
export function callersThatBlame(modules: Modules, name: string): string[] {
  const own = modules.source.functions.get(name);
  if (!own || isExposed(modules.source, name)) return [];
  const declaration = { ...own, blocks: [], attributes: NO_ATTRIBUTES, metadata: undefined };
  const [source, target] = [modules.source, modules.target].map((module) => withSymbols(module, [declaration]));
  const callers: string[] = [];
  for (const caller of exposedCallersOf(modules, name)) {
    const [before, after] = [source.functions.get(caller), target.functions.get(caller)];
    if (before && after && sameFunctionAndReferences(before, after, [source, target])) callers.push(caller);
    if (callers.length === MOST_CALLERS) break;
  }
  return callers;
}
