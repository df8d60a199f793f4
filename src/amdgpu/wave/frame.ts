// Where a function's stack objects lie in each lane's private memory.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { Unsupported } from '../../support/errors.ts';
import { namesStackObject } from '../function/stage.ts';
import type { Machine } from '../machine.ts';
import { registersOf, type StackObject } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { OWN_BYTES } from './address-spaces.ts';

/** All that a caller promises of the stack pointer, in bytes of one lane. */
export const STACK_ALIGNMENT = 16;
/** Where the stack pointer is in the plainest input. */
const USUAL_STACK = 4096;
/** Above the frame, for the arguments of calls and for what a callee leaves behind. */
const ROOM_FOR_CALLS = 8192;

/** Addresses have 32 bits, and count the bytes of one lane. */
export interface Frame {
  /** The stack pointer on entry. What lies below is the caller's. */
  readonly base: Value;
  readonly addresses: ReadonlyMap<StackObject, Value>;
  /** Above all objects, and fit to be a callee's stack pointer. */
  readonly top: Value;
}

/** From the start of the frame, which is the stack pointer rounded up to `alignment`. Fixed objects are not among them. */
interface Layout {
  readonly offsets: ReadonlyMap<StackObject, number>;
  readonly alignment: number;
}

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;
const localsOf = ({ fn }: Machine): StackObject[] => fn.stack.filter(({ fixed }) => !fixed);
const isInMemory = ({ properties }: StackObject): boolean => properties['stack-id'] !== 'sgpr-spill';
const isLaidOut = ({ survey }: Machine): boolean => !survey.all.some(namesStackObject);

export function stackPointerOf({ fn }: Machine): string {
  const name = fn.info.stackPtrOffsetReg ?? '$sp_reg';
  return name === '$sp_reg' ? '$sgpr32' : name;
}

/** In code that never returns to a caller and has no frame, the stack pointer's register is one like any other. */
export function usesStack(machine: Machine): boolean {
  const { fn, survey } = machine;
  if (fn.stack.length > 0 || survey.calls) return true;
  if (machine.isEntry || !survey.all.some(({ opcode }) => rowOf(opcode).ends === 'return')) return false;
  const pointer = stackPointerOf(machine);
  return survey.all.some((instruction) => registersOf(instruction).some(({ name }) => name === pointer));
}

/** Until llc has laid out the frame, the objects follow each other, as in the block that it gathers them in. */
function ownLayout(machine: Machine): Layout {
  const locals = localsOf(machine);
  const alignment = Math.max(STACK_ALIGNMENT, ...locals.map((object) => object.alignment));
  if (isLaidOut(machine)) return { offsets: new Map(locals.map((object) => [object, object.offset])), alignment };
  const argumentsEnd = Math.max(0, ...machine.fn.stack.filter(({ fixed }) => fixed).map(({ offset, size }) => offset + size));
  const start = roundUp(argumentsEnd, Math.max(alignment, 1024));
  const offsets = new Map<StackObject, number>();
  let next = start;
  for (const object of locals) {
    const inBlock = object.properties['local-offset'];
    const offset = typeof inBlock === 'number' ? start + inBlock : roundUp(next, object.alignment);
    offsets.set(object, offset);
    next = Math.max(next, offset + object.size);
  }
  return { offsets, alignment };
}

function isOnlySpilledTo({ survey }: Machine, { id }: StackObject): boolean {
  const users = survey.all.filter(({ operands }) => operands.some((operand) => operand.kind === 'stack' && operand.id === id));
  return users.every(({ opcode }) => opcode.startsWith('SI_SPILL_'));
}

/** The places that `later` has given to the same objects, if they are ones that the objects of `machine` could have. */
function layoutAsIn(machine: Machine, later: Machine): Layout | undefined {
  if (isLaidOut(machine) || !isLaidOut(later)) return undefined;
  const { offsets: given, alignment } = ownLayout(later);
  const offsets = new Map<StackObject, number>();
  const taken = machine.fn.stack.filter(({ fixed }) => fixed).map(({ offset, size }) => ({ offset, size }));
  for (const object of localsOf(machine).filter(isInMemory)) {
    const { id, size } = object;
    const offset = [...given].find(([other]) => other.id === id && other.size === size)?.[1];
    // llc gives up the slot of a register that it could keep in another.
    if (offset === undefined && isOnlySpilledTo(machine, object)) continue;
    if (offset === undefined || offset % object.alignment !== 0 || object.alignment > alignment) return undefined;
    if (taken.some((other) => offset < other.offset + other.size && other.offset < offset + size)) return undefined;
    taken.push({ offset, size });
    offsets.set(object, offset);
  }
  return { offsets, alignment };
}

/** Whether each object that both have lies at the same address in both. */
export function haveSameLayout(source: Machine, target: Machine): boolean {
  const [before, after] = [layoutAsIn(source, target) ?? ownLayout(source), ownLayout(target)];
  const offsetAfter = new Map([...after.offsets].map(([{ id }, offset]) => [id, offset]));
  const kept = [...before.offsets].filter(([object]) => isInMemory(object) && object.type !== 'spill-slot');
  return before.alignment === after.alignment && kept.every(([{ id }, offset]) => offsetAfter.get(id) === offset);
}

function drawStackPointer(b: Builder, setting: Setting): Value {
  const steps = input(b, setting, 'stack pointer', Math.log2(OWN_BYTES / STACK_ALIGNMENT), UNIFORM, constant(64, 0));
  return b.zext(b.concat(b.add(steps, USUAL_STACK / STACK_ALIGNMENT), constant(Math.log2(STACK_ALIGNMENT), 0)), 32);
}

/** Where objects lie is the compiler's choice, so the source of a pass takes the places that its `target` has. */
export function layOutFrame(b: Builder, setting: Setting, machine: Machine, target?: Machine): Frame {
  const { stack } = machine.fn;
  if (stack.some(({ type }) => type === 'variable-sized')) throw new Unsupported('a stack object of variable size');
  const { offsets, alignment } = (target && layoutAsIn(machine, target)) ?? ownLayout(machine);
  const offsetOf = (object: StackObject): number => offsets.get(object) ?? object.offset;
  const size = roundUp(Math.max(0, ...stack.map((object) => offsetOf(object) + object.size)), STACK_ALIGNMENT);
  const highest = OWN_BYTES - ROOM_FOR_CALLS - size - alignment;
  if (highest < USUAL_STACK) throw new Unsupported(`a stack frame of ${size} bytes`);
  const base = machine.isEntry ? constant(32, 0) : drawStackPointer(b, setting);
  impossibleIf(b, b.ugt(base, highest), 'The stack overflows');
  const start = alignment > STACK_ALIGNMENT ? b.and(b.add(base, alignment - 1), -alignment) : base;
  const addresses = new Map(stack.map((object) => [object, b.add(object.fixed ? base : start, offsetOf(object))]));
  return { base, addresses, top: b.add(start, size) };
}
