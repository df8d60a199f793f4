// The GPR index mode of gfx8 and gfx9. While it is on, every vector instruction adds part of M0 to some register numbers.
import type { Value } from '../../core/language/program.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import { Unsupported } from '../../support/errors.ts';
import { isVirtual, type MirInstruction, type MirOperand, type RegisterOperand } from '../mir.ts';
import { part, physical, type RegisterPlace } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { DWORD } from './operation.ts';
import type { Lower } from './semantics.ts';
import { OperandReader } from './vector-encoding.ts';

const M0 = physical('$m0');
const RESULT_POSITION = 3;
/** The longest vector has as many registers. */
const INDICES = Array.from({ length: 32 }, (_, index) => index);

export const indexesSource = (wave: Wave, position: number): boolean => ((wave.indexedOperands >> position) & 1) === 1;
export const indexesResult = (wave: Wave): boolean => indexesSource(wave, RESULT_POSITION);
export const currentIndex = (wave: Wave): Value => wave.b.and(wave.registers.read(M0, 0), 0xff);

/** M0 gets the index in its low byte, and the choice of operands in bits 12 to 15. */
export const switchIndexOn: Lower = (wave, instruction) => {
  const { b } = wave;
  const reader = new OperandReader(instruction);
  const index = b.and(wave.readScalar(reader.operand(), DWORD), 0xff);
  wave.indexedOperands = reader.number() & 15;
  const block = wave.machine.survey.instructions.find((instructions) => instructions.includes(instruction)) ?? [];
  if (
    !block
      .slice(block.indexOf(instruction))
      .some(({ opcode }) => /^(S_SET_GPR_IDX_OFF|S_SETPC_B64_return|SI_RETURN)$/.test(opcode))
  ) {
    throw new Unsupported('the GPR index mode beyond the end of its block');
  }
  const others = b.and(wave.registers.read(M0, 0), ~0xf0ff);
  wave.writePlace(M0, wave.scalar, b.or(b.or(others, index), wave.indexedOperands << 12));
};

export const switchIndexOff: Lower = (wave) => {
  wave.indexedOperands = 0;
};

/** Where the operand lies for each index, and whether that is the current one. */
function candidates(wave: Wave, operand: RegisterOperand, lane: Lane): [place: RegisterPlace, isMeant: Value][] {
  if (isVirtual(operand.name)) throw new Unsupported('a virtual register in the GPR index mode');
  const { b } = wave;
  const [first, index] = [wave.place(operand), currentIndex(wave)];
  undecidedIf(b, b.and(wave.isActive(lane), b.uge(index, INDICES.length)), 'a register index is larger than any vector');
  return INDICES.map((at) => [part(first, 32 * at, first.width), b.eq(index, at)]);
}

/** Undefined if the mode does not bear on this source. */
export function readIndexed(wave: Wave, operand: MirOperand, position: number, lane: Lane): Value | undefined {
  if (!indexesSource(wave, position) || operand.kind !== 'register' || !wave.place(operand).vector) return undefined;
  return candidates(wave, operand, lane).reduce(
    (otherwise, [place, isMeant]) => wave.b.select(isMeant, wave.registers.read(place, lane.index), otherwise),
    wave.readRegister(operand, lane),
  );
}

export function writeIndexed(wave: Wave, { opcode, defs: [def] }: MirInstruction, lane: Lane, result: Value): void {
  if (result.width < 32 || wave.machine.fn.blocks.length > 1) throw new Unsupported(`${opcode} with an indexed result`);
  for (const [place, isMeant] of candidates(wave, def, lane)) {
    wave.writePlace(place, lane, result, wave.b.and(wave.writes(lane), isMeant));
  }
}
