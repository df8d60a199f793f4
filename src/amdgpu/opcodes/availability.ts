// Which GPUs have which arithmetic. llc reads and verifies any opcode for any GPU, and fails only when it comes to encode it.
import { TRUE } from '../../core/language/constant.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import type { Wave } from '../wave/wave.ts';
import { type Availability, from } from './fuzzed.ts';

const named =
  (pattern: RegExp): Availability =>
  ({ name }) =>
    pattern.test(name);

const either =
  (...tests: Availability[]): Availability =>
  (gpu) =>
    tests.some((isOn) => isOn(gpu));

export const fromGfx90a = named(/^gfx9(0a|[45].)$/);
export const fromGfx940 = named(/^gfx9[45].$/);
export const onGfx950 = named(/^gfx950$/);
export const hasMad: Availability = ({ name, generation }) => generation <= 10 && !/^gfx(?:9[45].|103.)$/.test(name);
export const hasFmac = either(from(10), named(/^gfx90[68]$/), fromGfx90a);
const hasMadMix = named(/^gfx90[029c]$/);

/** An opcode exists where all the rows that match its spelling say so. */
const ROWS: readonly (readonly [spellings: RegExp, isOn: Availability])[] = [
  [/_sdwa$/, from(8, 10)],
  [/_dpp$/, from(8)],
  [/_e64_dpp$|_(t|fake)16|^V_DUAL_/, from(11)],
  [/^V_(ADD|SUB|SUBREV)_CO_U32_(e32|sdwa|dpp)$/, from(6, 9)],

  [/^V_(LSHL|LSHR|ASHR)_[BI](32|64)_|^V_M(IN|AX)_LEGACY_/, from(6, 7)],
  [/^V_MAD_[IU]64_|^V_(TRUNC|CEIL|FLOOR|RNDNE)_F64_/, from(7)],
  [/^V_(?!CVT|SAD|M?QSAD)\w+_[BFIU]16_[a-z]|^V_CVT_(F16_[IU]16|[IU]16_F16)_/, from(8)],
  [/^V_PERM_B32|^V_(LSHL|LSHR|ASHR)REV_[BI]64_|^S_CMP_(EQ|LG)_U64/, from(8)],
  [/^V_(MAD|MAC|MADMK|MADAK)_F16/, from(8, 9)],
  [/^V_PK_|^V_(ADD|SUB)_I(16|32)_|^V_(ADD|SUB|SUBREV)_U32_|^V_M(IN|AX|ED)3_.16_|^V_MAD_.32_.16_/, from(9)],
  [/^V_(ADD3|XAD|ADD_LSHL|LSHL_ADD)_U32|^V_(OR3|AND_OR|LSHL_OR|PACK|SWAP)_B32|^V_SAT_PK_/, from(9)],
  [/^S_(MUL_HI|LSHL\d_ADD|PACK|BITREPLICATE)_/, from(9)],
  [/^V_XOR3_|^V_FMA(C|MK|AK)_F16/, from(10)],
  [/^V_(MINMAX|MAXMIN)_|^V_(AND|OR|XOR|NOT|MOV|CNDMASK|SWAP)_B16|^V_CVT_[IU]32_[IU]16|^S_PACK_HL_/, from(11)],
  [/^S_CMPK_|^V_CMPX?_(F|T|TRU)_/, from(6, 11)],
  [/^S_(ADD|SUB|MUL)_U64$|^V_S_|^(S|V|V_PK)_(MINIMUM|MAXIMUM)+_/, from(12)],
  [/^S_\w+_F(16|32)(_|$)/, either(from(12), named(/^gfx115.$/))],

  [/^V_(MAD|MAC|MADMK|MADAK)_F32/, hasMad],
  [/^V_(FMAC_F32|XNOR_B32)/, hasFmac],
  [/^V_DOT/, (gpu) => hasFmac(gpu) && !/^gfx101[03]$/.test(gpu.name)],
  [/^V_FMA[MA]K_F32/, either(from(10), fromGfx940)],
  [/^V_MAD_MIX/, hasMadMix],
  [/^V_FMA_MIX/, (gpu) => gpu.generation >= 9 && !hasMadMix(gpu)],
  [/^V_PK_\w+_[FB]32$|^V_FMAC_F64/, fromGfx90a],
  [/^V_LSHL_ADD_U64|^V_MOV_B64_(e|dpp)/, fromGfx940],
  [/^V_(BITOP3|ASHR_PK|CVT_PK_B?F16_F32|PK_MINIMUM3|PK_MAXIMUM3)_/, onGfx950],
  [/^V_(MINIMUM|MAXIMUM)3_F32/, either(from(12), onGfx950)],
  [/^V_(MINIMUM|MAXIMUM)3_F16/, from(12)],
  [/^V_(MFMA|ACCVGPR)_/, either(named(/^gfx908$/), fromGfx90a)],
  [/^V_MFMA_\w+(F64|_1K)_/, fromGfx90a],
  [/^V_MFMA_\w+XF32_/, named(/^gfx94.$/)],
  [/^V_MFMA_\w+\d_(B?F16|I8|F8F6F4)_|^V_CVT_(SCALEF32_|F32_BF16)|^V_DOT2C_F32_BF16/, onGfx950],
  [/^V_WMMA_\w+addr_w\d+$/, from(11, 11)],
  [/^V_WMMA_\w+addr$/, from(12)],
  [/^V_\w+_[FB][PF]8_/, either(from(12), fromGfx940)],
  [/^V_FMAC?_LEGACY_F32/, either(from(11), named(/^gfx103.$/))],
  [/^V_DOT\d_I32_IU|^V_DOT2_B?F16_|^V_PERMLANE64_/, from(11)],
  [/^V_DOT2_F32_BF16/, either(from(11), onGfx950)],
  [/^V_DOT[248]C_I32_|^V_DOT2_[IU]32_|^S_FF0_/, from(6, 10)],
  [/^V_DOT2C_F32_F16/, from(9, 11)],
  [/^V_PERMLANEX?16_B32|^S_\w+EXEC_B32|^S_(DENORM|ROUND)_MODE/, from(10)],
  [/^S_\w+N1_SAVEEXEC|^S_\w+_WREXEC|^V_CVT_PKNORM_.16_F16/, from(9)],
  [/^V_M(IN|AX)_NUM_F64|^V_PERMLANEX?16_VAR_/, from(12)],
  [/^V_PERMLANE\d+_SWAP_/, onGfx950],
  // These came with gfx1250.
  [/^V_FMA[MA]K_F64|^V_PK_M(IN|AX)3_|^V_CVT_PK_F16_[FB][PF]8/, () => false],
  [/^V_MOVREL/, ({ generation }) => generation !== 9],
  [/^S_SET_GPR_IDX_/, from(8, 9)],
];

/** Undefined if every GPU has it, as far as refute knows. */
export function availabilityOf(opcode: string): Availability | undefined {
  const tests = ROWS.filter(([spellings]) => spellings.test(opcode));
  return tests.length === 0 ? undefined : (gpu) => tests.every(([, isOn]) => isOn(gpu));
}

/** Tests are often run for a GPU that they were not written for, so a source with such an opcode excuses the target's. */
export function requireAvailable(wave: Wave, opcode: string, isOn: Availability): void {
  const { gpu } = wave.machine;
  if (isOn(gpu) || wave.options.excuses('an opcode of another GPU')) return;
  undefinedIf(wave.b, wave.side, TRUE, `${gpu.name} has no ${opcode}`);
}
