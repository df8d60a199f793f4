// Makes a failing input easy to read: small numbers, no needless poison, few and small objects.
import { allOnes, bitLength, signBit } from '../core/bits.ts';
import type { CoreFunction, Port, Trap } from '../core/program.ts';
import { Witness, type WitnessEntry } from '../core/witness.ts';
import { interpret, Interpreter } from '../engines/bigint/interpret.ts';
import type { InputPort } from '../model/inputs.ts';
import { OBJECT_LOW, OBJECT_SIZE } from '../model/memory/objects.ts';
import type { Judge } from './confirm.ts';
import { buildProgram, type Suggestion } from './settings.ts';

/** Interpreter steps for one input. */
const SHRINKING_STEPS = 1_500_000;

const isExtent = ({ port }: WitnessEntry): boolean => port === OBJECT_LOW || port === OBJECT_SIZE;

/** Every place that the program reads, with its value, zero or not, in the order of first reading. */
export function inputsRead(program: CoreFunction, witness: Witness, note?: Parameters<typeof interpret>[3]): WitnessEntry[] {
  const read = new Map<string, WitnessEntry>();
  const get = (port: Port, first: bigint, second: bigint): bigint => {
    const value = witness.get(port, first, second);
    read.set(`${port.name} ${first} ${second}`, { port, keys: [first, second], value });
    return value;
  };
  interpret(program, { get }, [], note);
  return [...read.values()];
}

/** Ranks values as a reader would: by magnitude, and a negative one after its positive twin. */
function complexity(width: number, value: bigint): bigint {
  return value < signBit(width) ? 2n * value : 2n * (allOnes(width) - value) + 3n;
}

function* simpler({ port, value }: WitnessEntry): Generator<bigint> {
  const { width, shape } = port as InputPort;
  yield 0n;
  if (shape.kind === 'float' && shape.format.width === width) {
    const one = allOnes(shape.format.exponentBits - 1) << BigInt(shape.format.fractionBits);
    const sign = value & signBit(width);
    if (value !== one) yield* [one, value ^ sign];
    if (value !== (one | sign)) yield* [one | sign, value & ~allOnes(shape.format.fractionBits), value & ~allOnes(shape.format.fractionBits >> 1)];
    return;
  }
  const all = allOnes(width);
  const negative = value >= signBit(width);
  const mirrored = negative ? all - value : value;
  const candidates = [1n, all, 2n, all - 1n, 4n, 8n].map((small) => small & all);
  candidates.push(signBit(width) - 1n, signBit(width), (all - value + 1n) & all);
  const closer = [mirrored & 0xffn, mirrored >> BigInt(bitLength(mirrored) >> 1), mirrored >> 1n];
  for (let bit = bitLength(mirrored) - 1; bit >= 0; bit--) closer.push(mirrored & ~(1n << BigInt(bit)));
  for (const candidate of [...candidates, ...closer.map((bits) => (negative ? all - bits : bits))]) {
    if (complexity(width, candidate) < complexity(width, value)) yield candidate;
  }
}

export function shrinkInput(judge: Judge, witness: Witness, fault: Trap): Witness {
  let best = new Witness(inputsRead(judge.program, witness));
  // Smaller indices need other bounds, which the search's own program works out.
  const fitting = best.entries().some(isExtent) ? buildProgram(judge.comparison, 'search', judge.options).program : undefined;
  const end = judge.work + SHRINKING_STEPS;

  const stillFails = (candidate: Witness): boolean => {
    const judgement = judge.judge(candidate, SHRINKING_STEPS / 50);
    if (judgement.kind !== 'confirmed' || judgement.fault.reason !== fault.reason || judgement.fault.detail !== fault.detail) return false;
    best = candidate;
    return true;
  };
  const attempt = (entries: WitnessEntry[]): boolean => {
    judge.work += entries.length * 5;
    if (fitting) {
      const fitted = new Witness(entries.filter((entry) => !isExtent(entry)));
      const interpreter = new Interpreter(fitted, { note: (note, [first, second, value]) => fitted.set((note as Suggestion).port, first, second, value) });
      const outcome = interpreter.run(fitting);
      judge.work += interpreter.steps;
      if (outcome.kind === 'fault' && stillFails(fitted)) return true;
    }
    return stillFails(new Witness(entries));
  };

  for (const port of new Set(best.entries().filter((entry) => !isExtent(entry)).map((entry) => entry.port))) {
    if (judge.work < end) attempt(best.entries().filter((entry) => entry.port !== port));
  }
  for (let progress = true; progress && judge.work < end;) {
    progress = false;
    for (const { port, keys } of best.entries().filter((entry) => !isExtent(entry))) {
      const value = best.get(port, ...keys);
      for (const candidate of simpler({ port, keys, value })) {
        if (judge.work >= end || candidate === value || !attempt([...best.entries(), { port, keys, value: candidate }])) continue;
        progress = true;
        break;
      }
    }
  }
  return best;
}
