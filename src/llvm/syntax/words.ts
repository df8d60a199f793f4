// The bare words of LLVM's text, and what each one can mean.
import { ALLOWED_FLAGS } from '../instructions.ts';
import { FAST_MATH, Flag, type Opcode } from '../ir.ts';
import {
  FLOAT_TYPES,
  intType,
  LABEL,
  METADATA,
  pointerType,
  TOKEN,
  VOID,
  type FloatName,
  type Type,
  byteType,
} from '../types.ts';
import { MAX_INTEGER_WIDTH } from './limits.ts';

/** Instructions that are written alike. */
export type Form =
  | 'binary'
  | 'compare'
  | 'cast'
  | 'unary'
  | 'ternary'
  | 'extractelement'
  | 'aggregate'
  | 'getelementptr'
  | 'phi'
  | 'memory'
  | 'call'
  | 'ret'
  | 'branch'
  | 'exception'
  | 'va_arg';

export type Role = 'attribute' | 'linkage' | 'qualifier' | 'convention' | 'ordering';

export interface Word {
  readonly text: string;
  readonly type: Type | undefined;
  readonly flag: number;
  readonly form: Form | undefined;
  /** Of an opcode. */
  readonly allowedFlags: number;
  readonly role: Role | undefined;
}

const FORMS: Record<Form, string> = {
  binary: 'add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem',
  compare: 'icmp fcmp',
  cast: 'trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast',
  unary: 'fneg freeze resume',
  ternary: 'select insertelement shufflevector',
  extractelement: 'extractelement',
  aggregate: 'extractvalue insertvalue',
  getelementptr: 'getelementptr',
  phi: 'phi',
  memory: 'alloca load store fence cmpxchg atomicrmw',
  call: 'call tail musttail notail invoke callbr',
  ret: 'ret',
  branch: 'br switch indirectbr unreachable',
  exception: 'landingpad catchswitch catchpad cleanuppad catchret cleanupret',
  va_arg: 'va_arg',
};

const ROLES: Record<Role, string> = {
  attribute:
    'align alignstack allocalign allockind allocptr allocsize alwaysinline argmemonly builtin byref byval captures cold ' +
    'convergent coro_elide_safe coro_only_destroy_when_complete dead_on_return dead_on_unwind dereferenceable ' +
    'dereferenceable_or_null disable_sanitizer_instrumentation elementtype fn_ret_thunk_extern hot hybrid_patchable immarg ' +
    'inaccessiblemem_or_argmemonly inaccessiblememonly inalloca initializes inlinehint inreg jumptable memory minsize ' +
    'mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource ' +
    'noduplicate noext nofpclass nofree noimplicitfloat noinline nomerge nonlazybind nonnull nooutline noprofile norecurse ' +
    'noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind null_pointer_is_valid optdebug ' +
    'optforfuzzing optnone optsize preallocated presplitcoroutine range readnone readonly returned returns_twice safestack ' +
    'sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability ' +
    'sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack signext skipprofile ' +
    'speculatable speculative_load_hardening sret ssp sspreq sspstrong strictfp swiftasync swifterror swiftself uwtable ' +
    'vscale_range willreturn writable writeonly zeroext denormal_fpenv flatten nofreeobj noipa',
  linkage: 'private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external',
  qualifier: 'dso_local dso_preemptable default hidden protected dllimport dllexport thread_local',
  convention: 'ptx_kernel ptx_device spir_func spir_kernel aarch64_vector_pcs aarch64_sve_vector_pcs',
  ordering: 'unordered monotonic acquire release acq_rel seq_cst',
};

const OTHER_KEYWORDS =
  'define declare global constant alias ifunc attributes target triple datalayout source_filename module asm type opaque ' +
  'comdat section partition addrspace unnamed_addr local_unnamed_addr personality distinct atomic syncscope to unwind vscale ' +
  'true false null none undef poison zeroinitializer splat blockaddress void label metadata token ptr fast ' +
  'read write readwrite argmem inaccessiblemem address provenance ieee preservesign positivezero dynamic';

/** The words that a slip of the finger may have been meant for. */
export const KEYWORDS: readonly string[] = [
  ...[...Object.values(FORMS), ...Object.values(ROLES), OTHER_KEYWORDS].flatMap((list) => list.split(' ')),
  ...Object.keys(Flag),
  ...Object.keys(FLOAT_TYPES),
];

function keyWith<Key extends string>(table: Record<Key, string>, text: string): Key | undefined {
  return (Object.keys(table) as Key[]).find((key) => ` ${table[key]} `.includes(` ${text} `));
}

function typeNamed(text: string): Type | undefined {
  if (/^[ib][1-9]\d*$/.test(text)) {
    const width = Number(text.slice(1));
    return width <= MAX_INTEGER_WIDTH ? (text[0] === 'i' ? intType : byteType)(width) : undefined;
  }
  if (Object.hasOwn(FLOAT_TYPES, text)) return FLOAT_TYPES[text as FloatName];
  if (text === 'x86_amx' || text === 'x86_mmx') return { kind: 'other', text };
  return [pointerType(), VOID, LABEL, METADATA, TOKEN].find((type) => type.text === text);
}

function classify(spelling: string): Word {
  // A property key is the engine's one copy of a string, and compares with a literal by address.
  const [text] = Object.keys({ [spelling]: true });
  return {
    text,
    type: typeNamed(text),
    flag: flagNamed(text),
    form: keyWith(FORMS, text),
    allowedFlags: Object.hasOwn(ALLOWED_FLAGS, text) ? ALLOWED_FLAGS[text as Opcode]! : 0,
    role: keyWith(ROLES, text) ?? (/cc\d*$|^amdgpu_|^aarch64_sme_/.test(text) ? 'convention' : undefined),
  };
}

const words = new Map<string, Word>();

export function wordFor(spelling: string): Word {
  let word = words.get(spelling);
  if (!word) {
    word = classify(spelling);
    words.set(word.text, word);
  }
  return word;
}

export const NO_WORD: Word = { text: '', type: undefined, flag: 0, form: undefined, allowedFlags: 0, role: undefined };

function flagNamed(text: string): number {
  if (text === 'fast') return FAST_MATH;
  return Object.hasOwn(Flag, text) ? Flag[text as keyof typeof Flag] : 0;
}
