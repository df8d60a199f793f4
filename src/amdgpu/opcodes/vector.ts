// Runs a row of the vector tables in each lane, with the modifiers and selects of its encoding.
import { signBit } from '../../core/integer/bits.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import { extend } from '../../core/integer/functions.ts';
import type { Value } from '../../core/language/program.ts';
import { isDef, type MirInstruction, type RegisterOperand } from '../mir.ts';
import { part } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import { applyRow, type NamedOperation } from './apply.ts';
import { resultOf } from './control.ts';
import { shuffleByDpp } from './cross-lane.ts';
import { indexesResult, readIndexed, writeIndexed } from './index-mode.ts';
import type { OperandType } from './operation.ts';
import { malformed, Modifier, OperandReader, plainOperands, type VectorInput, type VectorOperands } from './vector-encoding.ts';

const SDWA_FIELDS = [
  [0, 8],
  [8, 8],
  [16, 8],
  [24, 8],
  [0, 16],
  [16, 16],
  [0, 32],
];
const SDWA_UNUSED = { pad: 0, signExtend: 1, preserve: 2 };

function sdwaField(select: number): number[] {
  if (!SDWA_FIELDS[select]) throw new Unsupported(`SDWA select ${select}`);
  return SDWA_FIELDS[select];
}

export function withFloatModifiers(b: Builder, value: Value, modifiers: number): Value {
  const magnitude = modifiers & Modifier.absolute ? b.and(value, signBit(value.width) - 1n) : value;
  return modifiers & Modifier.negate ? b.xor(magnitude, signBit(value.width)) : magnitude;
}

/** Before neg and abs, which DPP applies to what it has fetched from the other lane. */
function readSource(wave: Wave, source: VectorInput, position: number, type: OperandType, lane: Lane): Value {
  const { b } = wave;
  const { operand, modifiers, select } = source;
  let value = readIndexed(wave, operand, position, lane) ?? wave.readUnselected(operand, type, lane);
  if (select !== undefined) {
    const [low, width] = sdwaField(select);
    const signed = (modifiers & Modifier.signExtend & (type.kind === 'f' ? ~Modifier.negate : -1)) !== 0;
    value = extend(b, signed, b.extract(b.zext(value, 32), low, width), 32);
  } else if (type.width === 16 && value.width === 32 && modifiers & Modifier.selectHigh) {
    value = b.extract(value, 16, 16);
  }
  return b.zext(value, type.width);
}

function placedBySdwa(wave: Wave, instruction: MirInstruction, lane: Lane, result: Value, select: number, unused: number): Value {
  const { b } = wave;
  const [low, width] = sdwaField(select);
  const placed = b.shl(extend(b, unused === SDWA_UNUSED.signExtend, b.zext(result, width), 32), low);
  if (unused !== SDWA_UNUSED.preserve) return placed;
  const tied = instruction.implicit.find((operand) => !isDef(operand) && operand.tiedDef !== undefined) ?? instruction.defs[0];
  return b.or(placed, b.and(wave.readRegister(tied, lane), ~(((1n << BigInt(width)) - 1n) << BigInt(low))));
}

/** Up to gfx9 most 16-bit opcodes clear the other half of the register. */
function clearsOtherHalf(wave: Wave, { row }: NamedOperation, operands: VectorOperands): boolean {
  const { generation } = wave.machine.gpu;
  const keeps = operands.hasOpSel || row.accumulates || row.keepsOtherHalf;
  return generation < 9 || (generation === 9 && !keeps);
}

/** llc counts a half that the hardware keeps as overwritten, so nothing may rely on it. */
function writeHalf(wave: Wave, def: RegisterOperand, lane: Lane, half: Value, high: boolean): void {
  if (wave.keepsStaleBits(def)) return wave.writePlace(part(wave.place(def), high ? 16 : 0, 16), lane, half);
  const other = wave.undefinedBits(16);
  wave.write(def, lane, high ? wave.b.concat(half, other) : wave.b.concat(other, half));
}

function writeResult(
  wave: Wave,
  instruction: MirInstruction,
  named: NamedOperation,
  operands: VectorOperands,
  lane: Lane,
  result: Value,
) {
  const [def] = instruction.defs;
  const { sdwa, sources } = operands;
  if (indexesResult(wave)) writeIndexed(wave, instruction, lane, result);
  else if (sdwa) wave.write(def, lane, placedBySdwa(wave, instruction, lane, result, sdwa.select, sdwa.unused));
  else if (result.width !== 16 || wave.place(def).width === 16) wave.write(def, lane, result);
  else if (!wave.place(def).vector || clearsOtherHalf(wave, named, operands)) wave.write(def, lane, wave.b.zext(result, 32));
  else writeHalf(wave, def, lane, result, (sources[0].modifiers & Modifier.secondSelect) !== 0);
}

const readFlags = (wave: Wave, { mask }: VectorOperands): Value => (mask ? wave.readMask(mask) : wave.vcc);

function writeMask(wave: Wave, def: RegisterOperand | undefined, mask: Value): void {
  if (def) wave.writeScalar(def, mask);
  else wave.writePlace(wave.vccPlace, wave.scalar, mask);
}

/** Reads and computes. The function that it returns writes. */
export function computeVector(
  wave: Wave,
  instruction: MirInstruction,
  named: NamedOperation,
  operands: VectorOperands,
): () => void {
  const { b, lanes } = wave;
  const { row } = named;
  const { defs } = instruction;
  const compares = row.result.width === 1;
  const scalar = instruction.opcode.startsWith('V_S_');
  if (!compares && wave.place(resultOf(instruction)).vector === scalar) throw malformed(instruction);
  const mask = row.readsFlag ? readFlags(wave, operands) : undefined;
  const running = scalar ? [wave.scalar] : wave.movedLanes;
  const inputs = running.map((lane) =>
    operands.sources.map((source, index) => readSource(wave, source, index, row.sources[index], lane)),
  );
  const shuffled = operands.dpp && shuffleByDpp(wave, inputs[0][0], operands.dpp.controls);
  const outcomes = running.map((lane, index) => {
    if (shuffled) inputs[index][0] = shuffled.value;
    const sources = inputs[index].map((value, position) =>
      row.sources[position].kind === 'f' ? withFloatModifiers(b, value, operands.sources[position].modifiers) : value,
    );
    if (mask) sources.push(lanes.bitOf(mask, lane));
    return applyRow({ b, wave, lane, clamp: operands.clamp }, instruction, named, sources, operands.outputModifier);
  });
  if (shuffled) {
    if (compares || outcomes[0].flag || row.result.width === 16) throw new Unsupported(instruction.opcode);
    const old = operands.dpp!.old ?? operands.sources.at(-1)!.operand;
    running.forEach((lane, index) => {
      outcomes[index].result = b.select(shuffled.writes, outcomes[index].result, wave.read(old, row.result, lane));
    });
  }
  const flags = compares || outcomes[0].flag ? wave.laneMask(outcomes.map(({ result, flag }) => flag ?? result)) : undefined;
  return () => {
    if (!compares) {
      running.forEach((lane, index) => writeResult(wave, instruction, named, operands, lane, outcomes[index].result));
    }
    if (!flags) return;
    const toExec = instruction.opcode.startsWith('V_CMPX');
    if (!toExec || wave.machine.gpu.generation < 10) writeMask(wave, defs[compares ? 0 : 1], flags);
    if (toExec) wave.exec = flags;
  };
}

/** Both halves read before either writes. */
export function lowerDual(wave: Wave, instruction: MirInstruction, halves: readonly NamedOperation[]): void {
  const reader = new OperandReader(instruction);
  const writes = halves.map((named, index) =>
    computeVector(
      wave,
      { ...instruction, defs: instruction.defs.slice(index, index + 1) },
      named,
      plainOperands(reader, named.row),
    ),
  );
  if (reader.remaining > 0) throw malformed(instruction);
  for (const write of writes) write();
}

/** The row runs on each half. The layout is `modifiers source ... clamp`, and then operands that repeat the modifiers. */
export function lowerPacked(wave: Wave, instruction: MirInstruction, named: NamedOperation): void {
  const { b } = wave;
  const { row } = named;
  const reader = new OperandReader(instruction);
  const sources = row.sources.map(() => reader.source(true));
  const clamp = reader.number() !== 0;
  const { kind, width } = row.result;
  if (kind !== 'f' && sources.some(({ modifiers }) => modifiers & (Modifier.negate | Modifier.absolute))) {
    throw malformed(instruction);
  }
  for (const lane of wave.lanes.all) {
    const pairs = sources.map((source) => selectedHalves(wave, source, width, lane));
    const halves = [0, 1].map(
      (half) =>
        applyRow(
          { b, wave, lane, clamp },
          instruction,
          named,
          pairs.map((pair) => pair[half]),
        ).result,
    );
    wave.write(instruction.defs[0], lane, b.join(halves));
  }
}

/** An immediate is not repeated: its high half is whatever its value has there. */
export function readPair(wave: Wave, operand: VectorInput['operand'], width: number, lane: Lane): Value[] {
  const both =
    operand.kind === 'immediate' ? constant(2 * width, operand.value) : wave.read(operand, { kind: 'b', width: 2 * width }, lane);
  return wave.b.split(both, width);
}

/** What a source of a packed opcode gives to the low result and to the high one. */
export function selectedHalves(wave: Wave, { operand, modifiers }: VectorInput, width: number, lane: Lane): Value[] {
  const pair = readPair(wave, operand, width, lane);
  const half = (select: number, negate: number): Value =>
    withFloatModifiers(wave.b, pair[modifiers & select ? 1 : 0], modifiers & negate ? Modifier.negate : 0);
  return [half(Modifier.selectHigh, Modifier.negate), half(Modifier.secondSelect, Modifier.absolute)];
}
