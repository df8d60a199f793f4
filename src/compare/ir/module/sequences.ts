// Private variables keep their values from call to call. They are never compared, since a pass may lay them out as it likes.
// What counts is what a sequence of calls, from the start of the program, lets other modules see.
import { isExposed, isPrivateState } from '../../../llvm/analysis/exposure.ts';
import { CONSTRUCTORS, DESTRUCTORS, reachedFrom } from '../../../llvm/analysis/symbol-graph.ts';
import { makeCall } from '../../../llvm/edit.ts';
import type { LlvmFunction } from '../../../llvm/ir.ts';
import { isLibraryFunction } from '../../../llvm/lower/calls/callees.ts';
import { VOID } from '../../../llvm/types.ts';
import { sameSignature, type Scene } from '../pair.ts';
import { withCallbacks } from './callbacks.ts';
import { Driver, withoutSteering } from './driver.ts';
import type { Modules } from './matching.ts';
import { isSettled } from './settled.ts';
import { exposedVariables, onBothSides, reachedByStructors, type Role, runStructors } from './startup.ts';

const MOST_PARTNERS = 3;
const CALLS_BEFORE = 3;
const CALLS_AFTER = 2;

const reachedOnEitherSide = ({ source, target }: Modules, name: string): string[] =>
  [source, target].flatMap((module) => [...reachedFrom(module, [name])]);

/** The variables that the function can name, and whose contents a pass may know. */
function stateOf(modules: Modules, name: string): Set<string> {
  const both = [modules.source, modules.target];
  if (both.every(({ globals }) => globals.size === 0)) return new Set();
  return new Set(reachedOnEitherSide(modules, name).filter((each) => isPrivateState(both, each) || isSettled(modules, each)));
}

/** Whether another module can call it on both sides, and a driver can stand for that module. */
function isEntry({ source, target }: Modules, name: string): boolean {
  const [before, after] = [source.functions.get(name), target.functions.get(name)];
  if (!before?.blocks.length || !after?.blocks.length || before.variadic || !sameSignature(before, after)) return false;
  return (
    !isLibraryFunction(before) && isExposed(source, name) && isExposed(target, name) && !/kernel/.test(before.convention ?? '')
  );
}

/** The entries that share state with `name`. Of many, those that follow it, so that each gets its turn with some. */
function partnersOf(modules: Modules, name: string, state: ReadonlySet<string>): string[] {
  const names = [...modules.source.functions.keys()];
  const position = names.indexOf(name);
  const partners: string[] = [];
  for (const other of [...names.slice(position + 1), ...names.slice(0, position)]) {
    if (partners.length === MOST_PARTNERS) break;
    if (isEntry(modules, other) && reachedOnEitherSide(modules, other).some((each) => state.has(each))) partners.push(other);
  }
  return partners;
}

function sceneOf(
  modules: Modules,
  name: string,
  runsConstructors: boolean,
  write: (driver: Driver, role: Role) => ReturnType<Driver['add']> | undefined,
): Scene {
  const untouched = runsConstructors ? exposedVariables(modules, reachedByStructors(modules, CONSTRUCTORS)) : [];
  const [source, target] = onBothSides((role) => {
    const driver = new Driver(`the callers of ${name}`);
    for (const variable of untouched) driver.mention(modules[role].globals.get(variable)!);
    if (runsConstructors) runStructors(driver, modules, role, CONSTRUCTORS);
    return driver.finish(modules[role], write(driver, role));
  });
  return { source, target, untouched: new Set(untouched), tidy: withoutSteering };
}

/** Whether the functions in the list can reach state that these functions use. */
function sharesState(modules: Modules, list: typeof CONSTRUCTORS | typeof DESTRUCTORS, names: readonly string[]): boolean {
  const reached = reachedByStructors(modules, list);
  return reached.size > 0 && names.some((name) => [...stateOf(modules, name)].some((variable) => reached.has(variable)));
}

/** One call of the function after the constructors, if they make a difference to it. `functions` have their bodies. */
export function afterConstructors(modules: Modules, functions: Record<Role, LlvmFunction>): Scene | undefined {
  const { name } = functions.source;
  const { source, target } = modules;
  if (!sharesState(modules, CONSTRUCTORS, [name])) return undefined;
  // A constructor is itself called from the state before.
  if ([source, target].some((module) => reachedFrom(module, [CONSTRUCTORS]).has(name) && !isExposed(module, name)))
    return undefined;
  return sceneOf(modules, name, true, (driver, role) => {
    const result = driver.add(makeCall('the result', functions[role], driver.argumentsFor(functions.source, '')));
    return result.type === VOID ? undefined : result;
  });
}

/** A call of the function among calls of those that share its state, if it has any. */
export function amongOtherCalls(given: Modules, name: string): Scene | undefined {
  const state = stateOf(given, name);
  if (state.size === 0 || !isEntry(given, name)) return undefined;
  const names = [name, ...partnersOf(given, name, state)];
  const modules = withCallbacks(given, name, names);
  const runsDestructors = sharesState(modules, DESTRUCTORS, names);
  const roots = runsDestructors ? [...names, DESTRUCTORS] : names;
  return sceneOf(modules, name, sharesState(modules, CONSTRUCTORS, roots), (driver, role) => {
    const call = (step: string, callee: string): void => {
      const operands = driver.argumentsFor(modules.source.functions.get(callee)!, `${step}, ${callee}: `);
      driver.call(modules[role].functions.get(callee)!, operands, `${step}, ${callee}`);
    };
    for (let number = 1; number <= CALLS_BEFORE + 1 + CALLS_AFTER; number++) {
      const step = `call ${number}`;
      const alternatives = names.map((callee) => () => call(step, callee));
      if (number === CALLS_BEFORE) alternatives.push(() => driver.repeat('repeats', () => call(`${step} repeated`, name)));
      if (number === CALLS_BEFORE + 1) call(step, name);
      else driver.choose(step, alternatives);
    }
    if (runsDestructors) runStructors(driver, modules, role, DESTRUCTORS);
    return undefined;
  });
}
