// Without flat scratch, private memory lies behind a buffer descriptor. The simulator has no other place for that memory,
// so it only makes sure that each access, and each callee, gets the right descriptor.
import { constant, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import { unitsOf } from '../function/liveness.ts';
import { type Machine, roleOf } from '../machine.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { scratchDescriptorOf } from '../opcodes/memory/addressing.ts';
import { physical } from '../registers.ts';
import type { Monitor } from '../wave/monitor.ts';
import type { Wave } from '../wave/wave.ts';
import { callersValue, returnsToCaller, writtenBy } from './contract.ts';
import type { Entry } from './entry.ts';
import { declaredLiveIns } from './live-ins.ts';

const PASSED_IN = '$sgpr0_sgpr1_sgpr2_sgpr3';

function descriptorUsedBy(machine: Machine, instruction: MirInstruction): string | undefined {
  if (!rowOf(instruction.opcode).calls) return scratchDescriptorOf(machine, instruction);
  return instruction.implicit.some(({ name }) => name === PASSED_IN) ? PASSED_IN : undefined;
}

const onEntry = (wave: Wave, entry: Entry, register: string): Value =>
  wave.b.join(unitsOf(register).map((unit) => callersValue(wave, entry, unit, undefined, TRUE)));

function ofFunction(machine: Machine, entry: Entry, used: readonly string[]): ((wave: Wave) => Value) | undefined {
  const written = writtenBy(machine);
  const mayDiffer = used.some((name) => name !== PASSED_IN) || unitsOf(PASSED_IN).some((unit) => written.has(unit));
  return mayDiffer && machine.survey.all.some(returnsToCaller) ? (wave) => onEntry(wave, entry, PASSED_IN) : undefined;
}

/** A kernel adds its wave's offset to the base, which the runtime passes or else the loader fills in. */
function ofKernel(machine: Machine, entry: Entry): ((wave: Wave) => Value) | undefined {
  const { privateSegmentBuffer, privateSegmentWaveByteOffset } = machine.fn.info.argumentInfo ?? {};
  const [shared, offset] = [privateSegmentBuffer?.reg, privateSegmentWaveByteOffset?.reg];
  if (!machine.compiled || roleOf(machine.ir) !== 'kernel' || !offset || !declaredLiveIns(machine).has(offset)) return undefined;
  if (!shared && /amdpal|mesa3d/.test(machine.module.triple ?? '')) return undefined;
  return (wave) => {
    const { b } = wave;
    const [base, rest] = shared ? b.split(onEntry(wave, entry, shared), 64) : [constant(64, 0)];
    const moved = b.add(base, b.zext(onEntry(wave, entry, offset), 64));
    return rest ? b.concat(rest, moved) : moved;
  };
}

/** None where the code cannot get it wrong, or has yet to set it up. */
export function scratchMonitors(machine: Machine, entry: Entry): Monitor[] {
  if (machine.stackScale === 1) return [];
  const used = machine.survey.all.flatMap((instruction) => descriptorUsedBy(machine, instruction) ?? []);
  if (used.length === 0 || machine.stage !== 'lowered') return [];
  const draw = machine.isEntry ? ofKernel(machine, entry) : ofFunction(machine, entry, used);
  if (!draw) return [];
  let expected: Value;
  const monitor: Monitor = {
    enter(wave) {
      expected = draw(wave);
    },
    before(wave, instruction) {
      const register = descriptorUsedBy(machine, instruction);
      if (!register) return;
      const { b, side, registers } = wave;
      const isWrong = b.ne(b.zext(registers.read(physical(register), 0), expected.width), expected);
      undefinedIf(b, side, b.and(isWrong, b.ne(wave.exec, 0)), `has another scratch descriptor than its own in ${register}`);
    },
  };
  return [monitor];
}
