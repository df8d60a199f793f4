// The IR that machine code was compiled from, run once for each live lane of the wave.
import type { Machine } from '../../amdgpu/machine.ts';
import { constant } from '../../core/language/constant.ts';
import { Kind, objectNumber } from '../../model/memory/provenance.ts';
import { runIfLive } from '../workgroup/host.ts';
import { kernelArgumentsOf, MOST_LDS, prepareLds } from '../workgroup/kernel.ts';
import type { Grid } from '../../amdgpu/convention/grid.ts';
import type { Signature } from '../../amdgpu/convention/signature.ts';
import { APERTURES, OWN_BYTES, Space } from '../../amdgpu/wave/address-spaces.ts';
import type { Lanes as WaveLanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Value } from '../../core/language/program.ts';
import { explainArguments, makeArguments } from '../../llvm/lower/values/arguments.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import { explains } from '../../model/explain.ts';
import { declareObject, ObjectRecord, Trait } from '../../model/memory/objects.ts';
import { Fill } from '../../model/memory/words.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import type { CompiledMemoryRules } from './memory-rules.ts';
import type { CompiledSource } from './source.ts';
import { explainLane } from './results.ts';

/** All of a workgroup's LDS, as llc has laid it out. */
const TARGET_LDS = objectNumber(Kind.input, 254);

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
    machine: Machine,
    signature: Signature,
    lanes: WaveLanes,
    grid: Grid | undefined,
    rules: CompiledMemoryRules,
  ) {
    const { pair } = source;
    const wave = lanes.whole ? { size: machine.waveSize, generation: machine.gpu.generation } : undefined;
    const hardware = lanes.all.map((lane) =>
      rules.watching(source.hardwareFor(b, { lane, grid, layout: signature, wave }), lane),
    );
    const globals = new Globals(pair, setting.source, hardware[0]);
    this.#b = b;
    this.#source = source;
    this.#lanes = lanes;
    this.globals = globals;
    this.#units = hardware.map((host) => new Unit({ pair, globals, side: setting.source, host, vscale: 1 }));
    this.context = this.#units[0].context(b);
    this.#ownLds = (source.hasOwnLds ? source.lds : []).map(
      ({ name }) => new ObjectRecord(b, setting.source, globals.objectOf(setting.source, name)),
    );
    lanes.once(() => {
      this.#units[0].prepare(b);
      this.#units[0].initialiseGlobals(b);
      if (lanes.areLaunched) prepareLds(b, setting.source, globals, pair.source);
      for (const object of this.#ownLds) {
        object.add(Trait.hidden);
        object.set('source', Fill.undef);
      }
    });
    this.arguments = lanes.areLaunched
      ? [kernelArgumentsOf(this.context, lanes, machine.fn.info.ldsSize ?? 0)]
      : this.#drawArguments(signature);
  }

  #drawArguments(signature: Signature): Lanes[][] {
    const [{ pair, fn }, lanes] = [this.#source, this.#lanes];
    const isUniform = (index: number): boolean => signature.arguments[index].uniform;
    const matters = (index: number): boolean =>
      pair.source.usedInEntry.has(fn.parameters[index].name) || fn.attributes.parameters[index]?.length > 0;
    const first = makeArguments(this.context, 'argument', matters, lanes.keysOf());
    return lanes.all.map((lane) => {
      if (lane.index === 0 && !lanes.whole) return first;
      const own = makeArguments(this.context, `lane ${lane.index} argument`, matters, lanes.keysOf(lane));
      return own.map((value, index) => (isUniform(index) ? first[index] : value));
    });
  }

  addressOfGlobal(name: string): Value {
    const callee = this.#source.callees.addressOf(name);
    if (callee) return callee;
    if (![...this.#source.pair.source.globals].some((global) => global.name === name)) {
      throw new Unsupported(`@${name}, which the IR does not use`);
    }
    return this.globals.addressOf(this.#b, this.context.side, name);
  }

  /** Few lanes run one after another, which is as good as any order where they do not race. */
  run(): Lanes[] {
    const [b, { side }] = [this.#b, this.context];
    const results = this.#lanes.all.map((lane) =>
      runIfLive(this.context, lane, () => {
        if (explains(side.setting) && !this.#lanes.whole) explainLane(b, 'source', lane);
        return this.#units[lane.index].run(b, this.arguments[lane.index]);
      }),
    );
    for (const object of this.#lanes.areLaunched ? [] : this.#ownLds) {
      impossibleIf(b, b.ugt(b.sub(object.get('high'), object.get('low')), OWN_BYTES / 2), 'LDS is not that large');
    }
    for (const lane of explains(side.setting) && !this.#lanes.areLaunched ? this.#lanes.all : []) {
      b.when(lane.live, () => {
        if (!this.#lanes.whole) explainLane(b, 'input', lane);
        explainArguments(this.context, this.arguments[lane.index]);
      });
    }
    return results;
  }

  /** Gives the target's globals their initial contents. */
  prepareTarget(): void {
    const [{ pair }, { globals }, side] = [this.#source, this, this.context.side.setting.target];
    new Unit({ pair, globals, side, host: {}, vscale: 1 }).initialiseGlobals(this.#b);
    if (!this.#lanes.areLaunched) return;
    declareObject(this.#b, side, TARGET_LDS, constant(64, APERTURES.lds), 2 * MOST_LDS, Trait.sized | Trait.hidden, Fill.undef);
  }

  /** The objects that the machine code finds by their addresses. */
  get targetObjects(): Value[] {
    const side = this.context.side.setting.target;
    const globals = [...this.#source.pair.source.globals].filter(({ space }) => space !== Space.lds);
    return [...globals.map(({ name }) => this.globals.objectOf(side, name)), ...(this.#lanes.areLaunched ? [TARGET_LDS] : [])];
  }
}
