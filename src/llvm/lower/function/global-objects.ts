// Which globals of the two sides are one object, and what kind of object each is.
import { Trait } from '../../../model/memory/objects.ts';
import type { ProgramPolicy } from '../../../model/policy.ts';
import type { Side } from '../../../model/setting.ts';
import { isExposed } from '../../analysis/exposure.ts';
import {
  alignmentOfSymbol,
  hasInsignificantAddress,
  hasLocalLinkage,
  isDefinition,
  isDiscardable,
  isFinalDefinition,
  mayBeReplaced,
  sizeOfSymbol,
} from '../../analysis/linkage.ts';
import { referencesOf } from '../../analysis/symbol-graph.ts';
import { sameContents } from '../../edit/equality.ts';
import { isFunction } from '../../edit/references.ts';
import type { BasicBlock, GlobalVariable, LlvmFunction, LlvmModule } from '../../ir.ts';
import { type DataLayout, dataLayoutOf } from '../../layout.ts';
import type { Pair } from './pair.ts';
import { hasReader } from './readers.ts';
import type { Survey } from './survey.ts';

type Role = Side['role'];

export interface Version {
  readonly role: Role;
  readonly module: LlvmModule;
  readonly symbol: GlobalVariable | LlvmFunction;
  readonly size: number;
  readonly align: number;
}

export interface GlobalObject {
  /** One for each side that has it, the source's first. */
  readonly versions: readonly Version[];
  readonly size: number;
  /** Another module defines it, and may have made it larger. */
  readonly mayBeLarger: boolean;
  readonly align: number;
  readonly traits: number;
  /** Whether it starts from its initialiser, rather than from whatever earlier calls left in it. */
  readonly initialised: boolean;
  /** Why it rules out a proof. */
  readonly obstacle?: string;
}

/** What is known of the moment at which the entry is called. */
export interface Moment {
  /** The variables that nothing has touched since the module was loaded, although other modules can. All of them is compared. */
  readonly untouched?: ReadonlySet<string>;
  /** The entry's callers are the module's own functions, which can see what it leaves in private variables. */
  readonly isInternal?: boolean;
}

export function layoutOf(pair: Pair, role: Role): DataLayout {
  const { module } = pair[role];
  return role === 'target' && module.dataLayout ? dataLayoutOf(module) : pair.layout;
}

function versionsOf(pair: Pair, name: string): Version[] {
  return (['source', 'target'] as const).flatMap((role) => {
    const { module } = pair[role];
    const symbol = module.functions.get(name) ?? module.globals.get(name);
    const layout = layoutOf(pair, role);
    return symbol ? { role, module, symbol, size: sizeOfSymbol(layout, symbol), align: alignmentOfSymbol(layout, symbol) } : [];
  });
}

/** A pass may lay out a local variable anew, and may take away alignment that nothing relies on. */
function areOneObject([before, after]: readonly Version[]): boolean {
  if (isFunction(before.symbol) || isFunction(after.symbol)) return isFunction(before.symbol) && isFunction(after.symbol);
  if (!hasLocalLinkage(before.symbol)) return true;
  if (before.align <= after.align && [before, after].every(({ module, symbol }) => isExposed(module, symbol.name))) return true;
  return before.size === after.size && before.symbol.type.text === after.symbol.type.text && before.align <= after.align;
}

/** A module can make its own definitions more aligned, but not those of others. */
function alignmentOf(versions: readonly Version[]): number {
  const [{ symbol, align }] = versions;
  return isFinalDefinition(symbol) ? Math.max(...versions.map((version) => version.align)) : align;
}

function obstacleIn(versions: readonly Version[], pair: Pair): string | undefined {
  const [before, after = before] = versions;
  const { name } = before.symbol;
  if (after.align < before.align || after.align > alignmentOf(versions)) return `the alignment of @${name} differs`;
  if (after.size !== before.size) return `the size of @${name} differs`;
  if (before.symbol.metadata?.has('absolute_symbol') && (pair.source.reads || pair.target.reads))
    return `the memory at the absolute symbol @${name} is approximated`;
  const losesIdentity = hasInsignificantAddress(after.symbol) && !hasInsignificantAddress(before.symbol);
  return losesIdentity && pair.target.observesAddresses ? `@${name} may be merged in the target only` : undefined;
}

function loadsOrCopies({ functions, copies }: Survey): boolean {
  const hasLoad = ({ instructions }: BasicBlock): boolean => instructions.some(({ opcode }) => opcode === 'load');
  return copies > 0 || [...functions].some(({ blocks }) => blocks.some(hasLoad));
}

function functionObject(versions: readonly Version[], pair: Pair): GlobalObject {
  const [{ symbol }] = versions;
  const isLone = versions.length === 1 && isDefinition(symbol) && isDiscardable(symbol);
  const traits = Trait.sized | Trait.constant | Trait.hidden | (isLone ? Trait.static : 0);
  // It has one byte here, but its code and its prefix data can be read.
  const obstacle = loadsOrCopies(pair.source) ? `the memory at @${symbol.name} is approximated` : obstacleIn(versions, pair);
  return { versions, size: 1, mayBeLarger: false, align: alignmentOf(versions), traits, initialised: false, obstacle };
}

function variableObject(versions: readonly Version[], pair: Pair, policy: ProgramPolicy, moment: Moment): GlobalObject {
  const variables = versions.map(({ symbol }) => symbol as GlobalVariable);
  const [first, last = first] = variables;
  const [source, target] = [pair.source.module, pair.target.module];
  const isLone = variables.length === 1;
  const isUntouched = moment.untouched?.has(first.name) ?? false;
  // A program that runs alone, or against its own machine code, is all that there is to link.
  const isForeign = pair.source !== pair.target && !isUntouched && (!first.initializer || mayBeReplaced(first));
  const isOwn = hasLocalLinkage(first) && (isLone || source !== target);
  const isOpen = !first.constant && !isLone && [source, target].every((module) => isExposed(module, first.name));
  // No other module sees it, so LLVM may know all that is ever stored in it. A proof takes it for any variable.
  const isClosed = (policy.objects === 'own' || (isOwn && !isOpen)) && !policy.coversAll && !isUntouched;
  const differs = first !== last && (first.constant !== last.constant || !sameContents(first, last, [source, target]));

  const known =
    !isForeign && variables.every((variable) => variable.initializer && (isUntouched || !variable.externallyInitialized));
  const size = isForeign ? versions[0].size : Math.max(...versions.map((version) => version.size));
  let traits = (size > 0 || (first.initializer && !isForeign) ? Trait.sized : 0) | (first.constant ? Trait.constant : 0);
  if (isClosed) traits |= Trait.private | (moment.isInternal && !first.constant ? 0 : Trait.fresh);
  if (isLone && (isOwn || first.constant)) traits |= Trait.static | Trait.hidden;
  if (first.constant ? !isUntouched && !(differs && isClosed) : isClosed && !hasReader(target, first.name))
    traits |= Trait.hidden;
  const isUnmatched = differs || (isLone && !first.constant);
  return {
    versions,
    size,
    mayBeLarger: isForeign,
    align: alignmentOf(versions),
    traits,
    initialised: known && (first.constant || isClosed || isUntouched),
    obstacle: isUnmatched ? `@${first.name} differs` : obstacleIn(versions, pair),
  };
}

/**
 * A symbol that the source hands out and the target lacks cannot have become one of the others, if those are all handed out too.
 * With an insignificant address it may have, unless it holds plain data, whose twins are all known.
 */
function withClearIdentities(objects: readonly GlobalObject[]): readonly GlobalObject[] {
  const isLone = ({ traits }: GlobalObject): boolean => (traits & Trait.static) !== 0;
  const isHandedOut = ({ versions: [{ role, module, symbol }] }: GlobalObject): boolean =>
    role === 'source' && isExposed(module, symbol.name);
  if (!objects.some(isLone) || !objects.every(isHandedOut)) return objects;
  const isPlainData = (symbol: Version['symbol']): boolean => !isFunction(symbol) && referencesOf(symbol).length === 0;
  const areAllSignificant = objects.every(({ versions }) => !hasInsignificantAddress(versions[0].symbol));
  return objects.map((object) =>
    areAllSignificant || isPlainData(object.versions[0].symbol) ? { ...object, traits: object.traits & ~Trait.static } : object,
  );
}

export function globalObjectsOf(pair: Pair, policy: ProgramPolicy, moment: Moment): readonly GlobalObject[] {
  const names = new Set([...pair.source.globals, ...pair.target.globals].map(({ name }) => name));
  const objects = [...names]
    .map((name) => versionsOf(pair, name))
    .flatMap((versions) => (versions.length === 2 && areOneObject(versions) ? [versions] : versions.map((version) => [version])))
    .map((versions) =>
      isFunction(versions[0].symbol) ? functionObject(versions, pair) : variableObject(versions, pair, policy, moment),
    );
  return policy.coversAll ? objects : withClearIdentities(objects);
}
