// The name of a local symbol means nothing, so the two sides' are matched by where they are used and by what they hold.
import { isExposed } from '../../../llvm/analysis/exposure.ts';
import { hasLocalLinkage, symbolsOf } from '../../../llvm/analysis/linkage.ts';
import { referencesOf } from '../../../llvm/analysis/symbol-graph.ts';
import { byKind, findGlobal, sameContents } from '../../../llvm/edit.ts';
import { type Definition, isAlias, isFunction, ReferenceMapper } from '../../../llvm/edit/references.ts';
import type { LlvmModule } from '../../../llvm/ir.ts';
import { isNumbered } from '../../../llvm/syntax/names.ts';
import { sameShape, sameSignature } from '../pair.ts';

export function renamed(module: LlvmModule, names: ReadonlyMap<string, string>): LlvmModule {
  if (names.size === 0) return module;
  const mapper = new ReferenceMapper(
    (name) => names.get(name) ?? name,
    (node) => node,
  );
  const metadata = new Map(Array.from(module.metadata, ([name, node]) => [name, mapper.metadata(node)]));
  return { ...module, ...byKind(symbolsOf(module).map((symbol) => mapper.definition(symbol))), metadata };
}

/** No other module can name it. */
const isRenamable = (symbol: Definition): boolean => hasLocalLinkage(symbol) || isNumbered(symbol.name);

function haveOneShape(before: Definition, after: Definition): boolean {
  if (isFunction(before) || isFunction(after)) return isFunction(before) && isFunction(after) && sameSignature(before, after);
  return isAlias(before) === isAlias(after) && sameShape(before.type, after.type);
}

const countUnnamed = (module: LlvmModule): number => symbolsOf(module).filter(({ name }) => isNumbered(name)).length;

/** Pairs off local symbols. Any pairing is sound, since what is compared is what other modules can observe. */
class Matching {
  /** The source's name for a symbol of the target. */
  readonly names = new Map<string, string>();
  readonly #taken = new Set<string>();
  readonly #source: LlvmModule;
  readonly #target: LlvmModule;
  /** Symbols without a name are numbered anew whenever one comes or goes. */
  readonly #isRenumbered: boolean;

  constructor(source: LlvmModule, target: LlvmModule) {
    this.#source = source;
    this.#target = target;
    this.#isRenumbered = countUnnamed(source) !== countUnnamed(target);
    for (const after of symbolsOf(target)) {
      const before = this.#namesakeIn(source, after);
      if (before && (!isRenamable(before) || !isRenamable(after) || this.#areAlike(before, after))) this.#match(before, after);
    }
    // The map grows as this goes through it.
    for (const [after, before] of this.names) this.#matchUsedBy(findGlobal(source, before)!, findGlobal(target, after)!);
    for (const after of symbolsOf(target)) {
      const before = findGlobal(source, after.name);
      const isSameSort =
        before && (!this.#namesakeIn(source, after) ? this.#areAlike(before, after) : isFunction(before) === isFunction(after));
      if (isSameSort && !this.names.has(after.name) && !this.#taken.has(before.name)) this.#match(before, after);
    }
  }

  #namesakeIn(module: LlvmModule, symbol: Definition): Definition | undefined {
    return this.#isRenumbered && isNumbered(symbol.name) ? undefined : findGlobal(module, symbol.name);
  }

  #areAlike(before: Definition, after: Definition): boolean {
    return sameContents(before, after, [this.#source, this.#target], 'any local names');
  }

  #match(before: Definition, after: Definition): void {
    this.names.set(after.name, before.name);
    this.#taken.add(before.name);
  }

  #matchUsedBy(sourceUser: Definition, targetUser: Definition): void {
    const [source, target] = [this.#source, this.#target];
    // Passes keep the order of the definitions, and not that of their uses.
    const localsOf = (module: LlvmModule, user: Definition): Definition[] =>
      referencesOf(user)
        .flatMap((name) => findGlobal(module, name) ?? [])
        .filter(isRenamable)
        .sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
    const isNew = (module: LlvmModule, other: LlvmModule, symbol: Definition): boolean =>
      !this.#namesakeIn(other, symbol) && isExposed(module, symbol.name);
    const tests: ((before: Definition, after: Definition) => boolean)[] = [
      (before, after) => this.#areAlike(before, after),
      (before, after) => before === this.#namesakeIn(source, after) && isFunction(before) === isFunction(after),
      (before, after) => haveOneShape(before, after) && isNew(source, target, before) && isNew(target, source, after),
    ];
    const unmatched = localsOf(target, targetUser).filter(({ name }) => !this.names.has(name));
    if (unmatched.length === 0) return;
    for (const test of tests) {
      for (const before of localsOf(source, sourceUser)) {
        const after = !this.#taken.has(before.name) && unmatched.find((each) => !this.names.has(each.name) && test(before, each));
        if (after) this.#match(before, after);
      }
    }
  }
}

/** The changes of name that give each local symbol of the target that of its counterpart, or one that the source lacks. */
export function namesFromSource(source: LlvmModule, target: LlvmModule): Map<string, string> {
  const locals = symbolsOf(target).filter(isRenamable);
  if (locals.length === 0) return new Map();
  const { names } = new Matching(source, target);
  const changes = new Map<string, string>();
  for (const { name } of locals) {
    const wanted = names.get(name) ?? (findGlobal(source, name) ? `${name} of the target` : name);
    if (wanted !== name) changes.set(name, wanted);
  }
  return changes;
}
