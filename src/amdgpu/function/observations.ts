// What two machine functions are compared by, beside memory: the registers that their last instruction or an S_NOP names.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE, TRUE } from '../../core/language/constant.ts';
import type { Table, Value, Variable } from '../../core/language/program.ts';
import { explain, explains } from '../../model/explain.ts';
import { mismatch, Reason, undecidedIf } from '../../model/outcomes.ts';
import type { Observer } from './control-flow.ts';
import { isDef, isVirtual, type MirInstruction, type RegisterOperand } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { findPhysical } from '../registers.ts';
import type { Lane } from '../wave/lanes.ts';
import { hex } from '../wave/trace.ts';
import type { Wave } from '../wave/wave.ts';

const EXEC_NOT_RESTORED = 'exec differs on return';
const SHAPES_DIFFER = 'the two sides do not observe the same operands';

export function observedOperands({ opcode, operands, implicit }: MirInstruction): RegisterOperand[] {
  const explicit = rowOf(opcode).returnsOperands ? operands.filter((operand) => operand.kind === 'register') : [];
  return [...explicit, ...implicit].filter(
    (operand) => !isDef(operand) && operand.name !== '$sgpr30_sgpr31' && (isVirtual(operand.name) || findPhysical(operand.name)),
  );
}

/** 32 bits of an operand in one lane. */
interface Sight {
  readonly name: string;
  readonly lane: Lane;
  readonly value: Value;
  readonly seen: Value;
}

/** Operands are matched by position, because a pass may put another register there. */
function sightsAt(wave: Wave, instruction: MirInstruction): Sight[] {
  const { b } = wave;
  return observedOperands(instruction).flatMap((operand) => {
    const { vector, width } = wave.place(operand);
    const name = operand.subregister ? `${operand.name}.${operand.subregister}` : operand.name;
    const byLane = wave.lanes.all.map((lane) => b.split(wave.readRegister(operand, lane), 32));
    return byLane[0].flatMap((_, dword) =>
      wave.lanes.all.map((lane) => ({
        name: width > 32 ? `${name}[${32 * dword + 31}:${32 * dword}]` : name,
        lane,
        value: b.zext(byLane[lane.index][dword], 32),
        seen: vector ? wave.isActive(lane) : lane.live,
      })),
    );
  });
}

export function requireEqual(
  b: Builder,
  wave: Wave,
  label: string,
  lane: Lane | undefined,
  [source, target]: Value[],
  matters: Value,
): void {
  const differs = b.and(matters, b.ne(source, target));
  if (explains(wave.side.setting)) {
    explain(b, 'difference', label, [differs, source, target, lane?.position ?? FALSE], ([shown, before, after, position]) =>
      shown
        ? `source ${hex(before, source.width)}, target ${hex(after, source.width)}${lane ? ` in lane ${position}` : ''}`
        : undefined,
    );
  }
  b.trapIf(differs, mismatch(Reason.value, lane ? undefined : EXEC_NOT_RESTORED));
}

/** What the source showed at each `S_NOP`, for each lane in the order in which that lane saw it. */
const SHOWN: Table = { name: 'shown at S_NOP', fields: 1 };

/** Watches the source, and then the target. */
export class Observations {
  readonly #b: Builder;
  /** Which bits count in each dword of the result, where its type is known. */
  readonly #masks: readonly bigint[];
  readonly #atEnd: { value: Variable; seen: Variable }[] = [];
  readonly #returns: Variable;
  readonly #exec: Variable;
  readonly #pauses: Record<'source' | 'target', Variable[]> = { source: [], target: [] };

  constructor(b: Builder, waveSize: number, masks: readonly bigint[]) {
    this.#b = b;
    this.#masks = masks;
    this.#returns = b.variable(1);
    this.#exec = b.variable(waveSize);
  }

  observer(wave: Wave): Observer {
    return {
      pause: (instruction) => this.#pause(wave, instruction),
      end: (instruction, how) =>
        wave.side.role === 'source' ? this.#keep(wave, instruction, how === 'return') : this.#compare(wave, instruction),
    };
  }

  #pause(wave: Wave, instruction: MirInstruction): void {
    const b = this.#b;
    const counter = (role: 'source' | 'target', lane: Lane): Variable => {
      this.#pauses[role][lane.index] ??= b.variable(32);
      return this.#pauses[role][lane.index];
    };
    for (const { name, lane, value } of sightsAt(wave, instruction)) {
      b.when(wave.isActive(lane), () => {
        const count = b.increment(counter(wave.side.role, lane));
        const key = b.concat(constant(32, lane.index), count);
        if (wave.side.role === 'source') return b.write(SHOWN, key, 0, b.zext(value, 64));
        undecidedIf(b, b.uge(count, b.get(counter('source', lane))), SHAPES_DIFFER);
        requireEqual(b, wave, `${name} at S_NOP`, lane, [b.zext(b.read(SHOWN, key), 32), value], TRUE);
      });
    }
  }

  #keep(wave: Wave, instruction: MirInstruction, returns: boolean): void {
    const b = this.#b;
    sightsAt(wave, instruction).forEach(({ value, seen }, index) => {
      this.#atEnd[index] ??= { value: b.variable(32), seen: b.variable(1) };
      const kept = this.#atEnd[index];
      b.set(kept.value, value);
      b.set(kept.seen, seen);
    });
    b.set(this.#returns, returns ? TRUE : FALSE);
    b.set(this.#exec, wave.exec);
  }

  #compare(wave: Wave, instruction: MirInstruction): void {
    const b = this.#b;
    const sights = sightsAt(wave, instruction);
    this.#pauses.source.forEach((count, lane) => {
      const shown = this.#pauses.target[lane];
      undecidedIf(b, b.ne(b.get(count), shown ? b.get(shown) : 0), SHAPES_DIFFER);
    });
    this.#atEnd.forEach(({ value, seen }, index) => {
      if (index >= sights.length) return undecidedIf(b, b.get(seen), SHAPES_DIFFER);
      const mask = this.#masks[Math.floor(index / wave.lanes.all.length)] ?? -1n;
      const { name, lane, value: found } = sights[index];
      requireEqual(b, wave, name, lane, [b.and(b.get(value), mask), b.and(found, mask)], b.get(seen));
    });
    requireEqual(b, wave, 'exec', undefined, [b.get(this.#exec), wave.exec], b.get(this.#returns));
  }
}
