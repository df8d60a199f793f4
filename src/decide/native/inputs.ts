// Random inputs that a real process can be given: each pointer leads to memory that can be mapped.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { imagedWord } from '../../compare/native/initial-image.ts';
import { HOMES } from '../../compare/native/memory-map.ts';
import { recordDrawnWord } from '../../compare/native/recorder.ts';
import { Hint } from '../../model/memory/hint.ts';
import { EXCLUSIVE, randomWord, WORD_BITS } from '../../model/memory/initial.ts';
import { FIRST_INPUT_INDEX, hasAny, NO_OBJECT } from '../../model/memory/provenance.ts';
import type { Shapes } from '../../model/setting.ts';
import type { InputPort } from '../../model/values/inputs.ts';
import { Dice, isCalm } from '../inputs/dice.ts';
import { RandomInputs } from '../inputs/draw.ts';
import { saltOf } from '../inputs/input-log.ts';

/** By the index of an input object: how far its pointer lies from where it usually does. */
export const DISPLACEMENTS: Table = { name: 'displacements', fields: 1, capacity: HOMES.count };
/** No pointer has the object of this index. Its record says whether pointers are scattered a little. */
export const SCATTERS = 0;
/** How memory is filled: variables may start as their initialisers say, or nearly all bytes may be alike. */
export const Filling = { random: 0, initialised: 1, alike: 2 } as const;
export type Filling = (typeof Filling)[keyof typeof Filling];
export const FILLING: Table = { name: 'filling', fields: 1, capacity: 1 };
/** From the guard page at the object's home. It leaves room for an index of 16 bits. */
export const USUAL_DISTANCE = 0x100800;

const word = (value: number): Value => constant(64, value);

const drawPointer = routine(
  { name: 'draw mappable pointer', parameters: [64, 32, 64], results: [32, 64] },
  (b, salt, own, key) => {
    const dice = new Dice(b, salt, key, word(0));
    const happens = (bits: number): Value => b.eq(dice.bits(bits), 0);
    b.when(b.andNot(happens(3), isCalm(b)), () => b.return(NO_OBJECT, word(0)));
    const scatters = b.ne(b.read(DISPLACEMENTS, SCATTERS), 0);
    const shares = b.all(scatters, happens(1), b.not(hasAny(b, own, EXCLUSIVE)));
    const object = b.select(shares, b.zext(b.shl(b.add(dice.bits(1), FIRST_INPUT_INDEX), 2), 32), own);
    const index = b.and(b.zext(b.lshr(object, 2), 64), HOMES.count - 1);
    const offset = dice.pick(word(0), b.shl(dice.bits(2), 4), b.shl(dice.bits(3), dice.bits(2)), b.shl(dice.bits(2), 2));
    const home = b.add(b.shl(index, HOMES.shift), HOMES.first + USUAL_DISTANCE);
    return [object, b.add(home, b.select(scatters, offset, b.read(DISPLACEMENTS, index)))];
  },
);

/** Blocks that are compared differ at once if they are random. Among these words, a few have one byte that is not like the rest. */
const drawAlikeWord = routine({ name: 'draw alike word', parameters: [64], results: [64] }, (b, key) => {
  const [ofTrial, ofWord] = [
    new Dice(b, word(saltOf('alike')), word(0), word(0)),
    new Dice(b, word(saltOf('alike')), key, word(1)),
  ];
  const usual = b.mul(ofTrial.pick(word(0), word(0xff), ofTrial.bits(8), ofTrial.bits(8)), 0x0101010101010101n);
  const change = b.shl(ofWord.pick(ofWord.bits(8), b.shl(word(1), ofWord.bits(3))), b.shl(ofWord.bits(3), 3));
  const isChanged = b.eq(b.lshr(ofWord.bits(5), ofTrial.bits(2)), 0);
  return [b.xor(usual, b.select(isChanged, change, word(0)))];
});

const MAPPABLE: Shapes = {
  pointer(b, _side, port, own, key = word(0)) {
    const [object, bits] = b.call(drawPointer(), saltOf(port.name), own, key);
    return { object, bits };
  },
  word(b, side, key, epoch, hint) {
    const filling = b.read(FILLING, 0);
    const isInitial = b.and(b.eq(filling, Filling.initialised), b.eq(epoch, 0));
    const isAlike = b.and(b.eq(filling, Filling.alike), b.ne(hint, Hint.pointer64));
    const alike = (): Value[] => [b.call(drawAlikeWord(), key)[0], word(0)];
    return imagedWord(b, isInitial, key, () => [...b.either(isAlike, alike, () => randomWord(b, side, key, epoch, hint))]);
  },
};

export class MappableInputs extends RandomInputs {
  readonly shapes = MAPPABLE;

  override suggest(b: Builder, port: InputPort, value: Value, first = word(0), second = word(0)): void {
    super.suggest(b, port, value, first, second);
    if (port === WORD_BITS) recordDrawnWord(b, first, second, value);
  }
}
