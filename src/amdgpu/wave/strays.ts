// Loads of a target that may give the right value and are wrong all the same.
import { FALSE } from '../../core/language/constant.ts';
import { mayFault } from '../../model/memory/footprint.ts';
import { hasStored } from '../../model/memory/words.ts';
import { approximatedIf, undefinedIf } from '../../model/outcomes.ts';
import type { MirInstruction } from '../mir.ts';
import { isInAperture, isInvariant, SEGMENTS_SIZE, SEGMENTS_START } from './address-spaces.ts';
import type { Transaction } from './memory.ts';
import type { Monitor } from './monitor.ts';
import type { Wave } from './wave.ts';

export interface LoadRules {
  /** Whether it may be made although the source does not reach its page. */
  readonly maySpeculate: (instruction: MirInstruction) => boolean;
  /** Whether a load that is marked as invariant is wrong if the source stores to it. */
  readonly checksInvariance: boolean;
  /** Whether any other scalar load is held against the wave's own stores. Without `checksInvariance`, that only stops a proof. */
  readonly checksScalarCache: boolean;
}

/** Vector stores do not reach the scalar cache. llc widens loads, so only the first byte is certain to matter. */
function requireFresh({ b, side }: Wave, { address, size, policy }: Transaction, mayBlame: boolean): void {
  if (mayBlame && !policy) {
    undefinedIf(
      b,
      side,
      hasStored(b, 'target', address),
      'reads what it has stored through the scalar cache, which may be stale',
    );
  }
  const dwords = Array.from({ length: Math.ceil(size / 4) }, (_, index) => b.add(address, 4 * index));
  const isStale = b.any(...dwords.map((dword) => hasStored(b, 'target', dword, Math.min(size, 4))));
  approximatedIf(b, side, isStale, 'a scalar load of memory that the wave has stored to');
}

export function watchLoads({ maySpeculate, checksInvariance, checksScalarCache }: LoadRules): Monitor {
  let wave: Wave;
  return {
    enter(entered) {
      wave = entered;
    },
    access(transaction) {
      const { instruction, kind, space, address, size } = transaction;
      const { b, side } = wave;
      if (kind === 'store' || space === 'private') return;
      if (checksInvariance && isInvariant(instruction)) {
        undefinedIf(b, side, hasStored(b, 'source', address), 'marks a load as invariant although its memory is written');
      }
      if (checksScalarCache && !transaction.lane && !isInvariant(instruction)) requireFresh(wave, transaction, checksInvariance);
      if (space === 'lds' || maySpeculate(instruction)) return;
      // LDS and private memory never fault.
      const isLocal = space === 'flat' ? b.or(isInAperture(b, address, 'lds'), isInAperture(b, address, 'private')) : FALSE;
      b.when(b.not(b.or(isLocal, b.ult(b.sub(address, SEGMENTS_START), SEGMENTS_SIZE))), () =>
        undefinedIf(
          b,
          side,
          mayFault(b, side, address, size),
          'loads from a page that the source does not touch, which may fault',
        ),
      );
    },
  };
}
