// Addresses of globals, hardware registers, traps, conditional moves and swaps.
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import type { MirInstruction } from '../mir.ts';
import { APERTURES } from '../wave/address-spaces.ts';
import { ModeField, readMode, setModeField } from '../wave/mode.ts';
import { resultOf } from './control.ts';
import { moved } from './generic.ts';
import { DWORD, type OperandType, QWORD } from './operation.ts';
import type { Lower, Semantics } from './semantics.ts';
import { malformed, OperandReader } from './vector-encoding.ts';

const HardwareRegister = { mode: 1, memoryBases: 15, flatScratchLow: 20, flatScratchHigh: 21 };

function hardwareField(instruction: MirInstruction): { id: number; offset: number; size: number } {
  const operand = instruction.operands.at(-1);
  if (operand?.kind !== 'immediate') throw malformed(instruction);
  const bits = Number(operand.value);
  return { id: bits & 63, offset: (bits >> 6) & 31, size: ((bits >> 11) & 31) + 1 };
}

function unmodelledField(instruction: MirInstruction): Unsupported {
  const { id, offset, size } = hardwareField(instruction);
  return new Unsupported(`${instruction.opcode} of bits ${offset} to ${offset + size - 1} of hardware register ${id}`);
}

const getRegister: Lower = (wave, instruction) => {
  const { id, offset, size } = hardwareField(instruction);
  const bases = ((APERTURES.lds >> 48n) << 16n) | (APERTURES.private >> 48n);
  const isMode = id === HardwareRegister.mode;
  if ((!isMode && id !== HardwareRegister.memoryBases) || offset + size > 32) throw unmodelledField(instruction);
  const whole = isMode ? readMode(wave) : constant(32, bases);
  wave.writeScalar(resultOf(instruction), wave.b.zext(wave.b.extract(whole, offset, size), 32));
};

const setRegister: Lower = (wave, instruction) => {
  const { id, offset, size } = hardwareField(instruction);
  if (id === HardwareRegister.mode && offset + size <= 32) {
    return setModeField(wave, offset, wave.b.zext(wave.readScalar(instruction.operands[0], DWORD), size));
  }
  // Private memory is taken to be set up, wherever it lies.
  const setsUpScratch = id === HardwareRegister.flatScratchLow || id === HardwareRegister.flatScratchHigh;
  if (!setsUpScratch || !wave.machine.isEntry) throw unmodelledField(instruction);
};

const settingMode = (offset: number): Semantics => ({
  lower: (wave, instruction) => setModeField(wave, offset, constant(4, new OperandReader(instruction).number())),
});

const RELEASE_VGPRS = 3;

const sendMessage: Lower = (wave, instruction) => {
  const message = new OperandReader(instruction).number();
  if (message !== RELEASE_VGPRS || wave.machine.gpu.generation < 11) throw new Unsupported(`S_SENDMSG ${message}`);
  const { b, side, machine } = wave;
  if (!machine.isEntry && !machine.survey.all.some(({ opcode }) => opcode.startsWith('S_ENDPGM'))) {
    undefinedIf(b, side, TRUE, 'releases the vector registers, which its caller still needs');
  }
};

const ABORTING_TRAP = 2;

/** The handler ends the dispatch, whatever exec is. A run cannot end that way in the source, so a lost trap would not show. */
const trap: Lower = ({ b, side }, instruction) => {
  const id = new OperandReader(instruction).number();
  if (id !== ABORTING_TRAP) throw new Unsupported(`S_TRAP ${id}`);
  if (side.role === 'source') throw new Unsupported('S_TRAP in the source');
  undefinedIf(b, side, TRUE, 'traps where the source does not');
};

/** Code lies anywhere in the lower half of 48 bits. Each `S_GETPC_B64` has its own place, the same on both sides. */
const programCounter: Lower = (wave, instruction) => {
  const { b, side, machine, options } = wave;
  const ordinal = machine.survey.all.filter(({ opcode }) => opcode === instruction.opcode).indexOf(instruction);
  const address = (): Value =>
    b.shl(b.zext(input(b, side.setting, 'program counter', 45, UNIFORM, constant(64, ordinal)), 64), 2);
  options.memory.programCounter = address;
  wave.writeScalar(resultOf(instruction), address());
};

const relativeAddress: Lower = (wave, instruction) => {
  const reader = new OperandReader(instruction);
  const [low, high] = [reader.operand(), reader.operand()];
  if (low.kind !== 'global' || high.kind !== 'global') throw malformed(instruction);
  // Up to LLVM 17 the operands already allow for where their literals will lie.
  const offset = low.offset === high.offset ? low.offset : low.offset - 4n;
  // The program counter that it adds cancels the one that the literals count from.
  wave.options.memory.programCounter = undefined;
  const halves = [low, high].map((operand) => wave.readScalar({ ...operand, offset }, DWORD));
  wave.writeScalar(resultOf(instruction), wave.b.join(halves));
};

/** The result keeps its value unless SCC is set. */
const conditionalMove =
  (type: OperandType): Lower =>
  (wave, instruction) => {
    const def = resultOf(instruction);
    const value = wave.b.sext(wave.readScalar(new OperandReader(instruction).operand(), type), Math.max(type.width, 32));
    wave.write(def, wave.scalar, value, wave.scc);
  };

const swap: Lower = (wave, instruction) => {
  if (instruction.defs.length !== 2 || instruction.operands.length !== 2) throw malformed(instruction);
  for (const lane of wave.lanes.all) {
    const values = instruction.defs.map((def, index) => moved(wave, instruction.operands[index], wave.place(def), lane));
    instruction.defs.forEach((def, index) => wave.write(def, lane, values[index]));
  }
};

export const specialOpcodes = (): Record<string, Semantics> => ({
  S_GETREG_B32: { lower: getRegister },
  ...Object.fromEntries(
    ['B32', 'B32_mode', 'IMM32_B32', 'IMM32_B32_mode'].map((form) => [`S_SETREG_${form}`, { lower: setRegister }]),
  ),
  S_DENORM_MODE: settingMode(ModeField.denormals),
  S_ROUND_MODE: settingMode(ModeField.rounding),
  S_SENDMSG: { lower: sendMessage },
  S_TRAP: { lower: trap },
  S_GETPC_B64: { lower: programCounter, programCounter: 'gives' },
  S_GETPC_B64_pseudo: { lower: programCounter, programCounter: 'gives' },
  SI_PC_ADD_REL_OFFSET: { lower: relativeAddress, programCounter: 'adds', clobbersScc: true },
  S_CMOV_B32: { lower: conditionalMove(DWORD) },
  S_CMOV_B64: { lower: conditionalMove(QWORD) },
  S_CMOVK_I32: { lower: conditionalMove({ kind: 'i', width: 16 }) },
  V_SWAP_B32: { lower: swap },
  V_SWAP_B16: { lower: swap },
});
