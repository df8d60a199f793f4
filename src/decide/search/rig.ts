// What comparisons are tested on: an engine, and the sources of inputs whose routines are compiled into it.
import type { Remarks } from '../../compare/comparison.ts';
import type { Builder } from '../../core/builder/builder.ts';
import type { Probes } from '../../model/probes.ts';
import type { Judge } from '../confirm/judge.ts';
import { WasmEngine } from '../../engines/wasm/engine.ts';
import { RandomInputs } from '../inputs/draw.ts';
import { fillRecipes } from '../inputs/draw-integers.ts';
import { PortNumbers } from '../inputs/input-log.ts';
import { TapedInputs } from '../inputs/taped.ts';
import { settingFor } from '../settings.ts';
import { enumeratedInputs } from './enumerate.ts';

/** Words of memory that one input can touch. Only the pages that are used cost anything. */
const MOST_RECORDS = 1 << 20;

/** A used rig gives the same results as a new one, and sooner, because it has compiled the shared routines. */
export class Rig {
  readonly engine = new WasmEngine(MOST_RECORDS);
  readonly ports = new PortNumbers();
  readonly randomInputs = new RandomInputs(this.ports);
  readonly tapedInputs = new TapedInputs(this.ports, this.randomInputs);
  readonly enumeratedInputs = enumeratedInputs(this.ports);

  constructor() {
    fillRecipes(this.engine.storage);
  }
}

/** Builds the comparison for a search. The probes belong to this program alone, while the inputs serve many. */
export function buildWithProbes(
  b: Builder,
  judge: Judge,
  inputs: RandomInputs | TapedInputs,
  probes: Probes | undefined,
): Remarks {
  inputs.probes = probes;
  try {
    return judge.comparison.build(b, settingFor('search', judge.options, inputs)) ?? {};
  } finally {
    inputs.probes = undefined;
  }
}

let cached: Rig | undefined;

/** For callers that bring no rig of their own. Each rig reserves 10 GB of address space, so a process should have few. */
export function cachedRig(): Rig {
  cached ??= new Rig();
  return cached;
}
