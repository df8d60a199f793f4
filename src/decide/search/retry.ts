// Most suspects are no faults: the source chose another NaN or undef than the target did. To run the trial again with other
// choices is far cheaper than to have the judge clear it.
import type { WasmEngine } from '../../engines/wasm/engine.ts';
import { STEP_METER } from '../../model/outcomes.ts';
import { SOURCE_ATTEMPT } from '../../model/values/choice.ts';

const MOST_ATTEMPTS = 256;
/** In core operations, for one suspect. */
const MOST_WORK = 200_000;

/**
 * How the faulting trial with that seed ends for some other choices of the source. Undefined if all that were tried fault too,
 * and then the engine is as that trial left it. `size` is about what a trial costs outside loops.
 */
export function retryWithOtherChoices(
  engine: WasmEngine,
  program: number,
  seed: bigint,
  size: number,
): 'return' | 'discard' | undefined {
  const [attempts, meter] = [engine.storage.words(SOURCE_ATTEMPT), engine.storage.words(STEP_METER)];
  const stepsBefore = meter[0];
  // The meter has counted many trials, so only a run of its own tells what this one costs.
  let ending = engine.endingOf(program, seed);
  const count = Math.min(MOST_ATTEMPTS, MOST_WORK / (size + 8 * Number(meter[0] - stepsBefore)));
  for (let attempt = 1; attempt <= count && ending === 'fault'; attempt++) {
    attempts[0] = BigInt(attempt);
    ending = engine.endingOf(program, seed);
  }
  attempts[0] = 0n;
  if (ending === 'return' || ending === 'discard') return ending;
  engine.endingOf(program, seed);
  return undefined;
}
