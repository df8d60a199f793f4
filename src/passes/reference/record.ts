import type { Pass } from '../pass.ts';

/** A revision of a rewrite, with what is known about it. The fuzzer has to come to the same verdict. */
export interface ReferencePass extends Pass {
  readonly sound: boolean;
  /** Of an unsound pass: the instructions in its smallest known counterexample, without terminators. */
  readonly size?: number;
}

export const sound = (pass: Pass): ReferencePass => ({ ...pass, sound: true });
export const unsound = (pass: Pass, size: number): ReferencePass => ({ ...pass, sound: false, size });
