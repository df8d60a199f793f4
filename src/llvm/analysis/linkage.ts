// What the linkage and the qualifiers of a symbol say about other modules.
import { type Definition, isAlias, isFunction } from '../edit/references.ts';
import type { GlobalValue, LlvmModule } from '../ir.ts';
import type { DataLayout } from '../layout.ts';
import { elementsOf } from '../metadata.ts';

export const symbolsOf = (module: LlvmModule): Definition[] => [
  ...module.globals.values(),
  ...module.aliases.values(),
  ...module.functions.values(),
];

export function isDefinition(symbol: Definition): boolean {
  if (isFunction(symbol)) return symbol.blocks.length > 0;
  return isAlias(symbol) || symbol.initializer !== undefined;
}

export const hasLocalLinkage = ({ linkage }: GlobalValue): boolean => linkage === 'internal' || linkage === 'private';

/** The linker may put another module's definition, with other contents, in its place. */
export const mayBeReplaced = ({ linkage }: GlobalValue): boolean => /^(weak|linkonce|common|extern_weak)$/.test(linkage);

/** Whether the linked program is sure to have this very definition, so that the module decides how it is aligned. */
export function isFinalDefinition(symbol: Definition): boolean {
  return isDefinition(symbol) && /^(external|internal|private)$/.test(symbol.linkage);
}

/** No other module needs it from this one. */
export const isDiscardable = ({ linkage }: GlobalValue): boolean =>
  /^(internal|private|linkonce|linkonce_odr|available_externally)$/.test(linkage);

/** Nobody may rely on its address, so it may share one with a symbol that has the same contents. */
export function hasInsignificantAddress(symbol: GlobalValue): boolean {
  return symbol.unnamedAddress === 'unnamed_addr' || (symbol.unnamedAddress !== undefined && hasLocalLinkage(symbol));
}

/** The first of its qualifiers that matches, as written. */
export function qualifierOf({ qualifiers }: GlobalValue, pattern: RegExp): string | undefined {
  return qualifiers?.split(' ').find((word) => pattern.test(word));
}

/** The addresses that `!absolute_symbol` allows: `count` of them from `first`, wrapping, or any if `count` is zero. */
export function absoluteRangeOf(module: LlvmModule, symbol: GlobalValue): { first: bigint; count: bigint } | undefined {
  const [first, end] = elementsOf(module, symbol.metadata?.get('absolute_symbol')).map((node) =>
    node.kind === 'value' && node.value.kind === 'int' ? node.value : undefined,
  );
  if (!first || !end || first.type.kind !== 'int') return undefined;
  return { first: first.bits, count: BigInt.asUintN(first.type.width, end.bits - first.bits) };
}

/** Zero if its type is opaque. A function takes one byte, so that its address is its own. */
export function sizeOfSymbol(layout: DataLayout, symbol: Definition): number {
  if (isFunction(symbol)) return 1;
  return symbol.type.kind === 'struct' && symbol.type.opaque ? 0 : layout.allocSize(symbol.type);
}

/** The alignment that its own module may rely on. */
export function alignmentOfSymbol(layout: DataLayout, symbol: Definition): number {
  if (isFunction(symbol)) return layout.functionPointerAlignment(symbol.align);
  if (symbol.align !== undefined) return symbol.align;
  const size = sizeOfSymbol(layout, symbol);
  if (size === 0) return 1;
  if (!isFinalDefinition(symbol)) return layout.alignOf(symbol.type);
  return Math.max(layout.preferredAlignOf(symbol.type), size > 16 ? 16 : 1);
}
