// What passes between machine code and the functions that it calls. The source writes it down, and the target is held to it.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { explain, explains } from '../../model/explain.ts';
import { mismatch, Reason, spendSteps } from '../../model/outcomes.ts';
import type { Side } from '../../model/setting.ts';
import { hex } from '../wave/trace.ts';

/** By the owner of a log and the place in it: some bits, and which of them may be anything. */
const ENTRIES: Table = { name: 'calls of machine code', fields: 2 };
/** By the owner: how far the source has come, and how far the target. */
const LENGTHS: Table = { name: 'lengths of the logs of calls', fields: 2 };
const FIELD = { source: 0, target: 1 };

const differs = (detail: string): ReturnType<typeof mismatch> => mismatch(Reason.moreDefined, detail);

/** One side's view of the log of one owner, which is a lane or a whole wave. */
export class CallLog {
  readonly #b: Builder;
  readonly #side: Side;
  readonly #owner: Value;

  constructor(b: Builder, side: Side, owner: Value) {
    this.#b = b;
    this.#side = side;
    this.#owner = owner;
  }

  #length(role: Side['role']): Value {
    return this.#b.read(LENGTHS, this.#owner, FIELD[role]);
  }

  /** Names the present place. The other side gets the same there, so it can key the callee's answers. */
  get key(): Value {
    return this.#b.or(this.#b.shl(this.#owner, 32), this.#length(this.#side.role));
  }

  #exchange(bits: Value, open: Value): Value[] {
    const [b, { role }, { key }] = [this.#b, this.#side, this];
    b.write(LENGTHS, this.#owner, FIELD[role], b.add(this.#length(role), 1));
    return [bits, open].map((value, field) => {
      if (role === 'target') return b.zext(b.read(ENTRIES, key, field), bits.width);
      b.write(ENTRIES, key, field, b.zext(value, 64));
      return value;
    });
  }

  /** The source gives the value, and both sides get it. */
  share(given: Value | number): Value {
    const value = typeof given === 'number' ? constant(given, 0) : given;
    return this.#b.join(this.#b.split(value, 64).map((part) => this.#exchange(part, part)[0]));
  }

  /** The target must have the source's bits, but for those that either side leaves `open`. */
  pass(what: string, bits: Value, open = constant(bits.width, 0), detail = `passes another value as ${what}`): void {
    const b = this.#b;
    const opens = b.split(open, 64);
    b.split(bits, 64).forEach((found, index) => {
      const [expected, free] = this.#exchange(found, opens[index]);
      if (this.#side.role === 'source') return;
      const isWrong = b.ne(b.andNot(b.xor(expected, found), b.or(free, opens[index])), 0);
      if (explains(this.#side.setting)) {
        explain(b, 'difference', what, [isWrong, expected, found], ([shown, before, after]) =>
          shown ? `source ${hex(before, found.width)}, target ${hex(after, found.width)}` : undefined,
        );
      }
      b.trapIf(isWrong, differs(detail));
    });
  }

  begin(address: Value): void {
    const b = this.#b;
    spendSteps(b, this.#side, 8);
    if (this.#side.role === 'target') {
      b.trapIf(b.eq(this.#length('target'), this.#length('source')), differs('makes a call that the source does not make'));
    }
    this.pass('the address of the callee', address, undefined, 'makes a different call than the source does');
  }

  /** Call this when the target has ended. */
  finish(): void {
    this.#b.trapIf(
      this.#b.ne(this.#length('target'), this.#length('source')),
      differs('leaves out a call that the source makes'),
    );
  }
}
