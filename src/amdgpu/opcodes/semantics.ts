import type { Value } from '../../core/language/program.ts';
import type { MirInstruction } from '../mir.ts';
import type { LaneCount } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';
import type { FormRow } from './fuzzed.ts';

export type Lower = (wave: Wave, instruction: MirInstruction) => void;

/**
 * The row of one spelling of an opcode: what it does, and all else that the parser, the comparisons, the generators and the
 * shrinker ask about it. Effects on exec, SCC and VCC come from here, never from implicit operands.
 */
export interface Semantics {
  /** It can be read, printed and mutated around, but a function that has it is `unsupported`. */
  readonly unmodelled?: boolean;
  readonly lower?: Lower;
  /** It takes effect at the start of its block, where llc will put it. */
  readonly atBlockStart?: Lower;
  /** Why it keeps a function from being proved. */
  readonly approximation?: string;
  /** The forms in which refute writes it. */
  readonly forms?: readonly FormRow[];

  // Control.
  /** It stands at the end of its block. After a barrier, control never passes to the next instruction. */
  readonly terminator?: 'conditional' | 'barrier';
  /** It goes to its block operand if this holds after `lower`. */
  readonly branchIf?: (wave: Wave) => Value;
  /** The edge on which lanes that were just switched off wait for the wave. */
  readonly parks?: 'taken' | 'not taken';
  readonly ends?: 'return' | 'program';
  /** Its part in structured control flow. What `continues` a construct takes the mask that an earlier part saved. */
  readonly structured?: 'opens' | 'continues' | 'breaks' | 'loops';
  readonly calls?: boolean;
  /** What llc expands it to overwrites SCC. */
  readonly clobbersScc?: boolean;
  readonly isPhi?: boolean;

  // What it shows.
  /** Its implicit operands are compared where it stands, since tests use it to keep values alive. */
  readonly pauses?: boolean;
  /** Its results are explicit operands, not only implicit ones. */
  readonly returnsOperands?: boolean;
  readonly loads?: boolean;
  readonly stores?: boolean;
  /** It may be removed when nothing reads its results. */
  readonly pure?: boolean;
  readonly isDebug?: boolean;

  // Memory.
  /** Which one it is sent to. It finishes later, and a counter tells when. */
  readonly memoryUnit?: 'vector' | 'flat' | 'lds' | 'scalar';
  /** The half of its register that it writes. */
  readonly loadsHalf?: 'low' | 'high';
  readonly compareSwaps?: boolean;
  readonly loadsToLds?: boolean;
  readonly cache?: 'invalidates' | 'writes back';

  // Lanes.
  readonly unit?: 'scalar' | 'vector';
  readonly writesExec?: boolean;
  /** How many lanes it takes to see what it does. */
  readonly lanes?: LaneCount;
  /** What it does to the lane that its second operand names. */
  readonly namedLane?: 'reads' | 'writes';
  /** Its result may depend on any number of lanes. */
  readonly tellsLanesApart?: boolean;
  /** It is a barrier of the workgroup. */
  readonly awaitsWaves?: boolean;
  /** Its last register is a mask, of which each lane reads its own bit. */
  readonly readsMask?: boolean;
  /** Each bit of its result comes from the same bit of its operands. */
  readonly keepsBitsInPlace?: boolean;
  /** Its results are taken to have a bit for each lane. */
  readonly makesMask?: boolean;

  // Operands.
  /** A move of a register or an immediate, as instruction selection writes it. */
  readonly isMove?: boolean;
  /** Its rule knows what the GPR index mode does to its operands. */
  readonly followsIndex?: boolean;
  /** Of the floats that it reads or writes. */
  readonly floatWidths?: readonly number[];
  /** If it uses VCC implicitly, llc's parser may want all of that named even in a wave of 32. */
  readonly namesWholeVcc?: boolean;
  /** It `gives` the program counter, or `adds` its own literals to it. */
  readonly programCounter?: 'gives' | 'adds';
}
