// Where the programs of a unit come from. It learns from the pass: themes, mixes and programs that made it do something
// new are used again.
import fc from 'fast-check';
import type { Program } from '../../compare/program.ts';
import { ProgramArbitrary } from '../../generate/arbitrary.ts';
import type { Random } from '../../core/random.ts';
import type { Audience, ProgramSpace } from '../../generate/space.ts';

interface Score {
  tried: number;
  rewarded: number;
}

/** A mix of features, or a seed, together with all the mutants that descend from it. */
export interface Lineage {
  readonly programs?: fc.Arbitrary<Program>;
  readonly theme?: Score;
}

export interface Offspring {
  readonly program: Program;
  readonly lineage: Lineage;
  readonly isMutant: boolean;
}

const PROGRAMS_PER_MIX = 8;
/** Larger programs cost more and find no more. */
const LARGEST_PARENT = 40;
/** A program with more instructions counts as more than one try, since it costs as much. */
const PLAIN_SIZE = 5;
/** A parent is the most promising of this many. */
const RIVALS = 3;
const SHARE = { mutants: 0.5, mutantsWithSeeds: 0.85, seedsAmongParents: 0.5, provenMixes: 0.2 };

export class Supply {
  readonly #space: ProgramSpace;
  readonly #audience: Audience;
  readonly #random: Random;
  readonly #seeds: readonly Offspring[];
  readonly #donors: Program[];
  readonly #themes: ReadonlyMap<string, Score>;
  /** Every theme gets a turn before any gets a second. */
  readonly #untried: string[];
  readonly #kept: (Offspring & { readonly promise: number })[] = [];

  constructor(space: ProgramSpace, audience: Audience, seeds: readonly Program[], random: Random) {
    this.#space = space;
    this.#audience = audience;
    this.#random = random;
    this.#seeds = seeds.map((program) => ({ program, lineage: {}, isMutant: false }));
    this.#donors = [...seeds];
    this.#themes = new Map((space.themesFor?.(audience) ?? space.themes).map((theme) => [theme, { tried: 0, rewarded: 0 }]));
    this.#untried = random.shuffled([...this.#themes.keys()]);
  }

  /** The seeds themselves, in the given range. */
  seeds(start: number, end: number): Offspring[] {
    return this.#seeds.slice(start, end);
  }

  /** About `count` programs. */
  draw(count: number): Offspring[] {
    const share = this.#seeds.length > 0 ? SHARE.mutantsWithSeeds : SHARE.mutants;
    const parents = this.#seeds.length > 0 ? Infinity : this.#kept.length;
    const drawn = this.mutants(Math.min(count * share, parents * 24));
    // Until the pass has fired, it pays more to try many mixes.
    const perMix = this.#kept.length > 0 ? PROGRAMS_PER_MIX : 2;
    while (drawn.length < count) {
      const lineage = this.#mix();
      const programs = fc.sample(lineage.programs!, {
        numRuns: Math.min(perMix, count - drawn.length),
        seed: this.#random.word(),
      });
      for (const program of programs) drawn.push({ program, lineage, isMutant: false });
    }
    return drawn;
  }

  /** Call this for each program that was drawn. `reward` is from 0, if the pass did nothing new, to 1. */
  report({ program, lineage, isMutant }: Offspring, reward: number): void {
    const { theme } = lineage;
    const size = this.#space.instructions(program);
    if (theme && !isMutant) {
      theme.tried += Math.max(1, size / PLAIN_SIZE);
      theme.rewarded += reward;
    }
    if (reward === 0 || (theme && size > LARGEST_PARENT)) return;
    // In a small program, a mutation is likelier to touch the rewrite, and the check is cheaper.
    this.#kept.push({ program, lineage, isMutant, promise: reward / (size + PLAIN_SIZE) });
    this.#donors.push(program);
  }

  /** Up to `count` programs, none of them made from nothing. */
  mutants(count: number): Offspring[] {
    return Array.from({ length: count }, () => this.#mutant()).filter((mutant) => mutant !== undefined);
  }

  #mutant(): Offspring | undefined {
    const random = this.#random;
    const fromSeeds = this.#seeds.length > 0 && (this.#kept.length === 0 || random.chance(SHARE.seedsAmongParents));
    const { program: parent, lineage } = fromSeeds ? random.pick(this.#seeds) : this.#goodParent();
    const program = this.#space.mutate(parent, this.#audience, random, this.#donors);
    return program && { program, lineage, isMutant: true };
  }

  #goodParent(): Offspring {
    const rivals = Array.from({ length: RIVALS }, () => this.#random.pick(this.#kept));
    return rivals.reduce((best, rival) => (rival.promise > best.promise ? rival : best));
  }

  #mix(): Lineage {
    const random = this.#random;
    const proven = this.#kept.length > 0 && random.chance(SHARE.provenMixes) ? this.#goodParent().lineage : undefined;
    if (proven?.programs) return proven;
    const promise = ({ tried, rewarded }: Score): number => (rewarded + 0.1) / (tried + 1);
    const name = this.#untried.pop() ?? random.weighted([...this.#themes].map(([theme, score]) => [promise(score), theme]));
    const make = this.#space.generator(name, this.#audience, random);
    return { programs: new ProgramArbitrary(this.#space, make), theme: this.#themes.get(name) };
  }
}
