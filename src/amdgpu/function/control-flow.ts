// The control flow of a machine function: the wave follows branches, and each lane follows its own edges through PHIs.
import { noteMachineStep } from './steps.ts';
import type { FloatMode } from '../../model/gpu/float-unit.ts';
import { lowerInStep } from './in-step.ts';
import type { RegisterPlace } from '../registers.ts';
import { modeBits } from '../wave/mode.ts';
import { lostValues } from './liveness.ts';
import { isZero, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import { Block, type Value } from '../../core/language/program.ts';
import { spendSteps, undefinedBehaviour } from '../../model/outcomes.ts';
import type { MirInstruction, RegisterOperand } from '../mir.ts';
import { resultOf } from '../opcodes/control.ts';
import { moved } from '../opcodes/generic.ts';
import { semanticsOf } from '../opcodes/index.ts';
import type { Semantics } from '../opcodes/semantics.ts';
import { malformed } from '../opcodes/vector-encoding.ts';
import { isPhi, successorsOf } from '../syntax/flow.ts';
import { probeBlock } from './probing.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';

/** A hand-written test may end with no instruction for it, and then it just `stops`. */
export type Ending = NonNullable<Semantics['ends']> | 'stops';

export interface Observer {
  /** At an `S_NOP`, whose implicit operands a test may use to keep values alive. */
  pause(instruction: MirInstruction): void;
  end(instruction: MirInstruction, how: Ending): void;
}

/** The float opcodes that are modelled in every rounding mode. */
const ROUNDS_BY_MODE = /^[SV]_(PK_)?(ADD|SUB|SUBREV|MUL|FMA|FMAC)_F(16|32|64)/;

class FunctionLowering {
  readonly #wave: Wave;
  readonly #observer: Observer;
  readonly #blocks: readonly (readonly MirInstruction[])[];
  readonly #indices: Map<number, number>;
  readonly #heads: Block[];
  /** How many instructions precede each block. */
  readonly #starts = [0];
  readonly #lost: ReadonlyMap<MirInstruction, readonly RegisterPlace[]>;
  /** The mode in which each block is entered, which must be the same on every way there. */
  readonly #modes: FloatMode[] = [];
  readonly #exit = new Block();

  constructor(wave: Wave, observer: Observer) {
    this.#wave = wave;
    this.#observer = observer;
    this.#lost = lostValues(wave.machine);
    this.#blocks = wave.machine.survey.instructions;
    this.#indices = new Map(wave.machine.fn.blocks.map(({ number }, index) => [number, index]));
    this.#heads = this.#blocks.map(() => new Block());
    for (const block of this.#blocks) this.#starts.push(this.#starts.at(-1)! + block.length);
  }

  run(): void {
    const { b, registers, machine } = this.#wave;
    const [first, body] = [new Block(), new Block()];
    const branches = this.#blocks.length > 1 || !machine.survey.entersOnce;
    if (!branches) return this.#block(0);
    b.region(this.#exit, () => {
      b.jump(first);
      b.enter(body);
      if (machine.survey.entersOnce) this.#block(0);
      else this.#jump(this.#heads[0]);
      for (let index = machine.survey.entersOnce ? 1 : 0; index < this.#blocks.length; index++) {
        b.enter(this.#heads[index]);
        this.#block(index);
      }
      b.enter(first);
      registers.initialise();
      b.jump(body);
    });
  }

  #jump(to: Block): void {
    this.#wave.registers.endStretch();
    this.#wave.b.jump(to);
  }

  #block(index: number): void {
    const wave = this.#wave;
    const instructions = this.#blocks[index];
    probeBlock(wave, index);
    this.#modes[index] ??= wave.machine.mode;
    wave.mode = this.#modes[index];
    const inPlace = this.#hoist(instructions);
    let execBeforeExits: Value | undefined;
    for (const [position, instruction] of instructions.entries()) {
      const semantics = semanticsOf(instruction.opcode);
      if (inPlace.has(instruction)) semantics.atBlockStart!(wave, instruction);
      if (!execBeforeExits && semantics.terminator) execBeforeExits = wave.exec;
      if (wave.mode.rounding !== 0 && semantics.floatWidths?.length && !ROUNDS_BY_MODE.test(instruction.opcode)) {
        throw new Unsupported(`${instruction.opcode} with another rounding mode`);
      }
      if (wave.lanes.whole && wave.options.trace) noteMachineStep(wave, instruction);
      for (const monitor of wave.options.monitors ?? []) monitor.before?.(wave, instruction);
      if (wave.lanes.whole) lowerInStep(wave, instruction, semantics);
      else semantics.lower?.(wave, instruction);
      for (const place of this.#lost.get(instruction) ?? []) {
        for (const lane of wave.lanesOf(place)) wave.writePlace(place, lane, undefined);
      }
      wave.options.trace?.finish(instruction);
      if (semantics.pauses) this.#observer.pause(instruction);
      if (semantics.ends) return this.#end(instruction, semantics.ends);
      if (!semantics.branchIf) continue;
      const target = this.#targetOf(instruction);
      if (semantics.parks) {
        const waitsAt = semantics.parks === 'taken' ? target : this.#onwardFrom(index, position);
        this.#passPhis(index, waitsAt, wave.b.andNot(execBeforeExits!, wave.exec), false);
      }
      const condition = semantics.branchIf(wave);
      if (condition === TRUE) return this.#follow(index, target, execBeforeExits);
      wave.registers.endStretch();
      wave.b.when(condition, () => this.#follow(index, target, execBeforeExits));
    }
    this.#fallThrough(index, execBeforeExits);
  }

  /** The block that control goes on to if the branch at that position is not taken. */
  #onwardFrom(index: number, position: number): number {
    const branch = this.#blocks[index].slice(position + 1).find(({ opcode }) => semanticsOf(opcode).branchIf);
    return branch ? this.#targetOf(branch) : index + 1;
  }

  /** Runs what belongs at the start of the block, and returns what has to wait for its operand. */
  #hoist(instructions: readonly MirInstruction[]): Set<MirInstruction> {
    const inPlace = new Set<MirInstruction>();
    if (!this.#wave.machine.survey.writesExec) return inPlace;
    const written = new Set<string>();
    for (const instruction of instructions) {
      const { atBlockStart } = semanticsOf(instruction.opcode);
      const [mask] = instruction.operands;
      if (atBlockStart && mask?.kind === 'register' && written.has(mask.name)) inPlace.add(instruction);
      else if (atBlockStart) {
        atBlockStart(this.#wave, instruction);
        this.#wave.options.trace?.finish(instruction);
      }
      if (!isPhi(instruction)) for (const { name } of instruction.defs) written.add(name);
    }
    return inPlace;
  }

  #end(instruction: MirInstruction, how: Ending): void {
    this.#observer.end(instruction, how);
    if (this.#blocks.length > 1 || !this.#wave.machine.survey.entersOnce) this.#jump(this.#exit);
  }

  #fallThrough(index: number, ran?: Value): void {
    const { b, side, machine, registers } = this.#wave;
    const next = machine.fn.blocks[index + 1];
    if (next && successorsOf(machine.fn, index).includes(next.number)) return this.#follow(index, index + 1, ran);
    // A hand-written test may simply stop. Compiled code does so where the IR is unreachable.
    if (!next && !machine.compiled) {
      return this.#end({ opcode: 'S_ENDPGM', defs: [], operands: [], implicit: [], flags: [], memory: [] }, 'stops');
    }
    registers.endStretch();
    b.trap(undefinedBehaviour(side, `control runs off the end of bb.${machine.fn.blocks[index].number}`));
  }

  #targetOf(instruction: MirInstruction): number {
    const target = instruction.operands.find((operand) => operand.kind === 'block');
    const index = target && this.#indices.get(target.number);
    if (index === undefined) throw malformed(instruction);
    return index;
  }

  /** `ran` has the lanes that ran the block. Those that a terminator switched on bring nothing to a PHI. */
  #follow(from: number, to: number, ran?: Value): void {
    const { b, side, mode } = this.#wave;
    this.#modes[to] ??= mode;
    if (modeBits(mode) !== modeBits(this.#modes[to])) throw new Unsupported('a float mode that depends on the path taken');
    this.#passPhis(from, to, b.and(this.#wave.exec, ran ?? -1), true);
    if (to <= from) spendSteps(b, side, this.#starts[from + 1] - this.#starts[to]);
    this.#jump(this.#heads[to]);
  }

  /** Vector PHIs are written for the lanes of `mask`, and scalar ones if the wave itself takes the edge. */
  #passPhis(from: number, to: number, mask: Value, byWave: boolean): void {
    const wave = this.#wave;
    if (isZero(mask) && !byWave) return;
    const predecessor = wave.machine.fn.blocks[from].number;
    const moves: [RegisterOperand, Lane, Value | undefined, Value][] = [];
    for (const phi of this.#blocks[to]?.filter(isPhi) ?? []) {
      const def = resultOf(phi);
      const place = wave.place(def);
      const source =
        phi.operands[phi.operands.findIndex((operand) => operand.kind === 'block' && operand.number === predecessor) - 1];
      if (!source) throw new Unsupported(`a PHI with no value for bb.${predecessor}`);
      if (!place.vector && byWave) moves.push([def, wave.scalar, moved(wave, source, place, wave.scalar), TRUE]);
      if (!place.vector) continue;
      for (const lane of wave.lanes.all) moves.push([def, lane, moved(wave, source, place, lane), wave.lanes.bitOf(mask, lane)]);
    }
    for (const [def, lane, value, enabled] of moves) wave.write(def, lane, value, enabled);
    wave.options.trace?.finish({ opcode: 'PHI' });
  }
}

/** Runs the function from the registers that have been written to `wave`. */
export function lowerMachineFunction(wave: Wave, observer: Observer): void {
  if (wave.machine.fn.blocks.length === 0) throw new Unsupported('a machine function without a body');
  new FunctionLowering(wave, observer).run();
}
