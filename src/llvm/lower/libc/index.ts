// Finds the rule for a declared function of the C library.
import type { LlvmFunction } from '../../ir.ts';
import type { Lanes, Operation, Rule } from '../instructions/operation.ts';
import { INTEGER_LIBRARY, mathsFunction } from './numbers.ts';
import { lowerOutput } from './output.ts';
import { hasPrototype } from './prototype.ts';
import { STRING_LIBRARY } from './strings.ts';
import { fillResults, guardUnmodelled } from './unmodelled.ts';

export { libraryTraits } from './known.ts';

const TABLES = [INTEGER_LIBRARY, STRING_LIBRARY];

export function libraryRule(callee: LlvmFunction): Rule | undefined {
  const found = TABLES.find((table) => Object.hasOwn(table, callee.name))?.[callee.name] ?? mathsFunction(callee);
  return found && hasPrototype(callee, found[0]) ? found[1] : undefined;
}

/** For a callee that has `libraryTraits` and no rule. Undefined leaves the call to be treated as an unknown one. */
export function lowerLibraryCall(operation: Operation, callee: LlvmFunction): Lanes | undefined {
  const result = lowerOutput(operation, callee);
  if (result) return result;
  guardUnmodelled(operation, callee);
  fillResults(operation, callee);
  return undefined;
}
