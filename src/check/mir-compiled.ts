// An IR function against the machine code that was made of it, tied together by the calling convention.
import { Entry } from '../amdgpu/convention/entry.ts';
import { drawGrid } from '../amdgpu/convention/grid.ts';
import { declaredLiveIns } from '../amdgpu/convention/live-ins.ts';
import { type Signature, signatureOf } from '../amdgpu/convention/signature.ts';
import { fromRegisters, type Leaf } from '../amdgpu/convention/values.ts';
import { Machine } from '../amdgpu/machine.ts';
import type { MirInstruction } from '../amdgpu/mir.ts';
import { observedOperands, requireEqual } from '../amdgpu/observations.ts';
import { formatOf } from '../amdgpu/opcodes/float-arithmetic.ts';
import { physical } from '../amdgpu/registers.ts';
import { runMachine } from '../amdgpu/run.ts';
import { targetOfIr } from '../amdgpu/syntax/target.ts';
import { APERTURES, OWN_BYTES, SEGMENTS_SIZE, SEGMENTS_START, Space } from '../amdgpu/wave/address-spaces.ts';
import { drawLanes, type Lane } from '../amdgpu/wave/lanes.ts';
import type { Wave } from '../amdgpu/wave/wave.ts';
import type { Builder } from '../core/builder.ts';
import { constant, FALSE } from '../core/constant.ts';
import { Unsupported } from '../core/errors.ts';
import { isNan } from '../core/float-bits.ts';
import { BFLOAT } from '../core/float.ts';
import type { Value } from '../core/program.ts';
import { explainArguments, makeArguments } from '../llvm/lower/arguments.ts';
import { explainValue } from '../llvm/lower/display.ts';
import { Globals } from '../llvm/lower/globals.ts';
import { Carrier } from '../llvm/lower/lanes.ts';
import type { Context, Lanes } from '../llvm/lower/operation.ts';
import { Unit } from '../llvm/lower/unit.ts';
import { intType } from '../llvm/types.ts';
import { choicesMade } from '../model/choice.ts';
import { type Datum, datum, requireRefinement } from '../model/datum.ts';
import { explain, explains, type Section } from '../model/explain.ts';
import { forEachPlaced, ObjectRecord, requireDisjointObjects, Trait } from '../model/memory/objects.ts';
import { isLocal } from '../model/memory/provenance.ts';
import { compareFinalMemory, finalSnapshot } from '../model/memory/visible.ts';
import { Fill } from '../model/memory/words.ts';
import { impossibleIf } from '../model/outcomes.ts';
import type { Setting } from '../model/setting.ts';
import type { Comparison, Remarks } from './comparison.ts';
import type { LlvmSide } from './llvm-pair.ts';
import { conflictsIn, hasInstruction, namedGlobals, readsGrid, remarksOn, withPlainInputs, WRITES_MEMORY } from './mir-common.ts';
import { CompiledSource } from './mir-source.ts';
import type { MachineSide } from './mir.ts';

interface Sides {
  readonly source: CompiledSource;
  readonly machine: Machine;
  readonly signature: Signature;
}

function laneCountFor({ source, machine, signature }: Sides): 1 | 2 {
  const { lanes, shuffle } = machine.survey;
  if (shuffle) throw new Unsupported(`${shuffle} against IR`);
  // A shader returns integers in scalar registers, which hold one lane's.
  const returnsScalars = signature.role === 'shader' && signature.result.leaves.some(({ type }) => type.kind !== 'float');
  return lanes === 1 || returnsScalars || source.needsLoneLane ? 1 : 2;
}

/** The source's objects keep clear of the memory that only the machine code knows of. */
function requireRoomForMachine(b: Builder, setting: Setting, { source, machine, signature }: Sides): void {
  const reserved: [bigint, number][] = [];
  if (signature.role === 'kernel' || source.readsSegments || source.pair.source.globals.size > 0) {
    reserved.push([SEGMENTS_START, SEGMENTS_SIZE]);
  }
  if (machine.fn.stack.length > 0) reserved.push([APERTURES.private, OWN_BYTES]);
  if (source.hasOwnLds) reserved.push([APERTURES.lds, OWN_BYTES]);
  if (reserved.length === 0 || !source.pair.source.reads) return;
  forEachPlaced(b, setting.source, (object) => {
    const [low, high] = [object.get('low'), object.get('high')];
    const overlaps = reserved.map(([start, size]) => b.and(b.ult(low, start + BigInt(size)), b.ugt(high, start)));
    impossibleIf(b, b.any(...overlaps), 'An object lies where the runtime keeps its own');
  });
}

function resultRegisters(wave: Wave, { role, result }: Signature, instruction: MirInstruction, lane: Lane): Value[] {
  const returned = observedOperands(instruction);
  if (role === 'shader' && returned.length < result.registers) {
    throw new Unsupported(`${instruction.opcode} with too few operands`);
  }
  return Array.from({ length: result.registers }, (_, index) =>
    role === 'shader'
      ? wave.b.zext(wave.readRegister(returned[index], lane), 32)
      : wave.registers.read(physical(`$vgpr${index}`), lane.index),
  );
}

/** A search samples the source's NaNs and never hits on the hardware's, and clearing each such suspect would take long. */
function differsInPayload({ b, side }: Context, { type, width }: Leaf, before: Datum, after: Datum): Value {
  if (side.setting.purpose !== 'search' || type.kind !== 'float' || width > 64) return FALSE;
  const format = type.name === 'bfloat' ? BFLOAT : formatOf(type);
  return b.all(b.ne(b.get(choicesMade.source), 0), isNan(b, format, before.bits), isNan(b, format, after.bits));
}

function compareResult(context: Context, { result }: Signature, expected: Lanes, registers: readonly Value[], lane: Lane): void {
  const { b, side } = context;
  const { extension, leaves } = result;
  const found = extension ? [b.join(registers)] : fromRegisters(b, result, registers);
  expected.forEach(({ bits, poison, undef, object }, index) => {
    const { width } = found[index];
    // Where a local lies is the compiler's choice.
    const before: Datum = datum(
      b[extension ?? 'zext'](bits, width),
      b.or(poison, object ? isLocal(b, object) : FALSE),
      b[extension ?? 'zext'](undef, width),
    );
    const after = datum(found[index]);
    if (explains(side.setting)) {
      b.when(b.andNot(b.ne(before.bits, after.bits), before.poison), () => {
        const type = extension || object ? intType(width) : leaves[index].type;
        const suffix = expected.length > 1 ? `, element ${index}` : '';
        explainLane(b, 'difference', lane);
        explainValue(context, 'difference', `source result${suffix}`, type, [before]);
        explainValue(context, 'difference', `target result${suffix}`, type, [after]);
      });
    }
    b.when(b.not(differsInPayload(context, leaves[index], before, after)), () => requireRefinement(b, before, after));
  });
}

function explainLane(b: Builder, section: Section, { position }: Lane): void {
  explain(b, section, 'lane', [position], ([shown]) => String(shown));
}

function build(b: Builder, setting: Setting, sides: Sides): Remarks {
  const { source, machine, signature } = sides;
  const { pair, module, fn } = source;
  const count = laneCountFor(sides);
  const lanes = drawLanes(b, setting, machine.waveSize, count);
  const entry = new Entry(b, setting, lanes);
  const grid = source.readsGrid || readsGrid(machine) ? drawGrid(b, setting, lanes, machine.gpu, module, fn) : undefined;
  const hardware = lanes.all.map((lane) => source.hardwareFor(lane, count === 1, signature, grid));
  const globals = new Globals(pair, setting.source, hardware[0]);
  const units = hardware.map((each) => new Unit({ pair, globals, side: setting.source, machine: each, vscale: 1 }));
  const context = units[0].context(b);
  units[0].prepare(b);
  units[0].initialiseGlobals(b);
  const ownLds = source.hasOwnLds
    ? source.lds.map(({ name }) => new ObjectRecord(b, setting.source, globals.objectOf(setting.source, name)))
    : [];
  for (const object of ownLds) {
    object.add(Trait.hidden);
    object.set('source', Fill.undef);
  }

  const matters = (index: number): boolean =>
    pair.source.usedInEntry.has(fn.parameters[index].name) || fn.attributes.parameters[index]?.length > 0;
  const drawn = lanes.all.map(({ index }) =>
    makeArguments(context, index === 0 ? 'argument' : `lane ${index} argument`, matters),
  );
  const values = drawn.map((own) => own.map((value, index) => (signature.arguments[index].uniform ? drawn[0][index] : value)));
  const passed = signature.arguments.map((_, index) =>
    matters(index) ? values.map((own) => own[index].map(({ bits }) => bits)) : [],
  );
  entry.passArguments(signature, passed, declaredLiveIns(machine));
  entry.passDispatch(machine, signature, grid);
  const addressOfGlobal = (name: string): Value => {
    if (![...pair.source.globals].some((global) => global.name === name)) {
      throw new Unsupported(`@${name}, which the IR does not use`);
    }
    return globals.addressOf(b, setting.source, name);
  };
  for (const name of namedGlobals([machine])) entry.segments.addSlot(name, addressOfGlobal(name));
  if (source.readsSegments) entry.segments.moveToMemory(setting);

  const carrier = new Carrier(context, [fn.result]);
  const results = lanes.all.map((lane) => {
    const run = (): Lanes => {
      if (explains(setting)) explainLane(b, 'source', lane);
      return units[lane.index].run(b, values[lane.index]);
    };
    return lane.index === 0
      ? run()
      : carrier.unpack(
          b.either(
            lane.live,
            () => carrier.pack(b, run(), setting.source),
            () => carrier.zeros(),
          ),
        );
  });
  requireRoomForMachine(b, setting, sides);
  for (const object of ownLds) {
    impossibleIf(b, b.ugt(b.sub(object.get('high'), object.get('low')), OWN_BYTES / 2), 'LDS is not that large');
  }
  const snapshot = (pair.source.writes || hasInstruction(machine, WRITES_MEMORY)) && finalSnapshot(b, setting);
  if (!snapshot) requireDisjointObjects(b, setting.source);
  for (const lane of explains(setting) ? lanes.all : []) {
    b.when(lane.live, () => {
      explainLane(b, 'input', lane);
      explainArguments(context, values[lane.index]);
    });
  }

  new Unit({ pair, globals, side: setting.target, machine: hardware[0], vscale: 1 }).initialiseGlobals(b);
  runMachine(b, setting.target, machine, {
    entry,
    addressOfGlobal,
    globals: [...pair.source.globals]
      .filter(({ space }) => space !== Space.lds)
      .map(({ name }) => globals.objectOf(setting.target, name)),
    ownsLds: source.hasOwnLds,
    hasFrame: true,
    reachesCaller: true,
    staleRegisters: true,
    excusesImmediate: () => false,
    conflicts: conflictsIn(b, machine, lanes, false),
    observe: (wave) => ({
      pause() {},
      end(instruction, how) {
        for (const lane of lanes.all) {
          const registers = resultRegisters(wave, signature, instruction, lane);
          b.when(lane.live, () => compareResult(context, signature, results[lane.index], registers, lane));
        }
        if (how === 'return' && signature.role === 'function') {
          requireEqual(b, wave, 'exec', undefined, [lanes.entryExec, wave.exec], constant(1, 1));
        }
      },
    }),
  });
  if (snapshot) compareFinalMemory(b, setting, snapshot);
  const remarks = remarksOn([machine], count);
  return {
    ...remarks,
    incomplete: remarks.incomplete ?? globals.incomplete ?? (source.readsSegments ? 'the IR reads the dispatch' : undefined),
  };
}

export class CompiledComparison implements Comparison {
  readonly name: string;
  readonly #source: LlvmSide;
  readonly #target: MachineSide;
  #sides: Sides | undefined;

  constructor(source: LlvmSide, target: MachineSide) {
    this.name = source.fn.name;
    this.#source = source;
    this.#target = target;
  }

  excuse(): string | undefined {
    const { machine, signature } = this.#sides ?? {};
    const takesLds = this.#source.fn.parameters.some(({ type }) => type.kind === 'pointer' && type.space === Space.lds);
    const narrowed = takesLds && machine?.gpu.generation === 6 && signature?.role === 'kernel';
    return narrowed ? "it differs on an LDS pointer of more than 16 bits, which gfx6's kernels never get" : undefined;
  }

  #prepare(): Sides {
    const [{ module, fn }, { program, name }] = [this.#source, this.#target];
    const machine = new Machine({ ...program, ir: program.ir ?? module }, name, targetOfIr(module, fn.name));
    const signature = signatureOf(machine, module, fn);
    return { source: new CompiledSource(module, fn, machine, signature), machine, signature };
  }

  build(b: Builder, setting: Setting): Remarks {
    return build(b, withPlainInputs(setting), (this.#sides ??= this.#prepare()));
  }
}
