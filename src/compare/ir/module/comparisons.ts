// Two LLVM modules as comparisons: one for each function, and one for whatever else may have changed for other modules.
import { TRUE } from '../../../core/language/constant.ts';
import { isDiscardable } from '../../../llvm/analysis/linkage.ts';
import { reachedFrom } from '../../../llvm/analysis/symbol-graph.ts';
import { referencedByOthers } from '../../../llvm/edit/references.ts';
import { makesCalls } from '../../../llvm/instructions.ts';
import type { LlvmFunction, LlvmModule } from '../../../llvm/ir.ts';
import { isNumbered } from '../../../llvm/syntax/names.ts';
import { explain, explains } from '../../../model/explain.ts';
import { mismatch, Reason } from '../../../model/outcomes.ts';
import type { CheckOptions, Comparison } from '../../comparison.ts';
import { LlvmComparison, sameSignature } from '../pair.ts';
import { callersThatBlame } from './callers.ts';
import { HORIZON, withinHorizon } from './horizon.ts';
import { interfaceFaults } from './interface.ts';
import { asLinked, forcedInline } from './linking.ts';
import { type Matched, matchModules, type Modules, withSymbols } from './matching.ts';
import { afterConstructors, amongOtherCalls } from './sequences.ts';
import { startupComparisons } from './startup.ts';

/** It fails on any input. */
function faultOfInterface(name: string, detail: string): Comparison {
  return {
    name,
    build(b, setting) {
      if (explains(setting)) explain(b, 'difference', 'module', [], () => detail);
      b.trapIf(TRUE, mismatch(Reason.module, detail));
    },
  };
}

/** A definition that runs is the one that the linker chose, so its calls of its own name come back to it. */
function whileRunning(linked: Modules, source: LlvmFunction, target: LlvmFunction): Modules {
  if (linked.source.functions.get(source.name) === source) return linked;
  const running = withSymbols(linked.source, [source]);
  return { source: running, target: linked.source === linked.target ? running : withSymbols(linked.target, [target]) };
}

function sketchOf(linked: Modules, source: LlvmFunction, target: LlvmFunction, options: CheckOptions): Comparison | undefined {
  if (!makesCalls(source) && !makesCalls(target)) return undefined;
  const near = withinHorizon(linked, [source.name, target.name], options.perFunction ?? false);
  const obstacle = `a callee more than ${HORIZON} calls away is taken to be unknown`;
  return near && new LlvmComparison({ module: near.source, fn: source }, { module: near.target, fn: target }, { obstacle });
}

class ModuleComparisons {
  readonly #matched: Matched;
  readonly #linked: Modules;
  readonly after: LlvmModule;

  constructor(before: LlvmModule, after: LlvmModule) {
    this.after = after;
    this.#matched = matchModules(before, after);
    const inlined = forcedInline(this.#matched.source);
    const source = asLinked(this.#matched.source, inlined);
    this.#linked = { source, target: before === after ? source : asLinked(this.#matched.target, inlined) };
  }

  /** Linking makes an object of its own of an ifunc, a weak alias or an alias of a weak symbol, which it need not be. */
  #obstacleFor(roots: Record<keyof Modules, string>): string | undefined {
    for (const role of ['source', 'target'] as const) {
      const [matched, linked] = [this.#matched[role], this.#linked[role]];
      if (matched.aliases.size === 0 || matched === linked) continue;
      const name = [...reachedFrom(matched, [roots[role]])].find(
        (each) => matched.aliases.get(each) !== linked.aliases.get(each),
      );
      if (name !== undefined) return `what @${name} stands for is approximated`;
    }
    return undefined;
  }

  /** Matching by contents may have paired a variable with another than its namesake. */
  #changedNamesakeFor(name: string): string | undefined {
    const { source, target, targetNames } = this.#matched;
    const changed = [...targetNames].filter(([written]) => source.globals.has(written) && !isNumbered(written));
    if (changed.length === 0) return undefined;
    const [before, after] = [source, target].map((module) => reachedFrom(module, [name]));
    const reached = changed.find(([written, matched]) => before.has(written) || after.has(matched));
    return reached && `@${reached[0]} differs`;
  }

  /** GlobalMerge leaves an alias into one large variable, whose parts are not matched with the source's variables. */
  #excuseFor(name: string): string | undefined {
    const { source, target } = this.#matched;
    const formerVariables = [...target.aliases.keys()].filter((alias) => source.globals.has(alias));
    if (formerVariables.length === 0) return undefined;
    const reached = reachedFrom(source, [name]);
    const merged = formerVariables.find((alias) => reached.has(alias));
    return merged && `@${merged} has become part of another variable`;
  }

  /** By the names in the files. */
  ofFunctions(name: string, targetName: string): Comparison | undefined {
    const { sourceNames, targetNames } = this.#matched;
    return this.#ofMatched(sourceNames.get(name) ?? name, targetNames.get(targetName) ?? targetName);
  }

  /** A function that the linker may replace is unknown to its callers, but is itself compared as it stands. */
  #definitionOf(role: keyof Modules, name: string): LlvmFunction | undefined {
    const [written, linked] = [this.#matched[role].functions.get(name), this.#linked[role].functions.get(name)];
    return written && linked?.blocks.length ? linked : written;
  }

  /** Undefined if a side does not define its function. */
  #ofMatched(name: string, targetName = name): Comparison | undefined {
    const [source, target] = [this.#definitionOf('source', name), this.#definitionOf('target', targetName)];
    if (!source?.blocks.length || !target?.blocks.length) return undefined;
    const linked = name === targetName ? whileRunning(this.#linked, source, target) : this.#linked;
    const sides = [
      { module: linked.source, fn: source },
      { module: linked.target, fn: target },
    ] as const;
    const obstacle = this.#obstacleFor({ source: name, target: targetName }) ?? this.#changedNamesakeFor(name);
    const sketch = (options: CheckOptions): Comparison | undefined => sketchOf(linked, source, target, options);
    if (linked.source === linked.target || name !== targetName || !sameSignature(source, target))
      return new LlvmComparison(...sides, { obstacle, sketch });
    const callers = (): Comparison[] => callersThatBlame(this.#linked, name).flatMap((caller) => this.#ofMatched(caller) ?? []);
    const isReferredTo = (): boolean => referencedByOthers(this.#matched.source).has(name);
    if (linked.source.globals.size + linked.target.globals.size === 0)
      return new LlvmComparison(...sides, { obstacle, sketch, callers, isReferredTo });
    return new LlvmComparison(...sides, {
      obstacle,
      sketch,
      callers,
      isReferredTo,
      excuse: this.#excuseFor(name),
      firstCall: afterConstructors(linked, { source, target }),
      laterCalls: () => amongOtherCalls(this.#linked, name),
    });
  }

  /** A pass may delete a function that no other module needs from this one, or change the signature of an internal one. */
  #ofNamesakes(name: string): Comparison | undefined {
    const [source, target] = [this.#matched.source.functions.get(name), this.#matched.target.functions.get(name)];
    return source && target && !target.unread && isDiscardable(source) && !sameSignature(source, target)
      ? undefined
      : this.#ofMatched(name);
  }

  /** For each of the functions, and with `isWhole` for the rest of the module too. */
  list(functions: readonly string[], isWhole: boolean): Comparison[] {
    const { source, target } = this.#matched;
    const faults = source === target ? new Map<string, string>() : interfaceFaults(this.#matched);
    const ofFunctions = functions
      .map((name) => this.#matched.sourceNames.get(name) ?? name)
      .flatMap((name) => (faults.has(name) ? faultOfInterface(name, faults.get(name)!) : (this.#ofNamesakes(name) ?? [])));
    if (!isWhole || source === target) return ofFunctions;
    const others = [...faults].filter(([name]) => !source.functions.get(name)?.blocks.length);
    const startup = startupComparisons(this.#matched, this.#linked).filter(({ name }) => !faults.has(name));
    return [...ofFunctions, ...others.map(([name, detail]) => faultOfInterface(name, detail)), ...startup];
  }
}

const MOST_FUNCTIONS_TO_MATCH_ANEW = 16;
const lastMatched = new WeakMap<LlvmModule, ModuleComparisons>();

/** Matching a large module takes a while, and callers may ask for its functions one at a time. */
export function comparisonsOfModules(before: LlvmModule, after: LlvmModule): ModuleComparisons {
  const known = lastMatched.get(before);
  if (known?.after === after) return known;
  const made = new ModuleComparisons(before, after);
  if (before.functions.size > MOST_FUNCTIONS_TO_MATCH_ANEW) lastMatched.set(before, made);
  return made;
}
