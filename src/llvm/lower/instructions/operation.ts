// What the rule for one instruction or intrinsic is given, and the shared tail that handles lanes, poison and undef.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant, FALSE, isZero } from '../../../core/language/constant.ts';
import { Value } from '../../../core/language/program.ts';
import { type Datum, datum, use } from '../../../model/values/datum.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import type { FloatMode } from '../../../model/gpu/float-unit.ts';
import type { Side } from '../../../model/setting.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../../ir.ts';
import type { DataLayout } from '../../layout.ts';
import type { Unit } from '../function/unit.ts';

/** A value of any type, flattened to its scalars in order. */
export type Lanes = readonly Datum[];

export interface SharedAccess {
  readonly kind: 'load' | 'store' | 'update';
  readonly pointer: FlatPointer;
  /** For an update: whether it leaves another value, and whether it takes place at all. */
  readonly changes: Value;
  readonly succeeds: Value;
}

/** What the hardware tells a function, such as its work-item id. It is the same for both sides. */
export interface Host {
  /** The value of a register-like intrinsic (`llvm.amdgcn.workitem.id.x`), or undefined to take it from the input. */
  register?(b: Builder, name: string, width: number): Value | undefined;
  /** The lane's place in its wave, in 32 bits. */
  readonly lane?: { position(b: Builder): Value };
  /** That of the machine code that the function is compared with. */
  readonly floatMode?: FloatMode;
  /** The address of a global in its own space, where machine code has already fixed it. */
  globalAddress?(name: string): bigint | undefined;
  /** Runs a call to a function that the module only declares, if it knows that function. */
  external?(name: string, operation: Operation, leave: (stopped: Value) => void): Lanes | undefined;
  /** Runs a call that machine code makes too. One through a pointer to no function of the module has only an `address`. */
  call?(operation: Operation, callee: LlvmFunction | undefined, address: Value): Lanes | undefined;
  /** The name of the function being compared, where the entry is only a driver that calls it. */
  readonly subject?: string;
  /** Is told of each function before its body is built. */
  enter?(context: Context, parameters: readonly Lanes[]): void;
  /** Is told of each instruction before its code is built. */
  before?(b: Builder, instruction: Instruction, fn: LlvmFunction): void;
  /** Is told of each load, store and atomic update that an instruction of that name makes. */
  access?(operation: Operation, access: SharedAccess): void;
  /** Explain each instruction, although no counterexample is being made. */
  readonly traced?: boolean;
}

/** One side's module while it is being lowered. */
export interface Context {
  readonly b: Builder;
  readonly side: Side;
  readonly module: LlvmModule;
  readonly layout: DataLayout;
  readonly vscale: number;
  readonly host: Host;
  /** The function that holds the instruction. */
  readonly fn: LlvmFunction;
  /** False when neither side can meet undef, or a local's address, in memory. */
  readonly undefInMemory: boolean;
  readonly hasLocals: boolean;
  readonly unit: Unit;
}

export interface Operation {
  readonly b: Builder;
  readonly side: Side;
  readonly context: Context;
  readonly instruction: Instruction;
  /** One for each of the instruction's operands; empty for metadata. */
  readonly operands: readonly Lanes[];
  /** For a call. Float arithmetic applies its own fast-math flags and says so here; any other result gets them afterwards. */
  readonly fastMath?: { applied: boolean };
  /** For a call that assumes something: gives the operands of its bundles. */
  readonly evaluate?: (operand: Operand) => Lanes;
}

export type Rule = (operation: Operation) => Lanes;

export interface LaneResult {
  readonly bits: Value;
  readonly poison?: Value;
  /** Which bits of the result may differ at each use, where the rule knows better than "all or none". */
  readonly undef?: Value;
}

/** A result computed from operands that may be undef: on a loose side all of it may be, and on a strict side none. */
export function undefFrom(b: Builder, side: Side, operands: Lanes, width: number): Value {
  let any = FALSE;
  if (side.policy.mayDoMore) for (const { undef } of operands) if (!isZero(undef)) any = b.or(any, b.ne(undef, 0));
  return isZero(any) ? constant(width, 0) : b.sext(any, width);
}

/** One result from several scalars: poison if any of them is. `compute` gets the bits of one use of each. */
export function combine(b: Builder, side: Side, operands: Lanes, compute: (bits: Value[]) => Value | LaneResult): Datum {
  const result = compute(operands.map((operand) => use(b, side, operand)));
  const { bits, poison: own = FALSE, undef } = result instanceof Value ? ({ bits: result } as LaneResult) : result;
  let poison = FALSE;
  for (const operand of operands) poison = b.or(poison, operand.poison);
  return datum(bits, b.or(poison, own), undef ?? undefFrom(b, side, operands, bits.width));
}

/** Applies `compute` to each lane. A scalar operand of a vector operation goes to every lane. */
export function lanewise(
  { b, side, operands }: Pick<Operation, 'b' | 'side' | 'operands'>,
  compute: (bits: Value[], lanes: Lanes) => Value | LaneResult,
): Datum[] {
  let count = 0;
  for (const operand of operands) count = Math.max(count, operand.length);
  const results: Datum[] = [];
  for (let lane = 0; lane < count; lane++) {
    const lanes = operands.map((operand) => operand[operand.length === 1 ? 0 : lane]);
    results.push(combine(b, side, lanes, (bits) => compute(bits, lanes)));
  }
  return results;
}
