// Which functions of two programs are compared, and how.
import { InputError, Unsupported } from '../support/errors.ts';
import type { Comparison } from './comparison.ts';
import { isDiscardable } from '../llvm/analysis/linkage.ts';
import { comparisonsOfModules } from './ir/module/comparisons.ts';
import { WHOLE_MODULE } from './ir/module/interface.ts';
import { compareCompiled } from './compiled/pair.ts';
import { compareMachineFunctions } from './mir/pair.ts';
import { type Program, unreadReason } from './program.ts';

export interface NamedFunction {
  readonly program: Program;
  readonly name: string;
}

const isDefined = ({ program, name }: NamedFunction): boolean => (program.functions.get(name)?.blocks.length ?? 0) > 0;

function refused(name: string, error: Error): Comparison {
  return {
    name,
    build() {
      throw error;
    },
  };
}

export function compareFunctions(source: NamedFunction, target: NamedFunction): Comparison {
  const missing = [source, target].find((side) => !isDefined(side));
  if (missing) return refused(source.name, new InputError(`@${missing.name} is not defined`, { file: missing.program.file }));
  const [before, after] = [source.program, target.program];
  const unread = after.language === 'mir' && unreadReason(before, source.name);
  if (unread) return refused(source.name, new Unsupported(unread));
  if (before.language === 'llvm' && after.language === 'llvm') {
    const comparison = comparisonsOfModules(before, after).ofFunctions(source.name, target.name);
    return comparison ?? refused(source.name, new InputError(`@${target.name} is not defined`, { file: after.file }));
  }
  if (before.language === 'mir' && after.language === 'mir') {
    return compareMachineFunctions({ program: before, name: source.name }, { program: after, name: target.name });
  }
  if (before.language === 'llvm' && after.language === 'mir') {
    return compareCompiled({ module: before, fn: before.functions.get(source.name)! }, { program: after, name: target.name });
  }
  return refused(source.name, new Unsupported('IR as the target of machine code'));
}

/** A pass may delete a function that no other module needs from this one. */
function wasRetired(before: Program, after: Program, name: string): boolean {
  return before.language === 'llvm' && isDiscardable(before.functions.get(name)!) && !isDefined({ program: after, name });
}

/**
 * Each function that `before` defines against its counterpart, and whatever else of an LLVM module has changed. With `names`,
 * only those functions, among which `WHOLE_MODULE` stands for all else.
 */
export function comparePrograms(before: Program, after: Program, names?: readonly string[]): Comparison[] {
  const functions = (names ?? [...before.functions.keys()]).filter((name) => isDefined({ program: before, name }));
  if (before.language === 'llvm' && after.language === 'llvm')
    return comparisonsOfModules(before, after).list(functions, names?.includes(WHOLE_MODULE) ?? true);
  return functions
    .filter((name) => !wasRetired(before, after, name))
    .map((name) => compareFunctions({ program: before, name }, { program: after, name }));
}
