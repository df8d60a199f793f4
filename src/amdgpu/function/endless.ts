// A loop of one block never ends once the registers that steer it hold what they held before. Running out of steps shows nothing.
import type { Value, Variable } from '../../core/language/program.ts';
import { Ending, ending } from '../../model/calls/events.ts';
import { mismatch, Reason } from '../../model/outcomes.ts';
import type { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, registersOf } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { physical } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Monitor } from '../wave/monitor.ts';
import type { Wave } from '../wave/wave.ts';
import { unitsOf } from './liveness.ts';

const ENDLESS = mismatch(Reason.returnDomain, 'loops for ever');

/** What counters are made of. In an active lane, their results depend on nothing but the registers that they name. */
const COUNTING = /^[SV]_(ADD[3CK]?|SUBB?|DUAL_MOV|SUBREV|CMPK?|ANDN?2?|X?OR|MOVK?|LSHL|CSELECT)_(?!.*(F\d|16|sdwa|dpp))/;

const INDEXING = /GPR_IDX|MOVREL|INDIRECT/;
/** Most loops end sooner, and pay nothing for the comparison. */
const FIRST_TRIP_WATCHED = 16;

function unitsIn(instruction: MirInstruction, areWritten: boolean): string[] {
  return registersOf(instruction).flatMap((operand) => (isDef(operand) === areWritten ? unitsOf(operand.name) : []));
}

const isExec = (unit: string): boolean => unit.startsWith('$exec');

/** Lanes that are off keep their registers, so exec has to be the same for all vector instructions of a trip. */
function keepsExec(body: readonly MirInstruction[]): boolean {
  const first = body.findIndex((each) => rowOf(each.opcode).writesExec === true || unitsIn(each, true).some(isExec));
  return first < 0 || body.slice(first).every(({ opcode }) => opcode.startsWith('S_'));
}

/** The dwords on which, at the branch that ends `body`, all later turns of that branch depend. Undefined unless it only counts. */
function steeringUnits(body: readonly MirInstruction[]): string[] | undefined {
  const namesItsRegisters = (instruction: MirInstruction): boolean =>
    !rowOf(instruction.opcode).calls &&
    !INDEXING.test(instruction.opcode) &&
    !registersOf(instruction).some(({ name }) => isVirtual(name));
  if (!body.every(namesItsRegisters) || !keepsExec(body)) return undefined;
  const steering = new Set([...unitsOf('$exec'), ...unitsIn(body.at(-1)!, false)]);
  for (let known = 0; known < steering.size;) {
    known = steering.size;
    const wanted = new Set(steering);
    for (const instruction of body.toReversed()) {
      const written = unitsIn(instruction, true).filter((unit) => wanted.has(unit));
      if (written.length === 0) continue;
      if (!COUNTING.test(instruction.opcode)) return undefined;
      for (const unit of written) wanted.delete(unit);
      for (const unit of unitsIn(instruction, false)) wanted.add(unit);
    }
    for (const unit of wanted) steering.add(unit);
  }
  return [...steering];
}

/** The state is saved after each power of two of trips, so that any cycle is seen in the end. */
function watchLoop(branch: MirInstruction, units: readonly string[]): Monitor {
  let trips: Variable;
  const watch = (wave: Wave): void => {
    const { b, lanes, registers } = wave;
    const now = lanes.all.map(({ index }) => units.map((unit) => registers.read(physical(unit), index)));
    const saved = now.map((values) => values.map(({ width }) => b.variable(width)));
    const hasChanged = ({ index }: Lane): Value => b.any(...now[index].map((value, at) => b.ne(value, b.get(saved[index][at]))));
    const trip = b.select(rowOf(branch.opcode).branchIf!(wave), b.add(b.get(trips), 1), 0);
    b.set(trips, trip);
    b.when(b.ugt(trip, FIRST_TRIP_WATCHED), () =>
      b.trapIf(b.and(b.eq(lanes.mask(hasChanged), 0), b.ne(b.get(ending.source), Ending.exited)), ENDLESS),
    );
    b.when(b.eq(b.and(trip, b.sub(trip, 1)), 0), () =>
      now.forEach((values, index) => values.forEach((value, at) => b.set(saved[index][at], value))),
    );
  };
  return {
    enter({ b }) {
      trips = b.variable(32, 0);
    },
    before(wave, instruction) {
      if (instruction === branch) watch(wave);
    },
  };
}

/** For a target whose source has run. */
export function endlessLoopMonitors({ fn, survey }: Machine): Monitor[] {
  return survey.instructions.flatMap((instructions, index) => {
    const body = instructions.slice(0, instructions.findIndex(({ opcode }) => rowOf(opcode).branchIf) + 1);
    const branch = body.at(-1);
    const goesBack = branch?.operands.some((operand) => operand.kind === 'block' && operand.number === fn.blocks[index].number);
    const units = goesBack && branch!.opcode.startsWith('S_CBRANCH_') ? steeringUnits(body) : undefined;
    return units ? watchLoop(branch!, units) : [];
  });
}
