// Makes a failing input easy to read: small numbers, no needless poison, few and small objects.
import { allOnes, bitLength, signBit } from '../../core/integer/bits.ts';
import { isTimeUp } from '../../support/deadline.ts';
import type { FloatFormat } from '../../core/float/formats.ts';
import type { CoreFunction, Port, Trap } from '../../core/language/program.ts';
import { Witness, type WitnessEntry } from '../../core/language/witness.ts';
import { interpret, Interpreter } from '../../engines/bigint/interpret.ts';
import type { InputPort } from '../../model/values/inputs.ts';
import { WORD_BITS, WORD_POISON, WORD_PROVENANCE, WORD_UNDEF } from '../../model/memory/initial.ts';
import { OBJECT_LOW, OBJECT_SIZE } from '../../model/memory/objects.ts';
import type { Judge } from '../confirm/judge.ts';
import { buildProgram, type Suggestion } from '../settings.ts';

/** Interpreter steps for one input, and what it costs in those to hand one of its entries to an attempt. */
const SHRINKING_STEPS = 1_000_000;
const STEPS_PER_ENTRY = 40;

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

/** Tells whether the input still fails with that value, and then keeps it. */
type Attempt = (value: bigint) => boolean;

function shrinkFloat({ width, exponentBits, fractionBits }: FloatFormat, value: bigint, attempt: Attempt): void {
  const one = allOnes(exponentBits - 1) << BigInt(fractionBits);
  const candidates = [one, one | signBit(width), value & ~allOnes(fractionBits), value & ~allOnes(fractionBits >> 1)];
  candidates.some((candidate) => candidate === value || attempt(candidate));
}

function shrinkInteger(width: number, value: bigint, attempt: Attempt): void {
  const all = allOnes(width);
  const plain = new Set([1n, all, 2n, all - 1n, 4n, 8n, signBit(width) - 1n, signBit(width)].map((bits) => bits & all));
  if ([...plain].some((candidate) => complexity(width, candidate) < complexity(width, value) && attempt(candidate))) return;
  const negative = value >= signBit(width);
  let magnitude = negative ? all - value : value;
  // Halves first, so that a value with few bits that matter takes few attempts.
  const clear = (low: number, count: number): void => {
    const candidate = magnitude & ~(allOnes(count) << BigInt(low));
    if (candidate === magnitude) return;
    if (candidate !== 0n && attempt(negative ? all - candidate : candidate)) magnitude = candidate;
    else if (count > (magnitude > 0xffn ? 4 : 1)) {
      clear(low + (count >> 1), count - (count >> 1));
      clear(low, count >> 1);
    }
  };
  clear(0, bitLength(magnitude));
}

type Keys = WitnessEntry['keys'];
const WORD_PORTS: readonly Port[] = [WORD_BITS, WORD_PROVENANCE, WORD_POISON, WORD_UNDEF];

/**
 * Runs the search's own program, which fits the objects to the entries. When an index or a pointer has changed, memory moves
 * with it: the words are given, in the order in which they are read, what `words` held.
 */
function refit(program: CoreFunction, entries: readonly WitnessEntry[], words: readonly Keys[], mostSteps: number) {
  const given = new Witness(entries);
  const witness = new Witness(entries.filter((entry) => !isExtent(entry) && !WORD_PORTS.includes(entry.port)));
  const moved = new Map<string, Keys>();
  const get = (port: Port, ...keys: [bigint, bigint]): bigint => {
    if (port === WORD_BITS && !moved.has(keys.join())) {
      const old = words[moved.size];
      moved.set(keys.join(), keys);
      if (old) for (const plane of WORD_PORTS) witness.set(plane, ...keys, given.get(plane, ...old));
    }
    return witness.get(port, ...keys);
  };
  const interpreter = new Interpreter(
    { get },
    { note: (note, [first, second, value]) => witness.set((note as Suggestion).port, first, second, value), mostSteps },
  );
  const outcome = interpreter.run(program).kind;
  return { fitted: { witness, words: [...moved.values()] }, outcome, spent: interpreter.steps };
}

/** `steps` is how long the interpreter takes over the input as it is. */
export function shrinkInput(judge: Judge, witness: Witness, fault: Trap, steps: number): Witness {
  if (steps > SHRINKING_STEPS / 2) return witness;
  // A change may make a loop endless, and an input that runs much longer is no simpler anyway.
  const mostSteps = 2 * steps + 10_000;
  const read = inputsRead(judge.program, witness);
  let best = new Witness(read);
  let words = read.filter(({ port }) => port === WORD_BITS).map(({ keys }) => keys);
  const fitting = best.entries().some(isExtent) ? buildProgram(judge.comparison, 'search', judge.options).program : undefined;
  const end = judge.work + SHRINKING_STEPS;

  const isOver = (): boolean => judge.work > end || isTimeUp();

  const stillFails = (candidate: Witness): boolean => {
    const judgement = judge.judge(candidate, SHRINKING_STEPS / 32, mostSteps);
    if (judgement.kind !== 'confirmed' || judgement.fault.reason !== fault.reason || judgement.fault.detail !== fault.detail)
      return false;
    best = candidate;
    return true;
  };
  const attempt = (entries: WitnessEntry[]): boolean => {
    judge.work += entries.length * STEPS_PER_ENTRY;
    if (isOver()) return false;
    if (fitting) {
      const { fitted, outcome, spent } = refit(fitting, entries, words, mostSteps);
      judge.work += spent;
      if (outcome === 'return' || outcome === 'limit') return false;
      if (outcome === 'fault' && stillFails(fitted.witness)) {
        words = fitted.words;
        return true;
      }
    }
    return stillFails(new Witness(entries));
  };

  const free = (): WitnessEntry[] => best.entries().filter((entry) => !isExtent(entry));
  const drop = (entries: readonly WitnessEntry[]): void => {
    if (
      entries.length === 0 ||
      isOver() ||
      attempt([...best.entries(), ...entries.map((entry) => ({ ...entry, value: 0n }))]) ||
      entries.length === 1
    )
      return;
    drop(entries.slice(entries.length >> 1));
    drop(entries.slice(0, entries.length >> 1));
  };

  drop(free());
  const before = best;
  for (const entry of free()) {
    if (isOver()) break;
    // A stored pointer stays as it is, and an entry may have moved or gone by now.
    const isPointer = WORD_PORTS.includes(entry.port) && best.get(WORD_PROVENANCE, ...entry.keys) !== 0n;
    if (isPointer || best.get(entry.port, ...entry.keys) !== entry.value) continue;
    const { width, shape } = entry.port as InputPort;
    const attemptValue: Attempt = (value) => !isOver() && attempt([...best.entries(), { ...entry, value }]);
    if (shape.kind === 'float' && shape.format.width === width) shrinkFloat(shape.format, entry.value, attemptValue);
    else shrinkInteger(width, entry.value, attemptValue);
  }
  if (best !== before) drop(free());
  return best;
}
