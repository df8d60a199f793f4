// The operand lists of the opcodes that refute writes, in generated programs and in the reference passes. What an opcode
// computes is kept apart from this, so that the simulator does not share a mistake with the passes that it checks.
import type { Gpu } from '../gpus.ts';

/** A scalar or vector register of that many bits, or a scalar register with a bit for each lane. */
export type ValueKind = 's32' | 's64' | 'v32' | 'v64' | 'mask';

/** A kind stands for a register of that kind, and nothing else. */
export type Slot =
  | ValueKind
  /** A scalar register or an immediate. */
  | 'S32'
  | 'S64'
  /** A register of either bank or an immediate: an integer, a float, or two packed halves. */
  | 'I16'
  | 'I32'
  | 'I64'
  | 'F16'
  | 'F32'
  | 'P16'
  /** A vector register that holds an address. */
  | 'global'
  | 'local'
  | Field;

/** Immediates that are part of the encoding. */
export type Field = 'negabs' | 'opsel' | 'sext' | 'clamp' | 'omod' | 'select' | 'unused' | 'offset' | 'zero';

export type Family =
  | 'move'
  | 'scalar logic'
  | 'scalar arithmetic'
  | 'scalar condition'
  | 'vector logic'
  | 'vector arithmetic'
  | 'carry'
  | 'compare'
  | 'select'
  | 'wide'
  | 'half'
  | 'packed'
  | 'sdwa'
  | 'float'
  | 'lanes'
  | 'memory';

export interface Form {
  readonly opcode: string;
  readonly family: Family;
  readonly defs: readonly ValueKind[];
  readonly slots: readonly Slot[];
  /** The physical registers of the implicit operands. */
  readonly writes: readonly string[];
  readonly reads: readonly string[];
  /** The last source is also the result's register. */
  readonly tied: boolean;
  readonly isOn: (gpu: Gpu) => boolean;
}

const always = (): boolean => true;
const from =
  (first: number, last = Infinity) =>
  ({ generation }: Gpu): boolean =>
    generation >= first && generation <= last;
const hasMad = ({ name, generation }: Gpu): boolean => generation <= 10 && !/^gfx(?:9[45].|103.)$/.test(name);
const hasFmac = ({ name, generation }: Gpu): boolean => generation >= 10 || /^gfx9(?:06|08|0a|[45].)$/.test(name);

/** `names` are opcodes without their prefix and suffix. In a signature, `>scc` is an implicit write and `<scc` a read. */
type Row = readonly [family: Family, names: string, signature: string, isOn?: (gpu: Gpu) => boolean];

const each = (pattern: string, parts: string): string =>
  parts
    .split(' ')
    .map((part) => pattern.replace('*', part))
    .join(' ');
const LOGIC = 'AND OR XOR ANDN2 ORN2 NAND NOR XNOR';
const ORDER = 'EQ NE LT LE GT GE';
const SCALAR_ORDER = 'EQ LG LT LE GT GE';
const INTEGER_COMPARES = `${each('CMP_*_I32', ORDER)} ${each('CMP_*_U32', ORDER)}`;
const VECTOR_LOGIC = 'AND_B32 OR_B32 XOR_B32 LSHLREV_B32 LSHRREV_B32 ASHRREV_I32';
const EXTREMES = 'MIN_I32 MAX_I32 MIN_U32 MAX_U32';
const UNARY = 'NOT_B32 BFREV_B32 FFBH_U32 FFBL_B32';
const HALF_PLAIN = 'MUL_LO_U16 LSHLREV_B16 LSHRREV_B16 ASHRREV_I16 MIN_I16 MAX_I16 MIN_U16 MAX_U16';
const FLOAT = 'ADD_F32 SUB_F32 SUBREV_F32 MUL_F32 MIN_F32 MAX_F32';

const SCALAR: readonly Row[] = [
  ['move', 'MOV_B32', 's32 = S32'],
  ['move', 'MOV_B64 MOV_B64_IMM_PSEUDO', 's64 = S64'],
  ['scalar logic', `${each('*_B32', LOGIC)} LSHL_B32 LSHR_B32 ASHR_I32 BFE_U32 BFE_I32`, 's32 = S32 S32 >scc'],
  ['scalar logic', 'NOT_B32 BCNT1_I32_B32', 's32 = S32 >scc'],
  ['scalar logic', 'BREV_B32 SEXT_I32_I8 SEXT_I32_I16', 's32 = S32'],
  ['scalar logic', 'BFM_B32', 's32 = S32 S32'],
  ['scalar logic', 'PACK_LL_B32_B16 PACK_LH_B32_B16 PACK_HH_B32_B16', 's32 = S32 S32', from(9)],
  ['scalar arithmetic', `ADD_I32 SUB_I32 ADD_U32 SUB_U32 ${EXTREMES}`, 's32 = S32 S32 >scc'],
  ['scalar arithmetic', 'ABS_I32', 's32 = S32 >scc'],
  ['scalar arithmetic', 'MUL_I32', 's32 = S32 S32'],
  ['scalar arithmetic', 'MUL_HI_U32 MUL_HI_I32', 's32 = S32 S32', from(9)],
  ['scalar condition', 'ADDC_U32 SUBB_U32', 's32 = S32 S32 >scc <scc'],
  ['scalar condition', `${each('CMP_*_I32', SCALAR_ORDER)} ${each('CMP_*_U32', SCALAR_ORDER)}`, '= S32 S32 >scc'],
  ['scalar condition', 'CMP_EQ_U64 CMP_LG_U64', '= S64 S64 >scc', from(8)],
  ['scalar condition', 'CSELECT_B32', 's32 = S32 S32 <scc'],
  ['scalar condition', 'CSELECT_B64', 's64 = S64 S64 <scc'],
  ['wide', each('*_B64', LOGIC), 's64 = S64 S64 >scc'],
  ['wide', 'NOT_B64', 's64 = S64 >scc'],
  ['wide', 'LSHL_B64 LSHR_B64 ASHR_I64', 's64 = S64 S32 >scc'],
];

/** The 32-bit encoding, whose second source must be a vector register. */
const SHORT: readonly Row[] = [
  ['move', 'MOV_B32', 'v32 = I32'],
  ['vector logic', UNARY, 'v32 = I32'],
  ['vector logic', VECTOR_LOGIC, 'v32 = I32 v32'],
  ['vector logic', 'LSHL_B32 LSHR_B32 ASHR_I32', 'v32 = I32 v32', from(6, 7)],
  ['vector arithmetic', `${EXTREMES} MUL_U32_U24 MUL_I32_I24`, 'v32 = I32 v32'],
  ['vector arithmetic', 'ADD_U32 SUB_U32 SUBREV_U32', 'v32 = I32 v32', from(9)],
  ['carry', 'ADD_CO_U32 SUB_CO_U32 SUBREV_CO_U32', 'v32 = I32 v32 >vcc', from(6, 9)],
  ['carry', 'ADDC_U32 SUBB_U32 SUBBREV_U32', 'v32 = I32 v32 >vcc <vcc'],
  ['compare', INTEGER_COMPARES, '= I32 v32 >vcc'],
  ['select', 'CNDMASK_B32', 'v32 = I32 v32 <vcc'],
  ['half', `ADD_U16 SUB_U16 ${HALF_PLAIN}`, 'v32 = I16 v32', from(8, 9)],
  ['float', FLOAT, 'v32 = F32 v32 <mode'],
];

const LONG: readonly Row[] = [
  ['vector logic', UNARY, 'v32 = I32'],
  ['vector logic', `${VECTOR_LOGIC} BCNT_U32_B32`, 'v32 = I32 I32'],
  ['vector logic', 'LSHL_B32 LSHR_B32 ASHR_I32', 'v32 = I32 I32', from(6, 7)],
  ['vector logic', 'BFE_U32 BFE_I32 BFI_B32', 'v32 = I32 I32 I32'],
  ['vector logic', 'ALIGNBIT_B32', 'v32 = I32 I32 I32', from(6, 8)],
  ['vector logic', 'PERM_B32 LSHL_OR_B32 AND_OR_B32 OR3_B32', 'v32 = I32 I32 I32', from(9)],
  ['vector arithmetic', `${EXTREMES} MUL_LO_U32 MUL_HI_U32 MUL_HI_I32`, 'v32 = I32 I32'],
  ['vector arithmetic', 'MUL_U32_U24 MUL_I32_I24', 'v32 = I32 I32 zero'],
  ['vector arithmetic', 'MAD_U32_U24 MAD_I32_I24', 'v32 = I32 I32 I32 zero'],
  ['vector arithmetic', 'MED3_I32 MED3_U32 MIN3_I32 MAX3_U32', 'v32 = I32 I32 I32'],
  ['vector arithmetic', 'ADD_U32 SUB_U32 SUBREV_U32', 'v32 = I32 I32 clamp', from(9)],
  ['vector arithmetic', 'ADD3_U32 LSHL_ADD_U32 ADD_LSHL_U32 XAD_U32', 'v32 = I32 I32 I32', from(9)],
  ['carry', 'ADD_CO_U32 SUB_CO_U32 SUBREV_CO_U32', 'v32 mask = I32 I32 clamp'],
  ['carry', 'ADDC_U32 SUBB_U32 SUBBREV_U32', 'v32 mask = I32 I32 mask zero'],
  ['compare', INTEGER_COMPARES, 'mask = I32 I32'],
  ['select', 'CNDMASK_B32', 'v32 = negabs I32 negabs I32 mask'],
  ['wide', `${each('CMP_*_I64', ORDER)} ${each('CMP_*_U64', ORDER)}`, 'mask = I64 I64'],
  ['wide', 'LSHLREV_B64', 'v64 = I32 I64', from(8, 11)],
  ['wide', 'LSHRREV_B64 ASHRREV_I64', 'v64 = I32 I64', from(8)],
  ['wide', 'LSHL_B64 LSHR_B64 ASHR_I64', 'v64 = I64 I32', from(6, 7)],
  ['half', HALF_PLAIN, 'v32 = I16 I16', from(8, 9)],
  ['half', 'ADD_U16 SUB_U16', 'v32 = I16 I16 clamp', from(8, 9)],
  ['half', 'ADD_F16 MUL_F16 MAX_F16', 'v32 = negabs F16 negabs F16 clamp zero <mode', from(8, 10)],
  ['float', FLOAT, 'v32 = negabs F32 negabs F32 clamp omod <mode'],
  ['float', 'FMA_F32', 'v32 = negabs F32 negabs F32 negabs F32 clamp omod <mode'],
  ['float', 'MAD_F32', 'v32 = negabs F32 negabs F32 negabs F32 clamp omod <mode', hasMad],
  ['float', 'MAC_F32', 'v32 = negabs F32 negabs F32 zero v32 clamp omod <mode', hasMad],
  ['float', 'FMAC_F32', 'v32 = negabs F32 negabs F32 zero v32 clamp omod <mode', hasFmac],
  ['float', each('CMP_*_F32', 'EQ LT LE GT GE NEQ NLT NGE'), 'mask = negabs F32 negabs F32 zero <mode'],
];

const PACKED_FIELDS = 'zero zero zero zero';
const OTHER_VECTOR: readonly Row[] = [
  ['move', 'MOV_B64_PSEUDO', 'v64 = I64'],
  ['lanes', 'READFIRSTLANE_B32', 's32 = v32'],
  ['packed', 'PK_ADD_U16 PK_SUB_I16', `v32 = opsel P16 opsel P16 clamp ${PACKED_FIELDS}`, from(9)],
  ['packed', each('PK_*', HALF_PLAIN), `v32 = opsel P16 opsel P16 zero ${PACKED_FIELDS}`, from(9)],
  [
    'sdwa',
    each('*_sdwa', `${VECTOR_LOGIC} ${EXTREMES} ADD_U32 SUB_U32`),
    'v32 = sext v32 sext v32 zero select unused select select',
    from(9, 10),
  ],
];

const MEMORY: readonly Row[] = [
  ['memory', each('GLOBAL_LOAD_*', 'DWORD UBYTE SSHORT'), 'v32 = global offset zero', from(9)],
  ['memory', 'GLOBAL_LOAD_DWORDX2', 'v64 = global offset zero', from(9)],
  ['memory', each('GLOBAL_STORE_*', 'DWORD SHORT'), '= global v32 offset zero', from(9)],
  ['memory', 'GLOBAL_STORE_DWORDX2', '= global v64 offset zero', from(9)],
  ['memory', 'DS_READ_B32_gfx9', 'v32 = local offset zero', from(9)],
  ['memory', 'DS_READ_B64_gfx9', 'v64 = local offset zero', from(9)],
  ['memory', 'DS_WRITE_B32_gfx9', '= local v32 offset zero', from(9)],
  ['memory', 'DS_WRITE_B64_gfx9', '= local v64 offset zero', from(9)],
];

function expand(rows: readonly Row[], pattern: string, reads: readonly string[]): Form[] {
  return rows.flatMap(([family, names, signature, isOn = always]) => {
    const [results, sources] = signature.split('=').map((side) => side.split(' ').filter(Boolean));
    const marked = (mark: string): string[] => sources.filter((word) => word[0] === mark).map((word) => `$${word.slice(1)}`);
    return each(pattern, names)
      .split(' ')
      .map((opcode) => ({
        opcode,
        family,
        isOn,
        defs: results as ValueKind[],
        slots: sources.filter((word) => !'<>'.includes(word[0])) as Slot[],
        writes: marked('>'),
        reads: [...marked('<'), ...reads],
        tied: /^V_F?MAC_/.test(opcode),
      }));
  });
}

let forms: ReadonlyMap<string, Form> | undefined;

export function allForms(): ReadonlyMap<string, Form> {
  return (forms ??= new Map(
    [
      ...expand(SCALAR, 'S_*', []),
      ...expand(SHORT, 'V_*_e32', ['$exec']),
      ...expand(LONG, 'V_*_e64', ['$exec']),
      ...expand(OTHER_VECTOR, 'V_*', ['$exec']),
      ...expand(MEMORY, '*', ['$exec']),
    ].map((form) => [form.opcode, form]),
  ));
}

export const findForm = (opcode: string): Form | undefined => allForms().get(opcode);

const FIELDS = new Set<Slot>(['negabs', 'opsel', 'sext', 'clamp', 'omod', 'select', 'unused', 'offset', 'zero']);
export const isField = (slot: Slot): slot is Field => FIELDS.has(slot);
export const takesImmediate = (slot: Slot): boolean => slot[0] <= 'Z';
export const widthOfSlot = (slot: Slot): 32 | 64 => (slot.endsWith('64') || slot === 'global' ? 64 : 32);
