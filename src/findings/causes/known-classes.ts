// The known class that the checker cannot tell from one pair, since it takes the pass to see whether a fault needs undef.
import type { CheckOptions } from '../../compare/comparison.ts';
import type { ProgramSpace } from '../../generate/space.ts';
import { loadSpace } from '../../generate/spaces.ts';
import type { Failure, Subject } from '../subjects/soundness.ts';

const isUnexplained = ({ kind, knownClass }: Failure): boolean => kind === 'miscompile' && knownClass === undefined;

/** Shrinking must not bring undef in, or a miscompile could turn into one of a known class on the way. */
export function gainsUndef(space: ProgramSpace, parent: Failure, child: Failure): boolean {
  const hasUndef = ({ before }: Failure): boolean => (space.withoutUndef?.(before).length ?? 0) > 0;
  return child.kind === 'miscompile' && hasUndef(child) && !hasUndef(parent);
}

/**
 * Gives the pass each failing program with other values in place of its undef. If one of those fails too, that failure takes
 * the place of the first. If none does, the first is of the class `undef constant`.
 */
export async function withUndefClass(subject: Subject, failures: readonly Failure[], options: CheckOptions): Promise<Failure[]> {
  const space = await loadSpace(subject.pass.accepts);
  const variants = failures.map((failure) =>
    isUnexplained(failure) && failure.after?.language === failure.before.language
      ? (space.withoutUndef?.(failure.before) ?? [])
      : [],
  );
  const examinations = variants.flat().length === 0 ? [] : await subject.examine(variants.flat(), options);
  return failures.map((failure, index) => {
    if (variants[index].length === 0) return failure;
    const others = examinations.splice(0, variants[index].length).flatMap((examination) => examination.failure ?? []);
    return others.find(isUnexplained) ?? { ...failure, knownClass: 'undef constant' };
  });
}
