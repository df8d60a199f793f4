// Copies the memory that a call can reach out of a running program, nearest objects first.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { Hint } from '../../model/memory/hint.ts';
import { ObjectRecord, Trait } from '../../model/memory/objects.ts';
import { withoutTags } from '../../model/memory/provenance.ts';
import { readWord, wordKey } from '../../model/memory/words.ts';
import { type Side, sideRoutine } from '../../model/setting.ts';
import { MOST_CELLS } from '../inputs/tape.ts';

/** The rest of a tape is for the arguments. What a snapshot leaves out is made up, like any other memory. */
const MOST_WORDS = MOST_CELLS - 256;
const MOST_WORDS_OF_ONE_OBJECT = MOST_CELLS / 4;

/** Each has a number and a start. */
const OBJECTS: Table = { name: 'objects of a snapshot', fields: 2, capacity: 1 << 12 };
export const WORD_FIELDS = ['object', 'address', 'bits', 'provenance'] as const;
const WORDS: Table = { name: 'words of a snapshot', fields: WORD_FIELDS.length, capacity: MOST_WORDS };
/** For each object, the last snapshot that has it. */
const LISTED: Table = { name: 'listed in a snapshot', fields: 1 };
const [snapshots, objectCount, wordCount] = [globalVariable(64), globalVariable(64), globalVariable(64)];

const list = sideRoutine({ name: 'listObject', parameters: [32] }, (b, side, provenance) => {
  const object = new ObjectRecord(b, side, provenance);
  const number = b.zext(object.number, 64);
  const isNew = b.ne(b.read(LISTED, number), b.get(snapshots));
  b.when(b.all(isNew, object.has(Trait.placed), b.ult(b.get(objectCount), OBJECTS.capacity!)), () => {
    b.write(LISTED, number, 0, b.get(snapshots));
    const place = b.increment(objectCount);
    b.write(OBJECTS, place, 0, number);
    b.write(OBJECTS, place, 1, object.get('low'));
  });
});

const copyListed = sideRoutine({ name: 'copyListedObjects' }, (b, side) => {
  const next = b.variable(64, 0);
  b.loop((done) => {
    b.jumpIf(b.eq(b.get(next), b.get(objectCount)), done);
    const number = b.read(OBJECTS, b.increment(next), 0);
    const object = new ObjectRecord(b, side, b.zext(number, 32));
    const first = b.lshr(object.get('low'), 3);
    b.forRange(first, b.umin(b.lshr(b.add(object.get('high'), 7), 3), b.add(first, MOST_WORDS_OF_ONE_OBJECT)), (word) => {
      b.when(b.eq(b.get(wordCount), MOST_WORDS), () => b.return());
      const address = b.shl(word, 3);
      const { bits, provenance } = readWord(b, side, object, wordKey(b, object, address), constant(32, Hint.none));
      const target = withoutTags(b, b.zext(provenance, 32));
      const place = b.increment(wordCount);
      [number, address, bits, b.zext(target, 64)].forEach((value, field) => b.write(WORDS, place, field, value));
      b.when(b.ne(target, 0), () => b.call(list(side), target));
    });
  });
});

/** `roots` are provenances. */
export function takeSnapshot(b: Builder, side: Side, roots: readonly Value[]): void {
  b.increment(snapshots);
  b.set(objectCount, 0);
  b.set(wordCount, 0);
  for (const root of roots) b.call(list(side), root);
  b.call(copyListed(side));
}

export interface Snapshot {
  /** Where each object starts, by its number. */
  readonly starts: ReadonlyMap<bigint, bigint>;
  /** Rows of `WORD_FIELDS`. */
  readonly words: BigUint64Array;
}

export function lastSnapshot(storage: Storage): Snapshot {
  const objects = Array.from({ length: Number(storage.get(objectCount)) }, (_, place) => place);
  return {
    starts: new Map(objects.map((place) => [storage.read(OBJECTS, place, 0), storage.read(OBJECTS, place, 1)])),
    words: storage.words(WORDS).slice(0, WORDS.fields * Number(storage.get(wordCount))),
  };
}
