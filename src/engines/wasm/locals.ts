// A function's locals. V8 copies the state of all of them at every branch, so they are used again as soon as can be.
import { codesFor } from './encoding.ts';

export class Locals {
  /** Of the locals after the parameters. */
  readonly types: number[] = [];
  readonly #first: number;
  /** `i32` and `i64`. */
  readonly #free: [number[], number[]] = [[], []];
  readonly #neededByLoop: [number[], number[]] = [[], []];

  constructor(parameters: number) {
    this.#first = parameters;
  }

  /** One that starts as zero and is nobody else's. */
  add(type: number): number {
    return this.#first + this.types.push(type) - 1;
  }

  take(width: number): number {
    return this.#free[width > 32 ? 1 : 0].pop() ?? this.add(codesFor(width).type);
  }

  release(local: number, width: number, afterLoops: boolean): void {
    (afterLoops ? this.#neededByLoop : this.#free)[width > 32 ? 1 : 0].push(local);
  }

  endLoops(): void {
    this.#neededByLoop.forEach((locals, kind) => {
      while (locals.length > 0) this.#free[kind].push(locals.pop()!);
    });
  }
}
