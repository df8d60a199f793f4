// The seam between running the source and holding real code against it. A search writes down what the code must do, and the
// judge holds what the code did against what the source may do.
import type { Builder } from '../../core/builder/builder.ts';
import type { Value } from '../../core/language/program.ts';
import type { Side } from '../../model/setting.ts';
import type { Step } from './script.ts';

export interface Expectation {
  readonly kind: Step;
  readonly time: Value;
  readonly place: Value;
  readonly bits: Value;
  /** The bits that the source defines. */
  readonly mask: Value;
}

/** What differs if an expectation is not met. */
export type Subject = 'event' | 'argument' | 'memory at a call' | 'result' | 'memory';

export interface Observer {
  /** The harness puts this word there. */
  provide(b: Builder, time: Value, address: number, bits: Value): void;
  expect(b: Builder, subject: Subject, expectation: Expectation): void;
  /** Call it when the source has returned, which was at `time`. */
  finish(b: Builder, side: Side, time: Value, hasExited: Value): void;
}
