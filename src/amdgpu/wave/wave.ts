// One side's wave while its instructions are lowered: operands, exec, SCC and VCC.
import type { PlaceInWave } from '../../model/workgroup/moves.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value, Variable } from '../../core/language/program.ts';
import { choose } from '../../model/values/choice.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import type { Side } from '../../model/setting.ts';
import type { FloatMode } from '../../model/gpu/float-unit.ts';
import type { Machine } from '../machine.ts';
import { isVirtual, type MirInstruction, type MirOperand, RegisterFlag, type RegisterOperand } from '../mir.ts';
import type { OperandType } from '../opcodes/operation.ts';
import { NULL_FILE, part, physical, type RegisterPlace, subregister } from '../registers.ts';
import { immediateValue } from './immediates.ts';
import { type Lane, laneAt, type Lanes } from './lanes.ts';
import type { WaveMemory } from './memory.ts';
import type { Monitor } from './monitor.ts';
import { RegisterFile } from './register-file.ts';
import type { Trace } from './trace.ts';

export interface WaveOptions {
  readonly side: Side;
  readonly machine: Machine;
  readonly lanes: Lanes;
  readonly memory: WaveMemory;
  readonly trace?: Trace;
  /** What a call does depends on what the code is compared with. */
  readonly call?: (wave: Wave, instruction: MirInstruction) => void;
  readonly monitors?: readonly Monitor[];
  /** Undefined physical registers hold what was last written to them, as they do when the code runs. */
  readonly staleRegisters?: boolean;
  /** Says what to take as written although the GPU cannot encode it: a 64-bit immediate, or something that has a name. */
  readonly excuses: (oddity: bigint | string) => boolean;
}

const SCC = physical('$scc');
const ANY_WIDTH = /^\$(scc|sgpr_null|src_)/;

export class Wave {
  readonly b: Builder;
  readonly options: WaveOptions;
  readonly side: Side;
  readonly machine: Machine;
  readonly lanes: Lanes;
  /** Lanes at fixed positions that hold spilled scalars. They take part only while exec is a constant. */
  readonly spillLanes: readonly Lane[];
  readonly registers: RegisterFile;
  /** Stands for the wave in scalar instructions. */
  readonly scalar: Lane;
  readonly execPlace: RegisterPlace;
  readonly vccPlace: RegisterPlace;
  /** Code may change it for a few instructions, within one block. */
  mode: FloatMode;
  /** In the GPR index mode, the operands that M0 is added to: a bit for each of three sources, and one for the result. */
  indexedOperands = 0;
  /** Set from gfx12's signal of a barrier until the wait for it. */
  readonly hasSignalled: Variable;
  #checkedExec: Value | undefined;

  constructor(b: Builder, options: WaveOptions) {
    const { side, machine, lanes } = options;
    this.b = b;
    this.options = options;
    this.side = side;
    this.machine = machine;
    this.mode = machine.mode;
    this.lanes = lanes;
    this.hasSignalled = b.variable(1);
    this.scalar = lanes.all[0];
    this.spillLanes = lanes.whole
      ? []
      : machine.survey.spillLanes.map((position, index) =>
          laneAt(b, machine.waveSize, lanes.all.length + index, constant(32, position), TRUE),
        );
    this.registers = new RegisterFile(b, side, machine.survey.isSettled);
    this.execPlace = part(physical('$exec'), 0, machine.waveSize);
    this.vccPlace = part(physical('$vcc'), 0, machine.waveSize);
    this.registers.write(physical('$exec'), 0, b.zext(lanes.entryExec, 64), TRUE);
  }

  get exec(): Value {
    return this.registers.read(this.execPlace, 0);
  }
  set exec(mask: Value) {
    this.writePlace(this.execPlace, this.scalar, mask);
  }
  get scc(): Value {
    return this.registers.read(SCC, 0);
  }
  set scc(bit: Value) {
    this.registers.write(SCC, 0, bit, TRUE);
  }
  get vcc(): Value {
    return this.registers.read(this.vccPlace, 0);
  }

  /** Of the running lane, where the whole wave runs. */
  get placeInWave(): PlaceInWave {
    return { position: this.scalar.position, size: this.machine.waveSize, generation: this.machine.gpu.generation };
  }

  isActive(lane: Lane): Value {
    return this.machine.survey.writesExec ? this.lanes.bitOf(this.exec, lane) : lane.live;
  }

  lanesOf(place: RegisterPlace): readonly Lane[] {
    return place.vector ? this.lanes.all : [this.scalar];
  }

  /** Spilled scalars move, and their addresses are computed, only while exec is set to a constant for that purpose. */
  get movedLanes(): readonly Lane[] {
    return this.spillLanes.length > 0 && this.exec.bits !== undefined ? this.everyLane : this.lanes.all;
  }

  get everyLane(): readonly Lane[] {
    return [...this.lanes.all, ...this.spillLanes];
  }

  /** Call this where a lane that is not followed could affect the others, if it were switched on. */
  requireFollowedLanes(): void {
    const exec = this.exec;
    if (exec !== this.#checkedExec) undecidedIf(this.b, this.lanes.exceeds(exec), 'lanes that were off at entry are switched on');
    this.#checkedExec = exec;
  }

  undefinedBits(width: number): Value {
    return choose(this.b, this.side, width);
  }

  keepsStaleBits({ name }: RegisterOperand): boolean {
    return this.options.staleRegisters === true && !isVirtual(name);
  }

  place(operand: RegisterOperand): RegisterPlace {
    const whole = this.machine.placeOf(operand.name);
    return operand.subregister ? subregister(whole, operand.subregister) : whole;
  }

  /** All the bits that the operand names. */
  readRegister(operand: RegisterOperand, lane: Lane): Value {
    const place = this.place(operand);
    if (operand.flags & RegisterFlag.undef && !this.keepsStaleBits(operand)) return this.undefinedBits(place.width);
    return this.registers.read(place, lane.index);
  }

  /** A source of the given type. A 16-bit one keeps the other half of its register or literal, for op_sel to pick. */
  readUnselected(operand: MirOperand, type: OperandType, lane: Lane): Value {
    if (operand.kind === 'immediate') return immediateValue(this, operand.value, type);
    if (operand.kind !== 'register') return this.b.zext(this.options.memory.addressOf(operand), Math.max(type.width, 32));
    const value = this.readRegister(operand, lane);
    return type.width < 32 && value.width === 32 ? value : this.readAs(operand, value, type.width);
  }

  /** Fits what was read from a register to the width that is asked for. */
  readAs(operand: RegisterOperand, value: Value, width: number): Value {
    if (value.width === width || ANY_WIDTH.test(operand.name)) return this.b.zext(value, width);
    // True16 code passes a half for 32 bits when the other half does not matter.
    if (value.width === 16 && width === 32) return this.b.concat(this.undefinedBits(16), value);
    throw this.wrongWidth(operand, width);
  }

  read(operand: MirOperand, type: OperandType, lane: Lane): Value {
    return this.b.zext(this.readUnselected(operand, type, lane), type.width);
  }

  readScalar(operand: MirOperand, type: OperandType): Value {
    if (operand.kind === 'register' && this.place(operand).vector) throw new Unsupported('a vector register as a scalar operand');
    return this.read(operand, type, this.scalar);
  }

  readMask(operand: MirOperand): Value {
    return this.readScalar(operand, { kind: 'b', width: this.machine.waveSize });
  }

  wrongWidth(operand: RegisterOperand, width: number): Unsupported {
    const { gpu, waveSize } = this.machine;
    return new Unsupported(
      `a register of ${this.place(operand).width} bits as an operand of ${width} (${gpu.name}, wave${waveSize})`,
    );
  }

  /** Where exec never changes, no one reads a lane that is off, so it need not be kept. */
  writes(lane: Lane): Value {
    return this.machine.survey.writesExec || this.lanes.whole ? this.isActive(lane) : TRUE;
  }

  writePlace(
    place: RegisterPlace,
    lane: Lane,
    value: Value | undefined,
    enabled = place.vector ? this.writes(lane) : TRUE,
  ): void {
    this.registers.write(place, lane.index, value, enabled);
    if (value) this.options.trace?.wrote(place, lane, value, this.b.and(enabled, lane.live), this);
  }

  /** A vector register is written only if the lane is active. With no value, it becomes undefined. */
  write(def: RegisterOperand, lane: Lane, value: Value | undefined, enabled?: Value): void {
    const place = this.place(def);
    if (value && value.width !== place.width && place.file !== NULL_FILE) throw this.wrongWidth(def, value.width);
    if (def.subregister && def.flags & RegisterFlag.undef) {
      this.writePlace(this.machine.placeOf(def.name), lane, undefined, enabled);
    }
    this.writePlace(place, lane, value, enabled);
  }

  writeScalar(def: RegisterOperand, value: Value): void {
    if (this.place(def).vector) throw new Unsupported('a vector register as a scalar result');
    this.write(def, this.scalar, value);
  }

  /** Sets the bits of the active lanes for which `flags` holds, and clears all others. */
  laneMask(flags: readonly Value[]): Value {
    this.requireFollowedLanes();
    return this.lanes.mask((lane) => this.b.and(this.isActive(lane), flags[lane.index]));
  }
}
