// The result of an IR function against the registers that its machine code returns.
import { Contract } from '../../amdgpu/convention/contract.ts';
import type { Entry } from '../../amdgpu/convention/entry.ts';
import type { Signature } from '../../amdgpu/convention/signature.ts';
import { fromRegisters, type Leaf } from '../../amdgpu/convention/values.ts';
import type { Observer } from '../../amdgpu/function/control-flow.ts';
import type { MirInstruction } from '../../amdgpu/mir.ts';
import { observedOperands, requireEnding, requireEqual, returnedIn } from '../../amdgpu/function/observations.ts';
import { formatOf } from '../../model/gpu/float-unit.ts';
import type { Lane } from '../../amdgpu/wave/lanes.ts';
import type { Wave } from '../../amdgpu/wave/wave.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE, TRUE } from '../../core/language/constant.ts';
import { Unsupported } from '../../support/errors.ts';
import { isNan } from '../../core/float/bits.ts';
import { BFLOAT } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { explainValue } from '../../llvm/lower/values/display.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { intType } from '../../llvm/types.ts';
import { choicesMade } from '../../model/values/choice.ts';
import { type Datum, datum, requireRefinement } from '../../model/values/datum.ts';
import { explain, explains, type Section } from '../../model/explain.ts';
import { isLocal } from '../../model/memory/provenance.ts';

/** A shader's results fill the scalar and the vector registers from the first on. Its return says which are in which. */
function shaderResults(wave: Wave, count: number, instruction: MirInstruction, lane: Lane): Value[] {
  const returned = observedOperands(instruction).slice(0, count);
  if (returned.length < count) throw new Unsupported(`${instruction.opcode} with too few operands`);
  const used = { $sgpr: 0, $vgpr: 0 };
  return returned.map((operand) => {
    const { file, width } = wave.place(operand);
    const register = file === '$sgpr' || file === '$vgpr' ? file + used[file]++ : undefined;
    return register && width === 32
      ? returnedIn(wave, instruction, register, lane)
      : wave.b.zext(wave.readRegister(operand, lane), 32);
  });
}

function resultRegisters(wave: Wave, { role, result }: Signature, instruction: MirInstruction, lane: Lane): Value[] {
  if (role === 'shader') return shaderResults(wave, result.registers, instruction, lane);
  return Array.from({ length: result.registers }, (_, index) => returnedIn(wave, instruction, `$vgpr${index}`, lane));
}

/** A search samples the source's NaNs and never hits on the hardware's, and clearing each such suspect would take long. */
function differsInPayload({ b, side }: Context, { type, width }: Leaf, before: Datum, after: Datum): Value {
  if (!side.policy.samples || type.kind !== 'float' || width > 64) return FALSE;
  const format = type.name === 'bfloat' ? BFLOAT : formatOf(type);
  return b.all(b.ne(b.get(choicesMade.source), 0), isNan(b, format, before.bits), isNan(b, format, after.bits));
}

function compareResult(context: Context, { result }: Signature, expected: Lanes, registers: readonly Value[], lane: Lane): void {
  const { b, side } = context;
  const { extension, leaves } = result;
  const found = extension ? [b.join(registers)] : fromRegisters(b, result, registers);
  expected.forEach(({ bits, poison, undef, object }, index) => {
    const { width } = found[index];
    // Where a local lies is the compiler's choice.
    const before: Datum = datum(
      b[extension ?? 'zext'](bits, width),
      b.or(poison, object ? isLocal(b, object) : FALSE),
      b[extension ?? 'zext'](undef, width),
    );
    const after = datum(found[index]);
    if (explains(side.setting)) {
      b.when(b.andNot(b.ne(before.bits, after.bits), before.poison), () => {
        const type = extension || object ? intType(width) : leaves[index].type;
        const suffix = expected.length > 1 ? `, element ${index}` : '';
        explainLane(b, 'difference', lane);
        explainValue(context, 'difference', `source result${suffix}`, type, [before]);
        explainValue(context, 'difference', `target result${suffix}`, type, [after]);
      });
    }
    b.when(b.not(differsInPayload(context, leaves[index], before, after)), () => requireRefinement(b, before, after));
  });
}

export function explainLane(b: Builder, section: Section, { position }: Lane): void {
  explain(b, section, 'lane', [position], ([shown]) => String(shown));
}

/** Faults unless the wave, at its last instruction, holds in each live lane what the IR returned for that lane. */
export function resultObserver(
  wave: Wave,
  entry: Entry,
  context: Context,
  signature: Signature,
  results: readonly Lanes[],
): Observer {
  const { b, lanes } = wave;
  const contract = new Contract(entry, undefined, wave.machine);
  contract.enter(wave);
  return {
    pause() {},
    end(instruction, how) {
      if (signature.role !== 'shader') requireEnding(wave, how, signature.role === 'function' ? TRUE : FALSE);
      for (const lane of lanes.all) {
        const registers = resultRegisters(wave, signature, instruction, lane);
        b.when(lane.live, () => compareResult(context, signature, results[lane.index], registers, lane));
      }
      if (how === 'return' && signature.role === 'function') {
        requireEqual(b, wave, 'exec', undefined, [lanes.entryExec, wave.exec], TRUE);
        contract.leave(wave, instruction);
      }
    },
  };
}
