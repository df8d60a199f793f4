// Orders blocks so that every edge goes forward unless it closes a cycle, and each loop's blocks are contiguous.
import { type Block, successors } from './program.ts';

/** Iterative, because a long chain of blocks would overflow the stack. */
export function reversePostorder<Node>(entry: Node, next: (node: Node) => readonly Node[]): Node[] {
  const order: Node[] = [];
  const seen = new Set([entry]);
  const stack = [{ node: entry, rest: [...next(entry)] }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const successor = top.rest.pop();
    if (successor === undefined) order.push(stack.pop()!.node);
    else if (!seen.has(successor)) {
      seen.add(successor);
      stack.push({ node: successor, rest: [...next(successor)] });
    }
  }
  return order.reverse();
}

/** For each block, the position of the header of the innermost loop around it, not counting its own; -1 if none. */
function enclosingHeaders(blocks: readonly Block[]): number[] | undefined {
  if (blocks.every((block) => successors(block).every((to) => to.index > block.index))) return undefined;
  const predecessors = blocks.map((): number[] => []);
  for (const block of blocks) for (const to of successors(block)) predecessors[to.index].push(block.index);

  const enclosing = blocks.map(() => -1);
  for (let header = blocks.length - 1; header >= 0; header--) {
    const pending = predecessors[header].filter((from) => from >= header);
    if (pending.length > 0) blocks[header].loopEnd = header;
    for (let member = pending.pop(); member !== undefined; member = pending.pop()) {
      while (enclosing[member] !== -1) member = enclosing[member];
      if (member <= header) continue;
      enclosing[member] = header;
      for (const from of predecessors[member]) pending.push(from);
    }
  }
  return enclosing;
}

export function orderBlocks(entry: Block): Block[] {
  entry.index = 0;
  if (successors(entry).length === 0) return [entry];
  const blocks = reversePostorder(entry, successors);
  blocks.forEach((block, index) => {
    block.index = index;
  });
  const enclosing = enclosingHeaders(blocks);
  if (!enclosing) return blocks;

  const members = blocks.map((): Block[] => []);
  const outermost: Block[] = [];
  for (const block of blocks) (members[enclosing[block.index]] ?? outermost).push(block);
  const ordered: Block[] = [];
  const place = (block: Block): void => {
    ordered.push(block);
    members[block.index].forEach(place);
    if (block.loopEnd !== -1) block.loopEnd = ordered.length - 1;
  };
  outermost.forEach(place);
  ordered.forEach((block, index) => {
    block.index = index;
  });
  return ordered;
}
