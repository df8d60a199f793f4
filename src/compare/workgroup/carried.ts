// Takes a few values of a work-item into its callees, which are core functions of their own.
import type { Builder } from '../../core/builder/builder.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { running } from '../../model/workgroup/state.ts';

const CARRIED: Table = { name: 'ids of work-items', fields: 7 };

/** A lane's key, for use in any core function. */
export const keyIn = (user: Builder, key: Value): Value => (key.bits === undefined ? user.zext(user.get(running.item), 64) : key);

export class Carried {
  readonly #b: Builder;
  readonly #key: Value;
  readonly #values: readonly Value[];

  /** The values have 32 bits. `key` is the lane's. */
  constructor(b: Builder, key: Value, values: readonly Value[], hasCallees: boolean) {
    this.#b = b;
    this.#key = key;
    this.#values = values;
    if (hasCallees) values.forEach((value, field) => b.write(CARRIED, key, field, b.zext(value, 64)));
  }

  get(user: Builder, index: number): Value {
    if (user === this.#b) return this.#values[index];
    return user.zext(user.read(CARRIED, keyIn(user, this.#key), index), 32);
  }
}
