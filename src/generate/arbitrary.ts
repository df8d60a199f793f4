// Any program space as a fast-check arbitrary.
import fc from 'fast-check';
import type { Program } from '../compare/program.ts';
import { Random } from '../core/random.ts';
import type { ProgramSpace } from './space.ts';

/** It shrinks by structure alone, so it can also shrink a program that it did not make, such as one of `examples`. */
export class ProgramArbitrary<P extends Program> extends fc.Arbitrary<P> {
  readonly #space: ProgramSpace<P>;
  readonly #make: (random: Random) => P;

  constructor(space: ProgramSpace<P>, make: (random: Random) => P) {
    super();
    this.#space = space;
    this.#make = make;
  }

  override generate(source: fc.Random): fc.Value<P> {
    return new fc.Value(this.#make(new Random(source.nextInt(), source.nextInt())), undefined);
  }

  override canShrinkWithoutContext(value: unknown): value is P {
    return typeof value === 'object' && value !== null && 'language' in value && value.language === this.#space.language;
  }

  override shrink(program: P): fc.Stream<fc.Value<P>> {
    return fc
      .stream(this.#space.shrink(program)[Symbol.iterator]() as IterableIterator<P>)
      .map((smaller) => new fc.Value(smaller, undefined));
  }
}
