// Which functions of two programs are compared, and how.
import { InputError, Unsupported } from '../support/errors.ts';
import type { Comparison } from './comparison.ts';
import { LlvmComparison, sameSignature } from './ir/pair.ts';
import { CompiledComparison } from './compiled/pair.ts';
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
    return new LlvmComparison(
      { module: before, fn: before.functions.get(source.name)! },
      { module: after, fn: after.functions.get(target.name)! },
    );
  }
  if (before.language === 'mir' && after.language === 'mir') {
    return compareMachineFunctions({ program: before, name: source.name }, { program: after, name: target.name });
  }
  if (before.language === 'llvm' && after.language === 'mir') {
    return new CompiledComparison(
      { module: before, fn: before.functions.get(source.name)! },
      { program: after, name: target.name },
    );
  }
  return refused(source.name, new Unsupported('IR as the target of machine code'));
}

/** A pass may delete a function that no other module needs from this one, or change the signature of an internal one. */
function wasRetired(before: Program, after: Program, name: string): boolean {
  if (before.language !== 'llvm') return false;
  const fn = before.functions.get(name)!;
  if (!/^(internal|private|linkonce|linkonce_odr|available_externally)$/.test(fn.linkage)) return false;
  if (!isDefined({ program: after, name })) return true;
  const namesake = after.language === 'llvm' ? after.functions.get(name) : undefined;
  return namesake !== undefined && !namesake.unread && !sameSignature(fn, namesake);
}

/** Each function that `before` defines, or each of `names`, against its namesake. */
export function comparePrograms(
  before: Program,
  after: Program,
  names: Iterable<string> = before.functions.keys(),
): Comparison[] {
  return [...names]
    .filter((name) => isDefined({ program: before, name }) && !wasRetired(before, after, name))
    .map((name) => compareFunctions({ program: before, name }, { program: after, name }));
}
