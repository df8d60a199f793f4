// Miscompiles that LLVM knowingly lives with, as far as the checker cannot tell them from the input alone.
import { Reason } from '../../model/outcomes.ts';
import type { ProgramSpace } from '../../generate/space.ts';
import type { Failure } from '../subjects/soundness.ts';
import type { KnownClass } from '../finding.ts';
import { operationsIn, surplus } from './signature.ts';

/** Before shrinking this is a guess. Afterwards the fault needs what the class is named for, or that would have gone. */
export function knownClassOf(space: ProgramSpace, { kind, knownClass, reason, before, after }: Failure): KnownClass | undefined {
  if (knownClass || kind !== 'miscompile' || after?.language !== before.language) return knownClass;
  const traits = space.traits?.(before) ?? [];
  if (traits.includes('undef')) return 'undef constant';
  if (traits.includes('nsz') && reason !== Reason.morePoisonous) return 'signed zero';
  const [old, present] = [before, after].map((program) => operationsIn(space.describe(program)));
  const copiesByValue =
    surplus(old, present).some((name) => name === 'memcpy' || name === 'memmove') && surplus(present, old).includes('store');
  return copiesByValue && (reason === Reason.morePoisonous || reason === Reason.moreDefined) ? 'copy spreads poison' : undefined;
}
