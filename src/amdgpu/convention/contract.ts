// What a function owes its caller besides the result: the way back, the registers that it must keep, and the mode.
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value, Variable } from '../../core/language/program.ts';
import { explain, explains } from '../../model/explain.ts';
import { approximatedIf, mismatch, Reason } from '../../model/outcomes.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { followLiveness, unitsOf } from '../function/liveness.ts';
import { showsPrologue } from '../function/stage.ts';
import type { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, type RegisterOperand, registersOf } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { physical } from '../registers.ts';
import { stackPointerOf } from '../wave/frame.ts';
import type { Lane } from '../wave/lanes.ts';
import { modeBits, modeState } from '../wave/mode.ts';
import { hex } from '../wave/trace.ts';
import type { Wave } from '../wave/wave.ts';
import type { Entry } from './entry.ts';
import { ALL_OF_LDS, CALLABLE, keepingOf, SCALARS } from './preserved.ts';

const RETURN_ADDRESS = ['$sgpr30', '$sgpr31'];

/** Something that must be the same on return as on entry. */
interface Debt {
  /** Tells it from the others, on both sides. */
  readonly key: string;
  readonly register: string;
  readonly lane?: Lane;
  readonly kind: 'callee-saved' | 'inactive lanes' | 'return address';
  readonly onEntry: Value;
  readonly applies: Value;
}

/** Whether it goes back to a function that called it, itself or through a tail call. */
export function returnsToCaller({ opcode }: MirInstruction): boolean {
  const { ends, returnsOperands } = rowOf(opcode);
  return ends === 'return' && !returnsOperands;
}

function addressOperand({ opcode, operands: [first] }: MirInstruction): RegisterOperand | undefined {
  return opcode.startsWith('S_SETPC') && first?.kind === 'register' ? first : undefined;
}

/** The physical registers that the code may change, in dwords. */
export function writtenBy({ survey, ir }: Machine): Set<string> {
  const written = new Set<string>();
  for (const instruction of survey.all) {
    for (const operand of registersOf(instruction)) {
      if (isDef(operand) && !isVirtual(operand.name)) for (const name of unitsOf(operand.name)) written.add(name);
    }
    const address = addressOperand(instruction);
    if (address && address.name !== '$sgpr30_sgpr31') for (const name of RETURN_ADDRESS) written.add(name);
  }
  // A callee of another convention keeps fewer.
  if (survey.calls && ir?.convention === 'amdgpu_gfx') for (const name of SCALARS) written.add(name);
  return written;
}

/** Before it has a prologue, a function may use any register but those that llc sets aside. */
function isSetAside(machine: Machine, name: string): boolean {
  return name === stackPointerOf(machine) || unitsOf(machine.fn.info.scratchRSrcReg ?? '').includes(name);
}

/** The same number for a register wherever it is asked for. */
function keyOf(name: string): Value {
  const { file, offset } = physical(name);
  return constant(64, [...file].reduce((key, letter) => 31 * key + letter.charCodeAt(0), offset) % 2 ** 48);
}

/** Call this on entry. A register that is no argument gets the caller's value, where `applies` holds. */
export function callersValue(wave: Wave, entry: Entry, register: string, lane: Lane | undefined, applies: Value): Value {
  const { b, side, machine, registers, options } = wave;
  const [place, index] = [physical(register), lane?.index ?? 0];
  const isGiven = entry.has(register) || (register === stackPointerOf(machine) && options.memory.frame !== undefined);
  if (!isGiven) {
    const value = input(b, side.setting, "caller's register", 32, UNIFORM, keyOf(register), lane?.key ?? constant(64, 0));
    registers.write(place, index, value, applies);
  }
  return registers.read(place, index);
}

/**
 * Holds a target to its calling convention. A source that is machine code runs first and excuses what it does not keep
 * itself, since hand-written tests seldom mind the convention.
 */
export class Contract {
  readonly #entry: Entry;
  readonly #source: Machine | undefined;
  readonly #target: Machine;
  readonly #debts: Record<'source' | 'target', Debt[]> = { source: [], target: [] };
  readonly #keptBySource = new Map<string, Variable>();
  #sourceMode: Variable | undefined;

  constructor(entry: Entry, source: Machine | undefined, target: Machine) {
    this.#entry = entry;
    this.#source = source;
    this.#target = target;
  }

  /** Gives the caller's values to the registers that the target may change. */
  enter(wave: Wave): void {
    const target = this.#target;
    const convention = target.ir?.convention;
    if (target.isEntry || !CALLABLE.has(convention) || !target.survey.all.some(returnsToCaller)) return;
    const isLowered = target.stage === 'lowered';
    const namesAddress = target.survey.all.some(addressOperand);
    const debts = this.#debts[wave.side.role];
    const written = writtenBy(target);
    if (RETURN_ADDRESS.some((name) => written.has(name))) for (const name of RETURN_ADDRESS) written.add(name);
    for (const register of written) {
      if (register.startsWith('$exec')) continue;
      const isKept = keepingOf(target, convention, register) !== 'clobbered' && (isLowered || isSetAside(target, register));
      const owe = (kind: Debt['kind'], lane: Lane | undefined, applies: Value): void => {
        const onEntry = callersValue(wave, this.#entry, register, lane, applies);
        debts.push({ key: `${kind} ${register} ${lane?.index}`, register, lane, kind, onEntry, applies });
      };
      if (RETURN_ADDRESS.includes(register) && (isLowered || namesAddress)) owe('return address', undefined, TRUE);
      else if (!physical(register).vector) {
        if (isKept) owe('callee-saved', undefined, TRUE);
      } else if (isKept) {
        // Where exec never changes, a lane that is off cannot be written, and the wave does not trouble to keep it.
        for (const lane of wave.lanes.all) owe('callee-saved', lane, target.survey.writesExec ? TRUE : lane.live);
      } else if (isLowered && target.survey.writesExec) {
        for (const lane of wave.lanes.all) if (lane.live !== TRUE) owe('inactive lanes', lane, wave.b.not(lane.live));
      }
    }
  }

  #valueNow(wave: Wave, instruction: MirInstruction, { register, lane, kind }: Debt): Value {
    const address = kind === 'return address' && addressOperand(instruction);
    if (!address) return wave.registers.read(physical(register), lane?.index ?? 0);
    // llc marks the operand `undef`, though the hardware reads it.
    const whole = wave.b.zext(wave.registers.read(wave.place(address), 0), 64);
    return wave.b.extract(whole, 32 * RETURN_ADDRESS.indexOf(register), 32);
  }

  /** Call this where a side returns. */
  leave(wave: Wave, instruction: MirInstruction): void {
    if (!returnsToCaller(instruction)) return;
    if (wave.side.role === 'source') return this.#noteSource(wave, instruction);
    const { b, side, machine } = wave;
    const expected = this.#sourceMode ? b.get(this.#sourceMode) : constant(32, modeBits(machine.mode));
    requireKept(wave, 'MODE', undefined, [expected, modeState(wave)], TRUE, 'does not restore MODE');
    for (const debt of this.#debts.target) {
      const { register, lane, kind, onEntry, applies } = debt;
      const now = this.#valueNow(wave, instruction, debt);
      if (register === '$m0') {
        const setsLimit = b.and(b.ne(onEntry, now), b.eq(b.and(now, ALL_OF_LDS), 0));
        approximatedIf(b, side, b.and(setsLimit, this.#isOwed(wave, debt)), 'whether the caller needs $m0');
        continue;
      }
      // The convention speaks only of the inactive lanes of VGPRs, and llc does not save those of AGPRs.
      const isDoubtful =
        kind === 'inactive lanes'
          ? register.startsWith('$agpr')
          : keepingOf(machine, machine.ir?.convention, register) === 'doubtful';
      const isOwed = isDoubtful ? FALSE : this.#isOwed(wave, debt);
      requireKept(wave, register, lane, [onEntry, now], b.and(applies, isOwed), complaintAbout(machine, debt));
      if (isDoubtful || (this.#source && this.#source.stage !== 'lowered')) {
        const subject = kind === 'inactive lanes' ? `the inactive lanes of ${register}` : register;
        approximatedIf(b, side, b.and(applies, b.ne(onEntry, now)), `whether the caller needs ${subject}`);
      }
    }
  }

  #noteSource(wave: Wave, instruction: MirInstruction): void {
    const { b, machine } = wave;
    this.#sourceMode ??= b.variable(32);
    b.set(this.#sourceMode, modeState(wave));
    const debts = this.#debts.source;
    if (debts.length === 0) return;
    const [written, read] = [writtenBy(machine), followLiveness(machine, (unit) => !isVirtual(unit))];
    for (const debt of debts) {
      const { key, register, kind, onEntry } = debt;
      // A register that is overwritten without having been read can have its old value only by chance.
      const isLost = kind !== 'inactive lanes' && written.has(register) && !read.has(register);
      if (!this.#keptBySource.has(key)) this.#keptBySource.set(key, b.variable(1));
      b.set(this.#keptBySource.get(key)!, isLost ? FALSE : b.eq(onEntry, this.#valueNow(wave, instruction, debt)));
    }
  }

  /** A pass that adds the prologue must save what the source had no need to. */
  #isOwed({ b }: Wave, { key, kind, lane }: Debt): Value {
    const [source, target] = [this.#source, this.#target];
    if (!source) return TRUE;
    if (source.stage !== 'lowered' && target.stage === 'lowered') {
      const ranPrologue = kind === 'callee-saved' && lane !== undefined && showsPrologue(target.fn, target.survey.all);
      if (source.compiled || source.stage === 'virtual' || ranPrologue) return TRUE;
    }
    const kept = this.#keptBySource.get(key);
    return kept ? b.get(kept) : FALSE;
  }
}

function complaintAbout(machine: Machine, { kind, register }: Debt): string {
  if (kind === 'return address') return 'returns to another address than its caller gave';
  if (kind === 'inactive lanes') return `changes ${register} in a lane that its caller has switched off`;
  return register === stackPointerOf(machine)
    ? 'does not restore the stack pointer'
    : `does not preserve ${register} for its caller`;
}

function requireKept(wave: Wave, label: string, lane: Lane | undefined, values: Value[], matters: Value, detail: string): void {
  const { b, side } = wave;
  const differs = b.and(matters, b.ne(values[0], values[1]));
  if (explains(side.setting)) {
    explain(b, 'difference', label, [differs, ...values, lane?.position ?? FALSE], ([shown, before, after, position]) =>
      shown ? `expected ${hex(before, 32)}, on return ${hex(after, 32)}${lane ? ` in lane ${position}` : ''}` : undefined,
    );
  }
  b.trapIf(differs, mismatch(Reason.value, detail));
}
