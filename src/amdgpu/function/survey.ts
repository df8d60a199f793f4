// What has to be known about a function before its first instruction is lowered.
import { tellsLanesApart } from './lane-masks.ts';
import { isDef, isVirtual, type MirBlock, type MirFunction, type MirInstruction, type MirOperand } from '../mir.ts';
import { rowOf, semanticsOf } from '../opcodes/index.ts';
import { findPhysical, type RegisterPlace } from '../registers.ts';
import { isPhi } from '../syntax/flow.ts';
import type { LaneCount } from '../wave/lanes.ts';

export interface MirSurvey {
  /** Of each block, with bundles opened. */
  readonly instructions: readonly (readonly MirInstruction[])[];
  /** The same in one list. */
  readonly all: readonly MirInstruction[];
  readonly loads: boolean;
  readonly stores: boolean;
  readonly calls: boolean;
  /** Of the floats that its opcodes read or write. */
  readonly floatWidths: ReadonlySet<number>;
  readonly lanes: LaneCount;
  /** An opcode whose result may depend on more lanes than any fixed number. */
  readonly tellsLanesApart: string | undefined;
  readonly awaitsWaves: boolean;
  readonly writesExec: boolean;
  /** The positions that scalars are spilled to. */
  readonly spillLanes: readonly number[];
  /** Whether the first block runs just once. */
  readonly entersOnce: boolean;
  /** Whether nothing writes these bits after the straight-line code at the entry. */
  readonly isSettled: (file: string, dword: number) => boolean;
  readonly approximation: string | undefined;
}

export function widerCount(one: LaneCount, other: LaneCount): LaneCount {
  return one === 'all' || other === 1 ? one : other;
}

/** The lanes that the opcodes name, where each is a constant. */
function namedLanes(instructions: readonly MirInstruction[], access: 'reads' | 'writes'): (number | undefined)[] {
  return instructions
    .filter(({ opcode }) => rowOf(opcode).namedLane === access)
    .map(({ operands: [, lane] }) =>
      lane?.kind === 'immediate' && lane.value >= 0n && lane.value < 64n ? Number(lane.value) : undefined,
    );
}

/** How far past the program counter, as `S_GETPC_B64` gave it, the literal lies that holds each relative address. */
export function literalOffsets({ all }: MirSurvey): Map<MirOperand, number> {
  const offsets = new Map<MirOperand, number>();
  let distance = 0;
  for (const { opcode, operands } of all) {
    const { programCounter } = rowOf(opcode);
    distance = programCounter === 'gives' ? 0 : distance + 4;
    const symbol = operands.find(({ kind }) => kind === 'global');
    if (!symbol || programCounter === 'adds') continue;
    offsets.set(symbol, distance);
    distance += 4;
  }
  return offsets;
}

function opened({ instructions }: MirBlock): readonly MirInstruction[] {
  if (!instructions.some(({ bundled }) => bundled)) return instructions;
  return instructions.flatMap((head) => (head.bundled ? [head, ...head.bundled] : head));
}

export function surveyFunction(fn: MirFunction, placeOf: (register: string) => RegisterPlace): MirSurvey {
  const instructions = fn.blocks.map(opened);
  const all = instructions.length === 1 ? instructions[0] : instructions.flat();
  const entersOnce = !all.some(
    (instruction) =>
      instruction.operands.some((operand) => operand.kind === 'block' && operand.number === fn.blocks[0].number) &&
      !isPhi(instruction),
  );
  const rewritten = new Set<string>();
  let lanes: LaneCount = fn.blocks.length > 1 ? 2 : 1;
  let [writesExec, stores] = [false, false];
  const floatWidths = new Set<number>();
  let approximation: string | undefined;

  let straight = entersOnce;
  for (const block of instructions) {
    for (const instruction of block) {
      const semantics = semanticsOf(instruction.opcode);
      lanes = widerCount(lanes, semantics.lanes ?? 1);
      approximation ??= semantics.approximation;
      writesExec ||= semantics.writesExec || instruction.defs.some(({ name }) => findPhysical(name)?.file === '$exec');
      // A write to a lane that may be off shows only where such lanes are kept apart.
      writesExec ||= semantics.namedLane === 'writes';
      stores ||= semantics.stores === true;
      for (const width of semantics.floatWidths ?? []) floatWidths.add(width);
      straight &&= !semantics.terminator;
      if (straight) continue;
      for (const { name } of [...instruction.defs, ...instruction.implicit.filter(isDef)]) {
        if (!isVirtual(name) && !findPhysical(name)) continue;
        const { file, offset, width } = placeOf(name);
        for (let dword = offset >> 5; dword * 32 < offset + width; dword++) rewritten.add(`${file} ${dword}`);
      }
    }
    straight = false;
  }

  const written = namedLanes(all, 'writes');
  const spillLanes = [...new Set(written)].filter((lane) => lane !== undefined);
  const onlySpills = [...written, ...namedLanes(all, 'reads')].every((lane) => lane !== undefined && spillLanes.includes(lane));
  const teller = tellsLanesApart(fn, instructions, placeOf);
  if (writesExec || teller) lanes = widerCount(lanes, 2);
  if (!onlySpills) lanes = 'all';
  const calls = all.some(({ opcode }) => rowOf(opcode).calls);
  const isSettled = (file: string, dword: number): boolean => {
    if (file === '$exec') return !writesExec;
    if (calls && !isVirtual(file)) return false;
    return (
      file !== '$scc' &&
      file !== '$mode' &&
      file !== '$vcc' &&
      file !== '$m0' &&
      !file.startsWith('%stack.') &&
      !rewritten.has(`${file} ${dword}`)
    );
  };
  return {
    instructions,
    all,
    loads: all.some(({ opcode }) => rowOf(opcode).loads),
    stores,
    calls,
    floatWidths,
    lanes,
    tellsLanesApart: teller,
    awaitsWaves: all.some(({ opcode }) => rowOf(opcode).awaitsWaves),
    writesExec,
    spillLanes,
    entersOnce,
    isSettled,
    approximation,
  };
}
