// Dominators by the method of Lengauer and Tarjan, without recursion, since a function can have very many blocks.
import type { ControlFlow } from './flow.ts';

export class Dominators {
  /** The reachable blocks, each after those that dominate it. */
  readonly order: readonly number[];
  /** For each block; -1 for the entry and for unreachable blocks. */
  readonly immediate: readonly number[];
  /** A block's subtree is the range of `size` numbers from its `start`. */
  private readonly start: number[];
  private readonly size: number[];

  constructor(flow: ControlFlow) {
    const { order, parents } = depthFirst(flow);
    const immediate = flow.successors.map(() => -1);
    immediateDominators(flow, order, parents).forEach((dominator, rank) => {
      if (rank > 0) immediate[order[rank]] = order[dominator];
    });
    this.order = order;
    this.immediate = immediate;
    const size = immediate.map(() => 0);
    this.size = size;
    for (let rank = order.length - 1; rank >= 0; rank--) {
      size[order[rank]]++;
      if (rank > 0) size[immediate[order[rank]]] += size[order[rank]];
    }
    const start = immediate.map(() => 0);
    this.start = start;
    const free = immediate.map(() => 1);
    for (const block of order.slice(1)) {
      start[block] = free[immediate[block]];
      free[immediate[block]] += size[block];
      free[block] = start[block] + 1;
    }
  }

  isReachable(block: number): boolean {
    return this.size[block] > 0;
  }

  /** As in LLVM, a block dominates itself and every unreachable block. */
  dominates(a: number, b: number): boolean {
    return !this.isReachable(b) || (this.start[a] <= this.start[b] && this.start[b] < this.start[a] + this.size[a]);
  }
}

/** Blocks in preorder, and for each the rank in that order of its parent. */
function depthFirst({ successors }: ControlFlow): { order: number[]; parents: number[] } {
  const order: number[] = [];
  const parents: number[] = [];
  const seen = successors.map(() => false);
  for (const stack = [-1, 0]; stack.length > 0;) {
    const block = stack.pop()!;
    const parent = stack.pop()!;
    if (seen[block]) continue;
    seen[block] = true;
    for (const successor of successors[block]) if (!seen[successor]) stack.push(order.length, successor);
    order.push(block);
    parents.push(parent);
  }
  return { order, parents };
}

/** Works on ranks throughout. */
function immediateDominators({ predecessors }: ControlFlow, order: readonly number[], parents: readonly number[]): number[] {
  const ranks = predecessors.map(() => -1);
  for (let rank = 0; rank < order.length; rank++) ranks[order[rank]] = rank;
  const semi = order.map((_, rank) => rank);
  const best = semi.slice();
  const ancestor = order.map(() => -1);
  const dominator = order.map(() => 0);
  const buckets = order.map((): number[] => []);

  const lowestOnPath = (node: number): number => {
    const path: number[] = [];
    for (let at = node; ancestor[at] !== -1 && ancestor[ancestor[at]] !== -1; at = ancestor[at]) path.push(at);
    for (const at of path.reverse()) {
      if (semi[best[ancestor[at]]] < semi[best[at]]) best[at] = best[ancestor[at]];
      ancestor[at] = ancestor[ancestor[at]];
    }
    return best[node];
  };

  for (let node = order.length - 1; node > 0; node--) {
    const parent = parents[node];
    for (const from of predecessors[order[node]]) {
      if (ranks[from] !== -1) semi[node] = Math.min(semi[node], semi[lowestOnPath(ranks[from])]);
    }
    buckets[semi[node]].push(node);
    ancestor[node] = parent;
    for (const waiting of buckets[parent].splice(0)) {
      const lowest = lowestOnPath(waiting);
      dominator[waiting] = semi[lowest] < semi[waiting] ? lowest : parent;
    }
  }
  for (let node = 1; node < order.length; node++) {
    if (dominator[node] !== semi[node]) dominator[node] = dominator[dominator[node]];
  }
  return dominator;
}
