// Which registers are still to be read at each instruction, and so which `dead` and `killed` flags are untrue.
import { memoByText } from '../../support/memo.ts';
import type { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, RegisterFlag, type RegisterOperand, registersOf } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { dwordNames, findPhysical, physical, type RegisterPlace } from '../registers.ts';
import { flowOf, isPhi } from '../syntax/flow.ts';

/** A virtual register as a whole, or the dwords of a physical one. */
export const unitsOf = memoByText((name): readonly string[] => {
  const place = findPhysical(name);
  if (place) return dwordNames(place);
  return isVirtual(name) ? [name] : [];
});

const isRead = (operand: RegisterOperand): boolean => !isDef(operand) && !(operand.flags & RegisterFlag.undef);
const isWhole = ({ name, subregister }: RegisterOperand): boolean => !subregister && findPhysical(name)?.width !== 16;

/** An implicit use of a tuple only keeps its parts alive, some of which may hold nothing. */
function readsOf(instruction: MirInstruction): RegisterOperand[] {
  const { implicit } = instruction;
  return registersOf(instruction).filter(
    (operand) => isRead(operand) && !(implicit.includes(operand) && unitsOf(operand.name).length > 1 && /gpr/.test(operand.name)),
  );
}

function stepBack(live: Set<string>, instruction: MirInstruction, isFollowed: (unit: string) => boolean): void {
  if (rowOf(instruction.opcode).clobbersScc) live.delete('$scc');
  for (const operand of registersOf(instruction)) {
    if (isDef(operand) && (isWhole(operand) || !isVirtual(operand.name)))
      for (const unit of unitsOf(operand.name)) live.delete(unit);
  }
  if (rowOf(instruction.opcode).isDebug || isPhi(instruction)) return;
  for (const { name } of readsOf(instruction)) for (const unit of unitsOf(name)) if (isFollowed(unit)) live.add(unit);
}

function passedToPhis(instructions: readonly MirInstruction[], predecessor: number): string[] {
  return instructions.filter(isPhi).flatMap(({ operands }) => {
    const value = operands[operands.findIndex((operand) => operand.kind === 'block' && operand.number === predecessor) - 1];
    return value?.kind === 'register' && isRead(value) ? value.name : [];
  });
}

/** Shows `visit` each instruction with the followed units that are read after it. Returns those that are read from the entry. */
export function followLiveness(
  { fn, survey }: Machine,
  isFollowed: (unit: string) => boolean,
  visit?: (instruction: MirInstruction, live: ReadonlySet<string>) => void,
): ReadonlySet<string> {
  const { successors } = flowOf(fn);
  const atStart = fn.blocks.map(() => new Set<string>());
  const sweep = (show?: typeof visit): boolean => {
    let grew = false;
    for (let index = fn.blocks.length - 1; index >= 0; index--) {
      const live = new Set(successors[index].flatMap((next) => [...atStart[next]]));
      for (const next of successors[index]) {
        for (const name of passedToPhis(survey.instructions[next], fn.blocks[index].number)) if (isFollowed(name)) live.add(name);
      }
      for (const instruction of survey.instructions[index].toReversed()) {
        // The head of a bundle only repeats the operands of its members.
        if (instruction.bundled) continue;
        show?.(instruction, live);
        stepBack(live, instruction, isFollowed);
      }
      grew ||= live.size > atStart[index].size;
      atStart[index] = live;
    }
    return grew;
  };
  let isUnsettled = successors.some((targets, from) => targets.some((to) => to <= from));
  while (isUnsettled) isUnsettled = sweep();
  sweep(visit);
  return atStart[0];
}

/** The registers with the flag that the function reads again, by instruction. llc keeps no track of exec. */
export function untrueFlags(machine: Machine, flag: number): Map<MirInstruction, string[]> {
  const flagged = (instruction: MirInstruction): string[] => {
    const marked = registersOf(instruction).filter((operand) => operand.flags & flag && isWhole(operand));
    const units = marked.flatMap(({ name }) => (/^\$(exec|sgpr_null)/.test(name) ? [] : unitsOf(name)));
    const written =
      units.length > 0 ? registersOf(instruction).filter((operand) => isDef(operand) && !(operand.flags & flag)) : [];
    const given = units.filter((unit) => !written.some(({ name }) => unitsOf(name).includes(unit)));
    return flag === RegisterFlag.dead && rowOf(instruction.opcode).clobbersScc ? [...given, '$scc'] : given;
  };
  const candidates = new Map<MirInstruction, string[]>();
  for (const instruction of machine.survey.all) {
    const units = flagged(instruction);
    if (units.length > 0) candidates.set(instruction, units);
  }
  const untrue = new Map<MirInstruction, string[]>();
  if (candidates.size === 0) return untrue;
  const followed = new Set([...candidates.values()].flat());
  followLiveness(
    machine,
    (unit) => followed.has(unit),
    (instruction, live) => {
      const read = candidates.get(instruction)?.filter((unit) => live.has(unit));
      if (read?.length) untrue.set(instruction, read);
    },
  );
  return untrue;
}

const lostByMachine = new WeakMap<Machine, Map<MirInstruction, RegisterPlace[]>>();

/**
 * What is undefined after an instruction although it is read later: a result that is marked `dead`, which a pass may drop,
 * and SCC after a pseudo that overwrites it. Finished code does what the hardware does, whatever its flags say.
 */
export function lostValues(machine: Machine): ReadonlyMap<MirInstruction, readonly RegisterPlace[]> {
  let lost = lostByMachine.get(machine);
  if (!lost) {
    lost = new Map();
    for (const [instruction, units] of untrueFlags(machine, RegisterFlag.dead)) {
      const placeOf = (unit: string): RegisterPlace => (isVirtual(unit) ? machine.placeOf(unit) : physical(unit));
      if (machine.stage !== 'lowered' || rowOf(instruction.opcode).clobbersScc) lost.set(instruction, units.map(placeOf));
    }
    lostByMachine.set(machine, lost);
  }
  return lost;
}
