// What fuzzing, reduction and triage need to know about a language.
import type { Program } from '../compare/program.ts';
import type { Pass } from '../passes/pass.ts';
import type { Random } from '../core/random.ts';

/** The tool that will read the programs. Every `Pass` is one. */
export interface Audience extends Partial<
  Pick<Pass, 'name' | 'triple' | 'gpu' | 'llvmVersion' | 'featureSets' | 'unrunnable' | 'options'>
> {
  /** It is to get AMDGPU kernels, and nothing else. */
  readonly kernels?: boolean;
}

/** In kinds of operation, which are free of widths and of the difference between mirror images such as `smin` and `umax`. */
export interface Change {
  /** Of the instructions that only the input has, and of those that only the output has. */
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** Those of the added that are not also among the removed, unless they only move or convert a value. */
  readonly introduced: readonly string[];
  /** What else in the input tells one fault from another. */
  readonly circumstances: readonly string[];
}

export interface Repair<P extends Program = Program> {
  readonly program: P;
  /** What it lacks. */
  readonly promise: string;
  /** What tells one fault with that promise from another. */
  readonly circumstances: readonly string[];
}

/** Every program that a space returns is valid, and no method changes its argument. */
export interface ProgramSpace<P extends Program = Program> {
  readonly language: P['language'];
  /** Families of programs, such as `loops`. The fuzzer learns which of them a pass responds to. */
  readonly themes: readonly string[];
  /** The themes for this audience, if they are not all of them. */
  themesFor?(audience: Audience): readonly string[];
  /** Draws a mix of features within a theme (swarm testing), and returns a maker of programs with that mix. */
  generator(theme: string, audience: Audience, random: Random): (random: Random) => P;
  /** A program for each defined function, with what it refers to. */
  split(program: P): P[];
  /** A neighbour of a program, perhaps with a part of a donor. Undefined if the draw led nowhere. */
  mutate(program: P, audience: Audience, random: Random, donors: readonly P[]): P | undefined;
  /** Programs of a lower weight, boldest first. They are made on demand, since there may be very many. */
  shrink(program: P): Iterable<P>;
  /**
   * Programs of a lower weight that have other operations in place of the present ones. They are tried only when nothing
   * else shrinks, so that the forms of one fault meet in one program.
   */
  respell?(program: P): Iterable<P>;
  /** The same program with short, regular names, for a report. */
  rename?(program: P): P;
  /** The program with other values in place of its undef. There are none if it has no undef. */
  withoutUndef?(program: P): P[];
  /** How many of its instructions compute from literals alone. */
  constantOperations?(program: P): number;
  /** What a pass did to `before`, for a signature. */
  change(before: P, after: P): Change;
  /** `after` without each of its promises in turn, the likeliest to be wrong first. */
  repairs?(before: P, after: P): Repair<P>[];
  /** A natural number. Fewer instructions outweigh all else. */
  weight(program: P): number;
  /** Without terminators. */
  instructions(program: P): number;
  /**
   * A phrase for each instruction, free of names. The first word is the operation. The others
   * (flags, predicate, kinds of operand) tell the fuzzer when a pass has done something new. Promises that tell faults apart
   * get a phrase too.
   */
  describe(program: P): string[];
}
