import type { CheckOptions, Remarks } from '../../compare/comparison.ts';

/** What a proof under these options takes for granted. */
export function assumptionsOf(options: CheckOptions, remarks: Remarks): string[] {
  return [
    ...(options.undefInputs === true || options.undefInputs === 'arguments' ? [] : ['no undef arguments']),
    ...(options.poisonInputs === false ? ['no poison arguments'] : []),
    ...(remarks.assumptions ?? []),
  ];
}

/** The reason that goes with a proof of which nothing follows. */
export const NEVER_DEFINED = 'the source is undefined on every input';
