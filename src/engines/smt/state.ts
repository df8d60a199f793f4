// What a run has in hand at one place in the program, for all the inputs that bring it there.
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { commonAncestor, type Path, type Paths } from './paths.ts';
import { type Contents, joinTables } from './tables.ts';
import type { Terms } from './terms.ts';

/** Undefined is zero. */
type Slots = (Value | undefined)[];

export class State {
  path: Path;
  locals: Slots;
  readonly globals: Slots;
  readonly tables: Contents[];

  constructor(path: Path, locals: Slots = [], globals: Slots = [], tables: Contents[] = []) {
    this.path = path;
    this.locals = locals;
    this.globals = globals;
    this.tables = tables;
  }

  get size(): number {
    return this.locals.length + this.globals.length + this.tables.length;
  }

  /** This state is not to be used afterwards, since it owns table layers that its copies share. */
  copy(path: Path): State {
    return new State(path, this.locals.slice(), this.globals.slice(), this.tables.slice());
  }
}

function mergeTwo(t: Terms, paths: Paths, a: State, b: State, isLive: (local: number) => boolean): State {
  const ancestor = commonAncestor(a.path, b.path);
  const inA = paths.since(ancestor, a.path);
  const mergeSlots = (fromA: Slots, fromB: Slots, matters: (slot: number) => boolean): Slots =>
    Array.from({ length: Math.max(fromA.length, fromB.length) }, (_, slot) => {
      const [x, y] = [fromA[slot], fromB[slot]];
      if (x === y || !matters(slot)) return x;
      return t.select(inA, x ?? constant(y!.width, 0), y ?? constant(x!.width, 0));
    });
  const tableFields = Math.max(a.tables.length, b.tables.length);
  return new State(
    paths.extend(ancestor, t.or(inA, paths.since(ancestor, b.path))),
    mergeSlots(a.locals, b.locals, isLive),
    mergeSlots(a.globals, b.globals, () => true),
    Array.from({ length: tableFields }, (_, slot) => joinTables(inA, a.tables[slot], b.tables[slot])),
  );
}

/** Merges the states that parted last first, so that the conditions of their branches cancel. */
export function merge(t: Terms, paths: Paths, states: readonly State[], isLive: (local: number) => boolean): State {
  const waiting: State[] = [];
  const partingDepth = (a: State, b: State): number => commonAncestor(a.path, b.path).depth;
  for (const next of states) {
    while (waiting.length > 1 && partingDepth(waiting.at(-2)!, waiting.at(-1)!) > partingDepth(waiting.at(-1)!, next)) {
      const last = waiting.pop()!;
      waiting.push(mergeTwo(t, paths, waiting.pop()!, last, isLive));
    }
    waiting.push(next);
  }
  return waiting.reduceRight((later, earlier) => mergeTwo(t, paths, earlier, later, isLive));
}
