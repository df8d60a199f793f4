// Follows machine code through its volatile and atomic accesses: a source to log them, and a target to be held to the log.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { waveCount } from '../../model/workgroup/state.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { isWrittenByLlc } from '../waits/stage.ts';
import { isInAperture, isInvariant, Space } from '../wave/address-spaces.ts';
import type { Lane } from '../wave/lanes.ts';
import type { Transaction } from '../wave/memory.ts';
import type { Monitor } from '../wave/monitor.ts';
import type { Wave } from '../wave/wave.ts';
import { type AccessKind, ALL_INVALIDATIONS, Duty, VOLATILES, WRITE_BACKS } from './duties.ts';
import { Ledger } from './ledger.ts';
import { dutiesAtEntry, logAcquire, logPlainAccess, logRelease, matchEvent, releasedBy, requireAllEvents, Trait } from './log.ts';
import { type Marks, marksOf, marksOfFence, readMarks, Scope, strengthOfMarks } from './marks.ts';
import { barrierDuties, logAccess, logBarrier, logFence, type Standard } from './source-log.ts';
import { noteBarrier, noteWait, watchForStragglers } from './stragglers.ts';

const isBarrier = ({ opcode }: MirInstruction): boolean => opcode === 'S_BARRIER' || opcode === 'S_BARRIER_SIGNAL_IMM';
const isFence = ({ opcode }: MirInstruction): boolean => opcode === 'ATOMIC_FENCE';

function isUpdate({ opcode }: MirInstruction): boolean {
  const { loads, stores, loadsToLds } = rowOf(opcode);
  return loads === true && stores === true && !loadsToLds;
}

export function isMarked(instruction: MirInstruction): boolean {
  const marks = instruction.memory.length > 0 && !instruction.bundled ? marksOf(instruction) : undefined;
  return isUpdate(instruction) || marks?.isAtomic === true || marks?.isVolatile === true;
}

export function isOrdered(instruction: MirInstruction): boolean {
  return isMarked(instruction) || isFence(instruction) || isBarrier(instruction) || rowOf(instruction.opcode).cache !== undefined;
}

/** One lane's part in an access to memory that other threads can reach. */
interface SharedAccess extends Transaction {
  readonly key: Value;
  readonly inLds: Value;
  readonly ledger: Ledger;
}

abstract class OrderingMonitor implements Monitor {
  protected readonly standard: Standard;
  protected wave!: Wave;
  protected b!: Builder;
  /** The lanes for which a scalar access is made. */
  #active: readonly Value[] = [];

  constructor(standard: Standard) {
    this.standard = standard;
  }

  protected abstract onAccess(access: SharedAccess): void;
  protected abstract onBarrier(key: Value, ledger: Ledger): void;
  protected abstract onFence(key: Value, instruction: MirInstruction): void;
  protected abstract onEnd(key: Value, ledger: Ledger, returns: boolean): void;
  /** Before a wait or an instruction that maintains a cache does those duties. */
  protected onSettling?(key: Value, ledger: Ledger, duties: number): void;

  /** After an access has left those duties. */
  protected onLeaving?(access: SharedAccess, duties: Value): void;

  protected eachLane(takesPart: (lane: Lane) => Value, action: (key: Value, ledger: Ledger) => void): void {
    const { b, side, lanes } = this.wave;
    for (const lane of lanes.all) b.when(takesPart(lane), () => action(lane.key, new Ledger(b, side, lane.key)));
  }

  enter(wave: Wave): void {
    [this.wave, this.b] = [wave, wave.b];
    const { machine } = wave;
    const left = !machine.isEntry && isWrittenByLlc(machine) ? this.standard.model.leftByOthers : WRITE_BACKS;
    this.eachLane(everyLane, (_, ledger) => ledger.add('open', left));
  }

  before(wave: Wave, instruction: MirInstruction): void {
    const { ends, memoryUnit } = rowOf(instruction.opcode);
    const isActive = (lane: Lane): Value => wave.isActive(lane);
    const done = this.standard.byHardware ? this.standard.model.doneBy(instruction) : 0;
    if (done !== 0) this.eachLane(everyLane, (key, ledger) => this.#settle(key, ledger, done));
    else if (memoryUnit === 'scalar') this.#active = wave.lanes.all.map(isActive);
    else if (isFence(instruction)) this.eachLane(isActive, (key) => this.onFence(key, instruction));
    else if (isBarrier(instruction)) this.eachLane(isActive, (key, ledger) => this.onBarrier(key, ledger));
    else if (ends) this.eachLane(liveLane, (key, ledger) => this.onEnd(key, ledger, ends === 'return'));
  }

  #settle(key: Value, ledger: Ledger, done: number): void {
    const { b, machine } = this.wave;
    this.onSettling?.(key, ledger, done);
    ledger.settle(done);
    if (!(done & WRITE_BACKS)) return;
    // llc 22 leaves out the wait for a write-back. That is held against it only where the lane's own store is at stake.
    const isAtStake = isWrittenByLlc(machine) ? b.ne(b.and(ledger.get('open'), Duty.hasStored), 0) : TRUE;
    b.when(isAtStake, () => ledger.add('open', Duty.awaitWriteBack));
    ledger.settle(Duty.hasStored);
  }

  access(transaction: Transaction): void {
    const { b } = this;
    const { instruction, space, address, lane } = transaction;
    if (rowOf(instruction.opcode).loadsToLds) return;
    const marked = instruction.memory[0]?.space ?? Space.flat;
    if (space === 'private' || marked === Space.private || marked === Space.constant || marked === Space.constant32) return;
    const isIn = (aperture: 'lds' | 'private'): Value =>
      space === 'flat' && marked !== Space.global ? isInAperture(b, address, aperture) : FALSE;
    const inLds = space === 'lds' ? TRUE : isIn('lds');
    const takesPart = ({ index }: Lane): Value => {
      if (!lane) return isMarked(instruction) ? this.#active[index] : FALSE;
      return index === lane.index ? b.not(isIn('private')) : FALSE;
    };
    this.eachLane(takesPart, (key, ledger) => this.onAccess({ ...transaction, key, inLds, ledger }));
  }

  /** Settles accounts for an access whose event has those duties. */
  protected account(access: SharedAccess, before: Value, after: Value): void {
    const { instruction, kind, inLds, ledger, lane } = access;
    const { model, byHardware } = this.standard;
    if (!byHardware || !lane) return;
    const marks = marksOf(instruction);
    const isVolatile = marks !== undefined && marks.isVolatile && !marks.isAtomic && kind !== 'update';
    const [forLds, forGlobal] = [true, false].map((isLds) => model.leftBy(instruction, kind, isLds, isVolatile));
    ledger.require('owed');
    ledger.require('open', before);
    const left = this.b.select(inLds, constant(64, forLds), forGlobal);
    ledger.add('open', left);
    this.onLeaving?.(access, left);
    // Of the waits, only that for the atomic itself is owed.
    ledger.add('owed', this.b.and(after, this.b.or(kind === 'store' ? NO_DUTY : left, ALL_INVALIDATIONS)));
  }

  /** A compare-and-swap that fails is a load, with its own ordering. */
  protected byOutcome(
    { instruction, kind, succeeds }: SharedAccess,
    action: (kind: AccessKind, marks: Marks | undefined) => Value[],
  ): readonly Value[] {
    return this.b.either(
      succeeds,
      () => action(kind, marksOf(instruction)),
      () => action('load', marksOf(instruction, true)),
    );
  }
}

const everyLane = (): Value => TRUE;
const liveLane = ({ live }: Lane): Value => live;
const NO_DUTY = constant(64, 0);
const UNMARKED = readMarks('', false);

/** A source that llc has finished has no fences left, so each wait for a store and each invalidation is taken for one. */
export class SourceMonitor extends OrderingMonitor {
  /** The pass gives it the code sequences, so it is not expected to have them. */
  readonly #isBare: boolean;

  constructor(standard: Standard, isBare: boolean) {
    super(standard);
    this.#isBare = isBare;
  }

  protected onAccess(access: SharedAccess): void {
    const { b, standard } = this;
    const { instruction, key, address, size, inLds, policy = 0, lane } = access;
    if (!isMarked(instruction)) {
      logPlainAccess(b, key, access.kind !== 'load');
      return this.#isBare ? undefined : this.account(access, NO_DUTY, NO_DUTY);
    }
    const released = releasedBy(b, key);
    const own = this.#isBare ? undefined : standard.model.reach(policy, access.kind);
    const [before, after] = this.byOutcome(access, (kind, marks = UNMARKED) => {
      const duties = logAccess(b, key, standard, { marks, kind, address, size, inLds, reach: lane ? own : Scope.thread });
      return [duties.before, duties.after];
    });
    if (!this.#isBare) this.account(access, b.or(before, released), after);
  }

  protected onBarrier(key: Value, ledger: Ledger): void {
    if (!this.#isBare) ledger.require('open', this.b.and(releasedBy(this.b, key), barrierDuties(this.standard)));
    logBarrier(this.b, key, this.standard);
  }

  protected onFence(key: Value, instruction: MirInstruction): void {
    logFence(this.b, key, this.standard, marksOfFence(instruction, Scope.wave));
  }

  protected override onSettling(key: Value, ledger: Ledger, duties: number): void {
    const { b } = this;
    if (duties & ALL_INVALIDATIONS) {
      ledger.add('owed', duties);
      return logAcquire(b, key, duties);
    }
    logRelease(b, key, b.and(ledger.get('open'), duties & ~(Duty.globalReads | VOLATILES)));
  }

  protected onEnd(_: Value, ledger: Ledger, returns: boolean): void {
    if (this.#isBare) return;
    ledger.require('owed');
    if (returns) ledger.require('open', VOLATILES);
  }
}

export class TargetMonitor extends OrderingMonitor {
  /** Code in which nothing is marked may have been written without troubling to. */
  #hasMarks = true;
  /** Only the workgroup itself can tell what its barriers order, unless an atomic passes that on. */
  #followsStragglers = false;

  override enter(wave: Wave): void {
    super.enter(wave);
    const { all, awaitsWaves } = wave.machine.survey;
    this.#hasMarks = all.some(isMarked);
    const passesOn = all.some((instruction) => isMarked(instruction) && rowOf(instruction.opcode).memoryUnit !== 'lds');
    this.#followsStragglers = wave.lanes.areLaunched && awaitsWaves && !passesOn;
    this.eachLane(liveLane, (key, ledger) => ledger.add('owed', wave.b.and(dutiesAtEntry(wave.b, key), ALL_INVALIDATIONS)));
  }

  protected onAccess(access: SharedAccess): void {
    const { b, standard } = this;
    const { instruction, key, address, size, inLds, policy = 0, lane } = access;
    if (this.#hasMarks && instruction.memory.length > 0 && !isMarked(instruction)) {
      return isInvariant(instruction) ? undefined : this.account(access, NO_DUTY, NO_DUTY);
    }
    const reach = lane ? standard.model.reach(policy, access.kind) : Scope.wave;
    const [before, after] = this.byOutcome(access, (kind, marks) => {
      const traits = Trait[kind] | (marks?.isVolatile ? Trait.volatile : 0);
      const strength = marks ? strengthOfMarks(marks) : -1;
      return matchEvent(b, key, {
        traits: b.select(inLds, constant(64, traits | Trait.unplaced), traits),
        address,
        size,
        strength,
        reach,
      });
    });
    this.account(access, before, after);
  }

  protected onBarrier(key: Value, ledger: Ledger): void {
    if (this.standard.model.isOneWave) return;
    const [before, after] = matchEvent(this.b, key, { traits: Trait.barrier, address: 0, size: 1, strength: 0, reach: 0 });
    const { b, lanes } = this.wave;
    // A launch of one wave would be no counterexample, since a wave sees its own accesses in order.
    b.when(lanes.areLaunched ? b.ugt(b.get(waveCount), 1) : TRUE, () => {
      if (this.#followsStragglers) noteBarrier(b, key, ledger.neglected('open', before));
      else ledger.require('open', before);
      ledger.add('owed', b.and(after, ALL_INVALIDATIONS));
    });
  }

  protected override onSettling(key: Value, _: Ledger, duties: number): void {
    if (this.#followsStragglers) noteWait(this.b, key, duties);
  }

  protected override onLeaving({ key, address, size, inLds, kind }: SharedAccess, left: Value): void {
    if (this.#followsStragglers) watchForStragglers(this.b, key, { address, size, inLds, writes: kind !== 'load', left });
  }

  protected onFence(key: Value, instruction: MirInstruction): void {
    const strength = strengthOfMarks(marksOfFence(instruction, Scope.system));
    matchEvent(this.b, key, { traits: Trait.fence, address: 0, size: 1, strength, reach: 0 });
  }

  protected onEnd(key: Value, ledger: Ledger, returns: boolean): void {
    const released = requireAllEvents(this.b, key);
    if (!returns) return;
    ledger.require('owed');
    ledger.require('open', this.b.or(released, VOLATILES));
  }
}
