// What other modules find when this one has been loaded: its variables, its aliases, and the work of its constructors.
import { isExposed, isPrivateState } from '../../../llvm/analysis/exposure.ts';
import { hasLocalLinkage } from '../../../llvm/analysis/linkage.ts';
import { CONSTRUCTORS, DESTRUCTORS, reachedFrom, referencesOf, structorsOf } from '../../../llvm/analysis/symbol-graph.ts';
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import { directCallee, findGlobal, makeCall, makeInstruction, sameContents, sameDefinitions } from '../../../llvm/edit.ts';
import { type Definition, isFunction } from '../../../llvm/edit/references.ts';
import { NO_ATTRIBUTES, NONE } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { functionType, VOID } from '../../../llvm/types.ts';
import type { Comparison } from '../../comparison.ts';
import { LlvmComparison, type LlvmSide } from '../pair.ts';
import { addressOf, Driver, withoutSteering } from './driver.ts';
import { isBlank, isWorkgroupMemory } from './interface.ts';
import type { Modules } from './matching.ts';
import { isSettled, tryWriting } from './settled.ts';

export type Role = keyof Modules;
type List = typeof CONSTRUCTORS | typeof DESTRUCTORS;

export const onBothSides = (write: (role: Role) => LlvmSide): [LlvmSide, LlvmSide] => [write('source'), write('target')];

/** Those of one priority may run in any order. So the source first runs those that a pass has evaluated, and then follows the target. */
function structorsInOrder(modules: Modules, role: Role, list: List): string[] {
  const remaining = structorsOf(modules.target, list).map(({ name }) => name);
  const own = structorsOf(modules[role], list);
  const priorities = own.map(({ priority }) => priority);
  return own
    .sort(
      (a, b) =>
        priorities.indexOf(a.priority) - priorities.indexOf(b.priority) || remaining.indexOf(a.name) - remaining.indexOf(b.name),
    )
    .map(({ name }) => name);
}

export function runStructors(driver: Driver, modules: Modules, role: Role, list: List): void {
  const module = modules[role];
  for (const name of structorsInOrder(modules, role, list)) {
    const site = {
      callee: addressOf(findGlobal(module, name)!),
      type: functionType(VOID, []),
      attributes: NO_ATTRIBUTES,
      bundles: NONE,
    };
    const callee = directCallee(module, site);
    if (callee?.parameters.length === 0) driver.add(makeCall(`result of ${name}`, callee, []));
  }
}

/** All that the functions in these lists can name, on either side. */
export function reachedByStructors({ source, target }: Modules, ...lists: List[]): Set<string> {
  return new Set(
    [source, target].flatMap((module) => [
      ...reachedFrom(
        module,
        lists.filter((list) => module.globals.has(list)),
      ),
    ]),
  );
}

/** The variables among `names` that other modules can see, and to which both sides give a first value. */
export function exposedVariables({ source, target }: Modules, names: Iterable<string>): string[] {
  return [...names].filter((name) => {
    const variables = [source, target].flatMap((module) => module.globals.get(name) ?? []);
    const isOurs = !isIntrinsicName(name) && variables.length === 2 && !isWorkgroupMemory(source, variables[0]);
    if (!isOurs || !variables.every(({ initializer }) => initializer && !isBlank(initializer))) return false;
    // What a local constant holds is compared where its address is handed over.
    return !hasLocalLinkage(variables[0]) || (!variables[0].constant && !isPrivateState([source, target], name));
  });
}

const settledVariables = (modules: Modules): string[] =>
  [...modules.source.globals.keys()].filter((name) => isSettled(modules, name));

function afterLoading(name: string, modules: Modules, variables: readonly string[], lists: readonly List[]): Comparison {
  const sides = onBothSides((role) => {
    const driver = new Driver('the start of the program');
    for (const variable of variables) driver.mention(findGlobal(modules[role], variable)!);
    if (lists.includes(CONSTRUCTORS)) runStructors(driver, modules, role, CONSTRUCTORS);
    if (lists.includes(CONSTRUCTORS)) tryWriting(driver, modules.source, settledVariables(modules));
    if (lists.includes(DESTRUCTORS)) driver.choose('exits', [() => runStructors(driver, modules, role, DESTRUCTORS)]);
    return driver.finish(modules[role]);
  });
  return new LlvmComparison(...sides, { name, untouched: new Set(variables), tidy: withoutSteering });
}

/** The symbol, and the local data that other modules reach through it. */
function withLocalData({ source, target }: Modules, name: string): string[] {
  const names = new Set([name]);
  const isData = (symbol?: Definition): boolean => symbol !== undefined && hasLocalLinkage(symbol) && !isFunction(symbol);
  for (const each of names)
    for (const used of referencesOf(findGlobal(source, each)!))
      if (isData(findGlobal(source, used)) && isData(findGlobal(target, used))) names.add(used);
  return [...names];
}

/** Whether that is written otherwise in the target. */
function differs(modules: Modules, name: string): boolean {
  const { source, target } = modules;
  return withLocalData(modules, name).some((each) => {
    const after = findGlobal(target, each);
    return after && !sameContents(findGlobal(source, each)!, after, [source, target]);
  });
}

function whereItPoints(modules: Modules, alias: Definition): Comparison {
  const sides = onBothSides((role) => {
    const own = findGlobal(modules[role], alias.name)!;
    const resolver = modules[role].aliases.get(alias.name)?.ifunc && modules[role].functions.get(referencesOf(own)[0]);
    const driver = new Driver('the address of the symbol');
    const address = resolver
      ? makeCall('address', resolver, driver.argumentsFor(resolver, ''))
      : makeInstruction('freeze', 'address', [addressOf(own)]);
    return driver.finish(modules[role], driver.add(address));
  });
  return new LlvmComparison(...sides, { name: alias.name });
}

/** One comparison for each thing that is not plainly the same. `matched` still has its own weak definitions, and `linked` has not. */
export function startupComparisons(matched: Modules, linked: Modules): Comparison[] {
  const { source, target } = matched;
  if (source.globals.size + source.aliases.size + target.globals.size === 0) return [];
  const sameLayout = dataLayoutOf(source) === dataLayoutOf(target);
  const changed = exposedVariables(matched, source.globals.keys()).filter((name) => !sameLayout || differs(matched, name));
  const lists = ([CONSTRUCTORS, DESTRUCTORS] as const).filter((list) => source.globals.has(list) || target.globals.has(list));
  const reached = reachedByStructors(linked, ...lists);
  const aliases = [...source.aliases.values()].filter(
    ({ name }) => [source, target].every((module) => isExposed(module, name)) && differs(matched, name),
  );
  const runsOtherwise = !sameDefinitions(lists, [linked.source, linked.target]) || settledVariables(linked).length > 0;
  return [
    ...(runsOtherwise ? [afterLoading(lists[0], linked, exposedVariables(linked, reached), lists)] : []),
    ...changed
      .filter((name) => !runsOtherwise || !reached.has(name))
      .map((name) => afterLoading(name, matched, withLocalData(matched, name), [])),
    ...aliases.map((alias) => whereItPoints(matched, alias)),
  ];
}
