// Machine code before and after a pass.
import { CallLog } from '../../amdgpu/calls/log.ts';
import { TransformedCalls } from './calls.ts';
import { reopenedHazards } from '../../amdgpu/function/hazards.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import { Contract, returnsToCaller } from '../../amdgpu/convention/contract.ts';
import { Entry } from '../../amdgpu/convention/entry.ts';
import { drawGrid } from '../../amdgpu/convention/grid.ts';
import { declaredLiveIns, passLiveIns } from '../../amdgpu/convention/live-ins.ts';
import { type Signature, signatureOf } from '../../amdgpu/convention/signature.ts';
import { type Leaf, resultMasks } from '../../amdgpu/convention/values.ts';
import { Machine } from '../../amdgpu/machine.ts';
import type { MirModule } from '../../amdgpu/mir.ts';
import { lastCopies, Observations, observedOperands } from '../../amdgpu/function/observations.ts';
import { runMachine } from '../../amdgpu/function/run.ts';
import { widerCount } from '../../amdgpu/function/survey.ts';
import { checkTransformedWaits } from '../../amdgpu/waits/wait-check.ts';
import { Conflicts } from '../../amdgpu/wave/conflicts.ts';
import { Space } from '../../amdgpu/wave/address-spaces.ts';
import { KernelArguments } from '../../amdgpu/convention/kernel-arguments.ts';
import { type LanePlan, turnToTarget } from '../../amdgpu/convention/launch.ts';
import { onEnoughLanes } from '../workgroup/enough-lanes.ts';
import type { Lanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { formatOf } from '../../model/gpu/float-unit.ts';
import type { Value } from '../../core/language/program.ts';
import { findAttribute } from '../../llvm/ir.ts';
import { input, INTEGER, type Shape } from '../../model/values/inputs.ts';
import { inputPointer } from '../../model/memory/initial.ts';
import { FIRST_INPUT_INDEX, Kind, objectNumber } from '../../model/memory/provenance.ts';
import { compareFinalMemory, finalSnapshot } from '../../model/memory/visible.ts';
import type { Setting } from '../../model/setting.ts';
import type { Comparison, Remarks } from '../comparison.ts';
import { namedGlobals, readsGrid, remarksOn } from './common.ts';
import { memoryRules } from './memory-rules.ts';

export interface MachineSide {
  readonly program: MirModule;
  readonly name: string;
}

/** Hand-written code often has IR that says nothing about its registers, and then they are all plain inputs. */
function followedSignature(machine: Machine): Signature | undefined {
  if (!machine.compiled) return undefined;
  try {
    return signatureOf(machine, machine.module.ir!, machine.ir!);
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

function drawArguments(b: Builder, setting: Setting, signature: Signature, lanes: Lanes): Value[][][] {
  let pointers = 0;
  const draw = (name: string, { type, width }: Leaf, keys: Value[]): Value => {
    if (type.kind === 'pointer') {
      return inputPointer(b, setting, name, width, objectNumber(Kind.input, FIRST_INPUT_INDEX + pointers++), 'inputs', ...keys)
        .bits;
    }
    const shape: Shape = type.kind === 'float' && width <= 64 ? { kind: 'float', format: formatOf({ width }) } : INTEGER;
    return input(b, setting, name, width, shape, ...keys);
  };
  return signature.arguments.map(({ spread, uniform }, index) =>
    lanes.all.slice(0, uniform ? 1 : undefined).map((lane) => {
      const keys = lanes.keysOf(uniform ? undefined : lane);
      return spread.leaves.map((leaf, part) => draw(`argument ${index}.${part} of lane ${lane.index}`, leaf, keys));
    }),
  );
}

function launchArguments(b: Builder, setting: Setting, { ir, fn }: Machine, signature: Signature): Value[][][] {
  const scalars = signature.arguments.map(({ spread }) => spread.leaves);
  return new KernelArguments(b, setting, ir!, scalars, fn.info.ldsSize ?? 0).values.map((parts) => [
    parts.map(({ bits }) => bits),
  ]);
}

function passSignature(b: Builder, setting: Setting, machine: Machine, signature: Signature, entry: Entry): void {
  const { lanes } = entry;
  const values = lanes.areLaunched
    ? launchArguments(b, setting, machine, signature)
    : drawArguments(b, setting, signature, lanes);
  entry.passArguments(signature, values, declaredLiveIns(machine));
  entry.passDispatch(
    machine,
    signature,
    lanes.areLaunched || readsGrid(machine)
      ? drawGrid(b, setting, lanes, machine.gpu.generation, machine.module.ir!, machine.ir!)
      : undefined,
  );
}

/** Whether llc may know that accesses through different pointers are apart. */
function hasAliasFacts({ ir, survey }: Machine): boolean {
  return (
    (ir?.attributes.parameters.some((attributes) => findAttribute(attributes, 'noalias')) ?? false) ||
    survey.all.some(({ memory }) => memory.some(({ text }) => /!(alias\.scope|noalias|tbaa)/.test(text)))
  );
}

function observesAnything(machine: Machine): boolean {
  const shows = machine.survey.all.some((instruction) => {
    const { pauses, ends } = rowOf(instruction.opcode);
    return (pauses || ends) && observedOperands(instruction).length > 0;
  });
  const owesCaller = machine.stage === 'lowered' && machine.survey.all.some(returnsToCaller);
  return shows || owesCaller || machine.survey.calls || machine.survey.stores || lastCopies(machine).length > 0;
}

function planFor(source: Machine, target: Machine, signature: Signature | undefined, isWhole: boolean): LanePlan {
  if (source.gpu !== target.gpu || source.waveSize !== target.waveSize) {
    const describe = ({ gpu, waveSize }: Machine): string => `${gpu.name} (wave${waveSize})`;
    throw new InputError(`the source is for ${describe(source)} and the target for ${describe(target)}`, {
      file: target.module.file,
    });
  }
  return {
    count: isWhole ? 'all' : widerCount(source.survey.lanes, target.survey.lanes),
    waveSize: source.waveSize,
    kernel: signature?.role === 'kernel' ? { module: source.module.ir!, fn: source.ir! } : undefined,
    awaitsWaves: source.survey.awaitsWaves || target.survey.awaitsWaves,
    hasFloats: source.survey.floatWidths.size > 0,
    isMachineCode: { source: true, target: true },
    instructions: source.survey.all.length + target.survey.all.length,
  };
}

function build(b: Builder, setting: Setting, lanes: Lanes, machines: readonly Machine[], signature?: Signature): Remarks {
  const [source, target] = machines;
  const entry = new Entry(b, setting, lanes);
  if (signature) passSignature(b, setting, source, signature, entry);
  passLiveIns(b, setting, entry.lanes, source, entry);

  // No machine pass knows where a global lies or what it holds.
  const addresses = new Map(
    namedGlobals(machines).map((name, index) => {
      const narrow = source.module.ir?.globals.get(name)?.space === Space.lds;
      return [name, narrow ? constant(32, (index + 1) << 12) : constant(64, BigInt(index + 1) << 40n)];
    }),
  );
  for (const [name, address] of addresses) entry.segments.addSlot(name, address);

  const observations = new Observations(
    b,
    source.waveSize,
    signature ? resultMasks(signature.result) : [],
    new Contract(entry, source, target),
  );
  const asWritten = new Set<bigint | string>();
  const calls = machines.some(({ survey }) => survey.calls) ? new TransformedCalls(source, target) : undefined;
  const common = {
    entry,
    call: calls?.call.bind(calls),
    reachesCaller:
      signature?.arguments.some(({ spread }) =>
        spread.leaves.some(({ type }) => type.kind === 'pointer' && type.space === Space.private),
      ) ?? false,
    addressOfGlobal: (name: string): Value => addresses.get(name)!,
    observe: observations.observer.bind(observations),
  };
  const conflicts = source.survey.stores ? new Conflicts(b, lanes, hasAliasFacts(source)) : undefined;
  const waits = checkTransformedWaits(source, target);
  const rules = memoryRules(b, setting, source, target, waits.stage);
  // What cannot be encoded is the pass's fault only if the source does not have it too.
  runMachine(b, setting.source, source, {
    ...common,
    monitors: rules.source,
    other: target,
    conflicts,
    excuses: (oddity) => asWritten.add(oddity).has(oddity),
  });
  const stores = machines.some((machine) => machine.survey.stores);
  const snapshot = lanes.once(() => {
    turnToTarget(b, setting);
    return stores ? finalSnapshot(b, setting) : [];
  });
  runMachine(b, setting.target, target, {
    ...common,
    monitors: [...waits.monitors, ...rules.target],
    other: source,
    excuses: (oddity) => asWritten.has(oddity),
  });
  if (calls) new CallLog(b, setting.target, lanes.all[0].key).finish();
  if (stores) lanes.once(() => compareFinalMemory(b, setting, snapshot));
  for (const { first, second } of reopenedHazards(source, target).slice(0, 1)) {
    undefinedIf(b, setting.target, TRUE, `leaves too few wait states between ${first.opcode} and ${second.opcode}`);
  }

  const nothingToObserve = machines.some(observesAnything)
    ? undefined
    : 'nothing to compare: no store, and no operand of S_ENDPGM, S_NOP or a return';
  const remarks = remarksOn(setting, machines, lanes, waits);
  return { ...remarks, incomplete: remarks.incomplete ?? rules.incomplete, nothingToObserve };
}

export function compareMachineFunctions(source: MachineSide, target: MachineSide): Comparison {
  const machines: Machine[] = [];
  let signature: Signature | undefined;
  return onEnoughLanes({
    name: source.name,
    machines,
    plan(isWhole) {
      if (machines.length === 0) {
        machines.push(
          new Machine(source.program, source.name, target.program),
          new Machine(target.program, target.name, source.program),
        );
      }
      signature = followedSignature(machines[0]);
      return planFor(machines[0], machines[1], signature, isWhole);
    },
    build: (b, setting, lanes) => build(b, setting, lanes, machines, signature),
  });
}
