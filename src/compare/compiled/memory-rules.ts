// What machine code may not do to memory, although the final contents are those of its IR.
import type { Machine } from '../../amdgpu/machine.ts';
import { MemoryModel } from '../../amdgpu/ordering/duties.ts';
import { TargetMonitor } from '../../amdgpu/ordering/monitors.ts';
import type { WaitStage } from '../../amdgpu/waits/stage.ts';
import { SEGMENTS_SIZE, SEGMENTS_START, Space } from '../../amdgpu/wave/address-spaces.ts';
import type { Lane, Lanes } from '../../amdgpu/wave/lanes.ts';
import type { Monitor } from '../../amdgpu/wave/monitor.ts';
import { watchLoads } from '../../amdgpu/wave/strays.ts';
import type { Builder } from '../../core/builder/builder.ts';
import type { Value } from '../../core/language/program.ts';
import type { Instruction } from '../../llvm/ir.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import type { Host } from '../../llvm/lower/instructions/operation.ts';
import { hasParameterWith, mayGainStores } from '../../llvm/lower/instructions/threads.ts';
import { currentUser, SEVERAL_USERS } from '../../model/memory/footprint.ts';
import { compareStoresTo } from '../../model/memory/words.ts';
import { impossibleIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import { EventLogger } from './events.ts';
import type { CompiledSource } from './source.ts';

const CONSTANT_SPACES: readonly number[] = [Space.constant, Space.constant32];

function readsConstant({ opcode, operands, metadata }: Instruction): boolean {
  const isConstant = operands.some(({ type }) => type.kind === 'pointer' && CONSTANT_SPACES.includes(type.space));
  return (opcode === 'load' || opcode === 'call') && (isConstant || metadata?.has('invariant.load') === true);
}

/** llc finds loads to be invariant from these too. */
const hasAliasFacts = (survey: Survey): boolean => survey.hasAliasMetadata || hasParameterWith(survey, /^noalias$/);

/** More than one instruction of machine code can access. */
const MARGIN = 256;

/** A proof has no list of objects to keep clear of a kernel's arguments, so it keeps each access clear of them. */
function requireOutsideSegments(b: Builder, address: Value): void {
  const isNear = b.ult(b.sub(address, SEGMENTS_START - BigInt(MARGIN)), SEGMENTS_SIZE + MARGIN);
  impossibleIf(b, isNear, 'An access lies where the runtime keeps its own objects');
}

export class CompiledMemoryRules {
  /** For the target. */
  readonly monitors: Monitor[] = [];
  readonly #recordsUsers: boolean;
  readonly #avoidsSegments: boolean;
  readonly #events: EventLogger | undefined;

  /** Call this before the source runs. */
  constructor(b: Builder, setting: Setting, source: CompiledSource, machine: Machine, lanes: Lanes, stage: WaitStage) {
    const survey = source.pair.source;
    const excusesNewStores = mayGainStores(survey) && !setting.policy.coversAll;
    const comparesStores = !lanes.whole && (survey.writes || machine.survey.stores) && !excusesNewStores;
    if (comparesStores) compareStoresTo(b, 'arguments and globals');
    this.#recordsUsers = survey.writes && setting.followsFootprint;
    this.#avoidsSegments = setting.policy.coversAll && machine.isEntry && !source.readsSegments;
    if (machine.survey.loads) {
      const checksInvariance = comparesStores && !hasAliasFacts(survey);
      this.monitors.push(watchLoads({ maySpeculate: () => false, checksInvariance, checksScalarCache: comparesStores }));
    }
    // The IR's own rules keep such code from being proved.
    if ((survey.atomics === 0 && !survey.hasVolatile) || machine.survey.calls) return;
    const standard = {
      model: new MemoryModel(machine),
      byMarks: stage === 'early',
      byHardware: stage === 'legalized' || stage === 'final',
    };
    this.#events = new EventLogger(standard, source, machine, source.hasOwnLds || lanes.whole);
    this.monitors.push(new TargetMonitor(standard));
  }

  /** The host for the IR of one lane. */
  watching(host: Host, lane: Lane): Host {
    const events = this.#events;
    let lastWasConstant = false;
    return {
      ...host,
      enter: (context, parameters) => {
        host.enter?.(context, parameters);
        if (this.#recordsUsers) for (const user of Object.values(currentUser)) context.b.set(user, lane.index + 1);
      },
      before: (b, instruction, fn) => {
        host.before?.(b, instruction, fn);
        events?.before(b, lane, instruction);
        const isConstant = this.#recordsUsers && readsConstant(instruction);
        if (isConstant || lastWasConstant) b.set(currentUser.load, isConstant ? SEVERAL_USERS : lane.index + 1);
        lastWasConstant = isConstant;
      },
      access: (operation, access) => {
        events?.access(operation, lane, access);
        if (this.#avoidsSegments) requireOutsideSegments(operation.b, access.pointer.address);
      },
    };
  }
}
