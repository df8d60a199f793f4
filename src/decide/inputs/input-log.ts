// The inputs that one trial read inside WebAssembly, from which a suspect trial becomes a witness.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { Witness } from '../../core/language/witness.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { portWithId } from '../../model/values/inputs.ts';

const LOG: Table = { name: 'input log', fields: 4, capacity: 1 << 18 };
const logLength = globalVariable(64);

/** A later entry for the same port and keys replaces an earlier one. A full log loses entries, and with them the suspect. */
export function logInput(b: Builder, port: Value, first: Value, second: Value, value: Value): void {
  const place = b.and(b.increment(logLength), LOG.capacity! - 1);
  [port, first, second, value].forEach((field, index) => b.write(LOG, place, index, field));
}

export function clearLog(storage: Storage): void {
  storage.clear(logLength);
}

export function loggedWitness(storage: Storage): Witness {
  const witness = new Witness();
  const length = Math.min(Number(storage.get(logLength)), LOG.capacity!);
  for (let place = 0; place < length; place++) {
    const port = portWithId(Number(storage.read(LOG, place, 0)));
    witness.set(port, storage.read(LOG, place, 1), storage.read(LOG, place, 2), storage.read(LOG, place, 3));
  }
  return witness;
}
