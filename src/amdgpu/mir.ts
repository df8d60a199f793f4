// AMDGPU machine IR as plain data. Instructions and operands are never changed in place, so copies share them.
import type { LlvmModule } from '../llvm/ir.ts';

export const RegisterFlag = {
  /** Set on everything that is written: before the `=`, `def` and `implicit-def`. */
  def: 1 << 0,
  implicit: 1 << 1,
  dead: 1 << 2,
  killed: 1 << 3,
  undef: 1 << 4,
  /** Reads what an earlier instruction of the same bundle wrote. */
  internal: 1 << 5,
  earlyClobber: 1 << 6,
  debugUse: 1 << 7,
  renamable: 1 << 8,
} as const;

export interface RegisterOperand {
  readonly kind: 'register';
  /** With its sigil: `%7`, `%sum`, `$vgpr0_vgpr1`, `$scc` or `$noreg`. */
  readonly name: string;
  /** Such as `sub0`, `sub2_sub3` or `hi16`. */
  readonly subregister?: string;
  readonly flags: number;
  /** The index in `(tied-def 0)`, where that is written. */
  readonly tiedDef?: number;
}

export type MirOperand =
  | RegisterOperand
  /** As written, so usually signed. */
  | { readonly kind: 'immediate'; readonly value: bigint }
  | { readonly kind: 'block'; readonly number: number }
  /** `%subreg.sub0`, without the prefix. */
  | { readonly kind: 'subregister'; readonly name: string }
  /** `%stack.0` or `%fixed-stack.0`. */
  | { readonly kind: 'stack'; readonly fixed: boolean; readonly id: number }
  /** `target-flags(amdgpu-abs32-lo) @tile + 4`; the name has no sigil or quotes. */
  | { readonly kind: 'global'; readonly name: string; readonly offset: bigint; readonly targetFlags?: string }
  /** As written: register masks, symbols, metadata, and the `i32 1`, `intpred(eq)` and `intrinsic(@f)` of GlobalISel. */
  | { readonly kind: 'other'; readonly text: string };

export interface MemoryOperand {
  /** What stands in the outer parentheses; the other fields are read from it. */
  readonly text: string;
  readonly load: boolean;
  readonly store: boolean;
  readonly volatile: boolean;
  readonly space?: number;
  /** In bytes, if known. */
  readonly size?: number;
  readonly align?: number;
}

export interface MirInstruction {
  readonly opcode: string;
  /** What stands before the `=`. */
  readonly defs: readonly RegisterOperand[];
  /** The explicit operands after the opcode. */
  readonly operands: readonly MirOperand[];
  /** The `implicit` and `implicit-def` operands at the end. */
  readonly implicit: readonly RegisterOperand[];
  /** The words before the opcode, such as `nofpexcept`, `nsw` or `frame-setup`. */
  readonly flags: readonly string[];
  readonly memory: readonly MemoryOperand[];
  /** The instructions in braces after this one, which is usually `BUNDLE`. */
  readonly bundled?: readonly MirInstruction[];
  /** `debug-location !7` and the like, as written. */
  readonly trailers?: readonly string[];
  readonly line?: number;
  readonly column?: number;
}

export interface MirBlock {
  readonly number: number;
  /** What follows `bb.0` in the label, as written: `.entry`, or ` (%ir-block.0, align 64)`. */
  readonly suffix: string;
  /** Undefined when the text leaves them out; `successorsOf` in `syntax/flow.ts` works them out as llc does. */
  readonly successors?: readonly { readonly number: number; readonly probability?: number }[];
  readonly liveIns: readonly { readonly name: string; readonly laneMask?: bigint }[];
  readonly instructions: readonly MirInstruction[];
  readonly line?: number;
}

export interface VirtualRegister {
  /** Such as `vgpr_32`. Before selection, GlobalISel has a bank here, or `_`. */
  readonly class: string;
  /** GlobalISel's type, such as `s32`. */
  readonly type?: string;
  readonly preferred?: string;
  /** Such as `WWM_REG`. */
  readonly flags?: readonly string[];
}

export type YamlValue = string | number | boolean | null | readonly YamlValue[] | YamlMap;
export interface YamlMap {
  readonly [key: string]: YamlValue | undefined;
}

export interface StackObject {
  readonly id: number;
  readonly fixed: boolean;
  readonly name: string;
  /** `default`, `spill-slot` or `variable-sized`. */
  readonly type: string;
  readonly size: number;
  readonly alignment: number;
  /** From the stack pointer on entry. For an object that is not fixed, it means something only after prologepilog. */
  readonly offset: number;
  /** The remaining keys, such as `stack-id`. */
  readonly properties: YamlMap;
}

/** Where the hardware or the caller puts a special argument. */
export interface ArgumentLocation {
  readonly reg?: string;
  readonly offset?: number;
  readonly mask?: number;
}

/** `machineFunctionInfo`, under llc's own keys. A key that the text leaves out has llc's default. */
export type MachineFunctionInfo = YamlMap & {
  readonly isEntryFunction?: boolean;
  readonly explicitKernArgSize?: number;
  readonly ldsSize?: number;
  readonly scratchRSrcReg?: string;
  readonly frameOffsetReg?: string;
  readonly stackPtrOffsetReg?: string;
  readonly highBitsOf32BitAddress?: number;
  /** By names such as `kernargSegmentPtr`, `workGroupIDX` and `workItemIDX`. */
  readonly argumentInfo?: { readonly [name: string]: (ArgumentLocation & YamlMap) | undefined };
  /** `ieee`, `dx10-clamp`, `fp32-input-denormals` and so on. */
  readonly mode?: { readonly [name: string]: boolean | undefined };
};

export interface MirFunction {
  readonly name: string;
  /** By name with the sigil, from the `registers:` list and from the body. */
  readonly registers: ReadonlyMap<string, VirtualRegister>;
  /** The function's `liveins:` list. Hand-written tests have only those of the first block. */
  readonly liveIns: readonly { readonly name: string; readonly virtual?: string }[];
  readonly stack: readonly StackObject[];
  readonly info: MachineFunctionInfo;
  /** The remaining keys of the YAML document, such as `tracksRegLiveness` and `frameInfo`. */
  readonly properties: YamlMap;
  /** In layout order: a block that does not end in a jump falls into the next. */
  readonly blocks: readonly MirBlock[];
  readonly line?: number;
}

/** What the text of MIR does not say, but its meaning depends on. */
export interface MirTarget {
  /** Such as `gfx900`. */
  readonly gpu?: string;
  readonly triple?: string;
  /** As in `-mattr`, such as `+wavefrontsize64`. Later ones win. */
  readonly features?: readonly string[];
  /** The major version of the llc that wrote the text, or will read it. */
  readonly llvmVersion?: number;
}

export interface MirModule extends MirTarget {
  readonly language: 'mir';
  readonly file: string;
  /** The IR embedded in the file, or the IR that llc compiled. It has calling conventions, attributes and globals. */
  readonly ir?: LlvmModule;
  /** The embedded IR as written, which is what gets printed. Memory operands and block labels refer to its names. */
  readonly irText?: string;
  /** The last passes that llc ran to make it, where that is known. */
  readonly passes?: readonly string[];
  readonly functions: ReadonlyMap<string, MirFunction>;
}

export const isVirtual = (name: string): boolean => name.startsWith('%');
export const isDef = (operand: RegisterOperand): boolean => (operand.flags & RegisterFlag.def) !== 0;

/** Every register that the instruction names, written or read. */
export function registersOf(instruction: MirInstruction): RegisterOperand[] {
  const registers = instruction.defs.slice();
  for (const operand of instruction.operands) if (operand.kind === 'register') registers.push(operand);
  for (const operand of instruction.implicit) registers.push(operand);
  return registers;
}

/** Every instruction in layout order, with those of a bundle after its head. */
export function instructionsOf(fn: MirFunction): MirInstruction[] {
  const all: MirInstruction[] = [];
  for (const { instructions } of fn.blocks) {
    for (const head of instructions) {
      all.push(head);
      if (head.bundled) for (const member of head.bundled) all.push(member);
    }
  }
  return all;
}

/** Every register operand of the function, in layout order. */
export function allRegistersOf(fn: MirFunction): RegisterOperand[] {
  const all: RegisterOperand[] = [];
  for (const instruction of instructionsOf(fn)) for (const operand of registersOf(instruction)) all.push(operand);
  return all;
}
