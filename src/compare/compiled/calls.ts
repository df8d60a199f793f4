// The calls of an IR function against those of its machine code. Each lane has a log of its own, since lanes that call
// together in the machine code run one after another in the IR.
import type { Gpu } from '../../amdgpu/gpus.ts';
import { directCallee } from '../../llvm/module.ts';
import { intrinsicNamed } from '../../llvm/catalogue/index.ts';
import { CallLog } from '../../amdgpu/calls/log.ts';
import { CallSite, hasCalleeWritten, shareMemoryWithCallee } from '../../amdgpu/calls/site.ts';
import type { Argument } from '../../amdgpu/convention/signature.ts';
import { fromRegisters, type Leaf, toRegisters } from '../../amdgpu/convention/values.ts';
import type { MirInstruction } from '../../amdgpu/mir.ts';
import { physical } from '../../amdgpu/registers.ts';
import { Space } from '../../amdgpu/wave/address-spaces.ts';
import type { Lane, Lanes as WaveLanes } from '../../amdgpu/wave/lanes.ts';
import { modeBits, modeState } from '../../amdgpu/wave/mode.ts';
import type { Wave } from '../../amdgpu/wave/wave.ts';
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { type Attribute, findAttribute } from '../../llvm/ir.ts';
import { effectsOf, READS, tagsOf, WRITES } from '../../llvm/lower/calls/attributes.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import type { Lanes, Operation } from '../../llvm/lower/instructions/operation.ts';
import { inputValue } from '../../llvm/lower/values/arguments.ts';
import { loadValue, pointerOf } from '../../llvm/lower/values/memory.ts';
import { advance, loadBytes, plainBytes, storeBytes } from '../../model/memory/access.ts';
import { anonymousObject } from '../../model/memory/initial.ts';
import { forEachPlaced, ObjectRecord, Trait } from '../../model/memory/objects.ts';
import { isLocal, Tag, WILD } from '../../model/memory/provenance.ts';
import { impossibleIf, undefinedIf } from '../../model/outcomes.ts';
import type { Setting, Side } from '../../model/setting.ts';
import { digest } from '../../model/values/choice.ts';
import { type Datum, datum, isUndefOrPoison } from '../../model/values/datum.ts';
import { input, INTEGER, rare, UNIFORM } from '../../model/values/inputs.ts';
import type { Callee, Callees } from './callees.ts';
import { requireSpecialInputs, type SpecialInput } from './special-inputs.ts';

/** Where several lanes run, no order of them is that of the wave. So only then may a callee touch what they share. */
const isAlone = globalVariable(1);

const mayDoAnything = (attributes: readonly Attribute[]): boolean =>
  Object.values(effectsOf(attributes)).every((mode) => mode === (READS | WRITES));

/** Whether the function promises nothing of memory that a callee would have to respect. */
function leavesMemoryToCallees({ functions, globals, spaces, metadataKinds, calls }: Survey): boolean {
  const promises = /^(noalias|readonly|readnone|writeonly|sret|dead_on_return|initializes)$/;
  return (
    [...functions].every(
      ({ attributes }) =>
        mayDoAnything(attributes.function) && !attributes.parameters.flat().some(({ name }) => promises.test(name)),
    ) &&
    ![...globals].some(({ space }) => space === Space.lds) &&
    ![...calls.keys()].some((name) => intrinsicNamed(name)?.segment) &&
    ![Space.constant, Space.constant32].some((space) => spaces.has(space)) &&
    !['invariant.load', 'invariant.group', 'alias.scope', 'noalias', 'tbaa'].some((kind) => metadataKinds.has(kind))
  );
}

/** The compiler chooses where a variable on the stack or in LDS lies. */
const mayBeMoved = ({ type }: Leaf): boolean =>
  type.kind === 'pointer' && [Space.flat, Space.private, Space.lds].some((space) => space === type.space);

function pureAnswer(b: Builder, side: Side, callee: Callee, address: Value, passed: readonly (readonly Value[])[]): Value[] {
  const telling = passed.flatMap((values, index) => {
    const { spread, uniform } = callee.arguments[index];
    return values.filter((_, leaf) => !uniform && !mayBeMoved(spread.leaves[leaf]));
  });
  const key = digest(b, '', [address, ...telling]);
  return callee.result.leaves.map(({ width }, leaf) =>
    input(b, side.setting, 'answer of a pure callee', width, INTEGER, key, constant(64, leaf)),
  );
}

const labelOf = (index: number, leaf: number, { spread }: Argument): string =>
  `argument ${index + 1}${spread.leaves.length > 1 ? `, element ${leaf}` : ''} of a call`;

/** A scalar register has one value for all lanes, which the IR of one lane need not have. */
const openIn = (b: Builder, { uniform }: Argument, width: number): Value =>
  b.sext(uniform ? b.not(b.get(isAlone)) : FALSE, width);

export class CompiledCalls {
  readonly #callees: Callees;
  readonly #sharesMemory: boolean;
  readonly #hasFlatAddresses: boolean;

  constructor(callees: Callees, survey: Survey, { generation }: Gpu) {
    this.#hasFlatAddresses = generation > 6;
    this.#callees = callees;
    this.#sharesMemory = leavesMemoryToCallees(survey);
  }

  start(b: Builder, { all, whole }: WaveLanes): void {
    if (this.#callees.isEmpty) return;
    b.set(isAlone, whole ? FALSE : b.not(b.any(...all.slice(1).map(({ live }) => live))));
  }

  /** A callee without a name is known by the address that was called. */
  inSource(operation: Operation, laneKey: () => Value, name: string | undefined, called: Value): Lanes | undefined {
    const { b, side, context, instruction, operands } = operation;
    const isDirect = directCallee(context.module, instruction.call!) !== undefined;
    const callee = this.#callees.get(isDirect ? name! : '');
    if (!callee) return undefined;
    const address = isDirect ? (this.#callees.addressOf(name!) ?? context.unit.globals.addressOf(b, side, name!)) : called;
    const passed = operands.map((lanes, index) => {
      const copied = findAttribute(callee.attributes.parameters[index], 'byval')?.type;
      return copied ? loadValue(context, pointerOf(context, lanes[0], instruction.operands[index].type), copied) : lanes;
    });
    if (callee.isPure) {
      const isOpen = b.any(...passed.flat().map((value) => isUndefOrPoison(b, value)));
      const answer = pureAnswer(
        b,
        side,
        callee,
        address,
        passed.map((values) => values.map(({ bits }) => bits)),
      );
      return answer.map((bits, leaf) =>
        datum(bits, isOpen, undefined, callee.result.leaves[leaf].type.kind === 'pointer' ? WILD : undefined),
      );
    }
    const log = new CallLog(b, side, laneKey());
    log.begin(address);
    passed.forEach((values, index) =>
      values.forEach((value, leaf) => this.#passFromSource(operation, log, callee, index, leaf, value)),
    );
    const { key } = log;
    this.#shareMemory(b, side, log, mayDoAnything(callee.attributes.function));
    const answer = inputValue(
      context,
      'answer',
      instruction.type,
      (leaf) => anonymousObject(b, b.add(key, leaf)),
      context.unit.pair.aliasing,
      key,
    );
    for (const { bits } of answer) log.share(bits);
    return answer;
  }

  #shareMemory(b: Builder, side: Side, log: CallLog, isAllowed: boolean): void {
    if (!this.#sharesMemory) return;
    b.when(log.share(isAllowed ? b.get(isAlone) : FALSE), () => shareMemoryWithCallee(b, side, log.key, true));
  }

  /** A callee that gets a variable on the stack reads one byte of it, and may write that byte. */
  #passFromSource(
    { b, side, context }: Operation,
    log: CallLog,
    callee: Callee,
    index: number,
    leaf: number,
    value: Datum,
  ): void {
    const argument = callee.arguments[index];
    const { extension, leaves, registers } = argument.spread;
    const widen = (bits: Value): Value => (extension ? b[extension](bits, 32 * registers) : bits);
    const bits = widen(value.bits);
    const object = value.object && mayBeMoved(leaves[leaf]) ? new ObjectRecord(b, side, value.object) : undefined;
    const isMoved = object ? b.or(isLocal(b, object.number), object.has(Trait.hidden | Trait.deadAtEnd)) : FALSE;
    const open = b.or(widen(value.undef), b.sext(b.or(value.poison, isMoved), bits.width));
    log.pass('', bits, b.or(open, openIn(b, argument, bits.width)));
    if (!mayBeMoved(leaves[leaf])) return;

    const tags = argument.copy ? Tag.noRead | Tag.noWrite : tagsOf(callee.attributes.parameters[index]);
    const effects = effectsOf(callee.attributes.function).argument;
    const pointer = pointerOf(context, value, leaves[leaf].type, FALSE);
    const room = b.sub(object!.get('high'), pointer.address);
    const isInside = b.and(b.uge(pointer.address, object!.get('low')), b.ult(pointer.address, object!.get('high')));
    const isUsable = b.andNot(
      b.and(isLocal(b, object!.number), isInside),
      b.or(isUndefOrPoison(b, value), object!.has(Trait.dormant)),
    );
    const isReachable = !argument.uniform && (bits.width === 32 || this.#hasFlatAddresses);
    b.when(log.share(isReachable ? isUsable : FALSE), () => {
      const offset = log.share(b.urem(input(b, side.setting, 'byte that a callee uses', 32, UNIFORM, log.key), b.zext(room, 32)));
      const at = advance(b, pointer, b.zext(offset, 64));
      const reads = effects & READS && !(tags & Tag.noRead) && !findAttribute(callee.attributes.parameters[index], 'initializes');
      const byte = reads ? loadBytes(b, side, at, 1) : { ...plainBytes(constant(8, 0)), undef: constant(8, -1) };
      log.pass('', byte.bits, b.or(byte.undef, b.sext(b.ne(byte.marks, 0), 8)));
      const mayWrite = effects & WRITES && !(tags & Tag.noWrite);
      const writes = log.share(mayWrite ? input(b, side.setting, 'callee writes a byte', 1, rare(2), log.key) : FALSE);
      const written = log.share(input(b, side.setting, 'byte that a callee writes', 8, UNIFORM, log.key));
      b.when(writes, () => storeBytes(b, side, at, plainBytes(written)));
    });
  }

  /** Machine code cannot tell a constant object from others, so it would see a callee write one that the IR does not. */
  afterSource(b: Builder, setting: Setting): void {
    b.when(this.#sharesMemory && !this.#callees.isEmpty ? hasCalleeWritten(b) : FALSE, () =>
      forEachPlaced(b, setting.source, (object) => {
        impossibleIf(b, b.andNot(object.has(Trait.constant), b.bit(object.number, 0)), 'A callee writes to constant memory');
      }),
    );
  }

  inTarget(wave: Wave, instruction: MirInstruction, specials: readonly SpecialInput[]): void {
    const { b, side, lanes, machine } = wave;
    const site = new CallSite(wave, instruction);
    const callee = this.#callees.calledAs(site.name);
    wave.requireFollowedLanes();
    undefinedIf(b, side, b.ne(modeState(wave), modeBits(machine.mode)), 'makes a call without restoring MODE');
    if (!callee) return undefinedIf(b, side, b.ne(wave.exec, 0), 'makes a call that the source does not make');
    if (callee.convention !== 'amdgpu_gfx') requireSpecialInputs(wave, site, specials, callee.attributes.function);

    // Registers are read before any branch, within which they could not be.
    const inRegisters = lanes.all.map((lane) =>
      callee.arguments.map(({ locations }) => locations.map((at) => (typeof at === 'string' ? site.read(at, lane) : undefined))),
    );
    const { stack } = site;
    const answers = lanes.all.map((lane) => {
      const run = (): Value[] => {
        const fromStack = (offset: number, size: number): Value =>
          wave.options.memory.load({ space: 'private', lane, enabled: TRUE }, b.add(stack, offset), size);
        const passed = callee.arguments.map(({ spread, locations, copy }, index) => {
          if (copy)
            return spread.leaves.map(({ inMemory, width }) =>
              b.extract(fromStack(copy.offset + (inMemory >> 3), Math.ceil(((inMemory & 7) + width) / 8)), inMemory & 7, width),
            );
          const registers = locations.map((at, part) => inRegisters[lane.index][index][part] ?? fromStack(at as number, 4));
          return spread.extension ? [b.join(registers)] : fromRegisters(b, spread, registers);
        });
        return this.#callInLane(wave, lane, callee, site.address, passed);
      };
      return b.either(wave.isActive(lane), run, () => callee.result.leaves.map(({ width }) => constant(width, 0)));
    });
    site.overwriteStack();
    site.clobberRegisters(callee.convention);
    for (const lane of lanes.all) {
      const registers = toRegisters(b, callee.result, answers[lane.index], (width) => wave.undefinedBits(width));
      registers.forEach((value, index) => wave.writePlace(physical(`$vgpr${index}`), lane, value));
    }
  }

  #callInLane(wave: Wave, lane: Lane, callee: Callee, address: Value, passed: readonly (readonly Value[])[]): Value[] {
    const { b, side, options } = wave;
    if (callee.isPure) {
      const narrowed = passed.map((values, index) =>
        values.map((bits, leaf) => b.zext(bits, callee.arguments[index].spread.leaves[leaf].width)),
      );
      return pureAnswer(b, side, callee, address, narrowed);
    }
    const log = new CallLog(b, side, lane.key);
    log.begin(address);
    callee.arguments.forEach((argument, index) =>
      passed[index].forEach((bits, leaf) => {
        const label = labelOf(index, leaf, argument);
        log.pass(label, bits);
        if (!mayBeMoved(argument.spread.leaves[leaf])) return;
        b.when(log.share(1), () => {
          const at = b.add(bits, b.zext(log.share(32), bits.width));
          const access = { space: bits.width === 32 ? 'private' : 'flat', lane, enabled: TRUE } as const;
          log.pass(`a byte behind ${label}`, options.memory.load(access, at, 1));
          const [writes, written] = [log.share(1), log.share(8)];
          options.memory.store({ ...access, enabled: writes }, at, written);
        });
      }),
    );
    this.#shareMemory(b, side, log, false);
    return callee.result.leaves.map(({ width }) => log.share(width));
  }

  afterTarget(b: Builder, setting: Setting, lanes: WaveLanes): void {
    for (const { key } of this.#callees.isEmpty ? [] : lanes.all) new CallLog(b, setting.target, key).finish();
  }
}
