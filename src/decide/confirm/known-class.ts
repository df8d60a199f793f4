// Whether a fault is one that LLVM knowingly lives with. It is only if it goes when the cause of that class is taken away.
import type { Witness } from '../../core/language/witness.ts';
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { Judge } from './judge.ts';

type KnownClass = NonNullable<Result['knownClass']>;

/** A pardon adds choices, and a long run has to be repeated for each. */
const SPLITTING_STEPS = 3_000_000;

function classesOpenTo({ pardons = [] }: Comparison, { undefInputs, pardoned }: CheckOptions): KnownClass[] {
  if (pardoned) return [];
  return undefInputs === true || undefInputs === 'arguments' ? ['undef input', ...pardons] : [...pardons];
}

function without(causes: readonly KnownClass[], options: CheckOptions): CheckOptions {
  const undefInputs = causes.includes('undef input') ? false : options.undefInputs;
  return { ...options, undefInputs, pardoned: causes.filter((cause) => cause !== 'undef input') };
}

/** Options under which every fault is of no known class, also in the sequel, which may run more code. */
export function pastKnownClasses(comparison: Comparison, options: CheckOptions): CheckOptions {
  const classes = [comparison, comparison.sequel?.(options)].flatMap((each) => (each ? classesOpenTo(each, options) : []));
  return without([...new Set(classes)], options);
}

export interface Classified {
  readonly knownClass?: KnownClass;
  /** It confirms the input. If the fault is of no known class, it overlooks those that are, so that none takes its place. */
  readonly judge: Judge;
}

export function classify(judge: Judge, witness: Witness): Classified {
  const { comparison, options } = judge;
  const classes = classesOpenTo(comparison, options);
  if (classes.length === 0) return { judge };
  const judgeWithout = (causes: readonly KnownClass[]): Judge => new Judge(comparison, without(causes, options));
  const lenient = judgeWithout(classes);
  const { kind } = lenient.judge(witness, SPLITTING_STEPS);
  if (kind === 'confirmed') return { judge: lenient };
  // An input that needs an undef to get anywhere is of that class, whatever stops it without one.
  if (kind === 'undecided' && classes[0] !== 'undef input') return { judge };
  const clears = (count: number): boolean =>
    judgeWithout(classes.slice(0, count)).judge(witness, SPLITTING_STEPS).kind !== 'confirmed';
  return { judge, knownClass: classes.find((_, index) => index === classes.length - 1 || clears(index + 1)) };
}
