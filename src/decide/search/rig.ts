// What comparisons are tested on: an engine, and the sources of inputs whose routines are compiled into it.
import { WasmEngine } from '../../engines/wasm/engine.ts';
import { RandomInputs } from '../inputs/draw.ts';
import { fillRecipes } from '../inputs/draw-integers.ts';
import { PortNumbers } from '../inputs/input-log.ts';
import { enumeratedInputs } from './enumerate.ts';

/** Words of memory that one input can touch. Only the pages that are used cost anything. */
const MOST_RECORDS = 1 << 20;

/** A used rig gives the same results as a new one, and sooner, because it has compiled the shared routines. */
export class Rig {
  readonly engine = new WasmEngine(MOST_RECORDS);
  readonly ports = new PortNumbers();
  readonly randomInputs = new RandomInputs(this.ports);
  readonly enumeratedInputs = enumeratedInputs(this.ports);

  constructor() {
    fillRecipes(this.engine.storage);
  }
}

let cached: Rig | undefined;

/** For callers that bring no rig of their own. Each rig reserves 10 GB of address space, so a process should have few. */
export function cachedRig(): Rig {
  cached ??= new Rig();
  return cached;
}
