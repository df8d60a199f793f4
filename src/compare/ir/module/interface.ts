// What a module offers to others and asks of them, apart from code and data. The target may offer more and ask less.
import { isExposed } from '../../../llvm/analysis/exposure.ts';
import {
  absoluteRangeOf,
  alignmentOfSymbol,
  hasInsignificantAddress,
  hasLocalLinkage,
  isDefinition,
  isDiscardable,
  isFinalDefinition,
  mayBeReplaced,
  qualifierOf,
  sizeOfSymbol,
  symbolsOf,
} from '../../../llvm/analysis/linkage.ts';
import { CONSTRUCTORS, DESTRUCTORS, structorsOf, symbolsIn } from '../../../llvm/analysis/symbol-graph.ts';
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import { findGlobal, sameOperand } from '../../../llvm/edit.ts';
import { type Definition, isAlias, isFunction, referencedByOthers } from '../../../llvm/edit/references.ts';
import type { GlobalVariable, LlvmModule, Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { hasReader } from '../../../llvm/lower/function/readers.ts';
import { isNumbered } from '../../../llvm/syntax/names.ts';
import { printName } from '../../../llvm/syntax/print.ts';
import type { Matched, Modules } from './matching.ts';
import { isSettled } from './settled.ts';

/** Says what the target does wrong to a symbol, in words that follow its name. */
type Rule = (before: Definition, after: Definition, modules: Matched) => string | false | undefined;

const isVariable = (symbol: Definition): symbol is GlobalVariable => !isFunction(symbol) && !isAlias(symbol);
/** Whether the definition that counts may be another module's. */
const isForeign = (symbol: Definition): boolean =>
  !isDefinition(symbol) || mayBeReplaced(symbol) || symbol.linkage === 'available_externally';

/** The other linkages that a definition may get, since each program that linked before still links and means the same. */
const MAY_BECOME: Readonly<Record<string, string>> = {
  internal: 'private',
  private: 'internal',
  common: 'weak',
  weak_odr: 'weak',
  linkonce: 'weak',
  linkonce_odr: 'weak_odr weak linkonce internal private',
  available_externally: 'linkonce_odr weak_odr internal private',
};

const linkage: Rule = (before, after, { target }) => {
  if (!isDefinition(before)) return before.linkage === 'extern_weak' && after.linkage === 'external' && 'may no longer be absent';
  if (!isDefinition(after) || (after.linkage === 'available_externally' && before.linkage !== after.linkage))
    return (!isDiscardable(before) || referencedByOthers(target).has(after.name)) && 'is no longer defined';
  if (before.linkage === after.linkage) return undefined;
  const splitsState = isVariable(before) && !before.constant && hasLocalLinkage(after) && !hasLocalLinkage(before);
  const isAllowed = MAY_BECOME[before.linkage]?.split(' ').includes(after.linkage) && !splitsState;
  return !isAllowed && `has the linkage ${after.linkage} in place of ${before.linkage}`;
};

const threadLocality: Rule = (before, after, { target }) => {
  const [was, is] = [before, after].map((symbol) => qualifierOf(symbol, /^thread_local/) !== undefined);
  const isState = isVariable(after) && !after.constant && hasReader(target, after.name);
  return (
    was !== is && (isState || isExposed(target, after.name)) && (is ? 'has become thread-local' : 'is no longer thread-local')
  );
};

/** Each list goes from the qualifier that promises least to the one that promises most. */
const PROMISING_QUALIFIERS = [
  ['dso_local', 'protected', 'hidden'],
  ['thread_local(localdynamic)', 'thread_local(localexec)'],
  ['thread_local(initialexec)', 'thread_local(localexec)'],
];

const qualifiers: Rule = (before, after) => {
  if (before.qualifiers === after.qualifiers || hasLocalLinkage(before) || hasLocalLinkage(after)) return undefined;
  const [had, has] = [before, after].map((symbol) => symbol.qualifiers?.split(' ') ?? []);
  if (had.includes('dllexport') && !has.includes('dllexport')) return 'is no longer dllexport';
  const rank = (ladder: string[], words: string[]): number => Math.max(-1, ...words.map((word) => ladder.indexOf(word)));
  const ladder = PROMISING_QUALIFIERS.find((each) => rank(each, has) > rank(each, had));
  return ladder && `has become ${ladder[rank(ladder, has)]}`;
};

const kind: Rule = (before, after) =>
  !isAlias(before) && !isAlias(after) && isFunction(before) !== isFunction(after) && 'is a function on one side only';

const space: Rule = (before, after) =>
  before.space !== after.space && !hasLocalLinkage(before) && `has moved to address space ${after.space}`;

const identity: Rule = (before, after, { source, mergedInto, splitFrom }) => {
  const aliasee = splitFrom.get(before.name);
  const isState = isVariable(before) && !before.constant;
  if (aliasee && isExposed(source, aliasee.name) && (isState || ![before, aliasee].some(hasInsignificantAddress)))
    return `no longer has the address of @${printName(aliasee.name)}`;
  const twin = mergedInto.get(before.name);
  const original = twin && findGlobal(source, twin.name);
  const mayMerge = original && [before, original].some(hasInsignificantAddress) && !isState;
  if (original && !mayMerge) return `now has the address of @${printName(twin.name)}`;
  const isLost = isDefinition(before) && after.unnamedAddress === 'unnamed_addr' && !hasInsignificantAddress(before);
  return isLost && 'has become unnamed_addr, so it may be merged with another';
};

const constness: Rule = (before, after, modules) => {
  if (!isVariable(before) || !isVariable(after)) return undefined;
  if (after.constant && !before.constant && !isSettled(modules, before.name))
    return 'has become constant, although other modules may write it';
  return before.externallyInitialized && !after.externallyInitialized && 'is no longer externally_initialized';
};

export const isBlank = ({ kind }: Operand): boolean => kind === 'undef' || kind === 'poison';

/** Any other change of an initialiser is found by running. */
const contents: Rule = (before, after, { source }) => {
  const [was, is] = [before, after].map((symbol) => (isVariable(symbol) ? symbol.initializer : undefined));
  return was && is && isBlank(is) && !isBlank(was) && sizeOfSymbol(dataLayoutOf(source), before) > 0 && `starts as ${is.kind}`;
};

const sectionOf = ({ placement }: Definition): string | undefined => placement?.find((text) => text.startsWith('section'));

const alignment: Rule = (before, after, { source, target }) => {
  if (isAlias(before) || isAlias(after) || before.align === after.align) return undefined;
  const [was, is] = [alignmentOfSymbol(dataLayoutOf(source), before), alignmentOfSymbol(dataLayoutOf(target), after)];
  // Alive2 lets a declaration claim more. That is a fault once the target relies on it, which running shows.
  if (!isDefinition(before)) return undefined;
  if (!isFinalDefinition(before) && is > was) return `is taken to be aligned to ${is}, although it may be aligned to ${was} only`;
  if (is > was && before.align && sectionOf(before) && isVariable(before))
    return `is aligned to ${is} in place of ${was}, in a section`;
  // Other modules know only what is written, or what the type needs.
  const promised = before.align ?? (isVariable(before) ? dataLayoutOf(source).alignOf(before.type) : 1);
  const kept = isFunction(after) ? Math.max(after.align ?? 1, is) : is;
  return kept < promised && `is aligned to ${kept} in place of ${promised}`;
};

const size: Rule = (before, after, { source, target }) => {
  if (!isVariable(before) || !isVariable(after) || hasLocalLinkage(before)) return undefined;
  const [was, is] = [sizeOfSymbol(dataLayoutOf(source), before), sizeOfSymbol(dataLayoutOf(target), after)];
  return ((isDefinition(before) && is < was) || (isForeign(before) && is > was)) && `has ${is} bytes in place of ${was}`;
};

const placement: Rule = (before, after, { source, target }) => {
  if (!isDefinition(before) || isAlias(before) || isAlias(after)) return undefined;
  if (sectionOf(before) && sectionOf(before) !== sectionOf(after)) return `is no longer in ${sectionOf(before)}`;
  if (before.linkage === 'external' && before.comdat !== undefined && after.comdat === undefined)
    return 'is no longer in a comdat';
  // The linker may drop a whole group for another module's, which lacks this definition.
  if (before.linkage === 'external' && before.comdat === undefined && (after.comdat ?? after.name) !== after.name)
    return 'has joined the comdat of another symbol';
  const [selection, newSelection] = [source.comdats?.get(before.comdat ?? ''), target.comdats?.get(after.comdat ?? '')];
  if (after.comdat !== undefined && selection !== newSelection) return `is in a comdat of the kind ${newSelection ?? 'any'}`;
  const [was, is] = [before, after].map((symbol) => (isFunction(symbol) ? symbol.constants?.get('prefix') : undefined));
  return was && !(is && sameOperand(was, is, [source, target])) && 'has other prefix data';
};

const absoluteAddress: Rule = (before, after, { source, target }) => {
  const [was, is] = [absoluteRangeOf(source, before), absoluteRangeOf(target, after)];
  if (!is || is.count === 0n) return undefined;
  const covers = was && was.count !== 0n && BigInt.asUintN(64, was.first - is.first) + was.count <= is.count;
  return !covers && 'is taken to lie in a narrower range of addresses';
};

const OF_ANY_SYMBOL = [kind, linkage, threadLocality, qualifiers];
const OF_EXPOSED_SYMBOLS = [space, identity, constness, contents, alignment, size, placement, absoluteAddress];

function namesIn(module: LlvmModule, ...lists: string[]): string[] {
  return lists.flatMap((list) => module.globals.get(list)?.initializer ?? []).flatMap(symbolsIn);
}

/** The memory of a GPU's work-group belongs to each kernel, and the back end lays it out whatever its linkage is. */
export function isWorkgroupMemory({ triple }: LlvmModule, { space }: Definition): boolean {
  return space === 3 && /^(amdgcn|nvptx|r600)/.test(triple ?? '');
}

function faultOf(before: Definition, modules: Matched): string | false | undefined {
  const { source, target } = modules;
  const after = findGlobal(target, before.name);
  // No other module can name a symbol that has only a number.
  if (!after) return isDefinition(before) && !isDiscardable(before) && !isNumbered(before.name) && 'is no longer defined';
  if ([before, after].some((symbol) => isFunction(symbol) && symbol.unread)) return undefined;
  const firstFault = (rules: readonly Rule[]): string | undefined => {
    for (const rule of rules) {
      const fault = rule(before, after, modules);
      if (fault) return fault;
    }
    return undefined;
  };
  const isSeen = (): boolean => !hasLocalLinkage(after) || [source, target].every((module) => isExposed(module, before.name));
  const fault = firstFault(OF_ANY_SYMBOL) ?? (isSeen() && firstFault(OF_EXPOSED_SYMBOLS));
  // A declaration that nothing uses asks nothing of other modules.
  return fault && (isDefinition(before) || referencedByOthers(target).has(after.name)) && fault;
}

/** The name under which a fault is reported that concerns no one symbol. */
export const WHOLE_MODULE = '';

function faultOfWhole({ source, target }: Modules): string | undefined {
  const [before, after] = [dataLayoutOf(source), dataLayoutOf(target)];
  if (before.bigEndian !== after.bigEndian) return 'the byte order has changed';
  if (before.pointerWidth(0) !== after.pointerWidth(0)) return 'the width of pointers has changed';
  const lost = source.assembly?.find((line) => !target.assembly?.includes(line));
  return lost && `the module's assembly lacks ${lost}`;
}

/** A priority also orders a function among those of other modules. */
function faultOfPriorities({ source, target }: Modules, list: typeof CONSTRUCTORS | typeof DESTRUCTORS): string | undefined {
  const before = structorsOf(source, list);
  const moved = structorsOf(target, list).find(({ name, priority }) => {
    const namesakes = before.filter((each) => each.name === name);
    return namesakes.length > 0 && namesakes.every((each) => each.priority !== priority);
  });
  return moved && `gives @${printName(moved.name)} another priority`;
}

/** What is wrong, by the name of the symbol. */
export function interfaceFaults(modules: Matched): Map<string, string> {
  const { source, target } = modules;
  const faults = new Map<string, string>();
  const note = (name: string, fault: string): void => void faults.set(name, `@${printName(name)} ${fault}`);
  for (const lists of [['llvm.used'], ['llvm.compiler.used', 'llvm.used']]) {
    const kept = new Set(namesIn(target, ...lists));
    for (const name of namesIn(source, lists[0]))
      if (!kept.has(name) && !isWorkgroupMemory(source, findGlobal(source, name)!)) note(name, `is no longer in @${lists[0]}`);
  }
  for (const before of symbolsOf(source)) {
    const fault = !isIntrinsicName(before.name) && !isWorkgroupMemory(source, before) && faultOf(before, modules);
    if (fault) note(before.name, fault);
  }
  for (const list of [CONSTRUCTORS, DESTRUCTORS] as const) {
    const fault = faultOfPriorities(modules, list);
    if (fault) note(list, fault);
  }
  const whole = faultOfWhole(modules);
  return whole ? faults.set(WHOLE_MODULE, whole) : faults;
}
