// A call instruction: what it hands to its callee, and what any callee may do to the caller's registers and stack.
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { observeMemory } from '../../model/calls/events.ts';
import { ALL_REACHABLE } from '../../model/memory/visible.ts';
import { Fill, stamp, worldStamp } from '../../model/memory/words.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import type { Side } from '../../model/setting.ts';
import { input, rare, UNIFORM } from '../../model/values/inputs.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { keepingOf, SCALARS } from '../convention/preserved.ts';
import { unitsOf } from '../function/liveness.ts';
import { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, RegisterFlag, type RegisterOperand, registersOf } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { QWORD } from '../opcodes/operation.ts';
import { OperandReader } from '../opcodes/vector-encoding.ts';
import { physical } from '../registers.ts';
import { STACK_ALIGNMENT, stackPointerOf } from '../wave/frame.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';

export function calleeNamedBy({ operands }: MirInstruction): string | undefined {
  return operands.find((operand) => operand.kind === 'global')?.name;
}

function physicalUnits({ survey }: Machine, which: (operand: RegisterOperand) => boolean): Set<string> {
  const operands = survey.all.flatMap(registersOf).filter((operand) => !isVirtual(operand.name) && which(operand));
  return new Set(operands.flatMap(({ name }) => unitsOf(name)));
}

export class CallSite {
  readonly #wave: Wave;
  readonly #instruction: MirInstruction;
  /** The callee, if the call names it. */
  readonly name: string | undefined;
  readonly address: Value;
  readonly isTail: boolean;
  /** The 32-bit registers that it says the callee reads, and those that it says the callee answers in. */
  readonly uses: readonly string[];
  readonly results: readonly string[];
  /** Those that it names as `undef`. */
  readonly unset: readonly string[];

  constructor(wave: Wave, instruction: MirInstruction) {
    this.#wave = wave;
    this.#instruction = instruction;
    this.name = calleeNamedBy(instruction);
    this.address = wave.readScalar(new OperandReader(instruction).operand(), QWORD);
    this.isTail = rowOf(instruction.opcode).ends !== undefined;
    const registers = instruction.implicit.filter(({ name }) => /^\$[sva]gpr\d/.test(name));
    const isUse = ({ flags }: RegisterOperand): boolean => !(flags & (RegisterFlag.def | RegisterFlag.undef));
    this.uses = registers.filter(isUse).flatMap(({ name }) => unitsOf(name));
    this.unset = registers.filter((operand) => !isDef(operand) && !isUse(operand)).flatMap(({ name }) => unitsOf(name));
    this.results = registers.filter(isDef).flatMap(({ name }) => unitsOf(name));
  }

  /** Passes that are still to come keep only what the call says it uses. */
  read(register: string, lane: Lane): Value {
    const wave = this.#wave;
    const isFinished = wave.machine.stage === 'lowered' && (wave.side.role === 'target' || !this.unset.includes(register));
    const isKept = isFinished || this.uses.includes(register);
    return isKept ? wave.registers.read(physical(register), lane.index) : wave.undefinedBits(32);
  }

  get #stackPointer(): Value {
    return this.#wave.registers.read(physical(stackPointerOf(this.#wave.machine)), 0);
  }

  /** Where the callee's stack starts, in bytes of one lane. A tail call hands on the caller's own. */
  get stack(): Value {
    const { b, machine, options } = this.#wave;
    if (this.isTail && machine.stage !== 'lowered') return options.memory.frame!.base;
    return b.lshr(this.#stackPointer, Math.log2(machine.stackScale));
  }

  /** The callee's own code, if it is there, is finished, and calls nothing. Then what it touches is known. */
  get #leafCallee(): Machine | undefined {
    const { module } = this.#wave.machine;
    if (!this.name || !module.functions.has(this.name)) return undefined;
    const opcodes = module.functions
      .get(this.name)!
      .blocks.flatMap(({ instructions }) => instructions.map(({ opcode }) => opcode));
    if (opcodes.some((opcode) => rowOf(opcode).unmodelled || rowOf(opcode).calls)) return undefined;
    const callee = new Machine(module, this.name, { gpu: this.#wave.machine.gpu.name });
    return callee.stage === 'lowered' ? callee : undefined;
  }

  /** The callee has a frame of its own from the stack pointer up, and may overwrite its arguments. */
  overwriteStack(): void {
    const wave = this.#wave;
    const { b, side, machine, options } = wave;
    if (this.isTail || this.#leafCallee?.fn.stack.length === 0) return;
    const isMisaligned = b.ne(b.and(this.#stackPointer, STACK_ALIGNMENT * machine.stackScale - 1), 0);
    undefinedIf(b, side, isMisaligned, 'makes a call with a stack pointer that is not aligned');
    const draw = (name: string, width: number): Value =>
      b.zext(input(b, side.setting, name, width, UNIFORM, constant(64, 0)), 32);
    const [junk, offset] = [draw("junk in a callee's frame", 32), b.shl(draw("slot in a callee's frame", 4), 2)];
    // However far up the caller has left something, a callee's frame may reach it.
    const farthest = b.umax(this.stack, b.and(b.get(options.memory.highestStore!), -4));
    for (const lane of wave.lanes.all) {
      const access = { space: 'private', lane, enabled: wave.isActive(lane) } as const;
      for (const address of [this.stack, b.add(this.stack, offset), farthest]) options.memory.store(access, address, junk);
    }
  }

  #clobbers(convention: string | undefined): (register: string) => boolean {
    const { machine, side } = this.#wave;
    const mask = this.#instruction.operands.find((operand) => operand.kind === 'other')?.text ?? '';
    const followed = convention ?? (mask.includes('si_gfx') ? 'amdgpu_gfx' : undefined);
    const isFree = (register: string): boolean => {
      const keeping = keepingOf(machine, followed, register);
      return keeping === 'clobbered' || (keeping === 'doubtful' && side.policy.mayDoMore);
    };
    const callee = this.#leafCallee;
    if (callee) {
      const written = physicalUnits(callee, isDef);
      return (register) => isFree(register) && written.has(register);
    }
    const spared = new Set(mask.startsWith('CustomRegMask') ? mask.match(/\$\w+/g) : []);
    return (register) => isFree(register) && !spared.has(register);
  }

  /** Makes undefined what the callee need not keep, in the lanes that call it. */
  clobberRegisters(convention: string | undefined): void {
    const wave = this.#wave;
    if (this.isTail) return;
    const read = physicalUnits(wave.machine, (operand) => !isDef(operand));
    const lost = [...read].filter(this.#clobbers(convention));
    // The call itself writes the address that the callee returns to.
    const returnAddress = this.#instruction.defs.filter(({ name }) => !isVirtual(name)).flatMap(({ name }) => unitsOf(name));
    // A function of the graphics convention must keep what a callee of another need not.
    const owed = wave.machine.ir?.convention === 'amdgpu_gfx' ? SCALARS.filter(this.#clobbers(convention)) : [];
    for (const place of [...new Set([...lost, ...returnAddress, ...owed])].map(physical)) {
      for (const lane of wave.lanesOf(place)) wave.writePlace(place, lane, undefined);
    }
  }
}

const callsThatWrote = { source: globalVariable(64), target: globalVariable(64) };

export function hasCalleeWritten(b: Builder): Value {
  return b.ne(b.get(callsThatWrote.source), 0);
}

/** The callee reads all the memory that others can see and, if it `writes`, at times puts something new there. */
export function shareMemoryWithCallee(b: Builder, side: Side, key: Value, writes: boolean): void {
  observeMemory(b, side, ALL_REACHABLE);
  if (!writes) return;
  b.when(input(b, side.setting, 'callee writes', 1, rare(2), key), () => {
    b.set(worldStamp[side.role], stamp(b, b.add(b.increment(callsThatWrote[side.role]), 1), Fill.input));
  });
}
