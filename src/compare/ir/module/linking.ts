// A module as its own code finds it after linking: what the linker may replace is unknown, and an ifunc asks its resolver.
import { hasLocalLinkage, isDefinition, mayBeReplaced, qualifierOf } from '../../../llvm/analysis/linkage.ts';
import { symbolsIn } from '../../../llvm/analysis/symbol-graph.ts';
import {
  changeInstruction,
  declaration,
  directCallee,
  makeCall,
  makeFunction,
  makeInstruction,
  valueOf,
} from '../../../llvm/edit.ts';
import { type Definition, isFunction } from '../../../llvm/edit/references.ts';
import {
  type CallSite,
  findAttribute,
  type GlobalAlias,
  type GlobalValue,
  type LlvmFunction,
  type LlvmModule,
} from '../../../llvm/ir.ts';
import { elementsOf } from '../../../llvm/metadata.ts';
import { pointerType } from '../../../llvm/types.ts';
import { withoutIdleExitHandlers } from './exit-handlers.ts';
import { aliasedObject, withSymbols } from './matching.ts';

function hasSemanticInterposition(module: LlvmModule): boolean {
  return elementsOf(module, module.metadata.get('llvm.module.flags')).some((flag) => {
    const [, key, setting] = elementsOf(module, flag);
    const isSet = setting?.kind === 'value' && setting.value.kind === 'int' && setting.value.bits !== 0n;
    return key?.kind === 'string' && key.value === 'SemanticInterposition' && isSet;
  });
}

function declarationOf({ name, linkage, space, qualifiers, type }: GlobalAlias): Definition {
  const symbol = { name, linkage, space, qualifiers };
  return type.kind === 'function' ? { ...declaration(name, type), ...symbol } : { ...symbol, type, constant: false };
}

/** Calls what the resolver returns. The real one asks once, when the module is loaded. */
function dispatcherOf(module: LlvmModule, ifunc: GlobalAlias): Definition {
  const declared = declarationOf(ifunc);
  const resolver = module.functions.get(symbolsIn(ifunc.aliasee)[0]);
  if (!resolver || !isFunction(declared) || declared.variadic || resolver.parameters.length > 0) return declared;
  const chosen = makeCall('chosen', resolver, []);
  const direct = makeCall('result', declared, declared.parameters.map(valueOf));
  const call = changeInstruction(direct, { call: { ...direct.call!, callee: valueOf(chosen) } });
  const instructions = [chosen, call, makeInstruction('ret', undefined, call.name === undefined ? [] : [valueOf(call)])];
  return {
    ...makeFunction(ifunc.name, declared.result, declared.parameters, [{ name: 'entry', instructions }]),
    linkage: ifunc.linkage,
  };
}

/** The weak functions that LLVM inlines all the same, because they or their calls are `alwaysinline`. */
export function forcedInline(module: LlvmModule): string[] {
  const functions = [...module.functions.values()];
  const weak = functions.filter((fn) => isDefinition(fn) && mayBeReplaced(fn));
  if (weak.length === 0) return [];
  const isForced = ({ attributes }: LlvmFunction | CallSite): boolean =>
    findAttribute(attributes.function, 'alwaysinline') !== undefined;
  const sites = functions.flatMap(({ blocks }) =>
    blocks.flatMap(({ instructions }) => instructions.flatMap(({ call }) => call ?? [])),
  );
  const callees = new Set(sites.filter(isForced).map((site) => directCallee(module, site)));
  return weak.filter((fn) => isForced(fn) || callees.has(fn)).map(({ name }) => name);
}

function hasVisibleAlias(module: LlvmModule, object: GlobalValue): boolean {
  return [...module.aliases.values()].some((alias) => !hasLocalLinkage(alias) && aliasedObject(module, alias) === object);
}

/** The functions in `kept` are taken not to be replaced. */
export function asLinked(module: LlvmModule, kept: readonly string[]): LlvmModule {
  const interposes = module.metadata.size > 0 && hasSemanticInterposition(module);
  const isReplaceable = (symbol: GlobalValue): boolean =>
    mayBeReplaced(symbol) ||
    (interposes && symbol.linkage === 'external' && !qualifierOf(symbol, /^(dso_local|hidden|protected)$/));
  const changed: Definition[] = [];
  for (const fn of module.functions.values())
    if (isDefinition(fn) && isReplaceable(fn) && !kept.includes(fn.name)) changed.push({ ...fn, blocks: [] });
  for (const alias of module.aliases.values()) {
    const object = aliasedObject(module, alias);
    if (isReplaceable(alias)) changed.push(declarationOf(alias));
    else if (alias.ifunc) changed.push(dispatcherOf(module, alias));
    else if (object && isReplaceable(object)) {
      // An alias keeps to this module's definition.
      const linkage = !isFunction(object) && hasVisibleAlias(module, object) ? 'external' : 'private';
      const own = { ...object, name: `${object.name} as defined here`, linkage };
      changed.push(own, { ...alias, aliasee: { kind: 'global', type: pointerType(own.space), name: own.name } });
    }
  }
  return withoutIdleExitHandlers(withSymbols(module, changed));
}
