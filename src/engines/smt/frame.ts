// Where symbolic execution keeps the values of one function.
import { type CoreFunction, successors, type Value, type Variable } from '../../core/language/program.ts';

export interface Frame {
  /**
   * Slots of the state, which are merged where paths meet: the results first, then the local variables, and values that
   * are made in a loop and used in another block, since those depend on the trip that made them.
   */
  readonly slots: ReadonlyMap<Variable | Value, number>;
  /** For each slot, the last block from which it can still be read. */
  readonly lastUse: readonly number[];
  /** For each block that an edge leads back to, the last block of its loop. */
  readonly loopEnds: readonly (number | undefined)[];
}

const frames = new WeakMap<CoreFunction, Frame>();

function findLoopEnds({ blocks }: CoreFunction): (number | undefined)[] {
  const ends = blocks.map((): number | undefined => undefined);
  for (const block of blocks) {
    for (const to of successors(block)) if (to.index <= block.index) ends[to.index] = Math.max(block.index, to.loopEnd);
  }
  // In a cycle with two entries, loops can overlap. Here the outer one grows until they nest.
  for (let header = blocks.length - 1; header >= 0; header--) {
    for (let inner = header + 1; inner <= (ends[header] ?? -1); inner = (ends[inner] ?? inner) + 1) {
      ends[header] = Math.max(ends[header]!, ends[inner] ?? -1);
    }
  }
  return ends;
}

function layOut(fn: CoreFunction): Frame {
  const loopEnds = findLoopEnds(fn);
  const slots = new Map<Variable | Value, number>();
  const lastUse = fn.results.map(() => Infinity);
  const inLoop = new Set<Value>();
  let outermostEnd = -1;
  for (const block of fn.blocks) {
    outermostEnd = Math.max(outermostEnd, loopEnds[block.index] ?? -1);
    const keep = (what: Variable | Value): void => {
      if (!slots.has(what)) slots.set(what, lastUse.length);
      lastUse[slots.get(what)!] = Math.max(block.index, outermostEnd);
    };
    const use = (operand: Value | undefined): void => {
      if (operand && operand.block !== block && inLoop.has(operand)) keep(operand);
    };
    for (const value of block.instructions) {
      [value.a, value.b, value.c, ...(value.list ?? [])].forEach(use);
      if (value.op === 'get' && !(value.detail as Variable).global) keep(value.detail as Variable);
      if (block.index <= outermostEnd) inLoop.add(value);
    }
    const exit = block.exit!;
    if (exit.kind === 'branch') use(exit.condition);
    else if (exit.kind === 'return') exit.values.forEach(use);
  }
  return { slots, lastUse, loopEnds };
}

export function frameOf(fn: CoreFunction): Frame {
  let frame = frames.get(fn);
  if (!frame) {
    frame = layOut(fn);
    frames.set(fn, frame);
  }
  return frame;
}
