// Writes valid machine instructions at one point of a function, for the generator and for mutations alike.
import { definition, immediate, instruction, moveOpcode, use } from '../../amdgpu/assembly/edit.ts';
import { canEncode, classOf, type DataKind } from '../../amdgpu/assembly/encoding.ts';
import {
  findForm,
  type Form,
  isField,
  refusesVector,
  type Slot,
  takesImmediate,
  type ValueKind,
  widthOfSlot,
} from '../../amdgpu/assembly/forms.ts';
import type { Gpu } from '../../amdgpu/gpus.ts';
import type { MirFunction, MirInstruction, MirOperand, RegisterOperand, VirtualRegister } from '../../amdgpu/mir.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { readMemoryOperand } from '../../amdgpu/syntax/operands.ts';
import { toSigned } from '../../core/integer/bits.ts';
import { Random } from '../../core/random.ts';
import { drawConstant, drawField } from './constants.ts';
import { unitsNamedIn } from './physical.ts';
import { ODDS } from './odds.ts';

export interface Value {
  readonly name: string;
  readonly kind: ValueKind | 'global' | 'local';
}

/** Probabilities that stay the same for many programs. */
export interface Habits {
  /** That a source is a constant. */
  readonly constants: number;
  /** That a constant or a value arrives through a copy, a subregister or a REG_SEQUENCE. */
  readonly detours: number;
  readonly modifiers: number;
  /** That a source which could be in either bank is scalar. */
  readonly scalars: number;
}

export interface Workshop {
  readonly random: Random;
  readonly gpu: Gpu;
  readonly llvmVersion?: number;
  readonly habits: Habits;
}

const MAX_ARGUMENTS = 12;
const ADDRESS_KINDS = { global: 'v64', local: 'v32' } as const;
const HALVES = ['sub0', 'sub1'];
const narrow = (kind: DataKind): DataKind => `${kind[0]}32` as DataKind;
const wide = (kind: DataKind): DataKind => `${kind[0]}64` as DataKind;

function accessOf({ opcode, slots, accessBits: bits }: Form): string {
  return `(${rowOf(opcode).loads ? 'load' : 'store'} (s${bits}), ${bits === 64 ? 'align 4, ' : ''}addrspace ${slots[0] === 'global' ? 1 : 3})`;
}

export class Draft {
  readonly shop: Workshop;
  readonly registers: Map<string, VirtualRegister>;
  /** Where instructions go. */
  code: MirInstruction[] = [];
  /** What may be read here, oldest first. */
  values: Value[] = [];
  /** Whether `$scc` and `$vcc` hold something. */
  readonly conditions = new Set<string>();
  /** The values that nothing reads yet. */
  readonly unread = new Set<string>();
  /** Copies of the arguments that were added, which belong at the top of the function. */
  readonly #prologue: MirInstruction[] = [];
  readonly #arguments: Value[] = [];
  /** The physical registers that are in use, such as `vgpr0`. */
  readonly #taken: Set<string>;
  readonly #constants: bigint[] = [];
  #nextRegister = 0;

  /** With a function, the draft adds to that. */
  constructor(shop: Workshop, fn?: MirFunction) {
    this.shop = shop;
    this.registers = new Map(fn?.registers);
    this.#taken = fn ? unitsNamedIn(fn) : new Set();
  }

  /** For edits that leave nothing to chance. */
  static plain(fn: MirFunction, gpu: Gpu): Draft {
    return new Draft({ random: new Random(0), gpu, habits: { constants: 0, detours: 0, modifiers: 0, scalars: 0 } }, fn);
  }

  /** The function with the registers and the arguments that the draft has added. */
  finish(fn: MirFunction): MirFunction {
    const [entry] = fn.blocks;
    const liveIns = [
      ...entry.liveIns,
      ...this.#prologue.map(({ operands }) => ({ name: (operands[0] as RegisterOperand).name })),
    ];
    const instructions = [...this.#prologue, ...entry.instructions];
    return { ...fn, registers: this.registers, blocks: fn.blocks.with(0, { ...entry, liveIns, instructions }) };
  }

  fresh(kind: ValueKind): string {
    while (this.registers.has(`%${this.#nextRegister}`)) this.#nextRegister++;
    const name = `%${this.#nextRegister}`;
    this.registers.set(name, { class: classOf(kind, this.shop.gpu) });
    return name;
  }

  /** Appends an instruction whose results later ones may read, and returns the first. */
  emit(
    opcode: string,
    kinds: readonly ValueKind[],
    operands: readonly MirOperand[],
    implicit?: readonly RegisterOperand[],
  ): RegisterOperand {
    const results = kinds.map((kind) => ({ name: this.fresh(kind), kind }));
    this.append(
      instruction(
        opcode,
        results.map(({ name }) => definition(name)),
        operands,
        implicit,
      ),
    );
    const resultClass = findForm(opcode)?.resultClass;
    if (resultClass) this.registers.set(results[0].name, { class: resultClass });
    for (const result of results) {
      this.values.push(result);
      this.unread.add(result.name);
    }
    return use(results[0]?.name ?? '$noreg');
  }

  append(added: MirInstruction): void {
    const form = findForm(added.opcode);
    this.code.push(form?.family === 'memory' ? { ...added, memory: [readMemoryOperand(accessOf(form))] } : added);
    for (const operand of added.operands) if (operand.kind === 'register') this.unread.delete(operand.name);
    for (const name of form?.writes ?? []) this.conditions.add(name);
  }

  /** Emits the form with whatever its operands need. A given operand is used if it can be encoded, and copied if not. */
  apply(form: Form, given: readonly (MirOperand | undefined)[] = []): RegisterOperand {
    return this.emit(form.opcode, form.defs, this.operandsFor(form, given));
  }

  operandsFor(form: Form, given: readonly (MirOperand | undefined)[] = []): MirOperand[] {
    const { random, gpu } = this.shop;
    const operands = new Array<MirOperand>(form.slots.length);
    // Either source may be the one that gets the only literal or scalar register.
    for (const index of random.chance(0.5) ? form.slots.keys() : [...form.slots.keys()].reverse()) {
      const slot = form.slots[index];
      operands[index] = given[index] ?? this.#source(slot, form);
      if (canEncode(form, operands, this.registers, gpu)) continue;
      const kind = `${refusesVector(slot) ? 's' : 'v'}${widthOfSlot(slot)}` as DataKind;
      operands[index] = form.onlyImmediate ? immediate(this.drawConstant(slot)) : this.materialize(kind, operands[index]);
    }
    if (form.reads.includes('$scc') && (!this.conditions.has('$scc') || random.chance(ODDS.compareBeforeSelect)))
      this.compareScalars();
    if (form.reads.includes('$vcc') && !this.conditions.has('$vcc')) this.apply(findForm('V_CMP_LT_U32_e32')!);
    return operands;
  }

  compareScalars(): void {
    this.apply(findForm(`S_CMP_${this.shop.random.pick(['EQ_U32', 'LG_U32', 'LT_I32', 'GT_U32'])}`)!);
  }

  #source(slot: Slot, form: Form): MirOperand {
    const { random, habits, gpu, llvmVersion } = this.shop;
    if (isField(slot)) {
      const mayBeSet = gpu.generation >= 8 || form.family === 'float';
      return immediate(drawField(slot, mayBeSet && random.chance(habits.modifiers), random, llvmVersion));
    }
    if (slot === 'mask' || slot === 'global' || slot === 'local') return this.value(slot);
    const isScalar = refusesVector(slot) || (takesImmediate(slot) && random.chance(habits.scalars));
    const kind = `${isScalar ? 's' : 'v'}${widthOfSlot(slot)}` as DataKind;
    if (!random.chance(habits.constants)) return this.data(kind);
    const constant = this.drawConstant(slot);
    return takesImmediate(slot) && random.chance(ODDS.foldedConstant) ? immediate(constant) : this.constant(kind, constant);
  }

  /** A program repeats its constants, since many folds look for equal ones. */
  drawConstant(slot: Slot): bigint {
    const { random } = this.shop;
    if (this.#constants.length > 0 && random.chance(ODDS.repeatedConstant))
      return toSigned(widthOfSlot(slot), random.pick(this.#constants));
    this.#constants.push(drawConstant(slot, random));
    return this.#constants.at(-1)!;
  }

  /** A new register of that kind with the operand's value. */
  materialize(kind: DataKind, operand: MirOperand): RegisterOperand {
    return this.emit(operand.kind === 'immediate' ? moveOpcode(kind, operand.value) : 'COPY', [kind], [operand]);
  }

  sequence(kind: DataKind, parts: readonly MirOperand[]): RegisterOperand {
    return this.emit(
      'REG_SEQUENCE',
      [kind],
      parts.flatMap((part, index) => [part, { kind: 'subregister', name: HALVES[index] }]),
    );
  }

  /** A register that holds the value, by one of the routes along which immediates are folded. */
  constant(kind: DataKind, value: bigint): RegisterOperand {
    const { random, habits } = this.shop;
    if (!random.chance(habits.detours)) return this.materialize(kind, immediate(value));
    const route = random.below(4);
    if (route === 0) return this.materialize(kind, this.constant(random.pick([kind, `s${kind.slice(1)}` as DataKind]), value));
    if (kind.endsWith('64')) {
      return this.sequence(
        kind,
        [value, value >> 32n].map((half) => this.constant(narrow(kind), toSigned(32, half))),
      );
    }
    if (route > 1) return this.detour(kind, this.constant(kind, value));
    const [side, other] = [random.below(2), this.drawConstant('I32')];
    const [low, high] = side === 0 ? [value, other] : [other, value];
    return use(this.materialize(wide(kind), immediate((high << 32n) | (low & 0xffffffffn))).name, HALVES[side]);
  }

  /** The same 32 bits, as one half of a REG_SEQUENCE. */
  detour(kind: DataKind, operand: RegisterOperand): RegisterOperand {
    const { random } = this.shop;
    const side = random.below(2);
    const other = random.chance(0.5) ? this.data(kind) : this.materialize(kind, immediate(this.drawConstant('I32')));
    return use(this.sequence(wide(kind), side === 0 ? [operand, other] : [other, operand]).name, HALVES[side]);
  }

  /** A value of that kind, perhaps made of parts of others. */
  data(kind: DataKind): RegisterOperand {
    const { random, habits } = this.shop;
    const hasWide = this.values.some((value) => value.kind === wide(kind));
    if (kind.endsWith('32') && hasWide && random.chance(ODDS.halfOfWide))
      return use(this.value(wide(kind)).name, random.pick(HALVES));
    if (!random.chance(habits.detours / 2)) return this.value(kind);
    if (kind[0] === 'v' && random.chance(ODDS.detourFromScalar))
      return this.materialize(kind, this.value(`s${kind.slice(1)}` as DataKind));
    if (kind.endsWith('32')) {
      return random.chance(0.5) ? this.detour(kind, this.value(kind)) : this.materialize(kind, this.value(kind));
    }
    return this.sequence(kind, random.shuffled([this.data(narrow(kind)), this.constant(narrow(kind), this.drawConstant('I32'))]));
  }

  /** Most often the newest of its kind, so that instructions form chains. */
  value(kind: Value['kind']): RegisterOperand {
    const { random } = this.shop;
    const local = this.values.filter((value) => value.kind === kind);
    const unread = local.filter(({ name }) => this.unread.has(name));
    if (unread.length > 0 && random.chance(ODDS.newestValue)) return use(unread.at(-1)!.name);
    const all = [...this.#arguments.filter((value) => value.kind === kind), ...local];
    const wantsAnother = random.chance(0.5 / (all.length + 1)) && this.#arguments.length < MAX_ARGUMENTS;
    if (all.length > 0 && !wantsAnother) return use(random.pick(all).name);
    if (kind !== 'mask') return this.argument(kind);
    return this.apply(findForm(`V_CMP_${random.pick(['LT_U32', 'GT_I32', 'NE_U32', 'EQ_U32'])}_e64`)!, [this.value('v32')]);
  }

  argument(kind: Exclude<Value['kind'], 'mask'>): RegisterOperand {
    const held = kind === 'global' || kind === 'local' ? ADDRESS_KINDS[kind] : kind;
    const count = widthOfSlot(held) / 32;
    const unitsFrom = (first: number): string[] => Array.from({ length: count }, (_, index) => `${held[0]}gpr${first + index}`);
    let first = 0;
    while (unitsFrom(first).some((unit) => this.#taken.has(unit))) first += count;
    for (const unit of unitsFrom(first)) this.#taken.add(unit);
    const name = this.fresh(held);
    this.#prologue.push(instruction('COPY', [definition(name)], [use(`$${unitsFrom(first).join('_')}`)]));
    this.#arguments.push({ name, kind });
    return use(name);
  }
}
