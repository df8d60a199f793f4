// Writes the script of a trial while the source runs in a search. A trial that ends early leaves nothing behind.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import type { Operand } from '../../core/builder/expressions.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { forEachPlaced } from '../../model/memory/objects.ts';
import { wasWritten, writtenCount } from '../../model/memory/words.ts';
import { impossibleIf, undecidedIf } from '../../model/outcomes.ts';
import { sideRoutine } from '../../model/setting.ts';
import { choicesMade, metAddress, metUnknown } from '../../model/values/choice.ts';
import { canBeMapped } from './memory-map.ts';
import type { Observer } from './observer.ts';
import { Block, Step } from './script.ts';

export const SCRIPT: Table = { name: 'script', fields: 4, capacity: 1 << 18 };
/** How many entries the finished trials have. Whoever runs trials must leave room for the steps of each. */
export const SCRIPT_LENGTH: Table = { name: 'length of the script', fields: 1, capacity: 1 };
export const MOST_STEPS = 1 << 12;

const stepCount = globalVariable(64);
const POKED: Table = { name: 'poked words', fields: 1, capacity: MOST_STEPS };
const pokedCount = globalVariable(64);
/** By the key of a word: the value that was put there last, and whether there is one. */
const LAST_POKE: Table = { name: 'last pokes', fields: 2 };

const append = routine({ name: 'appendStep', parameters: [64, 64, 64, 64, 64] }, (b, kind, time, ...rest) => {
  const count = b.add(b.increment(stepCount), 1);
  undecidedIf(b, b.eq(count, MOST_STEPS), 'it touches too much memory to be run');
  const place = b.add(b.read(SCRIPT_LENGTH, 0), count);
  [b.or(kind, b.shl(time, 32)), ...rest].forEach((word, field) => b.write(SCRIPT, place, field, word));
});

function appendStep(b: Builder, kind: Step, time: Operand, place: Operand, value: Operand, mask: Operand = 0): void {
  b.call(append(), kind, time, place, value, mask);
}

const pokeWord = routine({ name: 'pokeWord', parameters: [64, 64, 64] }, (b, key, time, bits) => {
  const address = b.shl(key, 3);
  impossibleIf(b, b.not(canBeMapped(b, address)), 'An object lies where no memory can be mapped');
  appendStep(b, Step.poke, time, address, bits);
  b.when(b.eq(b.read(LAST_POKE, key, 1), 0), () => b.write(POKED, b.increment(pokedCount), 0, key));
  b.write(LAST_POKE, key, 0, bits);
  b.write(LAST_POKE, key, 1, 1);
});

/** Call it for each word that is drawn for the caller's memory, or for what the callee at `time` left there. */
export function recordDrawnWord(b: Builder, key: Value, time: Value, bits: Value): void {
  b.call(pokeWord(), key, time, bits);
}

const finishMemory = sideRoutine({ name: 'finishMemory', parameters: [64] }, (b, side, time) => {
  b.forRange(0, b.get(pokedCount), (place) => {
    const key = b.read(POKED, place);
    b.when(b.not(wasWritten(b, side, key, b.get(writtenCount.source))), () =>
      appendStep(b, Step.peekUnchanged, time, b.shl(key, 3), b.read(LAST_POKE, key, 0), -1),
    );
  });
  forEachPlaced(b, side, (object) =>
    appendStep(b, Step.range, 0, object.get('low'), object.get('high'), b.zext(object.number, 64)),
  );
});

export const RECORDER: Observer = {
  provide: (b, time, address, bits) => appendStep(b, Step.poke, time, address, bits),
  expect: (b, _subject, { kind, time, place, bits, mask }) => appendStep(b, kind, time, place, bits, mask),
  finish(b, side, time, hasExited) {
    b.call(finishMemory(side), time);
    b.when(hasExited, () => appendStep(b, Step.exit, time, 0, 0));
  },
};

/** Whether the source could have done something else on this input. */
export function madeChoices(b: Builder): Value {
  return b.any(b.ne(b.get(choicesMade.source), 0), b.get(metUnknown), b.get(metAddress));
}

const commit = routine({ name: 'commitTrial', parameters: [64] }, (b, seed) => {
  const [start, count] = [b.read(SCRIPT_LENGTH, 0), b.get(stepCount)];
  const trial = b.or(b.shl(seed, 1), b.zext(madeChoices(b), 64));
  [b.or(b.shl(count, 32), Block.trial), b.shl(trial, 32), 0, 0].forEach((word, field) => b.write(SCRIPT, start, field, word));
  b.write(SCRIPT_LENGTH, 0, 0, b.add(start, b.add(count, 1)));
});

/** Keeps the trial. Its header gets the low 31 bits of the seed, and below them whether the source made choices. */
export function commitTrial(b: Builder, seed: Value): void {
  b.call(commit(), seed);
}
