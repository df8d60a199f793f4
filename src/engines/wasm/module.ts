// Puts function bodies together as a module that imports the machine's memory, its table and other modules' functions.
import { compileWebAssembly } from '../../support/v8-flags.ts';
import { Code, NO_RESULT, Writer } from './encoding.ts';
import { MOST_PAGES } from './storage.ts';

export interface FunctionType {
  readonly parameters: readonly number[];
  readonly results: readonly number[];
}

export type Callable = (...operands: never[]) => unknown;

const Section = { type: 1, import: 2, function: 3, export: 7, code: 10, tag: 13 };
/** A module's only kind of exception, which a function may throw in place of returning. */
export const LEAVING = 0;
const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
/** Its size, no locals, and a trap. */
const EMPTY_FUNCTION = [3, 0, Code.unreachable, Code.end];

interface Extras {
  readonly table?: WebAssembly.Table;
  /** It serves many programs. */
  readonly lasts?: boolean;
  /** Functions that this instance never runs, by their indices. */
  readonly omitted?: ReadonlySet<number>;
}

/** Imports come first, because they take the lowest function indices. */
export class ModuleBuilder {
  readonly #types = new Map<string, number>();
  readonly #typeBytes = new Writer();
  readonly #imports: { type: number; callable: Callable }[] = [];
  readonly #functions: number[] = [];
  readonly #names = new Map<number, string>();
  readonly #code = new Writer();
  /** Where each function ends in the code. */
  readonly #ends: number[] = [];
  #largestFunction = 0;
  #instances = 0;
  #leavingType: number | undefined;

  typeIndex({ parameters, results }: FunctionType): number {
    const key = `${parameters}>${results}`;
    let index = this.#types.get(key);
    if (index === undefined) {
      index = this.#types.size;
      this.#types.set(key, index);
      this.#typeBytes.byte(0x60).unsigned(parameters.length).bytes(parameters).unsigned(results.length).bytes(results);
    }
    return index;
  }

  import(type: FunctionType, callable: Callable): number {
    return this.#imports.push({ type: this.typeIndex(type), callable }) - 1;
  }

  /** `locals` holds the type of each local after the parameters. */
  define(type: FunctionType, locals: readonly number[], body: Writer): number {
    const code = this.#code;
    this.#largestFunction = Math.max(this.#largestFunction, body.length);
    code.sized(() => {
      code.unsigned(locals.length);
      for (const local of locals) code.byte(1).byte(local);
      code.bytes(body.view()).byte(Code.end);
    });
    this.#ends.push(code.length);
    return this.#imports.length + this.#functions.push(this.typeIndex(type)) - 1;
  }

  /** Defines a function that calls one without results, and returns when that throws `LEAVING`. */
  defineCatcher(type: FunctionType, callee: number): number {
    this.#leavingType = this.typeIndex({ parameters: [], results: [] });
    const body = new Writer().indexed(Code.try, NO_RESULT);
    type.parameters.forEach((_, index) => body.indexed(Code.localGet, index));
    return this.define(type, [], body.indexed(Code.call, callee).indexed(Code.catch, LEAVING).byte(Code.end));
  }

  /** For profiles. */
  nameFunction(index: number, name: string): void {
    this.#names.set(index, name);
  }

  /** The functions that are `omitted` keep their places, and lose their code. */
  #writeCode(out: Writer, omitted: ReadonlySet<number>): void {
    const code = this.#code.view();
    if (omitted.size === 0) return void out.bytes(code);
    this.#ends.forEach((end, place) =>
      out.bytes(omitted.has(this.#imports.length + place) ? EMPTY_FUNCTION : code.subarray(this.#ends[place - 1] ?? 0, end)),
    );
  }

  /**
   * Each call compiles the module anew, and gives its functions in `exported`. V8 keeps an instance for as long as a table that
   * it imports, so few may have one.
   */
  instantiate(
    memory: WebAssembly.Memory,
    exported: readonly number[],
    { table, omitted = new Set(), lasts = false }: Extras = {},
  ): Callable[] {
    const out = new Writer().bytes(HEADER);
    const section = (id: number, count: number, fill: () => void): void =>
      void out.byte(id).sized(() => {
        out.unsigned(count);
        fill();
      });
    section(Section.type, this.#types.size, () => out.bytes(this.#typeBytes.view()));
    section(Section.import, this.#imports.length + (table ? 2 : 1), () => {
      out.name('machine').name('memory').bytes([2, 3, 0]).unsigned(MOST_PAGES);
      if (table) out.name('machine').name('table').bytes([1, 0x70, 0, 0]);
      this.#imports.forEach(({ type }, index) => out.name('linked').name(String(index)).indexed(0, type));
    });
    section(Section.function, this.#functions.length, () => this.#functions.forEach((type) => out.unsigned(type)));
    const leavingType = this.#leavingType;
    if (leavingType !== undefined) section(Section.tag, 1, () => out.indexed(0, leavingType));
    section(Section.export, exported.length, () => exported.forEach((fn, index) => out.name(String(index)).indexed(0, fn)));
    section(Section.code, this.#functions.length, () => this.#writeCode(out, omitted));
    out.byte(0).sized(() =>
      out
        .name('name')
        .byte(1)
        .sized(() => {
          out.unsigned(this.#names.size);
          this.#names.forEach((name, index) => out.unsigned(index).name(name));
        }),
    );

    // V8 takes two modules with the same bytes for one.
    out.byte(0).sized(() => out.name(`copy ${this.#instances++}`));

    const linked = Object.fromEntries(this.#imports.map(({ callable }, index) => [index, callable]));
    const compiled = compileWebAssembly(out.view(), this.#largestFunction, lasts);
    const { exports } = new WebAssembly.Instance(compiled, { machine: table ? { memory, table } : { memory }, linked });
    return exported.map((_, index) => exports[index] as Callable);
  }
}
