// The tapes that did something new, and the choice of the one to mutate next.
import type { Random } from '../../core/random.ts';
import type { CodeMap } from '../coverage/code-map.ts';
import type { Tape } from '../inputs/tape.ts';
import { CALLEE_BITS, Outcome, type Readings, type Site } from './sensors.ts';

export interface Entry {
  readonly tape: Tape;
  /** One that is not got somewhere new all the same, and is kept to be repaired. */
  readonly isDefined: boolean;
  /** The budget that it ran with, and what its trial cost. */
  readonly steps: number;
  readonly cost: number;
}

/** How much of the effort a site deserves. */
const Weight = { callee: 1, own: 2, changed: 8, unflipped: 3, neverDefined: 3 };
/** The share of the goals that are in the two functions themselves, however large their callees are. */
const OWN_SHARE = 0.7;
const SUSPECTS_SHARE = 0.2;
const MOST_SUSPECTS = 8;
const CONTESTANTS = 6;
const MOST_HOLDERS = 12;
const COST_OF_BEST = { forBlocks: 1_500_000, others: 200_000 };

/** Only which way a comparison went, or whether a block ran. */
function coarse({ width }: Site, features: number): number {
  if (width === 0) return 1;
  return (features & Outcome.equal) | (features & Outcome.greater ? 1 << 15 : 0) | (features & Outcome.less ? 1 << 31 : 0);
}

/** What is known of one site. */
class Goal {
  /** Features of defined trials, and coarse ones of any trial. */
  seen = 0;
  glimpsed = 0;
  definedVisits = 0;
  trials = 0;
  /** Entries that were new here. Once one is defined, all are. */
  holders: Entry[] = [];
}

export class Corpus {
  readonly entries: Entry[] = [];
  readonly #sites: readonly Site[];
  readonly #goals: Goal[];
  readonly #weights: number[];
  readonly #random: Random;
  readonly #suspects: Entry[] = [];
  /** The sites that have holders. */
  readonly #held = { own: [] as number[], all: [] as number[] };

  constructor(sites: readonly Site[], map: CodeMap, random: Random) {
    this.#sites = sites;
    this.#goals = sites.map(() => new Goal());
    this.#weights = sites.map(({ block }) => (block ? Weight[map.isChanged(block) ? 'changed' : 'own'] : Weight.callee));
    this.#random = random;
  }

  /** A bit for each thing that tells trials apart at the site. Callees are told apart less finely. */
  #features(site: number, readings: Readings): number {
    const where = this.#sites[site];
    if (where.width > 0) {
      const outcomes = readings.outcomes(site);
      return (where.block ? outcomes : outcomes & Outcome.nextTo) | coarse(where, outcomes);
    }
    const count = readings.count(site);
    const trips = 1 << Math.min(count < 4 ? count : 33 - Math.clz32(count), where.block ? 9 : 3);
    return 1 | trips | (readings.outcomes(site) << (32 - CALLEE_BITS));
  }

  /** Takes note of the last trial, and returns the sites at which it did something new. */
  observe(readings: Readings, isDefined: boolean): number[] {
    const news: number[] = [];
    const { visited } = readings;
    for (let index = 0; index < visited; index++) {
      const site = readings.site(index);
      const goal = this.#goals[site];
      const features = this.#features(site, readings);
      // Where no defined trial has been, to come nearer is progress too.
      const rough = goal.seen === 0 && this.#sites[site].block ? features : coarse(this.#sites[site], features);
      if (isDefined ? features & ~goal.seen : rough & ~goal.glimpsed) news.push(site);
      goal.glimpsed |= rough;
      if (!isDefined) continue;
      goal.seen |= features;
      goal.definedVisits++;
    }
    return news;
  }

  add(entry: Entry, sites: readonly number[]): void {
    this.entries.push(entry);
    for (const site of sites) {
      const goal = this.#goals[site];
      if (goal.holders.length === 0) {
        this.#held.all.push(site);
        if (this.#sites[site].block) this.#held.own.push(site);
      }
      if (entry.isDefined) goal.holders = goal.holders.filter(({ isDefined }) => isDefined);
      if (goal.holders.push(entry) > MOST_HOLDERS) goal.holders.splice(this.#random.below(MOST_HOLDERS), 1);
    }
  }

  get hasSuspects(): boolean {
    return this.#suspects.length > 0;
  }

  /** Keeps the cheapest few of the trials that showed a difference which could not be confirmed. */
  addSuspect(cost: number, entry: () => Entry): void {
    const suspects = this.#suspects;
    if (suspects.length === MOST_SUSPECTS && cost > suspects.at(-1)!.cost) return;
    suspects.unshift(entry());
    suspects.sort((one, other) => one.cost - other.cost).splice(MOST_SUSPECTS);
  }

  /** Defined tapes that are together quick to run: one for each block, the rarest block first, and then others. */
  best(): Tape[] {
    const cheapestAt = (site: number): Entry =>
      this.#goals[site].holders.reduce((one, other) => (other.cost < one.cost ? other : one));
    const blocks = this.#held.own.filter((site) => this.#sites[site].width === 0);
    blocks.sort((one, other) => this.#goals[one].definedVisits - this.#goals[other].definedVisits);
    const chosen = new Set<Entry>();
    const choose = (entries: readonly Entry[], mostCost: number): void => {
      let spare = mostCost;
      for (const entry of entries) {
        if (!entry.isDefined || entry.cost > spare || chosen.has(entry)) continue;
        spare -= entry.cost;
        chosen.add(entry);
      }
    };
    choose(blocks.map(cheapestAt), COST_OF_BEST.forBlocks);
    choose(this.entries, COST_OF_BEST.others);
    return Array.from(chosen, ({ tape }) => tape);
  }

  /** Whether defined trials have yet to see the comparison's operands both equal and unequal. */
  isUnflipped(site: number): boolean {
    const { seen } = this.#goals[site];
    return this.#sites[site].width > 0 && ((seen & Outcome.equal) === 0 || seen === Outcome.equal);
  }

  /** Whether that holds for a comparison in code that differs between the sides, so that its last word has not been heard. */
  get hasChangeUnflipped(): boolean {
    return this.#held.own.some((site) => this.#weights[site] === Weight.changed && this.isUnflipped(site));
  }

  /** The lower, the more the site needs attention: few trials get there, and few were spent on it. */
  #attention(site: number): number {
    const { trials, definedVisits } = this.#goals[site];
    const urgency = (this.isUnflipped(site) ? Weight.unflipped : 1) * (definedVisits === 0 ? Weight.neverDefined : 1);
    return (16 + trials + definedVisits / 2) / (this.#weights[site] * urgency);
  }

  /** A site to work on for so many trials, and an entry that gets there. Or a suspect. */
  choose(trials: number): { site?: number; entry: Entry } | undefined {
    const random = this.#random;
    if (this.hasSuspects && random.chance(SUSPECTS_SHARE)) return { entry: random.pick(this.#suspects) };
    const sites = random.chance(OWN_SHARE) ? this.#held.own : this.#held.all;
    if (sites.length === 0) return undefined;
    let site = random.pick(sites);
    for (let contestant = 1; contestant < CONTESTANTS; contestant++) {
      const other = random.pick(sites);
      if (this.#attention(other) < this.#attention(site)) site = other;
    }
    const goal = this.#goals[site];
    goal.trials += trials;
    const [one, other] = [random.pick(goal.holders), random.pick(goal.holders)];
    return { site, entry: one.cost <= other.cost ? one : other };
  }
}
