// Gives a generated function of one block physical registers, for the passes that run after register allocation.
import { definition, instruction, mapRegisters, use, withFlags } from '../../amdgpu/assembly/edit.ts';
import { kindOf } from '../../amdgpu/assembly/encoding.ts';
import { findForm } from '../../amdgpu/assembly/forms.ts';
import {
  isVirtual,
  type MirFunction,
  type MirInstruction,
  RegisterFlag,
  type RegisterOperand,
  registersOf,
} from '../../amdgpu/mir.ts';
import type { Random } from '../../core/random.ts';
import { unitsOf } from './physical.ts';
import { ODDS } from './odds.ts';

/** The return address and the stack pointer come next. */
const USABLE_REGISTERS = 30;

/** Undefined if the registers run out. */
export function allocateRegisters(fn: MirFunction, random: Random): MirFunction | undefined {
  const [block] = fn.blocks;
  const lastUse = new Map(block.instructions.flatMap((present, index) => registersOf(present).map(({ name }) => [name, index])));
  const homes = new Map<string, readonly string[]>();
  const busy = new Set(block.liveIns.flatMap(({ name }) => unitsOf(name)));
  const renamable = random.chance(ODDS.renamable) ? RegisterFlag.renamable : 0;

  const place = ({ name, subregister, flags }: RegisterOperand): RegisterOperand => {
    const units = homes.get(name) ?? unitsOf(name);
    const part = subregister ? [units[Number(subregister.slice('sub'.length))]] : units;
    return withFlags(use(`$${part.join('_')}`), flags | (flags & RegisterFlag.implicit ? 0 : renamable));
  };

  /** Often a register that a source has just left, as the allocator prefers. */
  const findHome = (result: RegisterOperand, freed: readonly string[]): string[] | undefined => {
    const kind = kindOf(result, fn.registers)!;
    const count = kind.endsWith('64') ? 2 : 1;
    const free = Array.from({ length: USABLE_REGISTERS / count }, (_, index) =>
      [0, 1].slice(0, count).map((part) => `${kind[0]}gpr${index * count + part}`),
    ).filter((units) => units.every((unit) => !busy.has(unit)));
    return (random.chance(ODDS.reusedRegister) && free.find(([first]) => freed.includes(first))) || free[0];
  };

  const instructions: MirInstruction[] = [];
  for (const [index, old] of block.instructions.entries()) {
    const [source] = old.operands;
    if (old.opcode === 'COPY' && source.kind === 'register' && !isVirtual(source.name)) {
      homes.set(old.defs[0].name, unitsOf(source.name));
      continue;
    }
    const ending = registersOf(old)
      .filter(({ name }) => lastUse.get(name) === index && homes.has(name))
      .flatMap(({ name }) => homes.get(name)!);
    const isTied = findForm(old.opcode)?.tied;
    // Some results are written before every source is read.
    const reusable = isTied || old.opcode === 'REG_SEQUENCE' ? [] : ending;
    for (const unit of reusable) busy.delete(unit);
    for (const result of old.defs) {
      const home = findHome(result, reusable);
      if (!home) return undefined;
      homes.set(result.name, home);
      for (const unit of home) busy.add(unit);
    }
    const placed = mapRegisters(old, (operand) => (isVirtual(operand.name) ? place(operand) : operand));
    if (old.opcode === 'REG_SEQUENCE') {
      instructions.push(
        ...homes
          .get(old.defs[0].name)!
          .map((unit, half) => instruction('COPY', [definition(`$${unit}`)], [placed.operands[2 * half]])),
      );
    } else if (isTied) {
      const addend = findForm(old.opcode)!.slots.lastIndexOf('v32');
      const operands = placed.operands.with(addend, withFlags(placed.defs[0], renamable));
      instructions.push(instruction('COPY', placed.defs, [placed.operands[addend]]), { ...placed, operands });
    } else instructions.push(placed);
    if (reusable !== ending) for (const unit of ending) busy.delete(unit);
  }
  return { ...fn, registers: new Map(), blocks: [{ ...block, instructions }] };
}
