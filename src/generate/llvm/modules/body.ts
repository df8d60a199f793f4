// A module and its functions under construction. They are written as text, in which attributes and metadata read best.
import { Random } from '../../../core/random.ts';
import type { Signature, Slot, Use } from './attributes.ts';
import { Nodes } from './metadata.ts';
import type { Style } from './style.ts';

export interface Value {
  readonly type: string;
  readonly text: string;
  /** Of a pointer to a single value: the type of that value. */
  readonly holds?: string;
  readonly isConstant?: boolean;
  /** Of a pointer that is based on a parameter: what the function does with that parameter. */
  readonly uses?: Set<Use>;
  readonly isLocal?: boolean;
}

export interface Callee extends Signature {
  readonly name: string;
  readonly convention?: string;
  /** Other operands that call the same code, or code of the same signature. */
  readonly standIns?: string[];
}

export interface Definition extends Callee {
  readonly parameters: readonly (Slot & { readonly uses: Set<Use> })[];
  readonly uses: Set<Use>;
  returned?: number;
}

export class Draft {
  readonly style: Style;
  readonly nodes = new Nodes();
  /** Whole definitions and declarations. */
  readonly parts = new Set<string>();
  readonly globals: Value[] = [];
  readonly unknowns: Callee[] = [];

  constructor(style: Style) {
    this.style = style;
  }
}

export const typed = ({ type, text }: Value): string => `${type} ${text}`;
export const words = (...parts: (string | undefined | readonly string[])[]): string => parts.flat().filter(Boolean).join(' ');

const INTEGERS = ['0', '1', '1', '2', '4', '7', '-1', '100'];
const FLOATS = ['0.0', '-0.0', '1.0', '2.0', '0x7FF0000000000000', '0x7FF8000000000000'];
/** That a promise of a clone is drawn anew. Most must stay, or the clones are too unlike to be merged. */
const CLONE_DRIFT = 0.2;

export function drawConstant(type: string, random: Random): Value {
  if (type === 'ptr') return { type, text: 'null' };
  return { type, text: random.pick(type === 'float' ? FLOATS : INTEGERS) };
}

export class Body {
  readonly draft: Draft;
  readonly style: Style;
  readonly fn: Definition;
  /** The defined functions that it may call: those that lead to no cycle, and those that may. */
  readonly callees: { readonly below: readonly Callee[]; readonly above: readonly Callee[] };
  /** Decides the instructions. Bodies with one seed have the same ones. */
  readonly random: Random;
  readonly lines: string[] = ['entry:'];
  /** The values that dominate the insertion point, the parameters first. */
  readonly scope: Value[];
  label = 'entry';
  #names = 0;
  readonly #drift: Random | undefined;

  /** `drift` makes this a clone. */
  constructor(draft: Draft, fn: Definition, callees: Body['callees'], seed: number, drift?: Random) {
    this.draft = draft;
    this.style = draft.style;
    this.fn = fn;
    this.callees = callees;
    this.random = new Random(seed);
    this.#drift = drift;
    this.scope = fn.parameters.map(({ type, uses }, position) => ({ type, text: `%a${position}`, uses }));
  }

  /** Decides the flags, attributes or metadata of one place, and leaves later draws as they would have been. */
  promises(): Random {
    const seed = this.random.word();
    return new Random(this.#drift?.chance(CLONE_DRIFT) ? this.#drift.word() : seed);
  }

  name(stem: string): string {
    return `${stem}${this.#names++}`;
  }

  write(instruction: string, metadata: readonly string[] = []): void {
    this.lines.push([instruction, ...metadata].join(', '));
  }

  define(type: string, instruction: string, details?: Partial<Value>): Value {
    const value = { ...details, type, text: `%${this.name('v')}` };
    this.write(`${value.text} = ${instruction}`);
    this.scope.push(value);
    return value;
  }

  /** Ends the present block, and starts the one named `next`. */
  leave(terminator: string, next: string): void {
    this.lines.push(terminator, `${next}:`);
    this.label = next;
  }

  /** What `build` defines is out of scope afterwards. */
  scoped<T>(build: () => T): T {
    const { length } = this.scope;
    const result = build();
    this.scope.length = length;
    return result;
  }

  note(use: Use, pointer: Value): void {
    pointer.uses?.add(use);
    if (pointer.isLocal || use === 'capture') return;
    this.fn.uses.add(use);
    if (!pointer.uses) this.fn.uses.add('beyond');
  }

  /** Later values are likelier, so that results get used. */
  value(type: string, constantRate = type === 'ptr' ? 0.04 : 0.25): Value {
    const { random } = this;
    const fitting = [...this.draft.globals, ...this.scope].filter((value) => value.type === type);
    if (fitting.length === 0 || random.chance(constantRate)) return drawConstant(type, random);
    return fitting[Math.max(random.below(fitting.length), random.below(fitting.length))];
  }

  condition(): Value {
    const { random, style } = this;
    const type = random.pick(style.types);
    const [left, other] = [this.value(type, 0), this.value(type, 0.7)];
    const right = other === left ? drawConstant(type, random) : other;
    this.note('capture', left);
    this.note('capture', right);
    let comparison = `icmp ${random.pick(type === 'ptr' ? ['eq', 'ne'] : ['eq', 'ne', 'ult', 'sgt'])}`;
    if (type === 'float') comparison = `fcmp ${random.pick(['oeq', 'olt', 'uno'])}`;
    return this.define('i1', `${comparison} ${typed(left)}, ${right.text}`);
  }
}
