// A trial on which the code did not do what the script expected, and the input with which the judge replays it.
import { EXCHANGE } from '../../compare/native/memory-map.ts';
import { ENDING, ENDING_DETAIL, IS_OBSERVED, OBSERVED } from '../../compare/native/observation.ts';
import { Ending, Step } from '../../compare/native/script.ts';
import type { Port } from '../../core/language/program.ts';
import { Witness } from '../../core/language/witness.ts';
import { WORD_BITS } from '../../model/memory/initial.ts';
import { type Entries, Half, Word } from './entries.ts';

export interface Suspect {
  /** Its header and steps. */
  readonly block: Entries;
  readonly ending: Ending;
  readonly detail: bigint;
}

export const trialOf = (script: Entries, header: number): number => script.half(header, Half.trial) >>> 1;
export const hadChoices = ({ block }: Suspect): boolean => (block.half(0, Half.trial) & 1) === 1;

/** An input cannot be shrunk without running the code again, so the plainest of those that failed is shown. */
export function intricacyOf({ block }: Suspect): number {
  const bitsOf = (half: number): number => 32 - Math.max(Math.clz32(half), Math.clz32(~half) - 1);
  let sum = 64 * block.length;
  for (let step = 1; step < block.length; step++) {
    if (block.half(step, Half.kind) !== Step.poke) continue;
    sum += bitsOf(block.half(step, 2 * Word.value)) + bitsOf(block.half(step, 2 * Word.value + 1)) / 8;
  }
  return sum;
}

/** The input of a trial, together with what the code did on it. */
export class ObservedWitness extends Witness {
  /** Under some choice, the source read a word that the process was never given. No fault rests on that. */
  readsUnknownMemory = false;
  readonly #poked = new Set<string>();

  constructor(input: Witness, { block, ending, detail }: Suspect) {
    super(input.entries());
    this.#end(ending, detail);
    const lastTime = block.half(0, Half.endingTime);
    for (let step = 1; step < block.length; step++) {
      const [kind, time, place] = [block.half(step, Half.kind), block.half(step, Half.time), block.bits(step, Word.place)];
      if (kind === Step.poke && place >= EXCHANGE.start + EXCHANGE.size) this.#poked.add(`${place >> 3n} ${time}`);
      const wasReached = time < lastTime || (time === lastTime && (ending !== Ending.diverged || kind === Step.event));
      if (kind === Step.poke || kind === Step.range || kind === Step.exit || !wasReached) continue;
      this.set(IS_OBSERVED, BigInt(time), place, 1n);
      this.set(OBSERVED, BigInt(time), place, block.bits(step, Word.value));
      // The harness leaves the mask of a peek at the bits that differed.
      if (kind === Step.peekUnchanged && block.bits(step, Word.mask) !== 0n) this.#end(Ending.strayed, place);
    }
  }

  #end(ending: Ending, detail: bigint): void {
    this.set(ENDING, 0n, 0n, BigInt(ending));
    this.set(ENDING_DETAIL, 0n, 0n, detail);
  }

  override get(port: Port, first = 0n, second = 0n): bigint {
    if (port === WORD_BITS && !this.#poked.has(`${first} ${second}`)) this.readsUnknownMemory = true;
    return super.get(port, first, second);
  }
}
