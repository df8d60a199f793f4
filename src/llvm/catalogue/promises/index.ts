// The catalogue of promises. What has no row here stops a proof.
import { FLOAT_PROMISES } from './floats.ts';
import { FUNCTION_PROMISES } from './functions.ts';
import { GLOBAL_PROMISES } from './globals.ts';
import type { PromiseKind, PromiseRow } from './row.ts';
import { VALUE_PROMISES } from './values.ts';

export interface CataloguedPromise {
  readonly kind: PromiseKind;
  readonly names: readonly string[];
  readonly row: PromiseRow;
}

export function allPromises(): CataloguedPromise[] {
  return [VALUE_PROMISES, FUNCTION_PROMISES, GLOBAL_PROMISES, FLOAT_PROMISES].flatMap((table) =>
    Object.entries(table).flatMap(([kind, rows]) =>
      Object.entries(rows).map(([names, row]) => ({ kind: kind as PromiseKind, names: names.split(' '), row })),
    ),
  );
}

let byName: Map<string, PromiseRow> | undefined;

/** The row of that very name, or else that of the longest prefix. */
export function promiseNamed(kind: PromiseKind, name: string): PromiseRow | undefined {
  byName ??= new Map(allPromises().flatMap((entry) => entry.names.map((each) => [`${entry.kind} ${each}`, entry.row] as const)));
  let row = byName.get(`${kind} ${name}`);
  for (let length = name.length; !row && length >= 0; length--) row = byName.get(`${kind} ${name.slice(0, length)}*`);
  return row;
}
