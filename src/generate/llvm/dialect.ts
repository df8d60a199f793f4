// What the LLVM under test can read.
import { ALLOWED_FLAGS } from '../../llvm/instructions.ts';
import { FAST_MATH, Flag, type Instruction } from '../../llvm/ir.ts';
import { scalarOf } from '../../llvm/types.ts';
import type { Audience } from '../space.ts';
import { rowOf } from './operations.ts';
import { NEW_SYNTAX_SINCE, LATEST_SYNTAX_SINCE } from '../../llvm/releases.ts';
import { isAmdgpuTriple } from '../../llvm/triple.ts';

const NEWEST = 22;

/** The first release that has each of these attributes. The oldest release that we read has all others. */
const ATTRIBUTE_SINCE: Readonly<Record<string, number | undefined>> = {
  memory: 16,
  nofpclass: 17,
  writable: 18,
  dead_on_unwind: 18,
  range: 19,
  initializes: 19,
  captures: 21,
  dead_on_return: 21,
};

/** Many folds ask which integers are legal, and a narrow address space brings narrow indices. */
const LAYOUT_WITHOUT_TARGET = 'p3:32:32-n8:16:32:64';

export class Dialect {
  readonly version: number;
  readonly triple: string | undefined;
  readonly dataLayout: string | undefined;
  /** The address spaces of pointer arguments, the usual one first. */
  readonly spaces: readonly number[];
  readonly stackSpace: number;

  constructor({ triple, llvmVersion = NEWEST }: Audience) {
    const isAmdgpu = isAmdgpuTriple(triple);
    this.version = llvmVersion;
    this.triple = triple;
    this.dataLayout = triple === undefined ? LAYOUT_WITHOUT_TARGET : undefined;
    if (triple === undefined) this.spaces = [0, 3];
    else this.spaces = isAmdgpu || triple.startsWith('nvptx') ? [0, 1, 3] : [0];
    this.stackSpace = isAmdgpu ? 5 : 0;
  }

  /** Older releases take a load's broken promise for undefined behaviour, which today it is only together with `!noundef`. */
  get hasPoisonMetadata(): boolean {
    return this.version >= 17;
  }

  /** An operation or an attribute. */
  knows(name: string): boolean {
    const row = rowOf(name);
    return this.version >= (row?.since ?? ATTRIBUTE_SINCE[name] ?? 0) && this.version <= (row?.until ?? Infinity);
  }

  /** The flags that make poison or loosen the result. */
  flagsFor({ opcode, type, operands }: Instruction): number {
    const allowed = ALLOWED_FLAGS[opcode] ?? 0;
    const from = (version: number, otherwise = 0): number => (this.version >= version ? allowed : otherwise);
    switch (opcode) {
      case 'or':
      case 'zext':
        return from(18);
      case 'trunc':
        return from(19);
      case 'uitofp':
        return from(NEW_SYNTAX_SINCE, from(19) & Flag.nneg);
      case 'sitofp':
        return from(NEW_SYNTAX_SINCE);
      case 'addrspacecast':
        return from(LATEST_SYNTAX_SINCE);
      case 'getelementptr':
        return from(19, Flag.inbounds);
      case 'icmp':
      case 'fptrunc':
      case 'fpext':
        return from(20);
      case 'select':
      case 'phi':
      case 'call':
        return scalarOf(type).kind === 'float' && operands.length > 0 ? FAST_MATH : 0;
      case 'load':
      case 'store':
      case 'atomicrmw':
      case 'cmpxchg':
        return 0;
      default:
        return allowed;
    }
  }
}
