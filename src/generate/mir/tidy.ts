// Brings an edited function into its plainest form.
import { mapRegisters, withoutDeadCode } from '../../amdgpu/assembly/edit.ts';
import {
  allRegistersOf,
  isDef,
  isVirtual,
  type MirFunction,
  type MirInstruction,
  type VirtualRegister,
} from '../../amdgpu/mir.ts';
import { unitsOf, withTrueFlags } from './physical.ts';

/** Registers and blocks are numbered in order, as llc numbers them when it reads the function. */
export function renumbered(fn: MirFunction): MirFunction {
  const places = new Map(fn.blocks.map(({ number }, index) => [number, index]));
  const names = new Map<string, string>();
  const registers = new Map<string, VirtualRegister>();
  const operands = allRegistersOf(fn);
  for (const { name } of operands.filter(isDef).concat(operands)) {
    if (!isVirtual(name) || names.has(name)) continue;
    const { preferred, ...register } = fn.registers.get(name) ?? { class: '_' };
    registers.set(`%${names.size}`, preferred && !isVirtual(preferred) ? { ...register, preferred } : register);
    names.set(name, `%${names.size}`);
  }
  const rename = (old: MirInstruction): MirInstruction => {
    const renamed = mapRegisters(old, (operand) => {
      const name = names.get(operand.name) ?? operand.name;
      return name === operand.name ? operand : { ...operand, name };
    });
    if (!old.operands.some(({ kind }) => kind === 'block')) return renamed;
    return {
      ...renamed,
      operands: renamed.operands.map((operand) =>
        operand.kind === 'block' ? { ...operand, number: places.get(operand.number)! } : operand,
      ),
    };
  };
  const blocks = fn.blocks.map((block, number) => ({
    ...block,
    number,
    instructions: block.instructions.map(rename),
    successors: block.successors?.map((successor) => ({ ...successor, number: places.get(successor.number)! })),
  }));
  const liveIns = fn.liveIns.map(({ name, virtual }) =>
    virtual && names.has(virtual) ? { name, virtual: names.get(virtual) } : { name },
  );
  return { ...fn, registers, liveIns, blocks };
}

function withoutUnusedInputs(fn: MirFunction): MirFunction {
  const named = new Set<string>();
  for (const { name } of allRegistersOf(fn)) for (const unit of unitsOf(name)) named.add(unit);
  const isUsed = ({ name }: { name: string }): boolean =>
    unitsOf(name).length === 0 || unitsOf(name).some((unit) => named.has(unit));
  return {
    ...fn,
    liveIns: fn.liveIns.filter(isUsed),
    blocks: fn.blocks.map((block) => ({ ...block, liveIns: block.liveIns.filter(isUsed) })),
  };
}

export function tidy(fn: MirFunction): MirFunction {
  let result = withTrueFlags(fn);
  for (let pruned = withoutDeadCode(result); pruned !== result; pruned = withoutDeadCode(result)) result = withTrueFlags(pruned);
  return renumbered(withoutUnusedInputs(result));
}
