// The registers of one side. Within a block they are plain values; only what crosses blocks becomes a core variable.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, isAllOnes, isZero } from '../../core/language/constant.ts';
import type { Value, Variable } from '../../core/language/program.ts';
import { choose } from '../../model/values/choice.ts';
import type { Side } from '../../model/setting.ts';
import { NULL_FILE, type RegisterPlace } from '../registers.ts';

/** 32 bits of one lane, or of the wave. */
class Cell {
  /** In the stretch of code numbered `stretch`. Undefined bits get a value only when they are read. */
  value: Value | undefined = undefined;
  stretch = -1;
  changed = false;
  variable: Variable | undefined = undefined;
  /** Whether the entry stretch left a value in the variable, and whether any later one reads the variable. */
  initialised = false;
  fetched = false;
  /** Nothing writes it after the entry stretch, whose values dominate everything. */
  readonly settled: boolean;

  constructor(settled: boolean) {
    this.settled = settled;
  }
}

export class RegisterFile {
  readonly #b: Builder;
  readonly #side: Side;
  readonly #isSettled: (file: string, dword: number) => boolean;
  /** By file, lane and dword. */
  readonly #cells = new Map<string, Cell[][]>();
  readonly #fetched: Cell[] = [];
  #changed: Cell[] = [];
  #stretch = 0;

  constructor(b: Builder, side: Side, isSettled: (file: string, dword: number) => boolean) {
    this.#b = b;
    this.#side = side;
    this.#isSettled = isSettled;
  }

  #cell({ file, vector }: RegisterPlace, lane: number, dword: number): Cell {
    let lanes = this.#cells.get(file);
    if (!lanes) {
      lanes = [];
      this.#cells.set(file, lanes);
    }
    const index = vector ? lane : 0;
    lanes[index] ??= [];
    lanes[index][dword] ??= new Cell(this.#isSettled(file, dword));
    return lanes[index][dword];
  }

  #variableOf(cell: Cell): Variable {
    cell.variable ??= this.#b.variable(32);
    return cell.variable;
  }

  #get(cell: Cell): Value {
    if (cell.settled && cell.initialised) return cell.value!;
    if (cell.stretch === this.#stretch || this.#stretch === 0) {
      return cell.value ?? this.#put(cell, choose(this.#b, this.#side, 32))!;
    }
    if (!cell.fetched) this.#fetched.push(cell);
    cell.fetched = true;
    cell.stretch = this.#stretch;
    cell.value = this.#b.get(this.#variableOf(cell));
    return cell.value;
  }

  #put(cell: Cell, value: Value | undefined): Value | undefined {
    if (!cell.changed) this.#changed.push(cell);
    cell.changed = true;
    cell.stretch = this.#stretch;
    cell.value = value;
    return value;
  }

  read(place: RegisterPlace, lane: number): Value {
    const { offset, width } = place;
    if (place.file === NULL_FILE) return constant(width, 0);
    if (width <= 32) return this.#b.extract(this.#get(this.#cell(place, lane, offset >> 5)), offset & 31, width);
    const dwords: Value[] = [];
    for (let low = offset; low < offset + width; low += 32) dwords.push(this.#get(this.#cell(place, lane, low >> 5)));
    return this.#b.join(dwords);
  }

  /** Where `enabled` holds. With no value, the bits become undefined. */
  write(place: RegisterPlace, lane: number, value: Value | undefined, enabled: Value): void {
    if (place.file === NULL_FILE || isZero(enabled)) return;
    const b = this.#b;
    for (let low = 0; low < place.width; low += 32) {
      const cell = this.#cell(place, lane, (place.offset + low) >> 5);
      const width = Math.min(32, place.width);
      if (!value && width === 32 && isAllOnes(enabled)) {
        this.#put(cell, undefined);
        continue;
      }
      const bits = value ? b.extract(value, low, width) : choose(b, this.#side, width);
      const dword = width === 16 ? this.#withHalf(cell, place, bits) : b.zext(bits, 32);
      this.#put(cell, isAllOnes(enabled) ? dword : b.select(enabled, dword, this.#get(cell)));
    }
  }

  #withHalf(cell: Cell, { offset }: RegisterPlace, half: Value): Value {
    const [low, high] = this.#b.split(this.#get(cell), 16);
    return offset % 32 === 0 ? this.#b.concat(high, half) : this.#b.concat(half, low);
  }

  /** Call this before any jump or branch. */
  endStretch(): void {
    const entry = this.#stretch === 0;
    for (const cell of this.#changed) {
      cell.changed = false;
      if (entry && !cell.value) continue;
      cell.initialised ||= entry;
      if (entry && cell.settled) continue;
      this.#b.set(this.#variableOf(cell), cell.value ?? choose(this.#b, this.#side, 32));
    }
    this.#changed = [];
    this.#stretch++;
  }

  /** Makes undefined whatever may be read before it is written. This is built last, in a block that runs first. */
  initialise(): void {
    for (const cell of this.#fetched) if (!cell.initialised) this.#b.set(cell.variable!, choose(this.#b, this.#side, 32));
  }
}
