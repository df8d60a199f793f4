// From the spelling of an opcode to its row.
import { Unsupported } from '../../support/errors.ts';
import { memoByText } from '../../support/memo.ts';
import type { MirInstruction } from '../mir.ts';
import type { Wave } from '../wave/wave.ts';
import { applyRow, type NamedOperation } from './apply.ts';
import { availabilityOf, requireAvailable } from './availability.ts';
import { controlOpcodes, resultOf } from './control.ts';
import { crossLaneOpcodes } from './cross-lane.ts';
import { floatRows } from './float.ts';
import { genericOpcodes, idleSemantics, spillSemantics } from './generic.ts';
import { indirectSemantics } from './indirect.ts';
import { INLINE_ASSEMBLY } from './inline-assembly.ts';
import { fuzzedAccesses, memorySemantics } from './memory.ts';
import { matrixSemantics } from './matrix.ts';
import { minifloatSemantics } from './minifloats.ts';
import { mixedOpcodes } from './mixed.ts';
import { impliedByName } from './naming.ts';
import type { Operation } from './operation.ts';
import { scalarIntegerRows } from './scalar-integer.ts';
import type { Semantics } from './semantics.ts';
import { specialOpcodes } from './special.ts';
import { unmodelledRow } from './unmodelled.ts';
import { type Encoding, malformed, vectorOperands } from './vector-encoding.ts';
import { vectorIntegerRows } from './vector-integer.ts';
import { computeVector, lowerDual, lowerPacked } from './vector.ts';

// The tables are built on first use, so that checking IR does not wait for them.
let arithmetic: ReadonlyMap<string, Operation> | undefined;
let spelled: ReadonlyMap<string, Semantics> | undefined;

/** By their names without suffixes. Each stands for all its encodings. */
export function arithmeticRows(): ReadonlyMap<string, Operation> {
  arithmetic ??= new Map(Object.entries({ ...scalarIntegerRows(), ...vectorIntegerRows(), ...floatRows() }));
  return arithmetic;
}

/** By their whole spellings. */
export function spelledRows(): ReadonlyMap<string, Semantics> {
  spelled ??= new Map(
    Object.entries({
      ...genericOpcodes(),
      ...controlOpcodes(),
      ...crossLaneOpcodes(),
      ...mixedOpcodes(),
      ...specialOpcodes(),
      ...fuzzedAccesses(),
      INLINEASM: INLINE_ASSEMBLY,
    }),
  );
  return spelled;
}

/** `name` is without the suffixes for encodings and generations. */
function named(name: string): NamedOperation | undefined {
  const row = arithmeticRows().get(name);
  return row && { name, row };
}

const baseName = (opcode: string): string => opcode.replace(/_[a-z].*/, '');

function lowerScalar(wave: Wave, instruction: MirInstruction, operation: NamedOperation): void {
  const { row } = operation;
  if (instruction.operands.length !== row.sources.length) throw malformed(instruction);
  const sources = row.sources.map((type, index) => wave.readScalar(instruction.operands[index], type));
  if (row.readsFlag) sources.push(wave.scc);
  const { result, flag } = applyRow({ b: wave.b, wave, lane: wave.scalar, clamp: false }, instruction, operation, sources);
  if (result.width === 1) wave.scc = result;
  else wave.writeScalar(resultOf(instruction), wave.b.zext(result, Math.max(result.width, 32)));
  if (flag) wave.scc = flag;
}

/** The scalar unit's floats are the vector unit's. */
const SCALAR_FLOAT =
  /^S_(ADD|SUB|MUL|MIN|MAX|MINIMUM|MAXIMUM|FMAC|FMAAK|FMAMK|CEIL|FLOOR|TRUNC|RNDNE|CMP_[A-Z]+)_F(16|32)$|^S_CVT_/;

function scalarSemantics(opcode: string): Semantics | undefined {
  const name = baseName(opcode).replace(/^S_MUL_(U64_U32|I64_I32)_PSEUDO$/, 'S_MUL_U64');
  const operation = named(name) ?? (SCALAR_FLOAT.test(name) ? named(`V${name.slice(1).replace('PK_RTZ', 'PKRTZ')}`) : undefined);
  return (
    operation && {
      lower: (wave, instruction) => lowerScalar(wave, instruction, operation),
      isMove: operation.row.isMove && opcode === name,
    }
  );
}

function vectorSemantics(opcode: string): Semantics | undefined {
  const dual = /^V_DUAL_(.*)_X_(.*)$/.exec(opcode);
  if (dual) {
    const [first, second] = [dual[1], dual[2]].map((half) => named(`V_${baseName(half)}`));
    return first && second && { lower: (wave, instruction) => lowerDual(wave, instruction, [first, second]) };
  }
  const name = baseName(opcode);
  if (name === opcode && name.startsWith('V_PK_')) {
    const half = named(name.replace('PK_', ''));
    return half && { lower: (wave, instruction) => lowerPacked(wave, instruction, half) };
  }
  const operation = named(name.replace(/^V_CMPX_/, 'V_CMP_').replace(/^V_S_/, 'V_'));
  if (!operation) return undefined;
  const encoding = (/_(e64_dpp|e64|sdwa|dpp)$/.exec(opcode)?.[1] ?? 'e32') as Encoding;
  return {
    lower: (wave, instruction) =>
      computeVector(wave, instruction, operation, vectorOperands(instruction, operation.row, encoding))(),
    followsIndex: encoding === 'e32' || encoding === 'e64',
    writesExec: name.startsWith('V_CMPX_'),
    lanes: encoding.endsWith('dpp') ? 'all' : 1,
    readsMask: operation.row.readsFlag,
    approximation: operation.row.approximation,
    isMove: operation.row.isMove && (opcode === `${name}_e32` || opcode === `${name}_e64`),
  };
}

function modelledRow(opcode: string): Semantics | undefined {
  const row =
    idleSemantics(opcode) ??
    spelledRows().get(opcode.replace(/_term$/, '')) ??
    memorySemantics(opcode) ??
    spillSemantics(opcode) ??
    matrixSemantics(opcode) ??
    minifloatSemantics(opcode) ??
    indirectSemantics(opcode);
  if (row) return row;
  if (opcode.startsWith('S_')) return scalarSemantics(opcode);
  return opcode.startsWith('V_') ? vectorSemantics(opcode) : undefined;
}

/** The row, after the checks that come before any instruction of the scalar or the vector unit. */
function guarded(opcode: string, row: Semantics): Semantics {
  const { lower } = row;
  const isOn = availabilityOf(opcode);
  const missesIndex = /^(V_|COPY)/.test(opcode) && !row.followsIndex;
  if (!lower || !(isOn || missesIndex)) return row;
  return {
    ...row,
    lower(wave, instruction) {
      if (isOn) requireAvailable(wave, opcode, isOn);
      if (missesIndex && wave.indexedOperands !== 0) throw new Unsupported(`${opcode} in the GPR index mode`);
      lower(wave, instruction);
    },
  };
}

/** Every spelling has a row, if only one that says that it is not modelled. */
export const rowOf = memoByText((opcode): Semantics => ({
  ...impliedByName(opcode),
  ...guarded(opcode, modelledRow(opcode) ?? unmodelledRow(opcode)),
}));

/** The row of an opcode that is to be run. */
export function semanticsOf(opcode: string): Semantics {
  const row = rowOf(opcode);
  if (row.unmodelled) throw new Unsupported(`opcode ${opcode}`);
  return row;
}
