// What a guided trial reports: how often it ran each block, and how near each comparison came to going the other way.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { withoutTags } from '../../model/memory/provenance.ts';
import type { CodeBlock, Compared, Probes } from '../../model/probes.ts';
import type { Side } from '../../model/setting.ts';
import type { InputPort } from '../../model/values/inputs.ts';
import type { CodeMap, MappedBlock } from '../coverage/code-map.ts';
import { cellsRead } from '../inputs/taped.ts';

const NEAR = { before: 16, after: 4 };
const MOST_SITES = 1 << 16;
const Slot = { count: 0, outcomes: 1, left: 2, right: 3, objects: 4, cellsRead: 5, firstGap: 6, lastGap: 7 } as const;
const SITES: Table = { name: 'sites', fields: 8, capacity: MOST_SITES };
/** The sites that the trial has been to, in order. */
const VISITED: Table = { name: 'visited sites', fields: 1, capacity: MOST_SITES };
const Dial = { visited: 0, sampledVisit: 1 } as const;
const DIALS: Table = { name: 'sensor dials', fields: 1, capacity: 2 };

/** A comparison has an outcome for each rough size of its operands' difference. Those of a negative one lie this much higher. */
const NEGATIVE = 16;
export const Outcome = { equal: 1, greater: 0x0000fffe, less: 0xffff0000 | 0, nextTo: 2 | (2 << NEGATIVE) } as const;

/** Counts a visit, and returns how many came before it. */
function visit(b: Builder, site: Value): Value {
  const before = b.read(SITES, site, Slot.count);
  b.write(SITES, site, Slot.count, b.add(before, 1));
  b.when(b.eq(before, 0), () => {
    const place = b.read(DIALS, Dial.visited);
    b.write(VISITED, place, 0, site);
    b.write(DIALS, Dial.visited, 0, b.add(place, 1));
  });
  return before;
}

/** A bit for each block of a callee that has run since the last block of the function itself. Many blocks share one. */
const calleeBlocks = globalVariable(64);
export const CALLEE_BITS = 22;

const visitCalleeBlock = routine({ name: 'visitCalleeBlock', parameters: [64, 64] }, (b, site, bit) => {
  visit(b, site);
  b.set(calleeBlocks, b.or(b.get(calleeBlocks), bit));
});

/** Its outcomes are the ways that the call before it went, so a callee is explored anew from each place that calls it. */
const visitOwnBlock = routine({ name: 'visitOwnBlock', parameters: [64] }, (b, site) => {
  visit(b, site);
  b.write(SITES, site, Slot.outcomes, b.or(b.read(SITES, site, Slot.outcomes), b.get(calleeBlocks)));
  b.set(calleeBlocks, 0);
});

const visitComparison = routine({ name: 'visitComparison', parameters: [64, 64, 64, 64] }, (b, site, left, right, objects) => {
  const before = visit(b, site);
  const isLess = b.slt(left, right);
  const gap = b.select(isLess, b.sub(right, left), b.sub(left, right));
  const digits = b.sub(constant(64, 64), b.count('clz', gap));
  const size = b.umin(digits, b.add(b.lshr(digits, 4), 9));
  const outcome = b.shl(constant(64, 1), b.add(size, b.select(isLess, constant(64, NEGATIVE), 0)));
  b.write(SITES, site, Slot.outcomes, b.or(b.read(SITES, site, Slot.outcomes), outcome));
  b.write(SITES, site, Slot.lastGap, gap);
  b.when(b.eq(before, 0), () => b.write(SITES, site, Slot.firstGap, gap));
  b.when(b.ule(before, b.read(DIALS, Dial.sampledVisit)), () => {
    [left, right, objects, b.get(cellsRead)].forEach((value, index) => b.write(SITES, site, Slot.left + index, value));
  });
});

export interface Site {
  /** For a site in one of the two functions themselves, and not in a callee. */
  readonly block: MappedBlock | undefined;
  /** Of a comparison's operands, or zero for the start of a block. */
  readonly width: number;
  /** What one visit costs. */
  readonly instructions: number;
}

/** One visit to a comparison. */
export interface Sample {
  readonly site: number;
  readonly width: number;
  /** Sign-extended. */
  readonly operands: readonly [bigint, bigint];
  /** Their provenances, or zeros. */
  readonly objects: readonly [number, number];
  /** Only so many cells had been read, so that no later one has a part in it. */
  readonly cellsRead: number;
}

/** What a tape from elsewhere must know of the program. */
export interface Layout {
  readonly globals: Map<string, { readonly object: bigint; readonly start: bigint }>;
  readonly ownObjects: Map<InputPort, bigint>;
}

export class Sensors implements Probes {
  readonly layout: Layout = { globals: new Map(), ownObjects: new Map() };
  readonly sites: Site[] = [];
  readonly #map: CodeMap;
  #current: MappedBlock | undefined;
  #calleeBlocks = 0;

  constructor(map: CodeMap) {
    this.#map = map;
  }

  global(name: string, object: Value, start: Value): void {
    if (object.bits !== undefined && start.bits !== undefined)
      this.layout.globals.set(name, { object: object.bits, start: start.bits });
  }

  pointer(port: InputPort, own: Value): void {
    if (own.bits !== undefined) this.layout.ownObjects.set(port, own.bits);
  }

  /** The target's callees mostly do as the source's did. */
  #watches({ role }: Side): boolean {
    return this.sites.length < MOST_SITES && (role === 'source' || this.#current !== undefined);
  }

  block(b: Builder, side: Side, code: CodeBlock): void {
    this.#current = code.isOwn ? this.#map.add(side.role, code) : undefined;
    if (!this.#watches(side)) return;
    const site = this.sites.push({ block: this.#current, width: 0, instructions: code.instructions }) - 1;
    if (this.#current) b.call(visitOwnBlock(), site);
    else b.call(visitCalleeBlock(), site, 2 ** (this.#calleeBlocks++ % CALLEE_BITS));
  }

  comparison(b: Builder, side: Side, left: Compared, right: Compared): void {
    const width = Math.min(left.bits.width, 64);
    if (!this.#watches(side) || width === 1) return;
    const site = this.sites.push({ block: this.#current, width, instructions: 1 }) - 1;
    const objects = b.join([left, right].map(({ object }) => (object ? withoutTags(b, object) : constant(32, 0))));
    b.call(visitComparison(), site, b.sext(left.bits, 64), b.sext(right.bits, 64), objects);
  }
}

/** The host's view of what the sensors wrote in the last trial. What is read after every trial calls no helper, since V8 is told not to inline. */
export class Readings {
  readonly #sensors: Sensors;
  readonly #storage: Storage;
  readonly #sites: Int32Array;
  readonly #visited: Int32Array;
  readonly #dials: Int32Array;

  constructor(sensors: Sensors, storage: Storage) {
    const halvesOf = (table: Table): Int32Array => {
      const { buffer, byteOffset, length } = storage.words(table);
      return new Int32Array(buffer, byteOffset, 2 * length);
    };
    this.#sensors = sensors;
    this.#storage = storage;
    [this.#sites, this.#visited, this.#dials] = [halvesOf(SITES), halvesOf(VISITED), halvesOf(DIALS)];
  }

  /** Before a trial. A comparison that it visits more often keeps its operands of that visit, counted from zero. */
  reset(sampledVisit: number): void {
    for (let index = this.visited - 1; index >= 0; index--) {
      const row = 2 * SITES.fields * this.#visited[2 * index];
      this.#sites[row + 2 * Slot.count] = 0;
      this.#sites[row + 2 * Slot.outcomes] = 0;
    }
    this.#dials[2 * Dial.visited] = 0;
    this.#dials[2 * Dial.sampledVisit] = sampledVisit;
  }

  /** How many different sites. */
  get visited(): number {
    return this.#dials[2 * Dial.visited];
  }

  site(index: number): number {
    return this.#visited[2 * index];
  }

  #low(site: number, slot: number): number {
    return this.#sites[2 * (SITES.fields * site + slot)];
  }

  count(site: number): number {
    return this.#sites[2 * (SITES.fields * site + Slot.count)];
  }

  outcomes(site: number): number {
    return this.#sites[2 * (SITES.fields * site + Slot.outcomes)];
  }

  #comparisons(): number[] {
    const sites: number[] = [];
    for (let index = 0; index < this.visited; index++)
      if (this.#sensors.sites[this.site(index)].width > 0) sites.push(this.site(index));
    return sites;
  }

  /** One for each comparison that was visited, in the order of the first visits. */
  samples(): Sample[] {
    const signed = (site: number, slot: number): bigint => BigInt.asIntN(64, this.#storage.read(SITES, site, slot));
    return this.#comparisons().map((site) => ({
      site,
      width: this.#sensors.sites[site].width,
      operands: [signed(site, Slot.left), signed(site, Slot.right)],
      objects: [this.#low(site, Slot.objects), this.#sites[2 * (SITES.fields * site + Slot.objects) + 1]],
      cellsRead: this.#low(site, Slot.cellsRead),
    }));
  }

  /** Of the comparisons that were first visited just before that site, or just after it. */
  comparisonsAround(site: number): number[] {
    const sites = Array.from({ length: this.visited }, (_, index) => this.site(index));
    const place = sites.indexOf(site);
    const near = place < 0 ? [] : sites.slice(Math.max(place - NEAR.before, 0), place + NEAR.after);
    return near.filter((each) => this.#sensors.sites[each].width > 0);
  }

  /** How many times longer the trial would have to run for the operands of some comparison to meet, if they go on closing in. */
  remainingRuns(): number {
    let least = Infinity;
    for (const site of this.#comparisons()) {
      if (this.count(site) < 2) continue;
      const [first, last] = [Slot.firstGap, Slot.lastGap].map((slot) => Number(this.#storage.read(SITES, site, slot)));
      // Data that is compared comes nearer by chance, but a counter does so by the same amount on every trip.
      if (last < first && (first - last) % (this.count(site) - 1) === 0) least = Math.min(least, first / (first - last));
    }
    return least;
  }
}
