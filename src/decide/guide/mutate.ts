// The changes that are made to a kept tape.
import type { Random, Weighted } from '../../core/random.ts';
import { canComeFromOutside } from '../../model/memory/initial.ts';
import { NO_OBJECT } from '../../model/memory/provenance.ts';
import { Field, Sort, type Tape } from '../inputs/tape.ts';
import type { Entry } from './corpus.ts';
import type { Sample } from './sensors.ts';
import { anyLane, shortlyBefore, steer } from './steer.ts';

/** A tape to be changed, with what its own trial showed. */
export interface Parent {
  readonly entry: Entry;
  readonly samples: readonly Sample[];
  /** Those of the samples that are most worth flipping. */
  readonly wanted: readonly Sample[];
}

const NULL = Number(NO_OBJECT.bits);
const STRIDES = [1, 1, 4, 4, 8, 8, 16, 24, 32, 40];
/** The arguments, and the fields that are read first, decide the most. */
const FIRST_CELLS = 12;

export class Mutator {
  readonly #random: Random;
  readonly #tape: Tape;
  readonly #constants: readonly bigint[];
  readonly #entries: readonly Entry[];
  #parent!: Parent;
  readonly #changes: Weighted<() => void> = [
    [8, () => this.#steer()],
    [7, () => this.#changeCell()],
    [2, () => this.#tape.forget(this.#cell())],
    [2, () => this.#redrawNumbers()],
    [1, () => this.#cutShort()],
    [1, () => this.#splice()],
  ];

  /** It writes to `tape`, and takes parts from `entries`. */
  constructor(random: Random, tape: Tape, constants: readonly bigint[], entries: readonly Entry[]) {
    this.#random = random;
    this.#tape = tape;
    this.#constants = constants;
    this.#entries = entries;
  }

  mutate(parent: Parent): void {
    const [random, tape] = [this.#random, this.#tape];
    this.#parent = parent;
    tape.length = 0;
    tape.append(parent.entry.tape);
    if (tape.length === 0) return;
    do random.weighted(this.#changes)();
    while (random.chance(0.4));
  }

  /** An undefined trial ended at its fault, so what it read last is most likely to blame. */
  #cell(): number {
    const random = this.#random;
    const { tape, isDefined } = this.#parent.entry;
    const draw = (): number => {
      if (!isDefined && random.chance(0.6)) return shortlyBefore(random, tape.length);
      return random.below(random.chance(0.3) ? Math.min(tape.length, FIRST_CELLS) : tape.length);
    };
    let cell = draw();
    // Flags are many and raw words are mostly overwritten, so they seldom matter.
    for (let tries = 0; tries < 2 && (tape.sort(cell) === Sort.flag || tape.sort(cell) === Sort.raw); tries++) cell = draw();
    return cell;
  }

  #steer(): void {
    const random = this.#random;
    const { samples, wanted, entry } = this.#parent;
    if (samples.length === 0) return this.#changeCell();
    const any = (): Sample => (entry.isDefined ? random.pick(samples) : samples[shortlyBefore(random, samples.length)]);
    const sample = wanted.length > 0 && random.chance(0.5) ? random.pick(wanted) : any();
    if (!steer(random, this.#tape, sample)) this.#changeCell();
  }

  #changeCell(): void {
    const [random, tape] = [this.#random, this.#tape];
    const cell = this.#cell();
    const sort = tape.sort(cell);
    if (sort === Sort.flag) tape.set(cell, tape.get(cell, Field.bits) === 0n ? BigInt(random.between(1, 3) | 1) : 0n);
    else if (sort === Sort.pointer || (sort === Sort.raw && random.chance(0.4))) this.#changePointer(cell);
    else if (sort === Sort.float && random.chance(0.6)) tape.forget(cell);
    else {
      const { offset, width } = anyLane(random, tape, cell);
      tape.setLane(cell, offset, width, this.#changedNumber(tape.lane(cell, offset, width), width));
    }
  }

  #changedNumber(old: bigint, width: number): bigint {
    const [random, tape] = [this.#random, this.#tape];
    const nudge = random.pick([0n, 0n, 1n, -1n]);
    switch (random.below(10)) {
      case 0:
        return old + BigInt(random.pick([1, -1]) * random.between(1, 1 << random.below(5)));
      case 1:
        return BigInt(random.below(2 << random.below(7)));
      case 2:
        return BigInt(random.below(2 << random.below(12)));
      case 3:
        return old ^ (1n << BigInt(random.below(width)));
      case 4:
        return random.pick(this.#constants) + nudge;
      case 5:
        // A vectorised loop has a main part, a narrower one and a rest, each of which needs its own number of elements.
        return BigInt((4 << random.below(6)) * random.between(1, 3) + (random.below(4) << random.below(5))) + nudge;
      case 6: {
        const other = anyLane(random, tape, this.#cell());
        return tape.lane(other.cell, other.offset, other.width) + nudge;
      }
      case 7:
        return random.pick([0n, 0n, -old, 1n << BigInt(width - 1), 1n << BigInt(random.below(width))]) + nudge;
      case 8:
        // A count in a file's header may have the other byte order.
        return BigInt(random.below(2 << random.below(5))) << BigInt(Math.max(width - 8, 0));
      default:
        return random.bits(width);
    }
  }

  #changePointer(cell: number): void {
    const [random, tape] = [this.#random, this.#tape];
    const distance = BigInt(random.pick(STRIDES) * random.between(1, 1 << random.below(6)) * random.pick([1, 1, 1, -1]));
    const choice = random.below(8);
    if (choice < 2) return tape.provenance(cell) === NULL ? tape.forget(cell) : tape.set(cell, 0n, NULL);
    let other = cell;
    for (let tries = 0; choice >= 4 && tries < 8 && (other === cell || tape.provenance(other) <= NULL); tries++)
      other = this.#cell();
    const object = tape.provenance(other);
    if (object <= NULL || (other !== cell && !canComeFromOutside(object))) return tape.forget(cell);
    tape.set(cell, tape.get(other, Field.bits) + (choice >= 6 ? 0n : distance), object);
  }

  /** Keeps the structure, and puts other data through it. */
  #redrawNumbers(): void {
    const [random, tape] = [this.#random, this.#tape];
    const share = random.pick([0.1, 0.3, 1]);
    for (let cell = this.#cell(); cell < tape.length; cell++) {
      const isNumber = tape.sort(cell) !== Sort.pointer && tape.sort(cell) !== Sort.flag;
      if (isNumber && random.chance(share)) tape.forget(cell);
    }
  }

  #cutShort(): void {
    this.#tape.length = Math.min(this.#tape.length, this.#cell() + 1);
  }

  #splice(): void {
    const { tape } = this.#random.pick(this.#entries) ?? this.#parent.entry;
    this.#tape.append(tape, this.#random.below(tape.length));
  }
}
