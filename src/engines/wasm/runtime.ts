// The three functions that every compiled program relies on: the hash table probe, the trial loop, and the way to the host.
import { Code, I32, I64, NARROW, NO_RESULT, WIDE, Writer } from './encoding.ts';
import { type Callable, type FunctionType, ModuleBuilder } from './module.ts';
import { FAULT, LIMIT, RECORD_HEADER, Register, type Storage } from './storage.ts';

const ENTRY_TYPE: FunctionType = { parameters: [I64], results: [] };
export const HOST_TYPE: FunctionType = { parameters: [I32], results: [] };
/** From a key, a table's base and its stride to the address of the record, which is made if need be. */
export const PROBE_TYPE: FunctionType = { parameters: [I64, I32, I32], results: [I32] };

const MOST_PROBES = 64;

/** Leaves the first slot for the key in that local. Neighbouring keys get neighbouring slots, which suits the cache. */
export function emitHash(out: Writer, key: number): void {
  out.indexed(Code.localGet, key).small(WIDE, 10).byte(WIDE.lshr).constant(WIDE, 0x9e3779b97f4a7c15n).byte(WIDE.mul);
  out.small(WIDE, 36).byte(WIDE.lshr).indexed(Code.localGet, key).byte(WIDE.add).byte(Code.wrap);
}

const loadRegister = (out: Writer, address: number, codes = NARROW): Writer => out.small(NARROW, 0).memory(codes.load, address);

function probeBody(storage: Storage): Writer {
  const [key, base, stride, slot, record, count] = [0, 1, 2, 3, 4, 5];
  const out = new Writer();
  const get = (local: number): Writer => out.indexed(Code.localGet, local);
  emitHash(out, key);
  out.indexed(Code.localSet, slot).indexed(Code.loop, NO_RESULT);
  get(slot);
  loadRegister(out, Register.recordMask).byte(NARROW.and);
  get(stride).byte(NARROW.mul);
  get(base).byte(NARROW.add).indexed(Code.localTee, record).memory(WIDE.load, 8);
  loadRegister(out, Register.generation, WIDE).byte(WIDE.ne).indexed(Code.if, NO_RESULT);
  {
    get(record);
    get(key).memory(WIDE.store, 0);
    get(record);
    loadRegister(out, Register.generation, WIDE).memory(WIDE.store, 8).indexed(Code.loop, NO_RESULT);
    get(record);
    get(stride)
      .small(NARROW, 8)
      .byte(NARROW.sub)
      .indexed(Code.localTee, stride)
      .byte(NARROW.add)
      .small(WIDE, 0)
      .memory(WIDE.store, 0);
    get(stride).small(NARROW, RECORD_HEADER).byte(NARROW.ne).indexed(Code.brIf, 0).byte(Code.end);
    get(record).byte(Code.return).byte(Code.end);
  }
  get(record);
  get(record).memory(WIDE.load, 0);
  get(key).byte(WIDE.eq).indexed(Code.brIf, 1).byte(Code.drop);
  get(slot).small(NARROW, 0x2545f491).byte(NARROW.add).indexed(Code.localSet, slot);
  get(count).small(NARROW, 1).byte(NARROW.add).indexed(Code.localTee, count).small(NARROW, MOST_PROBES).byte(NARROW.ne);
  out.indexed(Code.brIf, 0).byte(Code.end);
  out.small(NARROW, 0).small(NARROW, 1).memory(NARROW.store, Register.overflow);
  out.small(NARROW, 0).small(NARROW, storage.trapCode(OUT_OF_ROOM)).memory(NARROW.store, Register.status);
  return out.small(NARROW, Register.spareRecord);
}

export const OUT_OF_ROOM = { kind: 'limit', reason: 'too much memory was touched' } as const;

function repeatBody(entryType: number): Writer {
  const [entry, seed, count, done, status, tally] = [0, 1, 2, 3, 4, 5];
  const out = new Writer().indexed(Code.loop, NO_RESULT);
  const get = (local: number): Writer => out.indexed(Code.localGet, local);
  out.small(NARROW, 0).small(WIDE, 0).memory(WIDE.store, Register.status);
  out.small(NARROW, 0).small(NARROW, 0).memory(NARROW.store, Register.framesUsed);
  get(seed);
  get(done).byte(Code.extendUnsigned).byte(WIDE.add);
  get(entry).indexed(Code.callIndirect, entryType).byte(0);
  get(done).small(NARROW, 1).byte(NARROW.add).indexed(Code.localSet, done);

  loadRegister(out, Register.overflow).indexed(Code.brIf, 1);
  loadRegister(out, Register.status).indexed(Code.localTee, status);
  out
    .small(NARROW, 3)
    .byte(NARROW.and)
    .indexed(Code.localTee, tally)
    .small(NARROW, LIMIT)
    .byte(NARROW.eq)
    .indexed(Code.if, NO_RESULT);
  out.small(NARROW, 0);
  get(status).memory(NARROW.store, Register.lastLimit).byte(Code.end);
  get(tally).small(NARROW, 2).byte(NARROW.shl).indexed(Code.localTee, status);
  get(status).memory(NARROW.load, Register.tallies).small(NARROW, 1).byte(NARROW.add).memory(NARROW.store, Register.tallies);

  get(tally).small(NARROW, FAULT).byte(NARROW.ne);
  get(done);
  return get(count).byte(NARROW.ult).byte(NARROW.and).indexed(Code.brIf, 0).byte(Code.end);
}

export interface Runtime {
  readonly probe: Callable;
  readonly host: Callable;
  /** Runs the table's entry on `count` seeds from `seed` on, at least one, and stops after a fault or an overflow. */
  readonly repeat: (entry: number, seed: bigint, count: number) => void;
}

export function createRuntime(storage: Storage, table: WebAssembly.Table, callHost: (action: number) => void): Runtime {
  const module = new ModuleBuilder();
  // Compiling a bridge to JavaScript takes a millisecond, so all modules share this one.
  const bridge = module.import(HOST_TYPE, callHost);
  const [probe, host, repeat] = module.instantiate(
    storage.memory,
    [
      module.define(PROBE_TYPE, [I32, I32, I32], probeBody(storage)),
      module.define(HOST_TYPE, [], new Writer().indexed(Code.localGet, 0).indexed(Code.call, bridge)),
      module.define({ parameters: [I32, I64, I32], results: [] }, [I32, I32, I32], repeatBody(module.typeIndex(ENTRY_TYPE))),
    ],
    { table, lasts: true },
  );
  return { probe, host, repeat: repeat as Runtime['repeat'] };
}
