// A load straight to LDS owns no register. It owns the dwords that it will write, until its wave has waited for it.
import { constant } from '../../core/language/constant.ts';
import type { Table, Value, Variable } from '../../core/language/program.ts';
import { undefinedIf } from '../../model/outcomes.ts';
import type { MirInstruction } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import type { Transaction } from '../wave/memory.ts';
import type { Monitor } from '../wave/monitor.ts';
import type { Wave } from '../wave/wave.ts';
import { limitsAfter } from './clashes.ts';
import { countsOf } from './counters.ts';

/** By wave and dword: the number of the last load to it, among the wave's instructions on that counter. */
const ARRIVALS: Table = { name: 'loads to LDS', fields: 1 };

export class LdsMonitor implements Monitor {
  #wave!: Wave;
  #issued!: Variable;
  #finished!: Variable;

  enter(wave: Wave): void {
    this.#wave = wave;
    this.#issued = wave.b.variable(64, 0);
    this.#finished = wave.b.variable(64, 0);
  }

  before({ b, machine }: Wave, instruction: MirInstruction): void {
    const limit = limitsAfter(machine, instruction)?.load;
    if (limit !== undefined) {
      b.set(this.#finished, b.umax(b.get(this.#finished), b.sub(b.umax(b.get(this.#issued), limit), limit)));
    }
    if (countsOf(machine, instruction).some(({ counter, inOrder }) => counter === 'load' && inOrder)) b.increment(this.#issued);
  }

  access({ instruction, space, kind, address, size }: Transaction): void {
    if (space !== 'lds') return;
    const { b, side, lanes } = this.#wave;
    const wave = lanes.item?.wave ?? constant(32, 0);
    for (let offset = 0; offset < size; offset += 4) {
      const key: Value = b.concat(wave, b.lshr(b.add(b.zext(address, 32), offset), 2));
      if (rowOf(instruction.opcode).loadsToLds) b.write(ARRIVALS, key, 0, b.get(this.#issued));
      else if (kind !== 'store') {
        const detail = `reads LDS in ${instruction.opcode} with no wait on vmcnt, while a load may still write it`;
        undefinedIf(b, side, b.ugt(b.read(ARRIVALS, key), b.get(this.#finished)), detail);
      }
    }
  }
}
