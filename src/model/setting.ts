// What a core program is built for, and for which side of a comparison.
import { type Builder, routine, type Signature } from '../core/builder/builder.ts';
import type { CoreFunction, Value } from '../core/language/program.ts';
import type { InputPort } from './values/inputs.ts';

/**
 * - `search`: finds suspects. Objects grow around the source's accesses, and the source's choices are sampled.
 * - `confirm`: judges one fixed input, for all choices of the source, and explains it.
 * - `prove`: no fault or limit on any input means that the target refines the source.
 * - `run`: executes one program from its initial state.
 */
export type Purpose = 'search' | 'confirm' | 'prove' | 'run';

export interface InputSource {
  read(b: Builder, port: InputPort, first?: Value, second?: Value): Value;
  /** A value of more than 64 bits, whose parts are the given ports. */
  readWide(b: Builder, parts: readonly InputPort[], first?: Value, second?: Value): Value;
  /** In a search: the witness gets this value, whatever was drawn. */
  suggest(b: Builder, port: InputPort, value: Value, first?: Value, second?: Value): void;
  /** Whether values are drawn at random, so that it pays to steer them towards those on which the source is defined. */
  readonly random: boolean;
  /** With the purpose `prove`: allows only inputs that `confirm` can replay. Such a program finds faults and proves nothing. */
  readonly replayable?: boolean;
}

export interface SettingOptions {
  readonly purpose: Purpose;
  readonly inputs: InputSource;
  readonly poisonInputs: boolean;
  readonly undefInputs: boolean;
}

export interface Side {
  readonly role: 'source' | 'target';
  /**
   * Where the model cannot be exact, a loose side may do more than the real program, and a strict one less. To refute,
   * the source is loose and the target strict; to prove, it is the other way round.
   */
  readonly loose: boolean;
  readonly setting: Setting;
}

/** Shared routines are built once for each setting, so keep and reuse one. */
export class Setting implements SettingOptions {
  readonly purpose: Purpose;
  readonly inputs: InputSource;
  readonly poisonInputs: boolean;
  readonly undefInputs: boolean;
  readonly source: Side;
  readonly target: Side;

  constructor({ purpose, inputs, poisonInputs, undefInputs }: SettingOptions) {
    this.purpose = purpose;
    this.inputs = inputs;
    this.poisonInputs = poisonInputs;
    this.undefInputs = undefInputs;
    this.source = { role: 'source', loose: purpose === 'search' || purpose === 'confirm', setting: this };
    this.target = { role: 'target', loose: purpose === 'prove', setting: this };
  }
}

export function otherSide(side: Side): Side {
  return side.role === 'source' ? side.setting.target : side.setting.source;
}

/** A shared function with a version for each side. */
export function sideRoutine(
  signature: Signature,
  build: (b: Builder, side: Side, ...parameters: Value[]) => readonly Value[] | void,
): (side: Side) => CoreFunction {
  const versions = new WeakMap<Side, CoreFunction>();
  return (side) => {
    let version = versions.get(side);
    if (!version) versions.set(side, (version = routine(signature, (b, ...values) => build(b, side, ...values))()));
    return version;
  };
}
