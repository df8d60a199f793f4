// Which registers and immediates an instruction can encode. These rules are a little stricter than llc's verifier.
import type { Gpu } from '../gpus.ts';
import { isVirtual, type MirFunction, type MirOperand, type RegisterOperand } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { type Form, isField, refusesVector, type Slot, takesImmediate, type ValueKind, widthOfSlot } from './forms.ts';

export type Registers = MirFunction['registers'];
export type DataKind = Exclude<ValueKind, 'mask'>;

/** 0.5, 1, 2 and 4, which need no literal, whatever their sign. */
export const INLINE_FLOATS = [0x3f000000n, 0x3f800000n, 0x40000000n, 0x40800000n];
export const INLINE_HALVES = [0x3800n, 0x3c00n, 0x4000n, 0x4400n];

const KIND_OF_CLASS: Readonly<Record<string, DataKind>> = {
  vgpr_32: 'v32',
  vreg_64: 'v64',
  sgpr_32: 's32',
  sreg_32: 's32',
  sgpr_64: 's64',
  sreg_64: 's64',
};

/** Of one dword, or of an aligned pair. */
function widthOfSubregister(name: string): 32 | 64 | undefined {
  if (/^sub\d+$/.test(name)) return 32;
  return /^sub\d*[02468]_sub\d+$/.test(name) ? 64 : undefined;
}

export const isScalarKind = (kind: DataKind): boolean => kind === 's32' || kind === 's64';

/** Undefined for wider and narrower registers, accumulators and special ones. It cannot tell a lane mask from data. */
export function kindOf({ name, subregister }: RegisterOperand, registers: Registers): DataKind | undefined {
  if (!isVirtual(name)) {
    const match = /^\$([sv])gpr\d+(_[sv]gpr\d+)?$/.exec(name);
    return match ? (`${match[1]}${match[2] ? 64 : 32}` as DataKind) : undefined;
  }
  const registerClass = registers.get(name)?.class ?? '';
  if (subregister === undefined) return KIND_OF_CLASS[registerClass.slice(0, 7)];
  const parts = widthOfSubregister(subregister);
  return parts && /^(?:vreg|sreg|sgpr)_/.test(registerClass) ? (`${registerClass[0]}${parts}` as DataKind) : undefined;
}

/** The narrowest class of that kind, which every operand of the kind accepts. */
export function classOf(kind: ValueKind, gpu: Gpu): string {
  if (kind === 'mask') return gpu.waveSize === 64 ? 'sreg_64_xexec' : 'sreg_32_xm0_xexec';
  if (kind === 'v64') return /^gfx9(?:0a|[45].)$/.test(gpu.name) ? 'vreg_64_align2' : 'vreg_64';
  return { s32: 'sreg_32', s64: 'sreg_64', v32: 'vgpr_32' }[kind];
}

function isInline(value: bigint, slot: Slot): boolean {
  if (value >= -16n && value <= 64n) return true;
  if (slot === 'F16') return value > 0n && value <= 0xffffn && INLINE_HALVES.includes(value & 0x7fffn);
  return slot.endsWith('32') && INLINE_FLOATS.includes(value & 0x7fffffffn);
}

function isLiteral(value: bigint, slot: Slot, form: Form): boolean {
  if (form.anyLiteral) return true;
  // Opcodes extend a literal to 64 bits in different ways, which agree only while its sign bit is clear.
  if (slot.endsWith('64')) return value >= 0n && value < 2n ** 31n;
  if (slot.endsWith('16')) return slot !== 'P16' && value >= 0n && value < 2n ** 15n;
  return value >= -(2n ** 31n) && value < 2n ** 32n;
}

function holdsRegister(slot: Slot, operand: RegisterOperand, registers: Registers, gpu: Gpu): boolean {
  const kind = kindOf(operand, registers);
  if (slot === 'mask') {
    return kind === `s${gpu.waveSize}` && (!isVirtual(operand.name) || /xexec$|^sgpr/.test(registers.get(operand.name)!.class));
  }
  if (kind === undefined || Number(kind.slice(1)) !== widthOfSlot(slot)) return false;
  if (refusesVector(slot)) return isScalarKind(kind);
  return takesImmediate(slot) || !isScalarKind(kind);
}

/** `operands` may be only the first few, or have gaps. */
export function canEncode(form: Form, operands: readonly (MirOperand | undefined)[], registers: Registers, gpu: Gpu): boolean {
  if (operands.length > form.slots.length) return false;
  const literals = new Set<bigint>();
  const scalars = new Set<string>(form.reads.filter((name) => name === '$vcc'));
  for (const [index, slot] of form.slots.entries()) {
    const operand = operands[index];
    if (slot === 'mask') scalars.add('the mask');
    if (operand === undefined) continue;
    if (operand.kind === 'register') {
      if (isField(slot) || form.onlyImmediate || !holdsRegister(slot, operand, registers, gpu)) return false;
      if (slot !== 'mask' && isScalarKind(kindOf(operand, registers)!)) scalars.add(`${operand.name}.${operand.subregister}`);
    } else if (operand.kind !== 'immediate' || !(isField(slot) || takesImmediate(slot))) return false;
    else if (!isField(slot) && !isInline(operand.value, slot)) {
      if (!isLiteral(operand.value, slot, form) || (literals.size > 0 && form.slots.some((other) => other.endsWith('64')))) {
        return false;
      }
      literals.add(operand.value);
    }
  }
  if (literals.size > 1) return false;
  if (rowOf(form.opcode).unit === 'scalar') return true;
  if (literals.size > 0 && gpu.generation < 10 && form.encoding !== 'e32' && !form.anyLiteral) return false;
  const constantBus = gpu.generation >= 10 && !form.narrowBus ? 2 : 1;
  return scalars.size + literals.size <= constantBus;
}
