// Picks the lines of one side's trace that lead to the difference: a backward slice through values, memory and calls.
import type { Line } from '../../compare/comparison.ts';
import type { Instruction, LlvmFunction } from '../../llvm/ir.ts';
import type { Step } from '../../llvm/lower/function/steps.ts';

/** A line of a trace. Without a step it is a remark, or is about machine code, and always stays. */
export interface Entry {
  line: Line;
  step?: Step;
  /** The values of its step. */
  access?: readonly bigint[];
  /** Set on the line that has a call's value, if that is not the line on which the call started. */
  endsCall?: boolean;
}

/** Where the two sides differ. */
export interface Goal {
  readonly bytes: readonly bigint[];
  /** The last instruction counts too: it returned another value, or it went wrong. */
  readonly ending: boolean;
  /** The sides differ in what they call, so the calls of functions without a body count too. */
  readonly calls: boolean;
  /** Of a load or a store, only the value is followed. */
  readonly skipsAddresses?: boolean;
}

/** Of a longer read, only the start is followed. */
const MOST_BYTES_FOLLOWED = 4096n;

/** One call of a function. */
interface Frame {
  readonly fn: LlvmFunction;
  /** For each value, the entries that made it. */
  readonly values: Map<string, readonly Entry[]>;
  /** The phis of a block take their values all at once, so they wait here. */
  readonly phis: Map<string, Entry>;
  call?: Entry;
  cameFrom?: string;
  /** The last branch that had a choice. */
  decision?: Entry;
}

const blockNames = new WeakMap<LlvmFunction, Map<Instruction, string>>();

function blockEndedBy(fn: LlvmFunction, terminator: Instruction): string | undefined {
  const names = blockNames.get(fn) ?? new Map(fn.blocks.map(({ name, instructions }) => [instructions.at(-1)!, name]));
  blockNames.set(fn, names);
  return names.get(terminator);
}

/** Follows a trace forwards, and notes which entries each one needs. */
class Dependences {
  readonly needs = new Map<Entry, readonly Entry[]>();
  /** For each entry, the branch that led to it. */
  readonly decisions = new Map<Entry, Entry | undefined>();
  /** Calls that are not of intrinsics, and in which no body ran. */
  readonly outsideCalls = new Set<Entry>();
  readonly #frames: Frame[] = [];
  #returned: Entry | undefined;

  #makersOf(frame: Frame, operand: Instruction['operands'][number] | undefined): readonly Entry[] {
    return (operand?.kind === 'local' && frame.values.get(operand.name)) || [];
  }

  #enter(fn: LlvmFunction): void {
    const caller = this.#frames.at(-1);
    const call = caller?.call;
    const values = new Map<string, readonly Entry[]>();
    if (caller && call?.step) {
      const { operands } = call.step.instruction;
      fn.parameters.forEach(({ name }, index) => values.set(name, [call, ...this.#makersOf(caller, operands[index])]));
      // The callee says which of the arguments matter.
      this.needs.set(call, []);
      this.outsideCalls.delete(call);
    }
    this.#frames.push({ fn, values, phis: new Map(), decision: caller?.decision });
  }

  #frameOf({ fn, instruction }: Step, endsCall: boolean | undefined): Frame {
    if (instruction === fn.blocks[0].instructions[0] && !endsCall) this.#enter(fn);
    // Unwinding leaves a function without a `ret`.
    while (this.#frames.length > 0 && this.#frames.at(-1)!.fn !== fn) this.#frames.pop();
    if (this.#frames.length === 0) this.#enter(fn);
    return this.#frames.at(-1)!;
  }

  add(entry: Entry, step: Step): void {
    const frame = this.#frameOf(step, entry.endsCall);
    const { opcode, name, operands, labels, call } = step.instruction;
    this.decisions.set(entry, frame.decision);
    if (opcode === 'phi') {
      const incoming = operands[labels!.indexOf(frame.cameFrom ?? '')];
      this.needs.set(entry, [...this.#makersOf(frame, incoming), ...(frame.decision ? [frame.decision] : [])]);
      frame.phis.set(name!, entry);
      return;
    }
    for (const [phi, maker] of frame.phis) frame.values.set(phi, [maker]);
    frame.phis.clear();

    const makers = [...operands, call?.callee].flatMap((operand) => this.#makersOf(frame, operand));
    this.needs.set(entry, entry.endsCall && this.#returned ? [this.#returned] : makers);
    this.#returned = opcode === 'ret' ? entry : undefined;
    if (name !== undefined) frame.values.set(name, [entry]);
    if (call) frame.call = entry;
    const isIntrinsic = call?.callee.kind === 'global' && call.callee.name.startsWith('llvm.');
    if (call && !isIntrinsic && !entry.endsCall) this.outsideCalls.add(entry);
    if (labels) frame.cameFrom = blockEndedBy(step.fn, step.instruction);
    if (labels && !call && operands.length > 0) frame.decision = entry;
    if (opcode === 'ret') this.#frames.pop();
  }
}

/** Takes the bytes that an entry writes out of `wanted`, and tells whether there were any. */
function supplies({ step, access = [] }: Entry, wanted: Set<bigint>): boolean {
  if (!step?.writes) return false;
  const [size, , start] = access;
  const before = wanted.size;
  if (size < before) for (let offset = 0n; offset < size; offset++) wanted.delete(start + offset);
  else for (const address of wanted) if (address >= start && address < start + size) wanted.delete(address);
  return wanted.size < before;
}

/** Those of a load or a store, or of a call that is one. */
function addressOperands({ opcode, operands, call }: Instruction): Instruction['operands'] {
  const kind = call?.callee.kind === 'global' ? /^llvm\..*\.(load|store)\./.exec(call.callee.name)?.[1] : opcode;
  return kind === 'load' || kind === 'store' ? operands.slice(kind === 'store' ? 1 : 0) : [];
}

export function relevantLines(entries: readonly Entry[], goal: Goal): Line[] {
  const dependences = new Dependences();
  for (const entry of entries) if (entry.step) dependences.add(entry, entry.step);
  const kept = new Set<Entry | undefined>();
  const keepWithDecision = (entry: Entry): void => void kept.add(entry).add(dependences.decisions.get(entry));
  const last = entries.findLast(({ step }) => step);
  // A store that is missing shows only in the branch that went past it.
  if (last) kept.add(dependences.decisions.get(last));
  if (last && goal.ending) kept.add(last);

  const wanted = new Set(goal.bytes);
  for (const entry of entries.toReversed()) {
    if (supplies(entry, wanted) || (goal.calls && dependences.outsideCalls.has(entry))) keepWithDecision(entry);
    if (!kept.has(entry)) continue;
    const skipped = goal.skipsAddresses && entry.step ? addressOperands(entry.step.instruction) : [];
    for (const needed of dependences.needs.get(entry) ?? []) {
      const name = needed.step?.instruction.name;
      if (!skipped.some((operand) => operand.kind === 'local' && operand.name === name)) kept.add(needed);
    }
    const [size, start] = entry.access ?? [];
    if (entry.step?.reads)
      for (let offset = 0n; offset < size && offset < MOST_BYTES_FOLLOWED; offset++) wanted.add(start + offset);
  }
  return entries.filter((entry) => !entry.step || kept.has(entry)).map(({ line }) => line);
}
