// Watches a wave for what has no effect on the values of one run, such as a missing wait.
import { constant, TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import type { MirInstruction } from '../mir.ts';
import type { RegisterPlace } from '../registers.ts';
import type { Wave } from './wave.ts';

/** Both are called once for the whole wave. */
export interface Monitor {
  enter(wave: Wave): void;
  before(wave: Wave, instruction: MirInstruction): void;
}

export const MONITOR_FILES = '$monitor.';

/** What a monitor remembers. It is one more scalar register, so that each wave has its own. */
export class MonitorRegister {
  readonly #place: RegisterPlace;

  constructor(name: string, width: number) {
    this.#place = { file: MONITOR_FILES + name, vector: false, offset: 0, width };
  }

  get({ registers }: Wave): Value {
    return registers.read(this.#place, 0);
  }

  set({ registers }: Wave, value: Value | number): void {
    registers.write(this.#place, 0, typeof value === 'number' ? constant(this.#place.width, value) : value, TRUE);
  }
}
