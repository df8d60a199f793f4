// Tells whoever writes a counterexample which instruction a line of the trace is about, and what memory it touches.
import { constant } from '../../../core/language/constant.ts';
import type { Note, Value } from '../../../core/language/program.ts';
import { ObjectRecord } from '../../../model/memory/objects.ts';
import { intrinsicCalledBy } from '../../catalogue/index.ts';
import type { Instruction, LlvmFunction } from '../../ir.ts';
import type { Context, Lanes } from '../instructions/operation.ts';

/** It follows the line that it is about. With `reads` or `writes`, its values are a size and then those addresses. */
export interface Step extends Note {
  readonly instruction: Instruction;
  readonly fn: LlvmFunction;
  /** An instruction has a line when it starts, and another when it has a value. */
  readonly phase: 'start' | 'value';
  readonly reads?: boolean;
  readonly writes?: boolean;
}

export const isStep = (note: Note): note is Step => 'phase' in note;

interface Access {
  readonly size: Value;
  /** The positions of the operands that have the addresses. */
  readonly from?: number;
  readonly to?: number;
}

function accessOf(
  { b, side, layout, vscale }: Context,
  instruction: Instruction,
  operands: readonly Lanes[],
): Access | undefined {
  const { opcode, call } = instruction;
  const sizeOf = ({ type }: Pick<Instruction, 'type'>): Value => constant(64, layout.storeSize(type, vscale));
  if (opcode === 'load') return { size: sizeOf(instruction), from: 0 };
  if (opcode === 'store') return { size: sizeOf(instruction.operands[0]), to: 1 };
  if (opcode === 'atomicrmw' || opcode === 'cmpxchg') return { size: sizeOf(instruction.operands[1]), from: 0, to: 0 };
  const restarted = intrinsicCalledBy(instruction)?.effect === 'starts lifetime' && operands.at(-1)![0].object;
  if (restarted) {
    const object = new ObjectRecord(b, side, restarted);
    return { size: b.sub(object.get('high'), object.get('low')), to: operands.length - 1 };
  }
  const kind = call?.callee.kind === 'global' && /^(?:llvm\.)?mem(set|cpy|move)(?:\.|$)/.exec(call.callee.name)?.[1];
  const size = operands[2]?.[0]?.bits;
  return kind && size ? { size, from: kind === 'set' ? undefined : 1, to: 0 } : undefined;
}

/** Give `operands` when an instruction starts that may touch memory. */
export function noteStep(context: Context, instruction: Instruction, phase: Step['phase'], operands?: readonly Lanes[]): void {
  const { b, side, fn } = context;
  const access = operands && accessOf(context, instruction, operands);
  const [from, to] = [access?.from, access?.to].map((position) =>
    position === undefined ? undefined : operands?.[position][0]?.bits,
  );
  const touches = { reads: from !== undefined, writes: to !== undefined };
  const step: Step = { section: side.role, label: phase, show: () => undefined, instruction, fn, phase, ...touches };
  b.note(step, access ? [access.size, from ?? access.size, to ?? access.size] : []);
}
