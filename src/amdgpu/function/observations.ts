// What two machine functions are compared by, beside memory: the registers that their last instruction or an S_NOP names.
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value, Variable } from '../../core/language/program.ts';
import { explain, explains } from '../../model/explain.ts';
import { mismatch, Reason, undecidedIf } from '../../model/outcomes.ts';
import type { Contract } from '../convention/contract.ts';
import type { Machine } from '../machine.ts';
import type { Ending, Observer } from './control-flow.ts';
import { unitsOf } from './liveness.ts';
import { isDef, isVirtual, type MirInstruction, RegisterFlag, type RegisterOperand } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { findPhysical, physical } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import { hex } from '../wave/trace.ts';
import type { Wave } from '../wave/wave.ts';

const EXEC_NOT_RESTORED = 'exec differs on return';
const SHAPES_DIFFER = 'the two sides do not observe the same operands';

/** A tail call names the arguments of its callee, which has the say on the result. */
export function observedOperands({ opcode, operands, implicit }: MirInstruction): RegisterOperand[] {
  const { returnsOperands, calls } = rowOf(opcode);
  const explicit = returnsOperands ? operands.filter((operand) => operand.kind === 'register') : [];
  return [...explicit, ...(calls ? [] : implicit)].filter(
    (operand) => !isDef(operand) && operand.name !== '$sgpr30_sgpr31' && (isVirtual(operand.name) || findPhysical(operand.name)),
  );
}

/** Upstream's tests often end in `$vgpr0 = COPY %n` and name no result, since FileCheck needs none. */
export function lastCopies({ compiled, survey }: Machine): RegisterOperand[] {
  const instructions = compiled ? [] : (survey.instructions.at(-1) ?? []);
  const last = instructions.at(-1);
  const isEnd = last !== undefined && rowOf(last.opcode).ends !== undefined;
  if (isEnd && observedOperands(last).length > 0) return [];
  const isResult = ({ opcode, defs: [def], operands: [from] }: MirInstruction): boolean =>
    opcode === 'COPY' && /^\$[sva]gpr\d/.test(def?.name) && from?.kind === 'register' && isVirtual(from.name);
  const body = isEnd ? instructions.slice(0, -1) : instructions;
  const copies = body.slice(body.findLastIndex((instruction) => !isResult(instruction)) + 1);
  return copies.flatMap(({ defs: [{ name, flags }] }) => (flags & RegisterFlag.dead ? [] : { kind: 'register', name, flags: 0 }));
}

/** Nothing uses such a copy, so a pass is free to drop it. */
function keepsLastCopy({ survey }: Machine, register: string): boolean {
  const defs = survey.instructions.at(-1)!.flatMap((instruction) => instruction.defs);
  const def = defs.findLast(({ name }) => unitsOf(name).includes(register));
  // The allocator may have used the register again, for something else.
  return def !== undefined && !(def.flags & (RegisterFlag.dead | RegisterFlag.renamable));
}

/** What the caller finds in a register of 32 bits. Passes that are still to come keep only what the return says it uses. */
export function returnedIn(wave: Wave, instruction: MirInstruction, name: string, lane: Lane): Value {
  const isNamed = observedOperands(instruction).some(
    (operand) => !(operand.flags & RegisterFlag.undef) && unitsOf(operand.name).includes(name),
  );
  const isKept = isNamed || wave.machine.stage === 'lowered' || rowOf(instruction.opcode).calls;
  return isKept ? wave.registers.read(physical(name), lane.index) : wave.undefinedBits(32);
}

/** 32 bits of an operand in one lane. */
interface Sight {
  readonly name: string;
  /** Of these bits, if they are a whole physical register. */
  readonly register: string | undefined;
  readonly lane: Lane;
  readonly value: Value;
  readonly seen: Value;
}

function sightsOf(wave: Wave, operands: readonly RegisterOperand[]): Sight[] {
  const { b } = wave;
  return operands.flatMap((operand) => {
    const { vector, width } = wave.place(operand);
    const name = operand.subregister ? `${operand.name}.${operand.subregister}` : operand.name;
    const byLane = wave.lanes.all.map((lane) => b.split(wave.readRegister(operand, lane), 32));
    return byLane[0].flatMap((_, dword) =>
      wave.lanes.all.map((lane) => ({
        name: width > 32 ? `${name}[${32 * dword + 31}:${32 * dword}]` : name,
        register: isVirtual(name) || width < 32 ? undefined : unitsOf(name)[dword],
        lane,
        value: b.zext(byLane[lane.index][dword], 32),
        seen: vector ? wave.isActive(lane) : lane.live,
      })),
    );
  });
}

/** Faults unless the side ends by returning exactly where `returns` holds. */
export function requireEnding(wave: Wave, how: Ending, returns: Value): void {
  const detail =
    how === 'return' ? 'returns where it must end the program' : 'ends the program where it must return to its caller';
  wave.b.trapIf(how === 'return' ? wave.b.not(returns) : returns, mismatch(Reason.returnDomain, detail));
}

export function requireEqual(
  b: Builder,
  wave: Wave,
  label: string,
  lane: Lane | undefined,
  [source, target]: Value[],
  matters: Value,
): void {
  const differs = b.and(matters, b.ne(source, target));
  if (explains(wave.side.setting)) {
    explain(b, 'difference', label, [differs, source, target, lane?.position ?? FALSE], ([shown, before, after, position]) =>
      shown
        ? `source ${hex(before, source.width)}, target ${hex(after, source.width)}${lane ? ` in lane ${position}` : ''}`
        : undefined,
    );
  }
  b.trapIf(differs, mismatch(Reason.value, lane ? undefined : EXEC_NOT_RESTORED));
}

/** What the source showed at each `S_NOP`, for each lane in the order in which that lane saw it. */
const SHOWN: Table = { name: 'shown at S_NOP', fields: 1 };

/** What the source showed at its end. */
interface Kept {
  readonly position: number;
  /** Where the target must have it too. Other operands are matched by position, because a pass may put any register there. */
  readonly register: string | undefined;
  readonly isLastCopy: boolean;
  readonly lane: Lane;
  readonly value: Variable;
  readonly seen: Variable;
}

/** Watches the source, and then the target. */
export class Observations {
  readonly #b: Builder;
  /** Which bits count in each dword of the result, where its type is known. */
  readonly #masks: readonly bigint[];
  readonly #contract: Contract;
  readonly #atEnd = new Map<string, Kept>();
  readonly #returns: Variable;
  readonly #stops: Variable;
  readonly #exec: Variable;
  readonly #pauses: Record<'source' | 'target', Variable[]> = { source: [], target: [] };

  constructor(b: Builder, waveSize: number, masks: readonly bigint[], contract: Contract) {
    this.#b = b;
    this.#masks = masks;
    this.#contract = contract;
    this.#returns = b.variable(1);
    this.#stops = b.variable(1);
    this.#exec = b.variable(waveSize);
  }

  observer(wave: Wave): Observer {
    this.#contract.enter(wave);
    return {
      pause: (instruction) => this.#pause(wave, instruction),
      end: (instruction, how) => {
        if (wave.side.role === 'source') this.#keep(wave, instruction, how);
        else this.#compare(wave, instruction, how);
        this.#contract.leave(wave, instruction);
      },
    };
  }

  #pause(wave: Wave, instruction: MirInstruction): void {
    const b = this.#b;
    const counter = (role: 'source' | 'target', lane: Lane): Variable => {
      this.#pauses[role][lane.index] ??= b.variable(32);
      return this.#pauses[role][lane.index];
    };
    for (const { name, lane, value } of sightsOf(wave, observedOperands(instruction))) {
      b.when(wave.isActive(lane), () => {
        const count = b.increment(counter(wave.side.role, lane));
        const key = b.concat(b.zext(lane.key, 32), count);
        if (wave.side.role === 'source') return b.write(SHOWN, key, 0, b.zext(value, 64));
        undecidedIf(b, b.uge(count, b.get(counter('source', lane))), SHAPES_DIFFER);
        requireEqual(b, wave, `${name} at S_NOP`, lane, [b.zext(b.read(SHOWN, key), 32), value], TRUE);
      });
    }
  }

  #keep(wave: Wave, instruction: MirInstruction, how: Ending): void {
    const b = this.#b;
    const isLast = how === 'stops' || instruction === wave.machine.survey.all.at(-1);
    const copies = isLast ? lastCopies(wave.machine) : [];
    const isLastCopy = copies.length > 0;
    sightsOf(wave, isLastCopy ? copies : observedOperands(instruction)).forEach((sight, position) => {
      const register = isLastCopy || how === 'return' ? sight.register : undefined;
      const key = `${position} ${register} ${isLastCopy}`;
      const kept = this.#atEnd.get(key) ?? {
        position,
        register,
        isLastCopy,
        lane: sight.lane,
        value: b.variable(32),
        seen: b.variable(1),
      };
      this.#atEnd.set(key, kept);
      b.set(kept.value, sight.value);
      b.set(kept.seen, sight.seen);
    });
    b.set(this.#returns, how === 'return' ? TRUE : FALSE);
    b.set(this.#stops, how === 'stops' ? TRUE : FALSE);
    b.set(this.#exec, wave.exec);
  }

  #counterpart(
    wave: Wave,
    instruction: MirInstruction,
    sights: readonly Sight[],
    kept: Kept,
  ): Pick<Sight, 'name' | 'value'> | undefined {
    const { position, register, lane } = kept;
    if (!register) return sights[position];
    if (kept.isLastCopy) {
      return keepsLastCopy(wave.machine, register)
        ? { name: register, value: wave.registers.read(physical(register), lane.index) }
        : undefined;
    }
    if (sights[position] && !sights[position].register) return sights[position];
    return { name: register, value: returnedIn(wave, instruction, register, lane) };
  }

  #compare(wave: Wave, instruction: MirInstruction, how: Ending): void {
    const b = this.#b;
    if (how !== 'stops') b.when(b.not(b.get(this.#stops)), () => requireEnding(wave, how, b.get(this.#returns)));
    const sights = sightsOf(wave, observedOperands(instruction));
    this.#pauses.source.forEach((count, lane) => {
      const shown = this.#pauses.target[lane];
      undecidedIf(b, b.ne(b.get(count), shown ? b.get(shown) : 0), SHAPES_DIFFER);
    });
    for (const kept of this.#atEnd.values()) {
      const found = this.#counterpart(wave, instruction, sights, kept);
      const mask = this.#masks[Math.floor(kept.position / wave.lanes.all.length)] ?? -1n;
      const seen = b.get(kept.seen);
      if (found) requireEqual(b, wave, found.name, kept.lane, [b.and(b.get(kept.value), mask), b.and(found.value, mask)], seen);
      else undecidedIf(b, seen, SHAPES_DIFFER);
    }
    requireEqual(b, wave, 'exec', undefined, [b.get(this.#exec), wave.exec], b.get(this.#returns));
  }
}
