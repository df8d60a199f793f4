// Reading and writing the element of a vector that a scalar index names.
import { Unsupported } from '../../support/errors.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import { isDef, type MirInstruction, type MirOperand } from '../mir.ts';
import { part, physical, type RegisterPlace } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { resultOf } from './control.ts';
import { currentIndex, indexesResult, indexesSource, switchIndexOff, switchIndexOn } from './index-mode.ts';
import { DWORD } from './operation.ts';
import type { Lower, Semantics } from './semantics.ts';
import { malformed, OperandReader } from './vector-encoding.ts';

/** The number of `sub0` among llc's subregister indices. The others change from one release to the next. */
const FIRST_DWORD = 3;

type Index = (wave: Wave) => Value;

const m0: Index = (wave) => wave.registers.read(physical('$m0'), 0);

function elementAt(wave: Wave, vector: Value, index: Value, width: number): Value {
  return wave.b
    .split(vector, 32)
    .reduce(
      (otherwise, _, dword) =>
        32 * dword + width > vector.width
          ? otherwise
          : wave.b.select(wave.b.eq(index, dword), wave.b.extract(vector, 32 * dword, width), otherwise),
      wave.undefinedBits(width),
    );
}

function withElement(wave: Wave, vector: Value, index: Value, element: Value, lane: Lane): Value {
  const { b } = wave;
  const outside = b.ugt(index, (vector.width - element.width) / 32);
  undecidedIf(b, b.and(wave.isActive(lane), outside), 'an indexed write leaves its vector');
  return b.join(
    b
      .split(vector, 32)
      .map((old, dword) =>
        b.split(element, 32).reduce((otherwise, piece, at) => b.select(b.eq(index, dword - at), piece, otherwise), old),
      ),
  );
}

/** The operand is the element at index 0, and the last implicit operand is the vector that it lies in. */
function reach(wave: Wave, instruction: MirInstruction, first: MirOperand): RegisterPlace {
  const base = first.kind === 'register' && wave.place(first);
  const whole =
    base &&
    instruction.implicit.findLast(
      (operand) => !isDef(operand) && operand.name.startsWith(base.file) && wave.place(operand).width > base.width,
    );
  if (!whole) throw malformed(instruction);
  const { offset, width } = wave.place(whole);
  return part(base, 0, offset + width - base.offset);
}

const relativeRead =
  (width: number, index = m0): Lower =>
  (wave, instruction) => {
    const def = resultOf(instruction);
    const vector = reach(wave, instruction, new OperandReader(instruction).operand());
    for (const lane of wave.lanesOf(vector)) {
      wave.write(def, lane, elementAt(wave, wave.registers.read(vector, lane.index), index(wave), width));
    }
  };

const relativeWrite =
  (width: number, index = m0): Lower =>
  (wave, instruction) => {
    const reader = new OperandReader(instruction);
    const [vector, source] = [reach(wave, instruction, reader.operand()), reader.operand()];
    for (const lane of wave.lanesOf(vector)) {
      const element = wave.read(source, { kind: 'b', width }, lane);
      wave.writePlace(vector, lane, withElement(wave, wave.registers.read(vector, lane.index), index(wave), element, lane));
    }
  };

/** `vector [element] [index] subregister`; without an index operand, it is in M0. */
const pseudo =
  (writes: boolean, hasIndex: boolean, width: number): Lower =>
  (wave, instruction) => {
    const reader = new OperandReader(instruction);
    const [def, vector, source] = [resultOf(instruction), reader.operand(), writes ? reader.operand() : undefined];
    const index = hasIndex ? wave.b.and(wave.readScalar(reader.operand(), DWORD), 0xff) : m0(wave);
    if (vector.kind !== 'register') throw malformed(instruction);
    if (reader.number() !== FIRST_DWORD) throw new Unsupported(`${instruction.opcode} with an offset`);
    for (const lane of wave.lanesOf(wave.place(def))) {
      const whole = wave.readRegister(vector, lane);
      const element = source && wave.read(source, { kind: 'b', width }, lane);
      wave.write(def, lane, element ? withElement(wave, whole, index, element, lane) : elementAt(wave, whole, index, width));
    }
    // It becomes `S_SET_GPR_IDX_ON`, which keeps the index in M0.
    if (hasIndex) wave.writePlace(physical('$m0'), wave.scalar, undefined);
  };

/** Outside the index mode, these are plain moves. */
const indexIfOn =
  (isOn: (wave: Wave) => boolean): Index =>
  (wave) =>
    isOn(wave) ? currentIndex(wave) : constant(32, 0);

export function indirectSemantics(opcode: string): Semantics | undefined {
  const [, access, through, bits] = /^[SV]_INDIRECT_REG_(READ|WRITE)_(MOVREL|GPR_IDX)_B(32|64)_V\d+$/.exec(opcode) ?? [];
  if (access) return { lower: pseudo(access === 'WRITE', through === 'GPR_IDX', Number(bits)) };
  const [, side, width] = /^[SV]_MOVREL([SD])_B(32|64)(?:_e32)?$/.exec(opcode) ?? [];
  if (side) return { lower: (side === 'S' ? relativeRead : relativeWrite)(Number(width)) };
  switch (opcode) {
    case 'V_MOV_B32_indirect_read':
      return {
        lower: relativeRead(
          32,
          indexIfOn((wave) => indexesSource(wave, 0)),
        ),
        followsIndex: true,
      };
    case 'V_MOV_B32_indirect_write':
      return { lower: relativeWrite(32, indexIfOn(indexesResult)), followsIndex: true };
    case 'S_SET_GPR_IDX_ON':
      return { lower: switchIndexOn };
    case 'S_SET_GPR_IDX_OFF':
      return { lower: switchIndexOff };
  }
  return undefined;
}
