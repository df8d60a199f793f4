// Turns a function that pauses into an ordinary one, which runs one of many instances from one pause to the next.
import { Unsupported } from '../../support/errors.ts';
import { Builder } from '../builder/builder.ts';
import { constant } from '../language/constant.ts';
import { Block, type CoreFunction, type Table, type Value, type Variable } from '../language/program.ts';
import { Copier } from './copy.ts';
import { withPausingCalleesInlined } from './inline.ts';
import { cutAtPauses, edgePauses, type Piece, type Pieces } from './pieces.ts';

export const MOST_INSTANCES = 1024;
/** The sites before the first instruction and after the last. */
export const START = 0;
export const END = 0xffffffff;

const SLOTS_IN_TABLE = 1024;
/** Each has a record for each instance. */
const STATE: readonly Table[] = Array.from({ length: 48 }, () => ({
  name: 'state of coroutines',
  fields: SLOTS_IN_TABLE,
  capacity: MOST_INSTANCES,
}));

class CoroutineWriter extends Copier {
  readonly #cut: Pieces;
  readonly #instance: Value;
  /** The first of the 64-bit slots that each has. */
  readonly #slots = new Map<Value | Variable, number>();
  readonly #blocks = new Map<Piece, Block>();
  readonly #restored = new Map<Value, Value>();
  #piece: Piece;

  constructor(b: Builder, fn: CoreFunction) {
    super(b, fn);
    this.#cut = cutAtPauses(fn);
    this.#instance = b.function.parameters[0];
    this.#piece = this.#cut.pieces[0][0];
    for (const piece of this.#cut.pieces.flat()) this.#blocks.set(piece, new Block());
    let count = 0;
    for (const kept of this.#cut.kept) {
      this.#slots.set(kept, count);
      count += Math.ceil(kept.width / 64);
    }
    if (count > STATE.length * SLOTS_IN_TABLE) throw new Unsupported('a function too large to run as a workgroup');
  }

  #save(kept: Value | Variable, value: Value): void {
    const { b } = this;
    b.split(value, 64).forEach((part, index) => {
      const slot = this.#slots.get(kept)! + index;
      b.write(STATE[Math.floor(slot / SLOTS_IN_TABLE)], this.#instance, slot % SLOTS_IN_TABLE, b.zext(part, 64));
    });
  }

  #restore(kept: Value | Variable): Value {
    const { b } = this;
    const parts = Array.from({ length: Math.ceil(kept.width / 64) }, (_, index) => {
      const slot = this.#slots.get(kept)! + index;
      return b.read(STATE[Math.floor(slot / SLOTS_IN_TABLE)], this.#instance, slot % SLOTS_IN_TABLE);
    });
    return b.zext(b.join(parts), kept.width);
  }

  override of(value: Value): Value {
    if (value.bits !== undefined || this.#cut.regions[value.id] === this.#piece.region) return super.of(value);
    const restored = this.#restored.get(value) ?? this.#restore(value);
    this.#restored.set(value, restored);
    return restored;
  }

  protected override emit(value: Value): Value | void {
    const variable = value.detail as Variable;
    if (value.op === 'set' && this.#slots.has(variable)) return this.#save(variable, this.of(value.a!));
    const copy = value.op === 'get' && this.#slots.has(variable) ? this.#restore(variable) : super.emit(value);
    if (copy && this.#slots.has(value)) this.#save(value, copy);
    return copy;
  }

  /** A binary search for the site among those of the entries. */
  #dispatch(site: Value, entries: readonly (readonly [site: number, to: Block])[]): void {
    const { b } = this;
    if (entries.length === 1) return b.jump(entries[0][1]);
    const middle = entries.length >> 1;
    const [lower, upper] = [new Block(), new Block()];
    b.branch(b.ult(site, entries[middle][0]), lower, upper);
    b.enter(lower);
    this.#dispatch(site, entries.slice(0, middle));
    b.enter(upper);
    this.#dispatch(site, entries.slice(middle));
  }

  #write(piece: Piece): void {
    const { b } = this;
    this.#piece = piece;
    this.#restored.clear();
    b.enter(this.#blocks.get(piece)!);
    for (const value of piece.instructions) this.copy(value);
    if (piece.next) return b.return(constant(32, piece.next.site!));
    const stops: (readonly [Block, number])[] = [];
    const blockFor = ({ index }: Block): Block => {
      const [to] = this.#cut.pieces[index];
      if (!edgePauses(piece.block, to)) return this.#blocks.get(to)!;
      stops.push([new Block(), to.site!]);
      return stops.at(-1)![0];
    };
    this.exit(piece.block, blockFor, () => b.return(constant(32, END)));
    for (const [block, site] of stops) {
      b.enter(block);
      b.return(constant(32, site));
    }
  }

  write(): void {
    const { b } = this;
    const pieces = [...this.#blocks];
    const start = new Block();
    const resumed = pieces.flatMap(([{ site }, block]) => (site === undefined ? [] : [[site, block] as const]));
    this.#dispatch(b.function.parameters[1], [[START, start], ...resumed.sort(([one], [other]) => one - other)]);
    b.enter(start);
    for (const kept of this.#slots.keys()) if ('global' in kept) this.#save(kept, constant(kept.width, 0));
    b.jump(pieces[0][1]);
    for (const [piece] of pieces) this.#write(piece);
  }
}

/**
 * `body` has no parameters and no results. The function that is returned takes the number of an instance and the site at
 * which that stands, and returns the next site. Running the instances at the lowest site first makes them meet again after
 * every branch and at the end of every trip round a loop.
 */
export function coroutineOf(body: CoreFunction): CoreFunction {
  const b = new Builder({ name: body.name, parameters: [64, 32], results: [32] });
  new CoroutineWriter(b, withPausingCalleesInlined(body)).write();
  return b.finish();
}
