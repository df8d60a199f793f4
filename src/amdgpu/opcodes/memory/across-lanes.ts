// Loads straight to LDS, and reads of LDS that transpose.
import { extend } from '../../../core/integer/functions.ts';
import { offsetInLds, transposed } from '../../../model/gpu/lds.ts';
import { physical } from '../../registers.ts';
import { resultOf } from '../control.ts';
import type { Semantics } from '../semantics.ts';
import type { Addressing } from './addressing.ts';
import { loadPieces, type Transfer } from './transfers.ts';

/** M0 has the wave's address in LDS. The instruction's offset counts on both sides. */
export function loadingToLds(addressing: Addressing, { bytes, signed }: Transfer): Semantics {
  return {
    loads: true,
    stores: true,
    loadsToLds: true,
    lanes: 'all',
    lower(wave, instruction) {
      const { b, registers, options } = wave;
      const [lane] = wave.lanes.all;
      const addressed = addressing(wave, instruction, 0);
      const loaded = loadPieces(wave, instruction, addressed, lane, bytes);
      const start = b.add(registers.read(physical('$m0'), 0), addressed.offset);
      options.memory.store(
        { instruction, space: 'lds', lane, enabled: wave.isActive(lane) },
        b.add(start, offsetInLds(b, wave.placeInWave, bytes)),
        extend(b, signed, loaded, Math.max(loaded.width, 32)),
      );
    },
  };
}

export function transposing(addressing: Addressing, elementBits: number): Semantics {
  return {
    loads: true,
    lanes: 'all',
    lower(wave, instruction) {
      const [lane] = wave.lanes.all;
      const loaded = loadPieces(wave, instruction, addressing(wave, instruction, 0), lane, 8);
      wave.write(
        resultOf(instruction),
        lane,
        transposed(wave.b, wave.placeInWave, wave.isActive(lane), [loaded], elementBits)[0],
      );
    },
  };
}
