// Cuts a deep call graph off at a fixed distance. Otherwise each function of a long chain would be built with all the rest.
import { hasLocalLinkage, isDefinition } from '../../../llvm/analysis/linkage.ts';
import { referencesOf } from '../../../llvm/analysis/symbol-graph.ts';
import { byKind, findGlobal } from '../../../llvm/edit.ts';
import { type Definition, isFunction } from '../../../llvm/edit/references.ts';
import type { LlvmModule } from '../../../llvm/ir.ts';
import type { Modules } from './matching.ts';

/** In calls, by the shortest way. Real programs hardly get there. */
export const HORIZON = 24;

/**
 * The modules with only what the roots need, and the functions beyond the horizon as declarations. Undefined if there are none.
 * A fault of an internal function may show only through its callers, so those are kept unless `cutsInternal`.
 */
export function withinHorizon(modules: Modules, roots: readonly string[], cutsInternal: boolean): Modules | undefined {
  if (modules.source.functions.size <= HORIZON) return undefined;
  const distances = new Map(roots.map((root) => [root, 0]));
  const cut = new Set<string>();
  const mayBeCut = (symbol?: Definition): boolean =>
    symbol !== undefined && isFunction(symbol) && isDefinition(symbol) && (cutsInternal || !hasLocalLinkage(symbol));
  for (const [name, distance] of distances) {
    const symbols = [findGlobal(modules.source, name), findGlobal(modules.target, name)];
    if (distance > HORIZON && symbols.every(mayBeCut)) {
      cut.add(name);
      continue;
    }
    for (const next of symbols.flatMap((symbol) => (symbol ? referencesOf(symbol) : []))) {
      if (!distances.has(next)) distances.set(next, distance + 1);
    }
  }
  if (cut.size === 0) return undefined;

  function nearPartOf(module: LlvmModule): LlvmModule {
    const near = [...distances.keys()].flatMap((name) => findGlobal(module, name) ?? []);
    const declared = (symbol: Definition): Definition =>
      isFunction(symbol) && cut.has(symbol.name) ? { ...symbol, linkage: 'external', blocks: [], constants: undefined } : symbol;
    return { ...module, ...byKind(near.map(declared)) };
  }
  const source = nearPartOf(modules.source);
  return { source, target: modules.source === modules.target ? source : nearPartOf(modules.target) };
}
