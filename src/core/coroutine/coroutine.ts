// Turns a function that pauses into an ordinary one, which runs one of many instances from one pause to the next.
import { Unsupported } from '../../support/errors.ts';
import { Builder } from '../builder/builder.ts';
import { constant } from '../language/constant.ts';
import { Block, type CoreFunction, type Table, type Value, type Variable } from '../language/program.ts';
import { Copier } from './copy.ts';
import { withPausingCalleesInlined } from './inline.ts';
import { divide, FIRST_HANDOVER, type Parts } from './parts.ts';
import { cutAtPauses, edgePauses, type Piece, type Pieces } from './pieces.ts';

export const MOST_INSTANCES = 1024;
/** The sites before the first instruction and after the last. */
export const START = 0;
export const END = 0xffffffff;

/** In core values. An engine has a limit on the size of one function. */
const LARGEST_PART = 30_000;

const SLOTS_IN_TABLE = 1024;
/** Each has a record for each instance. */
const STATE: readonly Table[] = Array.from({ length: 48 }, () => ({
  name: 'state of coroutines',
  fields: SLOTS_IN_TABLE,
  capacity: MOST_INSTANCES,
}));

/** The first of the 64-bit slots that each has. */
type Slots = ReadonlyMap<Value | Variable, number>;

function slotsOf({ kept }: Pieces): Slots {
  const slots = new Map<Value | Variable, number>();
  let count = 0;
  for (const each of kept) {
    slots.set(each, count);
    count += Math.ceil(each.width / 64);
  }
  if (count > STATE.length * SLOTS_IN_TABLE) throw new Unsupported('a function too large to run as a workgroup');
  return slots;
}

type Entry = readonly [site: number, to: Block];

/** A binary search for the site among those of the entries. */
function dispatch(b: Builder, site: Value, entries: readonly Entry[]): void {
  const search = (some: readonly Entry[]): void => {
    if (some.every(([, to]) => to === some[0][1])) return b.jump(some[0][1]);
    const middle = some.length >> 1;
    const [lower, upper] = [new Block(), new Block()];
    b.branch(b.ult(site, some[middle][0]), lower, upper);
    b.enter(lower);
    search(some.slice(0, middle));
    b.enter(upper);
    search(some.slice(middle));
  };
  search(entries.toSorted(([one], [other]) => one - other));
}

class PartWriter extends Copier {
  /** Those at which this part can be entered. */
  readonly sites: number[] = [];
  readonly #cut: Pieces;
  readonly #slots: Slots;
  readonly #handovers: Parts['handovers'];
  readonly #instance: Value;
  readonly #blocks = new Map<Piece, Block>();
  readonly #restored = new Map<Value, Value>();
  #piece: Piece;

  constructor(b: Builder, fn: CoreFunction, cut: Pieces, slots: Slots, handovers: Parts['handovers']) {
    super(b, fn);
    this.#cut = cut;
    this.#slots = slots;
    this.#handovers = handovers;
    this.#instance = b.function.parameters[0];
    this.#piece = cut.pieces[0][0];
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
      const pauses = edgePauses(piece.block, to);
      if (!pauses && this.#blocks.has(to)) return this.#blocks.get(to)!;
      stops.push([new Block(), pauses ? to.site! : this.#handovers.get(to)!]);
      return stops.at(-1)![0];
    };
    this.exit(piece.block, blockFor, () => b.return(constant(32, END)));
    for (const [block, site] of stops) {
      b.enter(block);
      b.return(constant(32, site));
    }
  }

  write(pieces: readonly Piece[]): void {
    const { b } = this;
    const entries: Entry[] = [];
    for (const piece of pieces) {
      const block = new Block();
      this.#blocks.set(piece, block);
      for (const site of [piece.site, this.#handovers.get(piece)]) if (site !== undefined) entries.push([site, block]);
    }
    const start = pieces[0] === this.#cut.pieces[0][0] ? new Block() : undefined;
    if (start) entries.push([START, start]);
    for (const [site] of entries) this.sites.push(site);
    dispatch(b, b.function.parameters[1], entries);
    if (start) {
      b.enter(start);
      for (const kept of this.#slots.keys()) if ('global' in kept) this.#save(kept, constant(kept.width, 0));
      b.jump(this.#blocks.get(pieces[0])!);
    }
    for (const piece of pieces) this.#write(piece);
  }
}

const builderFor = ({ name }: CoreFunction): Builder => new Builder({ name, parameters: [64, 32], results: [32] });

/** Calls one part after another, until one pauses. */
function joined(b: Builder, parts: readonly { fn: CoreFunction; sites: readonly number[] }[]): CoreFunction {
  const [instance, first] = b.function.parameters;
  const site = b.variable(32);
  b.set(site, first);
  b.loop((end) => {
    const [after, calls] = [new Block(), parts.map(() => new Block())];
    const now = b.get(site);
    b.region(after, () => {
      const entries = parts.flatMap(({ sites }, index) => sites.map((each): Entry => [each, calls[index]]));
      dispatch(b, now, entries);
      parts.forEach(({ fn }, index) => {
        b.enter(calls[index]);
        b.set(site, b.call(fn, instance, b.get(site))[0]);
        b.jump(after);
      });
    });
    b.jumpIf(b.or(b.ult(b.get(site), FIRST_HANDOVER), b.eq(b.get(site), END)), end);
  });
  b.return(b.get(site));
  return b.finish();
}

/**
 * `body` has no parameters and no results. The function that is returned takes the number of an instance and the site at
 * which that stands, and returns the next site. Running the instances at the lowest site first makes them meet again after
 * every branch and at the end of every trip round a loop.
 */
export function coroutineOf(body: CoreFunction, largestPart = LARGEST_PART): CoreFunction {
  const whole = withPausingCalleesInlined(body);
  const cut = cutAtPauses(whole);
  const [slots, { parts, handovers }] = [slotsOf(cut), divide(cut, largestPart)];
  const written = parts.map((pieces) => {
    const b = builderFor(body);
    const writer = new PartWriter(b, whole, cut, slots, handovers);
    writer.write(pieces);
    return { fn: b.finish(), sites: writer.sites };
  });
  return written.length === 1 ? written[0].fn : joined(builderFor(body), written);
}
