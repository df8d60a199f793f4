// What the hardware tells the IR of one work-item, and how that meets the others.
import type { Grid } from '../../amdgpu/convention/grid.ts';
import { type SegmentLayout, segmentPointers } from '../../amdgpu/convention/packets.ts';
import type { Lane } from '../../amdgpu/wave/lanes.ts';
import { Segments, SEGMENTS_OBJECT } from '../../amdgpu/wave/segments.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import { intrinsicNamed } from '../../llvm/catalogue/index.ts';
import type { Intrinsic } from '../../llvm/catalogue/row.ts';
import { Flag, type Instruction, type LlvmFunction } from '../../llvm/ir.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import { Carrier } from '../../llvm/lower/values/lanes.ts';
import type { Value } from '../../core/language/program.ts';
import type { Context, Host, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { datum } from '../../model/values/datum.ts';
import { meet, waveBarrier } from '../../model/workgroup/exchange.ts';
import type { PlaceInWave } from '../../model/workgroup/moves.ts';
import { type Atomicity, COMMUTING_UPDATES, setAtomicity } from '../../model/workgroup/races.ts';
import { Carried } from './carried.ts';

export function callsIntrinsic({ calls }: Survey, test: (row: Intrinsic) => unknown): boolean {
  return [...calls.keys()].flatMap((name) => intrinsicNamed(name) ?? []).some(test);
}

const LDS_POINTER = 'ptr addrspace(3)';

const OTHER_NAMES: Readonly<Record<string, string | undefined>> = { sub: 'add', min: 'smin', max: 'smax' };

const isUsed = ({ blocks }: LlvmFunction, { name }: Instruction): boolean =>
  blocks.some(({ instructions }) =>
    instructions.some(({ operands }) => operands.some((operand) => operand.kind === 'local' && operand.name === name)),
  );

function atomicityOf(instruction: Instruction, fn: LlvmFunction): Atomicity {
  const { opcode, ordering, predicate, call } = instruction;
  const ofBuffer = call?.callee.kind === 'global' ? /\.buffer\.atomic\.(\w+)/.exec(call.callee.name)?.[1] : undefined;
  if (!ofBuffer && (!ordering || opcode === 'fence')) return 'plain';
  const update = ofBuffer ?? predicate ?? '';
  const commuting = COMMUTING_UPDATES.find((name) => name === (OTHER_NAMES[update] ?? update));
  return commuting && !isUsed(fn, instruction) ? commuting : 'depends on the order';
}

const isVolatileInLds = ({ flags, opcode, operands }: Instruction): boolean =>
  (opcode === 'load' || opcode === 'store') && (flags & Flag.volatile) !== 0 && operands.at(-1)!.type.text === LDS_POINTER;

/**
 * The lanes of a wave take their turns at each atomic, as they do in machine code. Kernels count on that for volatile accesses
 * to LDS too, which llc keeps in step although other passes need not.
 */
function takingTurns(isCompiled: boolean): Host['before'] {
  let last: Atomicity = 'plain';
  return (b, instruction, fn) => {
    if (last !== 'plain') setAtomicity(b, 'plain');
    last = atomicityOf(instruction, fn);
    if (isCompiled && isVolatileInLds(instruction)) waveBarrier(b);
    if (last === 'plain') return;
    meet(b);
    setAtomicity(b, last);
  };
}

export interface Hardware {
  readonly lane: Lane;
  readonly grid: Grid | undefined;
  readonly layout: SegmentLayout;
  /** Given if the whole wave runs. */
  readonly wave: Omit<PlaceInWave, 'position'> | undefined;
  /** The other side is machine code. */
  readonly isCompiled?: boolean;
}

/** `b` builds the entry function, and has the values of `hardware`. */
export function hostFor(b: Builder, { lane, grid, layout, wave, isCompiled = false }: Hardware, hasCallees: boolean): Host {
  const ids = grid ? [...grid.itemId[lane.index], ...grid.groupId] : [];
  const carried = new Carried(b, lane.key, [lane.position, ...ids], hasCallees);
  return {
    lane: { position: (user) => carried.get(user, 0) },
    register(user, name) {
      const id = intrinsicNamed(name)?.gridId;
      return id && carried.get(user, (id.of === 'itemId' ? 1 : 4) + id.axis);
    },
    external(name, operation) {
      const { segment, effect, inWave } = intrinsicNamed(name) ?? {};
      if (segment) return [datum(Segments.addressAt(segmentPointers(layout)[segment]), FALSE, constant(64, 0), SEGMENTS_OBJECT)];
      if (inWave && wave) return inWave(operation, { ...wave, position: carried.get(operation.b, 0) });
      return effect === 'opaque wait' ? [] : undefined;
    },
    before: wave && takingTurns(isCompiled),
  };
}

/** The result means nothing in a lane that is not live. */
export function runIfLive(context: Context, lane: Lane, run: () => Lanes): Lanes {
  if (lane.live === TRUE) return run();
  const { b, side, fn } = context;
  const carrier = new Carrier(context, [fn.result]);
  const packed = (): Value[] => carrier.pack(b, run(), side);
  return carrier.unpack(b.either(lane.live, packed, () => carrier.zeros()));
}
