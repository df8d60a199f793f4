// Drops a mask of the low 16 bits whose operand has its high bits clear already, as `tryFoldZeroHighBits` does.
import { mapInstructions, mapRegisters, movedImmediate, uniqueDefinitions } from '../../../amdgpu/assembly/edit.ts';
import type { Gpu } from '../../../amdgpu/gpus.ts';
import { instructionsOf, type MirFunction, type MirInstruction, RegisterFlag } from '../../../amdgpu/mir.ts';

// The pass has its own list, as LLVM's has. Were it to ask the opcodes' rows, a mistake there would hide itself.
const CLEARS_UP_TO_GFX9 = new RegExp(
  `^V_(?:${[
    '(?:ADD|SUB|SUBREV|MUL_LO|MIN|MAX)_U16',
    '(?:MIN|MAX|ASHRREV)_I16',
    'LSH[LR]REV_B16',
    '(?:ADD|SUB|SUBREV|MUL|MIN|MAX|LDEXP|RCP|RSQ|SQRT|LOG|EXP|SIN|COS|FLOOR|CEIL|TRUNC|RNDNE|FRACT|FREXP_MANT)_F16',
    'CVT_F16_(?:F32|U16|I16)',
    '(?:CVT_[UI]16|FREXP_EXP_I16)_F16',
  ].join('|')})_e(?:32|64)$`,
);
const CLEARS_ON_GFX8 = /^V_(?:F?MAC_F16_e(?:32|64)|(?:MAD|FMA)[AM]K_F16)$/;

function clearsHighHalf({ opcode }: MirInstruction, { generation }: Gpu): boolean {
  return (generation <= 9 && CLEARS_UP_TO_GFX9.test(opcode)) || (generation === 8 && CLEARS_ON_GFX8.test(opcode));
}

/** Undefined if nothing changes. */
export function foldZeroHighBits(fn: MirFunction, gpu: Gpu): MirFunction | undefined {
  const definitions = uniqueDefinitions(fn);
  const replacements = new Map<string, string>();
  for (const {
    opcode,
    defs,
    operands: [mask, source],
  } of instructionsOf(fn)) {
    if (!/^V_AND_B32_e(?:32|64)$/.test(opcode) || source?.kind !== 'register' || source.subregister) continue;
    const moved = mask.kind === 'register' && !mask.subregister ? movedImmediate(definitions.get(mask.name)) : undefined;
    const producer = definitions.get(source.name);
    if ((mask.kind === 'immediate' ? mask.value : moved) !== 0xffffn || !producer || !clearsHighHalf(producer, gpu)) continue;
    if (definitions.has(defs[0]?.name) && !(source.flags & RegisterFlag.undef)) replacements.set(defs[0].name, source.name);
  }
  if (replacements.size === 0) return undefined;
  return mapInstructions(fn, (old) =>
    replacements.has(old.defs[0]?.name)
      ? []
      : mapRegisters(old, (operand) => ({
          ...operand,
          name: replacements.get(operand.name) ?? operand.name,
          flags: operand.flags & ~RegisterFlag.killed,
        })),
  );
}
