import type { Value } from '../../core/language/program.ts';
import type { MirInstruction } from '../mir.ts';
import type { LaneCount } from '../wave/lanes.ts';
import type { Wave } from '../wave/wave.ts';

export type Lower = (wave: Wave, instruction: MirInstruction) => void;

/** What one spelling of an opcode does. Effects on exec, SCC and VCC come from here, never from implicit operands. */
export interface Semantics {
  readonly lower?: Lower;
  readonly writesExec?: boolean;
  /** How many lanes it takes to see what it does. */
  readonly lanes?: LaneCount;
  /** Why it keeps a function from being proved. */
  readonly approximation?: string;
  /** It goes to its block operand if this holds after `lower`. */
  readonly branchIf?: (wave: Wave) => Value;
  /** The edge on which lanes that were just switched off wait for the wave. */
  readonly parks?: 'taken' | 'not taken';
  readonly ends?: 'return' | 'program';
  /** It takes effect at the start of its block, where llc will put it. */
  readonly atBlockStart?: Lower;
}
