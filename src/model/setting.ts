// What a core program is built for, and for which side of a comparison.
import type { FixedLaunch } from './workgroup/fixed-launch.ts';
import { constant } from '../core/language/constant.ts';
import { type Builder, routine, type Signature } from '../core/builder/builder.ts';
import type { CoreFunction, Value } from '../core/language/program.ts';
import type { Pardon } from './known-classes.ts';
import { type Policy, policyFor, type ProgramPolicy, type Purpose } from './policy.ts';
import type { Probes } from './probes.ts';
import type { InputPort } from './values/inputs.ts';

/** For a search that makes whole pointers and words of memory itself, and not from ports. */
export interface Shapes {
  /** Later inputs are made from these, so an impossible one must not pass for defined. */
  readonly areKept?: boolean;
  /** Of 64 bits. `port` and the keys name it, and `own` is the object that it has unless it shares one. */
  pointer(
    b: Builder,
    side: Side,
    port: InputPort,
    own: Value,
    ...keys: Value[]
  ): { readonly object: Value; readonly bits: Value };
  /** The bits and the provenance of a word, which is first read as `hint` says. By default only its pointers are shaped. */
  word?(b: Builder, side: Side, key: Value, epoch: Value, hint: Value): Value[];
}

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
  readonly shapes?: Shapes;
  /** Those of the program that is being built. */
  readonly probes?: Probes | undefined;
}

export interface SettingOptions {
  readonly purpose: Purpose;
  readonly inputs: InputSource;
  readonly poisonInputs: boolean;
  /** With `arguments`, memory and the answers of callees are never undef. */
  readonly undefInputs: boolean | 'arguments';
  readonly pardoned?: readonly Pardon[];
  /** See memory/footprint.ts. */
  readonly followsFootprint?: boolean;
  readonly interleaves?: boolean;
  readonly launch?: FixedLaunch;
}

export interface Side {
  readonly role: 'source' | 'target';
  readonly policy: Policy;
  readonly setting: Setting;
}

/** Every work-item reads the inputs for itself. Only one with a key is sure to be the same each time. */
function readByMany(inputs: InputSource): InputSource {
  const anyKey = constant(64, 0);
  return {
    random: inputs.random,
    shapes: inputs.shapes,
    read: (b, port, first = anyKey, second = undefined) => inputs.read(b, port, first, second),
    readWide: (b, parts, first = anyKey, second = undefined) => inputs.readWide(b, parts, first, second),
    suggest: (...given) => inputs.suggest(...given),
    get probes() {
      return inputs.probes;
    },
  };
}

/** Shared routines are built once for each setting, so keep and reuse one. */
export class Setting {
  readonly policy: ProgramPolicy;
  readonly inputs: InputSource;
  readonly poisonInputs: boolean;
  readonly undefInputs: SettingOptions['undefInputs'];
  readonly launch: FixedLaunch | undefined;
  readonly followsFootprint: boolean;
  readonly source: Side;
  readonly target: Side;
  readonly #purpose: Purpose;
  readonly #pardoned: readonly Pardon[];
  #plain: Setting | undefined;
  #ofWorkgroup: Setting | undefined;

  constructor({
    purpose,
    inputs,
    poisonInputs,
    undefInputs,
    pardoned = [],
    interleaves,
    launch,
    followsFootprint = false,
  }: SettingOptions) {
    this.followsFootprint = followsFootprint;
    this.inputs = inputs;
    this.launch = launch;
    this.poisonInputs = poisonInputs;
    this.undefInputs = undefInputs;
    this.source = { role: 'source', policy: policyFor(purpose, 'source', interleaves), setting: this };
    this.target = { role: 'target', policy: policyFor(purpose, 'target', interleaves), setting: this };
    this.policy = this.source.policy;
    this.#purpose = purpose;
    this.#pardoned = pardoned;
  }

  pardons(knownClass: Pardon): boolean {
    return this.#pardoned.includes(knownClass);
  }

  /** For machine code, whose registers and memory hold bits, never poison or undef. */
  withPlainInputs(): Setting {
    this.#plain ??= new Setting({
      followsFootprint: true,
      purpose: this.#purpose,
      inputs: this.inputs,
      poisonInputs: false,
      undefInputs: false,
    });
    return this.#plain;
  }

  forWorkgroup(): Setting {
    const plain = {
      purpose: this.#purpose,
      poisonInputs: false,
      undefInputs: false,
      pardoned: this.#pardoned,
      launch: this.launch,
    };
    this.#ofWorkgroup ??= new Setting({ ...plain, inputs: readByMany(this.inputs), interleaves: true });
    return this.#ofWorkgroup;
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
    if (!version) {
      version = routine(signature, (b, ...values) => build(b, side, ...values))();
      versions.set(side, version);
    }
    return version;
  };
}
