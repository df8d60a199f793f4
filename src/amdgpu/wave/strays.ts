// Loads of a target that may give the right value and are wrong all the same.
import { FALSE } from '../../core/language/constant.ts';
import { mayFault } from '../../model/memory/footprint.ts';
import { sourceHasStored } from '../../model/memory/words.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import type { MirInstruction } from '../mir.ts';
import { isInAperture, isInvariant, SEGMENTS_SIZE, SEGMENTS_START } from './address-spaces.ts';
import type { Monitor } from './monitor.ts';
import type { Wave } from './wave.ts';

export interface LoadRules {
  /** Whether it may be made although the source does not reach its page. */
  readonly maySpeculate: (instruction: MirInstruction) => boolean;
  /** Whether a load that is marked as invariant is wrong if the source stores to it. */
  readonly checksInvariance: boolean;
}

export function watchLoads({ maySpeculate, checksInvariance }: LoadRules): Monitor {
  let wave: Wave;
  return {
    enter(entered) {
      wave = entered;
    },
    access({ instruction, kind, space, address, size }) {
      const { b, side } = wave;
      if (kind === 'store' || space === 'private') return;
      if (checksInvariance && isInvariant(instruction)) {
        undefinedIf(b, side, sourceHasStored(b, address), 'marks a load as invariant although its memory is written');
      }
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
