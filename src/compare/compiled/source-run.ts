// The IR that machine code was compiled from, run once for each live lane of the wave.
import type { Grid } from '../../amdgpu/convention/grid.ts';
import type { Signature } from '../../amdgpu/convention/signature.ts';
import { OWN_BYTES, Space } from '../../amdgpu/wave/address-spaces.ts';
import type { Lanes as WaveLanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import { explainArguments, makeArguments } from '../../llvm/lower/values/arguments.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import { Carrier } from '../../llvm/lower/values/lanes.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import { explains } from '../../model/explain.ts';
import { ObjectRecord, Trait } from '../../model/memory/objects.ts';
import { Fill } from '../../model/memory/words.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import type { CompiledSource } from './source.ts';
import { explainLane } from './results.ts';

export class SourceRun {
  readonly context: Context;
  readonly globals: Globals;
  /** By lane, and then by parameter. One that the function ignores is empty. */
  readonly arguments: readonly (readonly Lanes[])[];
  readonly #b: Builder;
  readonly #source: CompiledSource;
  readonly #lanes: WaveLanes;
  readonly #units: readonly Unit[];
  readonly #ownLds: readonly ObjectRecord[];

  /** Declares the globals and draws the arguments. */
  constructor(
    b: Builder,
    setting: Setting,
    source: CompiledSource,
    signature: Signature,
    lanes: WaveLanes,
    grid: Grid | undefined,
  ) {
    const { pair, fn } = source;
    const hardware = lanes.all.map((lane) => source.hardwareFor(lane, lanes.all.length === 1, signature, grid));
    const globals = new Globals(pair, setting.source, hardware[0]);
    this.#b = b;
    this.#source = source;
    this.#lanes = lanes;
    this.globals = globals;
    this.#units = hardware.map((host) => new Unit({ pair, globals, side: setting.source, host, vscale: 1 }));
    this.context = this.#units[0].context(b);
    this.#units[0].prepare(b);
    this.#units[0].initialiseGlobals(b);
    this.#ownLds = (source.hasOwnLds ? source.lds : []).map(
      ({ name }) => new ObjectRecord(b, setting.source, globals.objectOf(setting.source, name)),
    );
    for (const object of this.#ownLds) {
      object.add(Trait.hidden);
      object.set('source', Fill.undef);
    }

    const matters = (index: number): boolean =>
      pair.source.usedInEntry.has(fn.parameters[index].name) || fn.attributes.parameters[index]?.length > 0;
    const drawn = lanes.all.map(({ index }) =>
      makeArguments(this.context, index === 0 ? 'argument' : `lane ${index} argument`, matters),
    );
    this.arguments = drawn.map((own) =>
      own.map((value, index) => (signature.arguments[index].uniform ? drawn[0][index] : value)),
    );
  }

  addressOfGlobal(name: string): Value {
    if (![...this.#source.pair.source.globals].some((global) => global.name === name)) {
      throw new Unsupported(`@${name}, which the IR does not use`);
    }
    return this.globals.addressOf(this.#b, this.context.side, name);
  }

  /** One lane after another, which is as good as any order where they do not race. */
  run(): Lanes[] {
    const [b, { side, fn }] = [this.#b, this.context];
    const carrier = new Carrier(this.context, [fn.result]);
    const results = this.#lanes.all.map((lane) => {
      const run = (): Lanes => {
        if (explains(side.setting)) explainLane(b, 'source', lane);
        return this.#units[lane.index].run(b, this.arguments[lane.index]);
      };
      if (lane.index === 0) return run();
      const packed = (): readonly Value[] => carrier.pack(b, run(), side);
      return carrier.unpack(b.either(lane.live, packed, () => carrier.zeros()));
    });
    for (const object of this.#ownLds) {
      impossibleIf(b, b.ugt(b.sub(object.get('high'), object.get('low')), OWN_BYTES / 2), 'LDS is not that large');
    }
    for (const lane of explains(side.setting) ? this.#lanes.all : []) {
      b.when(lane.live, () => {
        explainLane(b, 'input', lane);
        explainArguments(this.context, this.arguments[lane.index]);
      });
    }
    return results;
  }

  /** Gives the target's globals their initial contents, and returns the objects of those that are not in LDS. */
  prepareTarget(): Value[] {
    const [{ pair }, { globals }, side] = [this.#source, this, this.context.side.setting.target];
    new Unit({ pair, globals, side, host: {}, vscale: 1 }).initialiseGlobals(this.#b);
    return [...pair.source.globals].filter(({ space }) => space !== Space.lds).map(({ name }) => globals.objectOf(side, name));
  }
}
