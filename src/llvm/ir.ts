// An LLVM module as plain data. Operands refer to values and blocks by name, without the sigil, quotes or escapes, and
// numbered values have their number as a name. Instructions and operands are never changed in place, so copies share them.
import type { Origin } from './debug-info.ts';
import type { FunctionType, StructType, Type } from './types.ts';

export const Flag = {
  nuw: 1 << 0,
  nsw: 1 << 1,
  exact: 1 << 2,
  disjoint: 1 << 3,
  nneg: 1 << 4,
  samesign: 1 << 5,
  /** Implies `nusw`, whose bit is set only when it is written. */
  inbounds: 1 << 6,
  nusw: 1 << 7,
  nnan: 1 << 8,
  ninf: 1 << 9,
  nsz: 1 << 10,
  arcp: 1 << 11,
  contract: 1 << 12,
  afn: 1 << 13,
  reassoc: 1 << 14,
  volatile: 1 << 15,
  weak: 1 << 16,
  tail: 1 << 17,
  musttail: 1 << 18,
  notail: 1 << 19,
  nonnull: 1 << 20,
  /** Each element of a vector is accessed atomically, and not the whole. */
  elementwise: 1 << 21,
} as const;
export const FAST_MATH = Flag.nnan | Flag.ninf | Flag.nsz | Flag.arcp | Flag.contract | Flag.afn | Flag.reassoc;

export type IntegerOpcode =
  'add' | 'sub' | 'mul' | 'udiv' | 'sdiv' | 'urem' | 'srem' | 'shl' | 'lshr' | 'ashr' | 'and' | 'or' | 'xor';
export type FloatOpcode = 'fneg' | 'fadd' | 'fsub' | 'fmul' | 'fdiv' | 'frem';
export type CastOpcode =
  | 'trunc'
  | 'zext'
  | 'sext'
  | 'fptrunc'
  | 'fpext'
  | 'fptoui'
  | 'fptosi'
  | 'uitofp'
  | 'sitofp'
  | 'ptrtoint'
  | 'ptrtoaddr'
  | 'inttoptr'
  | 'bitcast'
  | 'addrspacecast';
export type Opcode =
  | IntegerOpcode
  | FloatOpcode
  | CastOpcode
  | 'icmp'
  | 'fcmp'
  | 'select'
  | 'freeze'
  | 'phi'
  | 'call'
  | 'va_arg'
  | 'landingpad'
  | 'extractelement'
  | 'insertelement'
  | 'shufflevector'
  | 'extractvalue'
  | 'insertvalue'
  | 'alloca'
  | 'load'
  | 'store'
  | 'getelementptr'
  | 'fence'
  | 'cmpxchg'
  | 'atomicrmw'
  | 'ret'
  | 'br'
  | 'switch'
  | 'indirectbr'
  | 'invoke'
  | 'resume'
  | 'unreachable'
  /** Valid but not modelled, such as `callbr` or `catchswitch`; see `Instruction.text`. */
  | 'other';

export type Operand =
  | { readonly kind: 'local' | 'global'; readonly type: Type; readonly name: string }
  /** The unsigned bits of an integer, or the bit pattern of a float in its own format. */
  | { readonly kind: 'int' | 'float'; readonly type: Type; readonly bits: bigint }
  /** `zero` is `zeroinitializer`, `null` or `none`. */
  | { readonly kind: 'zero' | 'undef' | 'poison'; readonly type: Type }
  | { readonly kind: 'aggregate'; readonly type: Type; readonly elements: readonly Operand[] }
  | { readonly kind: 'splat'; readonly type: Type; readonly element: Operand }
  | { readonly kind: 'string'; readonly type: Type; readonly bytes: Uint8Array }
  | { readonly kind: 'expression'; readonly type: Type; readonly instruction: Instruction }
  | { readonly kind: 'metadata'; readonly type: Type; readonly metadata: Metadata }
  /** Inline assembly, `blockaddress` and the like, as written. */
  | { readonly kind: 'other'; readonly type: Type; readonly text: string };

export type Metadata =
  | { readonly kind: 'reference'; readonly name: string }
  | { readonly kind: 'string'; readonly value: string }
  | { readonly kind: 'value'; readonly value: Operand }
  | { readonly kind: 'tuple'; readonly distinct: boolean; readonly elements: readonly Metadata[] }
  /** `null`. */
  | { readonly kind: 'other'; readonly text: string };

export interface Attribute {
  /** A string attribute's name keeps its quotes: `"target-cpu"`. */
  readonly name: string;
  /**
   * What stands in the parentheses, as LLVM prints it (`i8 0, 10` or `argmem: read`), the number after `align`, or a
   * string attribute's value without quotes.
   */
  readonly argument?: string;
  /** Of `byval`, `sret` and the like. */
  readonly type?: Type;
}

/** Attribute groups (`#0`) are expanded. The parser gives one list for each parameter or argument. */
export interface AttributeList {
  readonly function: readonly Attribute[];
  readonly result: readonly Attribute[];
  readonly parameters: readonly (readonly Attribute[])[];
}

export interface CallSite {
  readonly callee: Operand;
  readonly type: FunctionType;
  readonly convention?: string;
  readonly attributes: AttributeList;
  readonly bundles: readonly { readonly tag: string; readonly operands: readonly Operand[] }[];
}

export interface Instruction {
  readonly opcode: Opcode;
  /** Undefined exactly when the type is void. */
  readonly name: string | undefined;
  /** Of the result. */
  readonly type: Type;
  /**
   * In the order of the text. A call has its arguments only; `switch` has the condition and then the case values; `phi`
   * has one for each label; `alloca` has its count, if written; `shufflevector` has its mask last.
   */
  readonly operands: readonly Operand[];
  readonly flags: number;
  /** The successors of a terminator (the default of `switch` first), or the incoming blocks of a `phi`. */
  readonly labels?: readonly string[];
  /** Of `icmp` and `fcmp`, the operation of `atomicrmw`, or the keyword of `other`. */
  readonly predicate?: string;
  /** What `getelementptr` steps over, or what `alloca` allocates. */
  readonly elementType?: Type;
  /** Of `extractvalue` and `insertvalue`. */
  readonly indices?: readonly number[];
  readonly align?: number;
  /** Scope and orderings of an atomic operation, as written. */
  readonly ordering?: string;
  readonly call?: CallSite;
  /** Attachments by name, without the `!`. Of debug information, only `origin` is kept. */
  readonly metadata?: ReadonlyMap<string, Metadata>;
  /**
   * For `other`, the instruction after its name; for `landingpad`, its clauses; for `alloca`, `inalloca` or `swifterror`;
   * for a constant `getelementptr`, `inrange(from, to)`, or `inrange N` if LLVM 18 or older marked operand N.
   */
  readonly text?: string;
  readonly line?: number;
  readonly column?: number;
  readonly origin?: Origin;
}

export interface BasicBlock {
  readonly name: string;
  /** The last one is the terminator. */
  instructions: Instruction[];
}

export interface Parameter {
  readonly name: string;
  readonly type: Type;
}

/** What is kept of a function or variable that uses, or refers to something that uses, syntax which refute does not know. */
export interface Unread {
  /** Names that syntax and its place. */
  readonly reason: string;
  /** For printing. */
  readonly text: string;
  /** Its text and that of the types, attribute groups and metadata that it refers to. */
  readonly identity: string;
  /** The other globals that those name. */
  readonly globals: readonly string[];
}

export interface GlobalValue {
  readonly name: string;
  /** Such as `internal` or `weak_odr`; `external` if none is written. */
  readonly linkage: string;
  readonly space: number;
  readonly unnamedAddress?: 'unnamed_addr' | 'local_unnamed_addr';
  readonly align?: number;
  /** What follows the linkage, as written: `dso_local hidden thread_local`. */
  readonly qualifiers?: string;
  /** `section "name"` and the like, as written. */
  readonly placement?: readonly string[];
  readonly comdat?: string;
  readonly metadata?: ReadonlyMap<string, Metadata>;
  readonly line?: number;
  /** With this, only the name and the line are real. All that refers to such a value has it too. */
  readonly unread?: Unread;
}

export interface LlvmFunction extends GlobalValue {
  readonly result: Type;
  readonly parameters: readonly Parameter[];
  readonly variadic: boolean;
  readonly convention?: string;
  readonly attributes: AttributeList;
  /** The string after `gc`, with its quotes. */
  readonly collector?: string;
  /** The constants after `prefix`, `prologue` and `personality`, by keyword. */
  readonly constants?: ReadonlyMap<string, Operand>;
  /** Empty for a declaration. */
  blocks: BasicBlock[];
}

export interface GlobalVariable extends GlobalValue {
  readonly type: Type;
  readonly constant: boolean;
  readonly initializer?: Operand;
  readonly externallyInitialized?: boolean;
}

export interface GlobalAlias extends GlobalValue {
  readonly type: Type;
  /** Of an `ifunc`, an `other` operand that names the resolver. */
  readonly aliasee: Operand;
  readonly ifunc?: boolean;
}

export interface LlvmModule {
  readonly language: 'llvm';
  readonly file: string;
  readonly dataLayout: string | undefined;
  readonly triple: string | undefined;
  readonly structs: ReadonlyMap<string, StructType>;
  readonly globals: ReadonlyMap<string, GlobalVariable>;
  readonly aliases: ReadonlyMap<string, GlobalAlias>;
  readonly functions: ReadonlyMap<string, LlvmFunction>;
  /** Numbered and named nodes, without the `!`. */
  readonly metadata: ReadonlyMap<string, Metadata>;
  /** Selection kinds by name, where they are not `any`. */
  readonly comdats?: ReadonlyMap<string, string>;
  /** The strings of `module asm`, with their quotes. */
  readonly assembly?: readonly string[];
  /** Types and unknown top-level entities that could not be read, as written. */
  readonly unreadEntities?: readonly string[];
}

export const NONE: readonly never[] = [];
export const NO_ATTRIBUTES: AttributeList = { function: NONE, result: NONE, parameters: NONE };

/** Whether the result or a parameter has any attribute. Most code has none, and so can skip the rules for them. */
export function hasValueAttributes({ result, parameters }: AttributeList): boolean {
  return result.length > 0 || parameters.some(isNotEmpty);
}

const isNotEmpty = (attributes: readonly Attribute[]): boolean => attributes.length > 0;

export function findAttribute(attributes: readonly Attribute[] | undefined, name: string): Attribute | undefined {
  if (attributes)
    for (let index = 0; index < attributes.length; index++) if (attributes[index].name === name) return attributes[index];
  return undefined;
}
