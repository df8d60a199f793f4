// Watches a wave for what has no effect on the values of one run, such as a missing wait.
import type { MirInstruction } from '../mir.ts';
import type { Transaction } from './memory.ts';
import type { Wave } from './wave.ts';

export interface Monitor {
  enter?(wave: Wave): void;
  before?(wave: Wave, instruction: MirInstruction): void;
  /** For each lane that takes part. It runs under a condition, so it may not touch registers. */
  access?(transaction: Transaction): void;
}
