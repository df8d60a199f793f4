// All that is known of one intrinsic. The rows stand beside their rules, in ../lower/intrinsics/.
import type { PlaceInWave } from '../../model/workgroup/moves.ts';
import type { Lanes, Operation, Rule } from '../lower/instructions/operation.ts';
import type { FunctionType } from '../types.ts';

/** What a call does besides giving a result. A rule that needs none of these told in advance has none. */
export type Effect =
  /** Moves or sets as many bytes as its third argument says. */
  | 'copies'
  | 'fills'
  /** Loads or stores the lanes that a mask selects, which may be pointers. */
  | 'masked access'
  /** The object that its last argument names is dead until the call, or from then on. */
  | 'starts lifetime'
  | 'ends lifetime'
  /** The memory that it names does not change from now on. */
  | 'freezes memory'
  /** Its operand bundles say what holds. */
  | 'assumes'
  /** An event that touches no memory. After a breakpoint, the program goes on. */
  | 'trap'
  | 'breakpoint'
  // The optimiser knows the rest only by their attributes, so they are treated as calls to unknown functions.
  | 'opaque'
  | 'opaque without memory'
  /** A barrier or a wait, which a wave that runs alone passes at once. */
  | 'opaque wait'
  /** LLVM narrows these to the components that matter, so they are compared as leniently as calls to the C library. */
  | 'opaque texture write';

/** Operations that can stand in for each other, as the generator's idioms name them. */
export type OperationClass =
  | 'MINMAX'
  | 'SAT'
  | 'INTRINSIC'
  | 'COUNT'
  | 'REVERSE'
  | 'UNARY'
  | 'FUNNEL'
  | 'CHECKED'
  | 'THREEWAY'
  | 'REDUCE'
  | 'FMINMAX'
  | 'FBINARY'
  | 'FSIGN'
  | 'ROUND'
  | 'FUNARY'
  | 'FUSED'
  | 'FREDUCE';

export interface Intrinsic {
  /** In the notation of signature.ts. Only a family that is not computed may lack one. */
  readonly signature?: string;
  /** What the notation cannot say of a type that fits the signature. */
  readonly accepts?: (type: FunctionType) => boolean;
  /** Whether an argument that must be a constant may have this value. */
  readonly allows?: (value: bigint, type: FunctionType, position: number) => boolean;
  /** Its second argument is as wide as an address, so its type depends on the data layout. */
  readonly masksAddress?: boolean;

  /** The first release that has it under today's name, if that is after LLVM 13. */
  readonly since?: number;
  /** The last release that has it, if it is gone. */
  readonly until?: number;
  /** LLVM spells it `llvm.experimental.NAME`. Either spelling is read, since intrinsics lose that word when they mature. */
  readonly experimental?: boolean;

  readonly effect?: Effect;
  /** Its result depends on `vscale`, although it may have no scalable type. */
  readonly readsVscale?: boolean;
  /** What of an AMDGPU launch it gives, which machine code finds in registers. */
  readonly gridId?: { readonly of: 'itemId' | 'groupId'; readonly axis: number };
  readonly segment?: 'dispatchPtr' | 'queuePtr' | 'implicitArgPtr' | 'kernargSegmentPtr';
  /** What the analysis of known bits may take its result for. */
  readonly gives?: 'a bit count' | 'an operand';

  /** Where the generator draws it, and more often in a class that is repeated. Earlier rows count as plainer. */
  readonly classes?: readonly OperationClass[];
  readonly commutative?: boolean;
  /** The operation that the generator makes where the intrinsic does not take the types at hand. */
  readonly standIn?: string;

  /** Its meaning. One that is treated as an unknown call has none. */
  readonly rule?: Rule;
  /** Its meaning where a whole wave runs, if it sees or waits for other lanes. */
  readonly inWave?: (operation: Operation, wave: PlaceInWave) => Lanes;
  /** It is a barrier of the workgroup. */
  readonly awaitsWaves?: boolean;
}

/** By the name without `llvm.`, `experimental.` and the types. */
export type Rows = Readonly<Record<string, Intrinsic>>;

/** Intrinsics that are too many to list. Gives the row of a name that is one of them. */
export type Family = (name: string) => Intrinsic | undefined;

/** A row for each of the names, which spaces separate. */
export function eachNamed(names: string, rowFor: (name: string) => Intrinsic): Rows {
  const rows: Record<string, Intrinsic> = {};
  for (const name of names.split(' ')) rows[name] = rowFor(name);
  return rows;
}

/** One row under several names. */
export const allNamed = (names: string, row: Intrinsic): Rows => eachNamed(names, () => row);

export const isOpaque = (row: Intrinsic | undefined): boolean => row?.effect?.startsWith('opaque') ?? false;
export const isBulkAccess = (row: Intrinsic | undefined): boolean => row?.effect === 'copies' || row?.effect === 'fills';
export const isTrapOrBreakpoint = (row: Intrinsic | undefined): boolean => row?.effect === 'trap' || row?.effect === 'breakpoint';
