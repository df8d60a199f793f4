// Volatile and atomic accesses and fences, in every ordering and scope, for llc's memory legalizer.
import type { Random } from '../../../core/random.ts';

const SCOPES = ['singlethread', 'wavefront', 'workgroup', 'agent', 'workgroup-one-as', 'agent-one-as', 'one-as'];
/** `nand` becomes a loop of compare-and-swaps. */
const UPDATES = ['xchg', 'add', 'sub', 'and', 'or', 'xor', 'max', 'umin', 'nand'];
const ORDERINGS = {
  load: ['monotonic', 'acquire', 'seq_cst'],
  store: ['monotonic', 'release', 'seq_cst'],
  update: ['monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'],
  fence: ['acquire', 'release', 'acq_rel', 'seq_cst'],
};

export interface Ordered {
  readonly text: string;
  readonly result?: 'dword' | 'dword and flag';
}

/** `pointer` has its type, and `dwords` are two values of type `i32`. */
export function drawOrdered(random: Random, pointer: string, [value, other]: readonly string[]): Ordered {
  const scope = random.chance(0.2) ? '' : `syncscope("${random.pick(SCOPES)}") `;
  const order = (kind: keyof typeof ORDERINGS): string => scope + random.pick(ORDERINGS[kind]);
  return random.pick<Ordered>([
    { text: `load volatile i32, ${pointer}, align 4`, result: 'dword' },
    { text: `store volatile i32 ${value}, ${pointer}, align 4` },
    { text: `load atomic i32, ${pointer} ${order('load')}, align 4`, result: 'dword' },
    { text: `store atomic i32 ${value}, ${pointer} ${order('store')}, align 4` },
    { text: `atomicrmw ${random.pick(UPDATES)} ${pointer}, i32 ${value} ${order('update')}, align 4`, result: 'dword' },
    {
      text: `cmpxchg ${pointer}, i32 ${value}, i32 ${other} ${order('update')} ${random.pick(ORDERINGS.load)}, align 4`,
      result: 'dword and flag',
    },
    { text: `fence ${order('fence')}` },
  ]);
}
