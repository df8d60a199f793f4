// Turns blocks and branches into WebAssembly's nested `block`s and `loop`s.
import { type Block, successors } from '../../core/language/program.ts';
import { Code, NARROW, NO_RESULT, type Writer } from './encoding.ts';

/** For each block, the header of the innermost loop around it, itself included; undefined if there are no cycles. */
export function innermostLoops(blocks: readonly Block[]): (Block | undefined)[] | undefined {
  if (blocks.every((block) => block.loopEnd === -1)) return undefined;
  const open: Block[] = [];
  return blocks.map((block) => {
    while (open.length > 0 && open.at(-1)!.loopEnd < block.index) open.pop();
    if (block.loopEnd !== -1) open.push(block);
    return open.at(-1);
  });
}

const contains = (header: Block, block: Block): boolean => header.index <= block.index && block.index <= header.loopEnd;

export class Control {
  /** Whether every loop is entered at its header. If not, edges that go backwards pass through one dispatching loop. */
  readonly reducible: boolean;
  /** How many labels are open. */
  depth = 0;
  readonly #out: Writer;
  readonly #blocks: readonly Block[];
  /** By the header of the loop that they lie directly in, plus one: the blocks that some branch jumps forward to. */
  readonly #targets: Block[][] = [];
  readonly #forwardLabels: number[] = [];
  readonly #loopLabels: number[] = [];
  readonly #openLoops: Block[] = [];
  #nextBlock = -1;

  constructor(out: Writer, blocks: readonly Block[], loops: readonly (Block | undefined)[] | undefined) {
    this.#out = out;
    this.#blocks = blocks;
    const around = (block: Block): Block | undefined => {
      if (!loops || block.loopEnd === -1) return loops?.[block.index];
      let outer = loops[block.index - 1];
      while (outer && !contains(outer, block)) outer = around(outer);
      return outer;
    };
    const isTarget = new Set<Block>();
    let reducible = true;
    for (const block of blocks) {
      for (const to of successors(block)) {
        const loop = to.index > block.index ? around(to) : to;
        if (loop && !contains(loop, block)) reducible = false;
        if (to.index > block.index + 1) isTarget.add(to);
      }
    }
    this.reducible = reducible;
    for (const block of blocks) {
      if (reducible && !isTarget.has(block)) continue;
      const level = reducible ? (around(block)?.index ?? -1) + 1 : 0;
      this.#targets[level] ??= [];
      this.#targets[level].push(block);
    }
  }

  get inLoop(): boolean {
    return this.#openLoops.length > 0;
  }

  open(code: number, type = NO_RESULT): number {
    this.#out.byte(code).byte(type);
    return this.depth++;
  }

  close(): void {
    this.#out.byte(Code.end);
    this.depth--;
  }

  branch(code: number, label: number): void {
    this.#out.indexed(code, this.depth - 1 - label);
  }

  #openTargets(scope: number): void {
    const targets = this.#targets[scope] ?? [];
    for (let index = targets.length - 1; index >= 0; index--) this.#forwardLabels[targets[index].index] = this.open(Code.block);
  }

  begin(newLocal: () => number): void {
    if (this.reducible) return this.#openTargets(0);
    this.#nextBlock = newLocal();
    this.#loopLabels[0] = this.open(Code.loop);
    this.#openTargets(0);
    this.#out.indexed(Code.localGet, this.#nextBlock).indexed(Code.brTable, this.#blocks.length - 1);
    for (const block of this.#blocks) this.#out.unsigned(block.index);
  }

  enter(block: Block): void {
    if (this.#forwardLabels[block.index] !== undefined) this.close();
    if (block.loopEnd === -1 || !this.reducible) return;
    this.#loopLabels[block.index] = this.open(Code.loop);
    this.#openLoops.push(block);
    this.#openTargets(block.index + 1);
  }

  leave(block: Block): void {
    while (this.#openLoops.at(-1)?.loopEnd === block.index) {
      this.#openLoops.pop();
      this.close();
    }
    if (!this.reducible && block.index === this.#blocks.length - 1) this.close();
  }

  /** With `Code.brIf`, the condition is on the stack. */
  goTo(code: number, from: Block, to: Block): void {
    if (to.index > from.index) return this.branch(code, this.#forwardLabels[to.index]);
    if (!this.reducible) this.#out.small(NARROW, to.index).indexed(Code.localSet, this.#nextBlock);
    this.branch(code, this.#loopLabels[this.reducible ? to.index : 0]);
  }
}
