// Brings two modules into a form in which one name means one thing. Neither changes its meaning.
import { hasLocalLinkage, isDefinition, symbolsOf } from '../../../llvm/analysis/linkage.ts';
import { referencesOf } from '../../../llvm/analysis/symbol-graph.ts';
import { byKind, findGlobal } from '../../../llvm/edit.ts';
import { type Definition, isAlias, isFunction, ReferenceMapper } from '../../../llvm/edit/references.ts';
import type { GlobalAlias, LlvmModule, Operand } from '../../../llvm/ir.ts';
import { sameShape } from '../pair.ts';
import { namesFromSource, renamed } from './renaming.ts';

export interface Modules {
  readonly source: LlvmModule;
  readonly target: LlvmModule;
}

/** A copy of the module in which these replace the symbols of the same name, whatever their kind, or are added. */
export function withSymbols(module: LlvmModule, symbols: readonly Definition[]): LlvmModule {
  if (symbols.length === 0) return module;
  const all = new Map([...symbolsOf(module), ...symbols].map((symbol) => [symbol.name, symbol]));
  return { ...module, ...byKind(all.values()) };
}

/** The function or variable at whose start an alias stands. */
export function aliasedObject(module: LlvmModule, alias: GlobalAlias): Definition | undefined {
  let operand: Operand = alias.aliasee;
  while (operand.kind === 'expression' && operand.instruction.opcode === 'bitcast') [operand] = operand.instruction.operands;
  const symbol = operand.kind === 'global' ? findGlobal(module, operand.name) : undefined;
  return symbol && isAlias(symbol) ? aliasedObject(module, symbol) : symbol;
}

/** The items of a layout string that `opt` adds or corrects, as it reads a module that names an older layout of its triple. */
const UPGRADED_ITEM = /^(n[\d:]+|ni:.*|i128:.*|f80:.*|p(7|8|9|27\d):.*|F[in]\d+|G\d+|m:\w)$/;

function withOneLayout({ source, target }: Modules): Modules {
  if (source.dataLayout === target.dataLayout) return { source, target };
  if (!target.dataLayout) return { source, target: { ...target, dataLayout: source.dataLayout } };
  const lasting = (layout: string): string => String(layout.split('-').filter((item) => !UPGRADED_ITEM.test(item)));
  const isUpgrade =
    !source.dataLayout || (target.triple !== undefined && lasting(source.dataLayout) === lasting(target.dataLayout));
  return { source: isUpgrade ? { ...source, dataLayout: target.dataLayout } : source, target };
}

interface Unaliased {
  readonly module: LlvmModule;
  /** For each local aliasee that has taken its alias's name, as in GlobalOpt. */
  readonly names: ReadonlyMap<string, string>;
  /** For each other alias, what it stood for, and is now a copy of. */
  readonly origins: ReadonlyMap<string, Definition>;
}

/** Where `other` has a function or variable for what is an alias here, so does the result. */
function withObjectsForAliases(module: LlvmModule, other: LlvmModule): Unaliased {
  const origins = new Map<string, Definition>();
  const names = new Map<string, string>();
  const objects: Definition[] = [];
  for (const alias of module.aliases.values()) {
    const [namesake, object] = [findGlobal(other, alias.name), aliasedObject(module, alias)];
    if (!namesake || isAlias(namesake) || !object) continue;
    // The alias names only the first part of it.
    if (!isFunction(object) && !isFunction(namesake) && !sameShape(object.type, namesake.type)) continue;
    const { name, linkage, qualifiers } = alias;
    const takesName = hasLocalLinkage(object) && !findGlobal(other, object.name) && !names.has(object.name);
    const { unnamedAddress } = takesName ? object : alias;
    if (takesName) names.set(object.name, name);
    else origins.set(name, object);
    objects.push({ ...object, name, linkage, qualifiers, unnamedAddress });
  }
  if (objects.length === 0) return { module, names, origins };
  const kept = symbolsOf(withSymbols(module, objects)).filter(({ name }) => !names.has(name));
  return { module: renamed({ ...module, ...byKind(kept) }, names), names, origins };
}

/** An `available_externally` definition says what another module's is, which stays true when the target drops it. */
function withKnownDefinitions({ source, target }: Modules): LlvmModule {
  const lacks = (name: string): boolean => {
    const symbol = findGlobal(target, name);
    return !symbol || (!isDefinition(symbol) && findGlobal(source, name)?.linkage === 'available_externally');
  };
  const names = new Set(symbolsOf(target).flatMap(({ name }) => (lacks(name) ? name : [])));
  if (names.size === 0) return target;
  for (const name of names) for (const used of referencesOf(findGlobal(source, name)!)) if (lacks(used)) names.add(used);
  const nodeName = (node: string): string => `${node} of the source`;
  const mapper = new ReferenceMapper((name) => name, nodeName);
  const nodes = Array.from(source.metadata, ([name, node]) => [nodeName(name), mapper.metadata(node)] as const);
  const copies = Array.from(names, (name) => mapper.definition(findGlobal(source, name)!));
  return { ...withSymbols(target, copies), metadata: new Map([...target.metadata, ...nodes]) };
}

export interface Matched extends Modules {
  /** For each object of the source that the target has made an alias, what it now stands for. */
  readonly mergedInto: ReadonlyMap<string, Definition>;
  /** The reverse: for each alias of the source that has become an object of its own, what it stood for. */
  readonly splitFrom: ReadonlyMap<string, Definition>;
  /** The new names of the symbols that have one. */
  readonly sourceNames: ReadonlyMap<string, string>;
  readonly targetNames: ReadonlyMap<string, string>;
}

const NOTHING = new Map<never, never>();

export function matchModules(before: LlvmModule, after: LlvmModule): Matched {
  if (before === after)
    return { source: before, target: after, mergedInto: NOTHING, splitFrom: NOTHING, sourceNames: NOTHING, targetNames: NOTHING };
  const laidOut = withOneLayout({ source: before, target: after });
  const { module: source, names: sourceNames, origins: splitFrom } = withObjectsForAliases(laidOut.source, after);
  const { module: unaliased, names, origins: mergedInto } = withObjectsForAliases(laidOut.target, before);
  const localNames = namesFromSource(source, unaliased);
  const target = withKnownDefinitions({ source, target: renamed(unaliased, localNames) });
  return { source, target, mergedInto, splitFrom, sourceNames, targetNames: new Map([...names, ...localNames]) };
}
