import type { Port } from './program.ts';

export interface WitnessEntry {
  readonly port: Port;
  readonly keys: readonly [bigint, bigint];
  readonly value: bigint;
}

/** One concrete input: the value of each port at each key. What is not listed is zero, as is a key that is left out. */
export class Witness {
  readonly #entries = new Map<string, WitnessEntry>();

  constructor(entries: Iterable<WitnessEntry> = []) {
    for (const { port, keys, value } of entries) this.set(port, keys[0], keys[1], value);
  }

  get(port: Port, first = 0n, second = 0n): bigint {
    return this.#entries.get(`${port.name} ${first} ${second}`)?.value ?? 0n;
  }

  set(port: Port, first: bigint, second: bigint, value: bigint): void {
    const place = `${port.name} ${first} ${second}`;
    if (value === 0n) this.#entries.delete(place);
    else this.#entries.set(place, { port, keys: [first, second], value });
  }

  toString(): string {
    return Array.from(this.#entries, ([place, { value }]) => `${place} ${value}`).join();
  }

  entries(): WitnessEntry[] {
    return [...this.#entries.values()];
  }
}
