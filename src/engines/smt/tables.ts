// The contents of one field of a table: the writes so far, newest first.
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { baseOf } from './linear.ts';
import type { Terms } from './terms.ts';

/** Writes whose indices differ by constants, so that each is found at once and none can hide another. */
interface Layer {
  readonly kind: 'layer';
  readonly base: string;
  readonly writes: Map<bigint, { readonly index: Value; readonly value: Value }>;
  readonly below: Contents;
  /** Only this one may add to the layer. Anyone else may share it. */
  readonly owner: object;
}

interface Join {
  readonly kind: 'join';
  readonly condition: Value;
  readonly whenTrue: Contents;
  readonly whenFalse: Contents;
  readonly reads: Map<Value | bigint, Value>;
}

/** Undefined is zero everywhere. */
export type Contents = Layer | Join | undefined;

const ZERO = constant(64, 0);

export function writeTable(t: Terms, contents: Contents, owner: object, index: Value, value: Value): Contents {
  const sum = t.sum(index);
  const base = baseOf(sum);
  const fits = contents?.kind === 'layer' && contents.owner === owner && contents.base === base;
  const layer: Layer = fits ? contents : { kind: 'layer', base, writes: new Map(), below: contents, owner };
  layer.writes.set(sum.offset, { index, value });
  return layer;
}

export function joinTables(condition: Value, whenTrue: Contents, whenFalse: Contents): Contents {
  return whenTrue === whenFalse ? whenTrue : { kind: 'join', condition, whenTrue, whenFalse, reads: new Map() };
}

export function readTable(t: Terms, contents: Contents, index: Value, spend: (work: number) => void): Value {
  const sum = t.sum(index);
  const base = baseOf(sum);
  const key = index.bits ?? index;
  // Joins pile up as deep as a loop is long, so the recursion is spelled out.
  const unread: Join[] = [];

  const readDown = (from: Contents): Value | undefined => {
    const maybe: (readonly [Value, Value])[] = [];
    let found: Value | undefined;
    for (; from?.kind === 'layer' && !found; from = from.below) {
      spend(from.base === base ? 1 : from.writes.size);
      if (from.base === base) found = from.writes.get(sum.offset)?.value;
      else {
        for (const write of from.writes.values()) {
          const same = t.eq(index, write.index);
          if (same.bits === undefined) maybe.push([same, write.value]);
          else if (same.bits === 1n) found = write.value;
        }
      }
    }
    found ??= from ? (from as Join).reads.get(key) : ZERO;
    if (!found) return void unread.push(from as Join);
    return maybe.reduceRight((older, [same, value]) => t.select(same, value, older), found);
  };

  for (;;) {
    const join = unread.at(-1);
    if (!join) {
      const value = readDown(contents);
      if (value) return value;
      continue;
    }
    const whenTrue = readDown(join.whenTrue);
    const whenFalse = whenTrue && readDown(join.whenFalse);
    if (!whenFalse) continue;
    join.reads.set(key, t.select(join.condition, whenTrue, whenFalse));
    unread.pop();
  }
}
