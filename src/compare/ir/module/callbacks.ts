// A function of another module may call back into this one, and so reach variables that it cannot name.
import { reachedFrom } from '../../../llvm/analysis/symbol-graph.ts';
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import { directCallee, makeCall, mapInstructions, withFunctions } from '../../../llvm/edit.ts';
import type { AttributeList, LlvmFunction, LlvmModule } from '../../../llvm/ir.ts';
import { isLibraryFunction } from '../../../llvm/lower/calls/callees.ts';
import { Survey } from '../../../llvm/lower/function/survey.ts';
import { Driver } from './driver.ts';
import type { Modules } from './matching.ts';

const LIMITS_EFFECTS = /^(nocallback|memory|readnone|readonly|writeonly|argmemonly|inaccessiblemem.*|nosync|nofree|alloc.*)$/;
const LIMITS_POINTER = /^(noalias|byval|sret|initializes|dead_on_.*)$/;

const hasAny = (list: AttributeList['function'], pattern: RegExp): boolean => list.some(({ name }) => pattern.test(name));
const isUnlimited = ({ function: own, parameters }: AttributeList): boolean =>
  !hasAny(own, LIMITS_EFFECTS) && !parameters.some((list) => hasAny(list, LIMITS_POINTER));

/** The unknown functions of which the source promises nothing that a callback could break. Each is only called by its name. */
function freeCallees({ source, target }: Modules, entry: string): Set<string> {
  const surveys = [source, target].map((module) => new Survey(module, module.functions.get(entry)!));
  const [{ calls, functions }] = surveys;
  const isLimited = (fn: LlvmFunction): boolean =>
    hasAny(fn.attributes.function, LIMITS_EFFECTS) && new Survey(source, fn).events;
  if ([...functions].some(isLimited)) return new Set();
  return new Set(
    [...calls].flatMap(([name, sites]) => {
      const callee = source.functions.get(name);
      if (!callee || callee.blocks.length > 0 || isIntrinsicName(name) || isLibraryFunction(callee)) return [];
      const isPointedTo = surveys.some(({ module, globals }) => globals.has(module.functions.get(name)!));
      return !isPointedTo && [callee, ...sites].every(({ attributes }) => isUnlimited(attributes)) ? name : [];
    }),
  );
}

const takesNumbers = ({ parameters }: LlvmFunction): boolean =>
  parameters.every(({ type }) => type.kind === 'int' || type.kind === 'float');

/** It has one callee, and all that it can do when that one calls it again is what the callee may do itself. */
function canBeReentered(module: LlvmModule, name: string): boolean {
  const fn = module.functions.get(name)!;
  const { calls } = new Survey(module, fn);
  const sitesArePlain = [...calls.values()].flat().every(({ attributes }) => attributes.function.length === 0);
  // To be called again, it would have to be in a cycle with its callee.
  const calleeMayRecurse = [...calls.keys()].every(
    (callee) => !hasAny(module.functions.get(callee)?.attributes.function ?? [], /^norecurse$/),
  );
  const promisesNothing =
    !hasAny(fn.attributes.function, /^(norecurse|nounwind|willreturn|noreturn)$/) && !fn.constants?.has('personality');
  return calls.size === 1 && sitesArePlain && calleeMayRecurse && promisesNothing && takesNumbers(fn);
}

/** It makes no unknown call, so it is not running already. If it takes a pointer, any will do, and it does not free it. */
function canBeCalledBack(modules: Modules, name: string): boolean {
  return [modules.source, modules.target].every((module) => {
    const fn = module.functions.get(name)!;
    const { events, calls } = new Survey(module, fn);
    return (
      !events &&
      (takesNumbers(fn) || (calls.size === 0 && !fn.attributes.parameters.some((list) => hasAny(list, LIMITS_POINTER))))
    );
  });
}

/** The modules, in which each unknown callee of `entry` that is free to do so may begin by calling one of `candidates`. */
export function withCallbacks(modules: Modules, entry: string, candidates: readonly string[]): Modules {
  const callbacks = candidates.filter(
    (name) => canBeCalledBack(modules, name) || (name === entry && canBeReentered(modules.source, name)),
  );
  const callees = callbacks.length > 0 ? freeCallees(modules, entry) : new Set();
  if (callees.size === 0) return modules;

  function instrumented(original: LlvmModule): LlvmModule {
    const driver = new Driver('the callee calls back', 'variables');
    const callBack = (name: string) => (): void => {
      const operands = driver.argumentsFor(modules.source.functions.get(name)!, `callback ${name}: `);
      driver.call(original.functions.get(name)!, operands, `callback ${name}`);
    };
    driver.unlessNested(() => driver.choose('callback', callbacks.map(callBack)));
    const { module, fn: callback } = driver.finish(original);
    const callers = [...reachedFrom(original, [entry, ...candidates])].flatMap((name) => original.functions.get(name) ?? []);
    const changed = callers.map((fn) =>
      mapInstructions(fn, (instruction) => {
        const callee = instruction.call && directCallee(original, instruction.call);
        return callee && callees.has(callee.name) ? [makeCall(undefined, callback, []), instruction] : instruction;
      }),
    );
    return withFunctions(module, ...changed);
  }
  return { source: instrumented(modules.source), target: instrumented(modules.target) };
}
