// The state in which a function starts. Both sides of a comparison get the same one.
import { segmentPointers, writePackets } from './packets.ts';
import { findAttribute } from '../../llvm/ir.ts';
import { stackPointerOf } from '../wave/frame.ts';
import { trailingZeros } from '../../core/integer/bits.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import { isSignallingNan } from '../../core/float/bits.ts';
import { HALF } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { explains } from '../../model/explain.ts';
import { input, rare, UNIFORM } from '../../model/values/inputs.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import type { Machine } from '../machine.ts';
import { dwordNames, findPhysical, physical } from '../registers.ts';
import { APERTURES, SEGMENT_OFFSETS } from '../wave/address-spaces.ts';
import type { Lanes } from '../wave/lanes.ts';
import { Segments } from '../wave/segments.ts';
import { explainByLane, explainScalar } from '../wave/trace.ts';
import type { Wave } from '../wave/wave.ts';
import { AXES, type Grid } from './grid.ts';
import { ALL_OF_LDS, CALLABLE, limitsLdsByM0 } from './preserved.ts';
import { preloadedRegisters, type Signature } from './signature.ts';
import { toBytes, toRegisters } from './values.ts';

/** Offsets of the runtime's fields, in the queue and the implicit arguments. */
const APERTURE = { queue: { lds: 64, private: 68 }, implicit: { private: 192, lds: 196 } };

const FIRST_WITH_CLUSTERS = 22;

/** The hardware leaves the high half of `$ttmp7` clear for a kernel that does not ask for the id. */
function getsGroupIdZ({ ir, isEntry, module }: Machine): boolean {
  const declines = (name: string): boolean => findAttribute(ir?.attributes.function, `"amdgpu-no-${name}-id-z"`) !== undefined;
  const asksThroughCluster = (module.llvmVersion ?? 0) >= FIRST_WITH_CLUSTERS && !declines('cluster');
  return !isEntry || !declines('workgroup') || asksThroughCluster;
}

/** A caller sets only the fields that its callee asks for. */
function bitsBesideIds({ fn }: Machine, register: string): number {
  const fields = Object.values(fn.info.argumentInfo ?? {}).filter((location) => location?.reg === register);
  return fields.length === 0 ? 0 : ~fields.reduce((used, location) => used | (location?.mask ?? -1), 0);
}

export class Entry {
  readonly segments: Segments;
  readonly #b: Builder;
  readonly #setting: Setting;
  readonly lanes: Lanes;
  /** By lane; one value is the same in all. */
  readonly #registers = new Map<string, readonly Value[]>();
  readonly #stack = new Map<number, readonly Value[]>();

  constructor(b: Builder, setting: Setting, lanes: Lanes) {
    this.#b = b;
    this.#setting = setting;
    this.lanes = lanes;
    this.segments = new Segments(b);
    if (explains(setting) && !lanes.areLaunched) explainScalar(b, 'input', 'exec', lanes.entryExec);
  }

  /** A register that is part of the input, and is shown with it. */
  setInput(name: string, byLane: readonly Value[]): void {
    this.#registers.set(name, byLane);
    if (!explains(this.#setting) || this.lanes.areLaunched) return;
    if (!physical(name).vector) return explainScalar(this.#b, 'input', name, byLane[0]);
    const entries = this.lanes.all.map((lane) => ({ lane, value: byLane[lane.index] ?? byLane[0], shown: lane.live }));
    explainByLane(this.#b, 'input', name, entries);
  }

  /** `values` has, for each argument and lane, the argument's scalars. A uniform argument has one lane, an unused one none. */
  passArguments(signature: Signature, values: readonly (readonly (readonly Value[])[])[], used: ReadonlySet<string>): void {
    const b = this.#b;
    let gaps = 0;
    const padding = (width: number): Value =>
      input(b, this.#setting, 'unused bits of an argument', width, UNIFORM, constant(64, gaps++));
    signature.arguments.forEach(({ spread, locations, segment, copy }, index) => {
      if (values[index].length === 0) return;
      if (copy) {
        if (copy.size > 0)
          this.#stack.set(
            copy.offset,
            values[index].map((scalars) => toBytes(b, spread, scalars, copy.size, padding)),
          );
        return;
      }
      if (segment) {
        if (segment.size > 0) {
          const bytes = toBytes(b, spread, values[index][0], segment.size, padding);
          this.segments.put(SEGMENT_OFFSETS.kernelArguments + segment.offset, bytes);
        }
        return;
      }
      spread.leaves.forEach(({ promoted, type }, leaf) => {
        if (!promoted || type.text !== 'half') return;
        for (const scalars of values[index]) {
          impossibleIf(b, isSignallingNan(b, HALF, scalars[leaf]), 'A caller makes this NaN quiet');
        }
      });
      const lanes = values[index].map((scalars) => toRegisters(b, spread, scalars, padding));
      locations.forEach((location, part) => {
        const byLane = lanes.map((registers) => registers[part]);
        if (typeof location === 'number') this.#stack.set(location, byLane);
        else if (location && used.has(location)) this.setInput(location, byLane);
        else if (location) this.#registers.set(location, byLane);
      });
    });
  }

  /** Sets up what the hardware and the runtime pass beside the arguments. */
  passDispatch(machine: Machine, signature: Signature, grid: Grid | undefined): void {
    const implicit = segmentPointers(signature).implicitArgPtr;
    let passesPointer = false;
    for (const [name, offset] of Object.entries(segmentPointers(signature))) {
      const register = machine.fn.info.argumentInfo?.[name]?.reg;
      if (!register || !machine.fn.liveIns.some((liveIn) => liveIn.name === register) || this.has(register)) {
        continue;
      }
      const halves = this.#b.split(Segments.addressAt(offset), 32);
      dwordNames(physical(register)).forEach((dword, half) => this.#registers.set(dword, [halves[half]]));
      passesPointer = true;
    }
    for (const space of passesPointer ? (['lds', 'private'] as const) : []) {
      const base = constant(32, APERTURES[space] >> 32n);
      this.segments.put(SEGMENT_OFFSETS.queue + APERTURE.queue[space], base);
      this.segments.put(implicit + APERTURE.implicit[space], base);
    }
    if (grid) writePackets(this.#b, this.segments, signature, grid, machine.module.ir);
    if (grid) this.#passGrid(machine, grid);
    preloadedRegisters(machine).forEach((register, dword) => {
      const unknown = (): Value => input(this.#b, this.#setting, 'preloaded padding', 32, UNIFORM, constant(64, dword));
      this.#registers.set(register, [
        this.segments.read(Segments.addressAt(SEGMENT_OFFSETS.kernelArguments + 4 * dword), 4, unknown),
      ]);
    });
  }

  /** A function gets it from its caller, while a kernel has to set it. */
  passLdsSize(machine: Machine): void {
    if (machine.isEntry || !CALLABLE.has(machine.ir?.convention) || !limitsLdsByM0(machine)) return;
    this.#registers.set('$m0', [this.#b.or(input(this.#b, this.#setting, 'size of LDS', 32, UNIFORM), ALL_OF_LDS)]);
  }

  /** Whether any part of the register has been given a value. */
  has(register: string): boolean {
    return dwordNames(physical(register)).some((dword) => this.#registers.has(dword));
  }

  #passGrid(machine: Machine, { groupId, itemId }: Grid): void {
    const { fn, gpu } = machine;
    const b = this.#b;
    const fields = new Map<string, Value[]>();
    const pass = (name: string, byLane: readonly Value[]): void => {
      const { reg, mask = -1 } = fn.info.argumentInfo?.[name] ?? {};
      if (!reg || this.has(reg)) return;
      const shifted = byLane.map((value) => b.shl(value, trailingZeros(32, BigInt(mask >>> 0))));
      fields.set(
        reg,
        shifted.map((value, lane) => b.or(value, fields.get(reg)?.[lane] ?? 0)),
      );
    };
    AXES.forEach((axis, index) => {
      pass(
        `workItemID${axis}`,
        itemId.map((ids) => ids[index]),
      );
      if (gpu.generation < 12) pass(`workGroupID${axis}`, [groupId[index]]);
    });
    if (gpu.generation >= 12) {
      const depth = getsGroupIdZ(machine) ? b.shl(groupId[2], 16) : 0;
      fields.set('$ttmp9', [groupId[0]]).set('$ttmp7', [b.or(groupId[1], depth)]);
    }
    for (const [name, byLane] of fields) {
      const unused = machine.isEntry ? 0 : bitsBesideIds(machine, name);
      const junk = unused === 0 ? 0 : b.and(input(b, this.#setting, 'bits beside the ids', 32, rare(2)), unused);
      this.setInput(
        name,
        byLane.map((value) => b.or(value, junk)),
      );
    }
  }

  enter(wave: Wave): void {
    const {
      machine,
      registers,
      options: { memory },
    } = wave;
    const write = (name: string, byLane: readonly Value[]): void => {
      const place = physical(name);
      for (const { index } of place.vector ? this.lanes.all : [wave.scalar]) {
        registers.write(place, index, byLane[index] ?? byLane[0], TRUE);
      }
    };
    for (const [name, byLane] of this.#registers) write(name, byLane);
    write('$src_shared_base', [constant(64, APERTURES.lds)]);
    write('$src_private_base', [constant(64, APERTURES.private)]);
    const { frame } = memory;
    if (!frame) return;
    const b = this.#b;
    const scaled = (address: Value): Value => b.shl(address, Math.log2(machine.stackScale));
    for (const name of ['$sp_reg', '$fp_reg']) write(name, [scaled(frame.base)]);
    const pointer = stackPointerOf(machine);
    // Until there is a prologue, the code counts on one to have moved the stack pointer past the frame.
    const awaitsPrologue = machine.survey.calls && machine.stage !== 'lowered';
    if (awaitsPrologue) for (const name of ['$sp_reg', pointer]) write(name, [scaled(frame.top)]);
    else if (!machine.isEntry && findPhysical(pointer)) write(pointer, [scaled(frame.base)]);
    if (explains(this.#setting) && wave.side.role === 'target' && !machine.isEntry) {
      explainScalar(b, 'input', 'stack pointer', scaled(frame.base));
    }
    for (const [offset, byLane] of this.#stack) {
      for (const lane of this.lanes.all) {
        memory.store({ space: 'private', lane, enabled: TRUE }, b.add(frame.base, offset), byLane[lane.index] ?? byLane[0]);
      }
    }
  }
}
