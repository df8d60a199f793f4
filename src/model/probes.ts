// How a search watches the code that it runs. Lowering tells the probes of each block and comparison, if there are any.
import type { Builder } from '../core/builder/builder.ts';
import type { Value } from '../core/language/program.ts';
import type { Side } from './setting.ts';
import type { InputPort } from './values/inputs.ts';

/** A basic block of either language, or a part of one. */
export interface CodeBlock {
  /** The same object each time that the block is lowered. */
  readonly identity: object;
  readonly label: string;
  readonly instructions: number;
  /** It belongs to the function being compared, or to a callee that is checked only through it. */
  readonly isOwn: boolean;
  /** Every call of the function being compared runs it. */
  readonly isFirst: boolean;
  /** It is the part that follows a call, and has the label of the whole block. */
  readonly followsCall?: boolean;
  /** No defined input reaches it: to do so is undefined behaviour, or no branch can lead there. */
  readonly isDeadEnd: boolean;
  /** A text for each instruction that is the same for its unchanged counterpart, whatever the values are called. */
  fingerprints(): string[];
}

export interface Compared {
  readonly bits: Value;
  /** For a pointer, its provenance. */
  readonly object?: Value | undefined;
}

export interface Probes {
  /** At the start of a block. */
  block(b: Builder, side: Side, block: CodeBlock): void;
  /** At a comparison of two integers or pointers in the block that was announced last. */
  comparison?(b: Builder, side: Side, left: Compared, right: Compared): void;
  /** Where a global lies unless the input moves it. */
  global?(name: string, object: Value, start: Value): void;
  /** The object that the pointer of that port has for its own. */
  pointer?(port: InputPort, own: Value): void;
}

export const probesOf = (side: Side): Probes | undefined => side.setting.inputs.probes;
