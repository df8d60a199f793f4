// The core language. It knows bit-vectors, blocks, variables and tables, and nothing of poison, vectors or provenance.
import type { FloatOperation } from '../float/formats.ts';

/**
 * Total, with the meaning that SMT-LIB gives them: `udiv` by 0 is all ones, a remainder by 0 is the dividend, and a
 * shift by the width or more shifts everything out. `umulh` and `smulh` are the high half of the product.
 */
export type BinaryOp =
  'add' | 'sub' | 'mul' | 'umulh' | 'smulh' | 'udiv' | 'urem' | 'sdiv' | 'srem' | 'and' | 'or' | 'xor' | 'shl' | 'lshr' | 'ashr';
export type CompareOp = 'eq' | 'ult' | 'slt';
export type CountOp = 'clz' | 'ctz' | 'popcount';

/** `concat` has its high part in `a`. `extract` starts at bit `index`. `select` is `a ? b : c`. */
export type PureOp = BinaryOp | CompareOp | CountOp | 'select' | 'zext' | 'sext' | 'extract' | 'concat' | 'float';

export type Op =
  | PureOp
  | 'constant' // `bits`; belongs to no block
  | 'parameter' // number `index`
  | 'input' // of the Port in `detail`, at the keys `a` and `b`
  | 'choose' // any value, fresh each time it runs; a fault counts only if it occurs for all of them
  | 'get' // the Variable in `detail`
  | 'set' // the Variable in `detail` becomes `a`
  | 'read' // field `index` of the record `a` of the Table in `detail`
  | 'write' // the same field becomes `b`
  | 'call' // the CoreFunction in `detail`, with `list`
  | 'result' // number `index` of the call `a`; follows that call directly
  | 'trap' // if `a`, the whole program ends with the Trap in `detail`
  | 'note'; // no effect; shows `list` to whoever traces the run, through the Note in `detail`

/** A function from up to two 64-bit keys to a value of at most 64 bits, fixed for a whole run: part of the input. */
export interface Port {
  readonly name: string;
  readonly width: number;
}

/** Zero until set. A global one is shared by all functions; any other belongs to one activation. */
export interface Variable {
  readonly width: number;
  readonly global: boolean;
  /** It only carries a value along an edge, as a phi does, so an engine may use its room for others in between. */
  readonly transient?: boolean;
  /** The builder's own bookkeeping. */
  known?: Value;
  knownIn?: Block;
  lastSet?: Value;
  live?: boolean;
}

/** Records of 64-bit fields, shared by all functions and indexed by 64-bit values. */
export interface Table {
  readonly name: string;
  readonly fields: number;
  /**
   * With a capacity, indices stay below it and a field is written before it is read. Without one, any index will do
   * and fields start at zero, but an engine that runs out of room ends the run with a `limit`.
   */
  readonly capacity?: number;
}

export interface Trap {
  /** `discard`: this input shows nothing. `fault`: what we search for. `limit`: the outcome is not known. */
  readonly kind: 'discard' | 'fault' | 'limit';
  readonly reason: string;
  readonly detail?: string;
}

export interface Note {
  readonly section: string;
  readonly label: string;
  /** Undefined leaves the line out. */
  readonly show: (values: readonly bigint[]) => string | undefined;
}

export type Detail = Port | Variable | Table | CoreFunction | Trap | Note | FloatOperation;

/** An instruction and its result. One class for all, so that the engines' loops stay monomorphic. */
export class Value {
  readonly op: Op;
  /** 0 for an instruction with no result. */
  readonly width: number;
  readonly a: Value | undefined;
  readonly b: Value | undefined;
  readonly c: Value | undefined;
  readonly index: number;
  readonly detail: Detail | undefined;
  /** Set for a constant alone. */
  bits: bigint | undefined = undefined;
  list: readonly Value[] | undefined = undefined;
  block: Block | undefined = undefined;
  /** In a finished function: a number below `valueCount`, and how many operands refer to this value. */
  id = -1;
  uses = 0;
  /** Chains the pure users of a value, so that the builder finds an expression it already has. */
  firstUser: Value | undefined = undefined;
  nextUser: Value | undefined = undefined;

  constructor(op: Op, width: number, a?: Value, b?: Value, c?: Value, index = 0, detail?: Detail) {
    this.op = op;
    this.width = width;
    this.a = a;
    this.b = b;
    this.c = c;
    this.index = index;
    this.detail = detail;
  }
}

export type Exit =
  | { readonly kind: 'jump'; readonly to: Block }
  | { readonly kind: 'branch'; readonly condition: Value; readonly whenTrue: Block; readonly whenFalse: Block }
  | { readonly kind: 'return'; readonly values: readonly Value[] }
  | { readonly kind: 'unreachable' }; // follows a trap that always fires

/** A value may be used wherever its block dominates. Anything else crosses blocks in a Variable. */
export class Block {
  instructions: Value[] = [];
  exit: Exit | undefined = undefined;
  /** The position in a finished function; -1 if unreachable. */
  index = -1;
  /** For a loop header, the index of the loop's last block; otherwise -1. */
  loopEnd = -1;
  /** While building: known to dominate the current block. */
  dominates = false;
}

export interface CoreFunction {
  readonly name: string;
  readonly parameters: readonly Value[];
  readonly results: readonly number[];
  /** A routine that many programs call: an engine may compile it once. It calls only shared functions, and not itself. */
  readonly shared: boolean;
  /**
   * Reachable blocks in reverse postorder, each loop contiguous, dead values dropped. Only an edge that closes a cycle
   * goes backwards.
   */
  blocks: readonly Block[];
  valueCount: number;
  /** Of a whole program: what the first records of tables with one field hold whenever it starts. Nothing writes to them. */
  presets?: Map<Table, bigint[]>;
}

export function successors(block: Block): readonly Block[] {
  const exit = block.exit!;
  if (exit.kind === 'jump') return [exit.to];
  return exit.kind === 'branch' ? [exit.whenTrue, exit.whenFalse] : [];
}

/** How a run ended. */
export type Outcome = { readonly kind: 'return'; readonly values: readonly bigint[] } | Trap;
