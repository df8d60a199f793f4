// The inputs that one trial read inside WebAssembly, from which a suspect trial becomes a witness.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { Witness } from '../../core/language/witness.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import type { InputPort } from '../../model/values/inputs.ts';

const LOG: Table = { name: 'input log', fields: 4, capacity: 1 << 18 };
const logLength = globalVariable(64);

export const PORT_NUMBER_BITS = 21;

export function saltOf(name: string): number {
  let hash = 0;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 16777619);
  return hash >>> 0;
}

/**
 * The log and tapes hold a number for each port. It decides where the port's cells lie in a table, and so when that table is
 * full. So it is a hash of the name, and does not depend on what ran before, unless two hashes are equal.
 */
export class PortNumbers {
  readonly #ports = new Map<number, InputPort>();
  readonly #numbers = new Map<InputPort, number>();

  numberOf(port: InputPort): number {
    let number = this.#numbers.get(port);
    if (number === undefined) {
      number = saltOf(port.name) % 2 ** PORT_NUMBER_BITS;
      while (this.#ports.has(number)) number = (number + 1) % 2 ** PORT_NUMBER_BITS;
      this.#ports.set(number, port);
      this.#numbers.set(port, number);
    }
    return number;
  }

  portOf(number: number): InputPort {
    return this.#ports.get(number)!;
  }
}

/** A later entry for the same port and keys replaces an earlier one. A full log loses entries, and with them the suspect. */
export function logInput(b: Builder, port: Value, first: Value, second: Value, value: Value): void {
  const place = b.and(b.increment(logLength), LOG.capacity! - 1);
  [port, first, second, value].forEach((field, index) => b.write(LOG, place, index, field));
}

/** A hash of the values that the trial has read. */
export function digestOfLog(b: Builder): Value {
  const digest = b.variable(64, 0);
  b.forRange(0, b.umin(b.get(logLength), LOG.capacity!), (place) => {
    const product = b.mul(b.add(b.xor(b.get(digest), b.read(LOG, place, 3)), 1), 0x9e3779b97f4a7c15n);
    b.set(digest, b.xor(product, b.lshr(product, 29)));
  });
  return b.get(digest);
}

export function loggedEntries(storage: Storage): number {
  return Math.min(Number(storage.get(logLength)), LOG.capacity!);
}

export function clearLog(storage: Storage): void {
  storage.clear(logLength);
}

export function loggedWitness(storage: Storage, ports: PortNumbers): Witness {
  const witness = new Witness();
  const length = loggedEntries(storage);
  for (let place = 0; place < length; place++) {
    const port = ports.portOf(Number(storage.read(LOG, place, 0)));
    witness.set(port, storage.read(LOG, place, 1), storage.read(LOG, place, 2), storage.read(LOG, place, 3));
  }
  return witness;
}
