// Where global variables, tables and the status of a run lie in linear memory.
import { InputError } from '../../support/errors.ts';
import type { Table, Trap, Variable } from '../../core/language/program.ts';

/** Fixed addresses. */
export const Register = {
  /** The number of the trap that fired, or 0. */
  status: 0,
  /** Set when a table had no room. The run goes on with wrong contents, and its outcome is not counted. */
  overflow: 4,
  /** A record of a table without a capacity is in use only if it holds the current generation. */
  generation: 8,
  /** Three counters, by `trapCode & 3`: runs that returned, were discarded, and met a limit. */
  tallies: 16,
  lastLimit: 32,
  /** Bytes of the frames of running functions. */
  framesUsed: 36,
  /** One less than the records that each table without a capacity uses for now. */
  recordMask: 40,
  /** Stands in for a record when there is no room. */
  spareRecord: 64,
} as const;

/** A record starts with its key and its generation. */
export const RECORD_HEADER = 16;

const FIRST_VARIABLE = 512;
const FIRST_TABLE = 1 << 16;
const PAGE = 1 << 16;
/** All 4 GB. A process that has met every kind of code has tables for more than half of that, though it touches little. */
export const MOST_PAGES = 1 << 16;

export interface TablePlace {
  readonly base: number;
  /** Bytes from one record to the next. */
  readonly stride: number;
}

const KIND_CODES = { discard: 1, limit: 2, fault: 3 };
export const FAULT = KIND_CODES.fault;
export const LIMIT = KIND_CODES.limit;

/** No other thread sees it. V8 counts unshared memory towards the heap, untouched or not, and would collect in vain. */
function newMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 1, maximum: MOST_PAGES, shared: true });
  } catch {
    throw new InputError(
      'there is too little address space: V8 reserves 10 GB of it for each WebAssembly memory, though little is used. ' +
        'Lift the cap of `ulimit -v`, and limit memory with a cgroup instead',
    );
  }
}

export class Storage {
  readonly memory = newMemory();
  /** How many records a table without a capacity can come to hold; a power of two. */
  readonly records: number;
  view = new DataView(this.memory.buffer);
  readonly #variables = new Map<Variable, number>();
  readonly #tables = new Map<Table, TablePlace>();
  #end = FIRST_TABLE;
  readonly #traps: Trap[] = [];
  readonly #trapCodes = new Map<string, Map<string | undefined, number>>();

  constructor(records: number) {
    this.records = records;
  }

  variable(variable: Variable): number {
    let address = this.#variables.get(variable);
    if (address === undefined) {
      address = FIRST_VARIABLE + 8 * this.#variables.size;
      if (address >= FIRST_TABLE) throw new Error('too many global variables: keep and reuse them');
      this.#variables.set(variable, address);
    }
    return address;
  }

  table(table: Table): TablePlace {
    let place = this.#tables.get(table);
    if (!place) {
      const stride = 8 * table.fields + (table.capacity === undefined ? RECORD_HEADER : 0);
      place = { base: this.#end, stride };
      this.#tables.set(table, place);
      this.#end += Math.ceil((stride * (table.capacity ?? this.records)) / 64) * 64;
      const missing = Math.ceil((this.#end - this.view.byteLength) / PAGE);
      if (missing > 0) this.memory.grow(missing);
      this.view = new DataView(this.memory.buffer);
    }
    return place;
  }

  /** The address of a field in a table that has a capacity. */
  field(table: Table, record: number, field = 0): number {
    const { base, stride } = this.table(table);
    return base + record * stride + 8 * field;
  }

  /** All fields of a table that has a capacity, in place. The memory is shared, so the view outlives its growth. */
  words(table: Table): BigUint64Array {
    const { base } = this.table(table);
    return new BigUint64Array(this.memory.buffer, base, table.fields * table.capacity!);
  }

  read(table: Table, record: number, field = 0): bigint {
    const address = this.field(table, record, field);
    return this.view.getBigUint64(address, true);
  }

  write(table: Table, record: number, field: number, value: bigint): void {
    const address = this.field(table, record, field);
    this.view.setBigUint64(address, value, true);
  }

  /** As the last run left it, if its program uses the variable. */
  get(variable: Variable): bigint {
    return this.view.getBigUint64(this.variable(variable), true);
  }

  clear(variable: Variable): void {
    this.view.setBigUint64(this.variable(variable), 0n, true);
  }

  /** Equal traps get one code, which has the kind in its two low bits. */
  trapCode(trap: Trap): number {
    let byDetail = this.#trapCodes.get(trap.reason);
    if (!byDetail) {
      byDetail = new Map();
      this.#trapCodes.set(trap.reason, byDetail);
    }
    let number = byDetail.get(trap.detail);
    if (number === undefined || this.#traps[number].kind !== trap.kind) {
      number = this.#traps.push(trap) - 1;
      byDetail.set(trap.detail, number);
    }
    return 4 * number + KIND_CODES[trap.kind];
  }

  trap(code: number): Trap {
    return this.#traps[code >> 2];
  }
}
