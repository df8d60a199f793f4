// Moves of any width, spills, and opcodes that have no effect on values.
import { constant, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import { type MirInstruction, type MirOperand, RegisterFlag } from '../mir.ts';
import { physical, type RegisterPlace, subregister } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import type { Lower, Semantics } from './semantics.ts';
import { malformed, OperandReader } from './vector-encoding.ts';
import { fuzzed, plain } from './fuzzed.ts';

/** What a move into `to` takes from `operand`; nothing if that is undefined. */
export function moved(wave: Wave, operand: MirOperand, to: RegisterPlace, lane: Lane): Value | undefined {
  const { b } = wave;
  if (operand.kind === 'immediate') return constant(to.width, operand.value);
  if (operand.kind !== 'register') return wave.read(operand, { kind: 'b', width: to.width }, lane);
  if (operand.flags & RegisterFlag.undef && !wave.keepsStaleBits(operand)) return undefined;
  if (wave.place(operand).vector && !to.vector) throw new Unsupported('a copy from a vector to a scalar register');
  const value = wave.readRegister(operand, lane);
  if (to.width === 1) return b.ne(value, 0);
  // GlobalISel leaves dead copies of a mask into a wider register.
  if (value.width === 32 && to.width === 64) return b.concat(wave.undefinedBits(32), value);
  return value.width === 32 && to.width === 16 ? b.zext(value, 16) : wave.readAs(operand, value, to.width);
}

const copy: Lower = (wave, instruction) => {
  const def = resultOf(instruction);
  const [place, source] = [wave.place(def), new OperandReader(instruction).operand()];
  for (const lane of place.vector ? wave.movedLanes : [wave.scalar]) wave.write(def, lane, moved(wave, source, place, lane));
};

const copyWholeWave: Lower = (wave, instruction) => {
  const def = resultOf(instruction);
  const source = new OperandReader(instruction).operand();
  for (const lane of wave.everyLane) wave.write(def, lane, moved(wave, source, wave.place(def), lane), TRUE);
};

/** Writes `base`, and over it the parts that follow as pairs of a value and a subregister index. */
function assemble(wave: Wave, instruction: MirInstruction, reader: OperandReader, base?: MirOperand): void {
  const def = resultOf(instruction);
  const whole = wave.place(def);
  const parts: [MirOperand, RegisterPlace][] = [];
  while (reader.remaining > 0) {
    const [source, index] = [reader.operand(), reader.operand()];
    if (index.kind !== 'subregister') throw malformed(instruction);
    parts.push([source, subregister(whole, index.name)]);
  }
  for (const lane of wave.lanesOf(whole)) {
    const step = parts.some(([, place]) => place.width === 16) ? 16 : 32;
    const under = base && moved(wave, base, whole, lane);
    const pieces: (Value | undefined)[] = under ? wave.b.split(under, step) : new Array(whole.width / step).fill(undefined);
    for (const [source, place] of parts) {
      const value = moved(wave, source, place, lane);
      const first = (place.offset - whole.offset) / step;
      for (let index = 0; index < place.width / step; index++) {
        pieces[first + index] = value && wave.b.extract(value, index * step, step);
      }
    }
    wave.write(def, lane, wave.b.join(pieces.map((piece) => piece ?? wave.undefinedBits(step))));
  }
}

/** The 64-bit sums of instruction selection take any immediate, and leave no carry that may be read. */
function wideSum(op: 'add' | 'sub'): Semantics {
  const lower: Lower = (wave, instruction) => {
    const [def, reader] = [resultOf(instruction), new OperandReader(instruction)];
    const [place, operands] = [wave.place(def), [reader.operand(), reader.operand()]];
    for (const lane of wave.lanesOf(place)) {
      const [x, y] = operands.map((operand) => moved(wave, operand, place, lane) ?? wave.undefinedBits(place.width));
      wave.write(def, lane, wave.b[op](x, y));
    }
    wave.writePlace(place.vector ? wave.vccPlace : physical('$scc'), wave.scalar, undefined);
  };
  return { lower };
}

export const genericOpcodes = (): Record<string, Semantics> => ({
  COPY: { lower: copy, pure: true },
  S_MOV_B64_IMM_PSEUDO: fuzzed(
    { lower: copy, isMove: true },
    { ...plain('move', 's64 = S64'), anyLiteral: true, onlyImmediate: true },
  ),
  V_MOV_B64_PSEUDO: fuzzed({ lower: copy, isMove: true }, { ...plain('move', 'v64 = I64'), anyLiteral: true }),
  ...Object.fromEntries(
    [
      'AV_MOV_B32_IMM_PSEUDO',
      'AV_MOV_B64_IMM_PSEUDO',
      'V_ACCVGPR_READ_B32_e64',
      'V_ACCVGPR_WRITE_B32_e64',
      'V_ACCVGPR_MOV_B32',
      'S_INVERSE_BALLOT_U32',
      'S_INVERSE_BALLOT_U64',
    ].map((name) => [name, { lower: copy }]),
  ),
  S_ADD_U64_PSEUDO: wideSum('add'),
  S_SUB_U64_PSEUDO: wideSum('sub'),
  V_ADD_U64_PSEUDO: wideSum('add'),
  V_SUB_U64_PSEUDO: wideSum('sub'),
  WWM_COPY: { lower: copyWholeWave },
  REG_SEQUENCE: { pure: true, lower: (wave, instruction) => assemble(wave, instruction, new OperandReader(instruction)) },
  INSERT_SUBREG: {
    pure: true,
    lower(wave, instruction) {
      const reader = new OperandReader(instruction);
      assemble(wave, instruction, reader, reader.operand());
    },
  },
  IMPLICIT_DEF: {
    pure: true,
    lower(wave, instruction) {
      const def = resultOf(instruction);
      if (!wave.keepsStaleBits(def)) for (const lane of wave.lanesOf(wave.place(def))) wave.write(def, lane, undefined);
    },
  },
  // PHIs take effect on the edges that lead to them.
  PHI: { isPhi: true, pure: true },
  S_NOP: { pauses: true },
});

/** Waits, hints and caches. */
const WITHOUT_EFFECT = new RegExp(
  `^(${[
    'KILL',
    'BUNDLE',
    'CFI_INSTRUCTION',
    'LIFETIME_(START|END)',
    'FAKE_USE',
    'SI_MASKED_UNREACHABLE',
    'V_NOP_e(32|64)',
    'DS_NOP',
    'S_WAIT.*',
    'S_CLAUSE',
    'S_DELAY_ALU',
    'S_SETPRIO',
    'S_SLEEP',
    'S_INST_PREFETCH',
    'S_CODE_END',
    'ATOMIC_FENCE',
    'SCHED_(GROUP_)?BARRIER',
    'IGLP_OPT',
    'BUFFER_(GL[01]_INV|INV|INVL2|WBINVL1.*|WBL2)',
    'GLOBAL_(INV|WB|WBINV)',
    'S_(DCACHE|ICACHE|GL1)_(INV|WB)(_VOL)?',
  ].join('|')})$`,
);

export function idleSemantics(opcode: string): Semantics | undefined {
  if (opcode.startsWith('DBG_')) return { isDebug: true };
  return WITHOUT_EFFECT.test(opcode) ? {} : undefined;
}

/** Until the frame is laid out, nothing but these pseudos touches a spill slot, so it can be one more register. */
export function spillSemantics(opcode: string): Semantics | undefined {
  const match = /^SI_SPILL_(WWM_)?(S|V|A|AV)\d+_(SAVE|RESTORE)$/.exec(opcode);
  if (!match) return undefined;
  const [, wholeWave, bank, direction] = match;
  const lower: Lower = (wave, instruction) => {
    const reader = new OperandReader(instruction);
    const [register, slot] = [direction === 'SAVE' ? reader.operand() : resultOf(instruction), reader.operand()];
    if (register.kind !== 'register' || slot.kind !== 'stack') throw malformed(instruction);
    const offset = bank === 'S' ? 0 : 8 * Number((instruction.operands.at(-1) as { value?: bigint }).value ?? 0);
    const place = {
      file: `%stack.${slot.id}.${bank === 'S' ? 'scalar' : 'vector'}`,
      vector: bank !== 'S',
      offset,
      width: wave.place(register).width,
    };
    const ownLanes = place.vector ? wave.movedLanes : [wave.scalar];
    for (const lane of wholeWave ? wave.everyLane : ownLanes) {
      const enabled = wholeWave || !place.vector ? TRUE : wave.writes(lane);
      if (direction === 'SAVE') wave.registers.write(place, lane.index, moved(wave, register, place, lane), enabled);
      else wave.write(register, lane, wave.registers.read(place, lane.index), enabled);
    }
  };
  return { lower };
}
