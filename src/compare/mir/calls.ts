// The calls of machine code before and after a pass. Each must be made by the same lanes, with the same registers.
import type { LlvmFunction } from '../../llvm/ir.ts';
import { Unsupported } from '../../support/errors.ts';
import { CallLog } from '../../amdgpu/calls/log.ts';
import { CallSite, shareMemoryWithCallee } from '../../amdgpu/calls/site.ts';
import { keepingOf } from '../../amdgpu/convention/preserved.ts';
import { type Argument, prototypeOf } from '../../amdgpu/convention/signature.ts';
import { unitsOf } from '../../amdgpu/function/liveness.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import type { MirInstruction } from '../../amdgpu/mir.ts';
import { physical } from '../../amdgpu/registers.ts';
import { haveSameLayout, stackPointerOf } from '../../amdgpu/wave/frame.ts';
import type { Lane } from '../../amdgpu/wave/lanes.ts';
import { modeState } from '../../amdgpu/wave/mode.ts';
import type { Wave } from '../../amdgpu/wave/wave.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import { digest } from '../../model/values/choice.ts';
import { input, INTEGER, rare, UNIFORM } from '../../model/values/inputs.ts';

/** What such a load reads, no callee writes. Scalar loads and those from the GOT read the runtime's own memory. */
function countsOnUnchangedMemory({ survey, ir }: Machine): boolean {
  const isMarked = survey.all.some(({ memory }) =>
    memory.some(({ text }) => /invariant|noclobber|addrspace [46]|!alias/.test(text) && !/from got|kernarg/.test(text)),
  );
  return isMarked || (ir?.attributes.parameters.flat().some(({ name }) => name === 'noalias') ?? false);
}

/** A hand-written kernel may leave the stack pointer to a pass that it does not run. */
function hasStackPointer(machine: Machine): boolean {
  const sets = ({ defs }: MirInstruction): boolean => defs.some(({ name }) => unitsOf(name).includes(stackPointerOf(machine)));
  return !machine.isEntry || machine.stage !== 'lowered' || machine.survey.all.some(sets);
}

/** Hand-written code may declare its callee with any type. */
function stackArgumentsOf(machine: Machine, callee: LlvmFunction): readonly Argument[] {
  try {
    return machine.compiled ? prototypeOf(machine, callee).arguments : [];
  } catch (error) {
    if (error instanceof Unsupported) return [];
    throw error;
  }
}

export class TransformedCalls {
  readonly #source: Machine;
  readonly #hasSameLayout: boolean;

  constructor(source: Machine, target: Machine) {
    this.#source = source;
    this.#hasSameLayout = haveSameLayout(source, target);
  }

  call(wave: Wave, instruction: MirInstruction): void {
    const { b, side, machine, lanes } = wave;
    const site = new CallSite(wave, instruction);
    const log = new CallLog(b, side, wave.scalar.key);
    const callee = site.name === undefined ? undefined : this.#source.module.ir?.functions.get(site.name);
    wave.requireFollowedLanes();
    log.begin(site.address);
    log.pass('exec', wave.exec, undefined, 'makes a call in other lanes than the source does');
    log.pass('MODE', modeState(wave), undefined, 'makes a call in another mode than the source does');
    // The prologue sets up the stack pointer and the descriptor of the stack, and passes add what must merely be kept.
    const passed = [...site.uses, ...site.unset].filter(
      (register) => keepingOf(machine, undefined, register) === 'clobbered' && !/^\$sgpr3[01]$/.test(register),
    );
    const names = digest(b, passed.toSorted().join(), [FALSE]);
    undecidedIf(b, b.ne(log.share(names), names), 'the calls of the two sides name different registers');
    for (const register of passed.toSorted()) {
      for (const lane of wave.lanesOf(physical(register))) {
        this.#pass(wave, log, register, site.read(register, lane), physical(register).vector ? lane : undefined);
      }
    }
    for (const { locations, copy } of callee ? stackArgumentsOf(this.#source, callee) : []) {
      const offsets = copy ? Array.from({ length: Math.ceil(copy.size / 4) }, (_, index) => copy.offset + 4 * index) : locations;
      for (const offset of offsets.filter((location) => typeof location === 'number')) {
        for (const lane of lanes.all) {
          const access = { space: 'private', lane, enabled: wave.isActive(lane) } as const;
          const value = wave.options.memory.load(access, b.add(site.stack, offset), 4);
          this.#pass(wave, log, `the argument at offset ${offset} of the stack`, value, lane);
        }
      }
    }
    const { key } = log;
    if (!lanes.whole) shareMemoryWithCallee(b, side, key, !countsOnUnchangedMemory(this.#source));
    if (hasStackPointer(this.#source)) site.overwriteStack();
    site.clobberRegisters(callee?.convention);
    for (const place of site.results.map(physical)) {
      for (const lane of wave.lanesOf(place)) {
        const which = b.add(constant(64, place.offset), place.vector ? b.shl(b.add(lane.key, 1), 16) : 0);
        wave.writePlace(place, lane, input(b, side.setting, 'answer of a callee', 32, INTEGER, key, which));
      }
    }
  }

  /** With no lane, it is a scalar. What points into a variable on the stack gives the callee a byte of it to read and write. */
  #pass(wave: Wave, log: CallLog, what: string, value: Value, lane: Lane | undefined): void {
    const { b, side, options } = wave;
    const variables = [...(options.memory.frame?.addresses ?? [])].filter(([{ name, size }]) => name !== '' && size > 0);
    const { base, top } = options.memory.frame!;
    const isActive = lane ? wave.isActive(lane) : TRUE;
    const hasMoved = this.#hasSameLayout ? FALSE : b.and(b.uge(value, base), b.ule(value, top));
    log.pass(what, value, b.sext(b.or(b.not(isActive), side.role === 'source' ? hasMoved : FALSE), 32));
    if (!lane || !this.#hasSameLayout || !this.#source.fn.stack.some(({ name }) => name !== '')) return;
    const room = variables.reduce(
      (otherwise, [{ size }, address]) =>
        b.select(b.ult(b.sub(value, address), size), b.sub(b.add(address, size), value), otherwise),
      constant(32, 0),
    );
    const reach = log.share(b.select(isActive, room, 0));
    b.when(b.ne(reach, 0), () => {
      const draw = (name: string, width: number): Value => input(b, side.setting, name, width, UNIFORM, log.key);
      const address = b.add(value, b.urem(draw('byte that a callee uses', 32), reach));
      const access = { space: 'private', lane, enabled: TRUE } as const;
      log.pass(`a byte behind ${what}`, options.memory.load(access, address, 1));
      const writes = input(b, side.setting, 'callee writes a byte', 1, rare(2), log.key);
      options.memory.store({ ...access, enabled: writes }, address, draw('byte that a callee writes', 8));
    });
  }
}
