// Natural loops: those with one header that dominates all their blocks.
import type { Dominators } from './dominators.ts';
import type { ControlFlow } from './flow.ts';

export interface Loop {
  readonly header: number;
  parent: Loop | undefined;
}

/** For each block, the innermost loop that it is in. */
export function innermostLoops({ predecessors }: ControlFlow, dominators: Dominators): (Loop | undefined)[] {
  const loops = predecessors.map((): Loop | undefined => undefined);
  for (const header of dominators.order.toReversed()) {
    const pending = predecessors[header].filter((from) => dominators.isReachable(from) && dominators.dominates(header, from));
    if (pending.length === 0) continue;
    const loop: Loop = { header, parent: undefined };
    loops[header] = loop;
    for (let block = pending.pop(); block !== undefined; block = pending.pop()) {
      if (!dominators.isReachable(block)) continue;
      let inner = loops[block];
      while (inner?.parent) inner = inner.parent;
      if (inner === loop) continue;
      if (inner) inner.parent = loop;
      else loops[block] = loop;
      for (const from of predecessors[inner?.header ?? block]) pending.push(from);
    }
  }
  return loops;
}

/** Whether `inner` is `outer` or is nested in it. */
export function isWithin(inner: Loop | undefined, outer: Loop): boolean {
  for (let loop = inner; loop; loop = loop.parent) if (loop === outer) return true;
  return false;
}
