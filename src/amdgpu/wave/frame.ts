// Where a function's stack objects lie in each lane's private memory.
import { Unsupported } from '../../support/errors.ts';
import { type Machine, roleOf } from '../machine.ts';
import type { StackObject } from '../mir.ts';
import { OWN_BYTES } from './address-spaces.ts';

/** The stack pointer that a caller passes, in bytes of one lane. */
const CALLER_STACK = 4096;

export interface Frame {
  /** The stack pointer on entry, in bytes of one lane. */
  readonly base: number;
  readonly addresses: ReadonlyMap<StackObject, number>;
}

/** Until llc has laid out the frame, the objects follow each other, as in the block that it gathers them in. */
export function layOutFrame({ fn, ir, survey }: Machine): Frame {
  const base = (fn.info.isEntryFunction ?? roleOf(ir) !== 'function') ? 0 : CALLER_STACK;
  const symbolic = fn.stack.length > 0 && survey.all.some(({ operands }) => operands.some(({ kind }) => kind === 'stack'));
  const addresses = new Map<StackObject, number>();
  const locals = Math.max(0, ...fn.stack.filter(({ fixed }) => fixed).map(({ offset, size }) => offset + size));
  const start = base + Math.ceil(locals / 1024) * 1024;
  let next = start;
  for (const object of fn.stack) {
    if (object.type === 'variable-sized') throw new Unsupported('a stack object of variable size');
    const inBlock = object.properties['local-offset'];
    const packed = typeof inBlock === 'number' ? start + inBlock : Math.ceil(next / object.alignment) * object.alignment;
    const address = symbolic && !object.fixed ? packed : base + object.offset;
    addresses.set(object, address);
    next = Math.max(next, address + object.size);
  }
  if (next > OWN_BYTES) throw new Unsupported(`a stack frame of ${next - base} bytes`);
  return { base, addresses };
}
