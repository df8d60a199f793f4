// Turns the calls of a real run into tapes. The run's stack and heap become input objects, and its globals the comparison's.
import type { LlvmFunction } from '../../llvm/ir.ts';
import { formatOf } from '../../llvm/lower/instructions/floats.ts';
import { addressPort, canComeFromOutside, WORD_BITS } from '../../model/memory/initial.ts';
import { NO_OBJECT } from '../../model/memory/provenance.ts';
import { knownWordKey } from '../../model/memory/words.ts';
import { inputPort, INTEGER } from '../../model/values/inputs.ts';
import { InputError } from '../../support/errors.ts';
import type { Judge } from '../confirm/judge.ts';
import type { Layout } from '../guide/sensors.ts';
import type { PortNumbers } from '../inputs/input-log.ts';
import { headerOf, Sort, Tape } from '../inputs/tape.ts';
import type { Rig } from '../search/rig.ts';
import { type RecordedCall, type Recording, recordingOf } from './record.ts';
import { WORD_FIELDS } from './snapshot.ts';

/** Between the globals and the locals, and far apart. An object keeps its place in its page, and so its alignment. */
const [FIRST_ADDRESS, SPACING, PAGE] = [1n << 43n, 1n << 28n, 4096n];
/** Above those that are drawn, and those that machine code places. */
const FIRST_OBJECT = 4096;

interface Home {
  readonly object: bigint;
  readonly start: bigint;
  /** What is added to an address of the run. */
  readonly shift: bigint;
}

function homesFor({ globalNames }: Recording, call: RecordedCall, layout: Layout): Map<bigint, Home> {
  const exclusive = new Map<bigint, bigint>();
  call.arguments.forEach(([, object], index) => {
    const own = layout.ownObjects.get(addressPort(`argument ${index}`));
    if (own !== undefined && !canComeFromOutside(Number(own))) exclusive.set(object, own);
  });
  const homes = new Map<bigint, Home>();
  let fresh = FIRST_OBJECT;
  for (const [number, low] of call.starts) {
    do fresh += 4;
    while (!canComeFromOutside(fresh));
    const global = exclusive.has(number) ? undefined : layout.globals.get(globalNames.get(number) ?? '');
    const start = global?.start ?? FIRST_ADDRESS + BigInt(homes.size) * SPACING + (low % PAGE);
    homes.set(number, { object: global?.object ?? exclusive.get(number) ?? BigInt(fresh), start, shift: start - low });
  }
  return homes;
}

function tapeOf(ports: PortNumbers, fn: LlvmFunction, call: RecordedCall, homes: ReadonlyMap<bigint, Home>): Tape {
  const { words } = call;
  const tape = Tape.empty(fn.parameters.length + words.length / WORD_FIELDS.length);
  const add = (port: number, key: bigint, bits: bigint, provenance: bigint): void => {
    const home = homes.get(provenance);
    const nullOrNone = provenance === NO_OBJECT.bits ? provenance : 0n;
    tape.add(headerOf(port, Sort.raw, 64, 1), key, 0n, bits + (home?.shift ?? 0n), home?.object ?? nullOrNone);
  };
  fn.parameters.forEach(({ type }, index) => {
    const [name, [bits, object]] = [`argument ${index}`, call.arguments[index]];
    if (type.kind === 'pointer') add(ports.numberOf(addressPort(name)), 0n, bits, bits === 0n ? NO_OBJECT.bits! : object);
    else if (type.kind === 'int' && type.width <= 64) add(ports.numberOf(inputPort(name, type.width, INTEGER)), 0n, bits, 0n);
    else if (type.kind === 'float') {
      const format = formatOf(type);
      if (format && format.width <= 64)
        add(ports.numberOf(inputPort(name, format.width, { kind: 'float', format })), 0n, bits, 0n);
    }
  });
  const memory = ports.numberOf(WORD_BITS);
  for (let row = 0; row < words.length; row += WORD_FIELDS.length) {
    const { object, start, shift } = homes.get(words[row])!;
    add(memory, knownWordKey(object, start, words[row + 1] + shift), words[row + 2], words[row + 3]);
  }
  return tape;
}

/** The tapes for a program with that layout. */
export type Seeds = (layout: Layout) => Tape[];

/** Runs the source's module, if it has an entry and has not been run. That replaces the rig's programs. */
export function realRunSeeds({ engine, ports }: Rig, { comparison, options }: Judge): Seeds {
  const { module, fn } = comparison.origin ?? {};
  const entry = module?.functions.get(options.entry ?? 'main');
  const isDefined = entry !== undefined && entry.blocks.length > 0;
  if (module && options.entry !== undefined && !isDefined)
    throw new InputError(`--entry: @${options.entry} is not defined`, { file: module.file });
  const recording = module && isDefined && entry !== fn ? recordingOf(engine, module, entry) : undefined;
  if (!recording || !fn) return () => [];
  return (layout) => (recording.calls.get(fn) ?? []).map((call) => tapeOf(ports, fn, call, homesFor(recording, call, layout)));
}
