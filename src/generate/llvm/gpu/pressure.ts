// Functions that keep many values alive across calls, divergent branches and loops. Their arithmetic is plain on purpose:
// they are for register allocation, frame lowering and the insertion of waits.
import { findGpu } from '../../../amdgpu/gpus.ts';
import type { Random } from '../../../core/random.ts';
import type { LlvmModule } from '../../../llvm/ir.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import type { Audience } from '../../space.ts';
import { BodyText, type Variable as Named } from './body-text.ts';
import { drawOrdered } from './orderings.ts';

type Statement = 'mix' | 'branch' | 'loop' | 'call' | 'local' | 'load' | 'store' | 'index' | 'ordered';

/** How often each statement is drawn, beside the others. Mixing keeps every value needed. */
export const PRESSURE_THEMES: Readonly<Record<string, Partial<Record<Statement, number>>>> = {
  'gpu spills': { mix: 4, load: 3, store: 1, local: 1, branch: 1 },
  'gpu calls': { mix: 3, call: 4, local: 1, load: 1, store: 1, branch: 1, loop: 0.5 },
  'gpu divergence': { mix: 4, branch: 3, loop: 3, load: 1, call: 0.5, index: 0.5, store: 0.5 },
  'gpu frames': { mix: 2, local: 5, call: 1.5, branch: 1, loop: 1, index: 0.5 },
  'gpu waits': { mix: 2, load: 5, store: 3, branch: 1.5, loop: 1.5 },
  'gpu orderings': { mix: 1, ordered: 5, load: 1, store: 1, branch: 0.7, loop: 0.3 },
};

/** What a mix draws. A repeated entry is likelier. */
const DRAWN = {
  variables: [3, 5, 8, 12],
  statements: [3, 5, 8, 12],
  /** The dwords of a variable. A few wide ones fill the registers, with little IR. */
  widths: [[1], [1, 1, 2], [1, 2, 4], [1, 4, 8], [1, 3, 16]],
  /** Uniform values live in scalar registers, which are spilled into the lanes of vector ones. */
  uniformRates: [0, 0.3, 0.7, 1],
  /** With 0 there is no limit. A call needs 32 vector registers and more than 34 scalar ones. */
  vectorRegisters: [0, 42, 48, 64],
  scalarRegisters: [0, 48, 56, 64],
  /** The elements of an array on the stack. The largest puts the others beyond the offset that an instruction can hold. */
  arrayLengths: [4, 4, 16, 2048],
  /** Above 16 the prologue has to align the frame. */
  alignments: [4, 4, 16, 64],
  /** Global memory, LDS and flat pointers. Each has its own counters. */
  spaces: [[1], [1], [1, 3], [1, 0], [1, 3, 0]],
} as const;

/** With room for fewer of its widest values, llc may run out of registers. */
const VALUES_AT_ONCE = 4;
const DEEPEST = 2;
/** Of an array, only these elements are used, so that a few stores define them all. */
const USED_ELEMENTS = 4;

interface PressureMix {
  readonly weights: readonly (readonly [number, Statement])[];
  readonly variables: number;
  readonly statements: number;
  readonly widths: readonly number[];
  readonly uniformRate: number;
  readonly spaces: readonly number[];
  readonly attributes: string;
}

interface Variable extends Named {
  readonly dwords: number;
  /** It starts as the same in all lanes, and is mixed only with such values. */
  readonly isUniform: boolean;
}

const pointerType = (space: number): string => (space === 0 ? 'ptr' : `ptr addrspace(${space})`);
const typeOf = (dwords: number): string => ['', 'i32', 'i64'][dwords] ?? `<${dwords} x i32>`;

class Writer {
  readonly #random: Random;
  readonly #mix: PressureMix;
  readonly #allocas: string[] = [];
  readonly #declarations: string[] = [];
  readonly #variables: Variable[] = [];
  readonly #arrays: string[] = [];
  readonly #text = new BodyText(this.#variables);

  constructor(random: Random, mix: PressureMix) {
    this.#random = random;
    this.#mix = mix;
  }

  /** A typed pointer to one of the first `dwords` of an argument. */
  #address(argument: 'in' | 'out' | 'table', dwords: number): string {
    const space = argument === 'table' ? 4 : this.#random.pick(this.#mix.spaces);
    const type = pointerType(space);
    return `${type} ${this.#text.emit(`getelementptr i32, ${type} %${argument}${space}, i32 ${this.#random.below(dwords)}`)}`;
  }

  #load(dwords: number, isUniform: boolean): string {
    return this.#text.emit(`load ${typeOf(dwords)}, ${this.#address(isUniform ? 'table' : 'in', 64)}, align 4`);
  }

  /** One dword of a variable. */
  #dword({ dwords, type, value }: Variable): string {
    if (dwords === 1) return value;
    return this.#text.emit(
      dwords === 2 ? `trunc i64 ${value} to i32` : `extractelement ${type} ${value}, i32 ${this.#random.below(dwords)}`,
    );
  }

  #someDword(isUniform = false): string {
    const fitting = this.#variables.filter((variable) => variable.isUniform === isUniform);
    if (fitting.length === 0) return isUniform ? '%uniform' : '%varying';
    return this.#dword(this.#random.pick(fitting));
  }

  #widen(dword: string, { dwords, type }: Variable): string {
    if (dwords <= 2) return dwords === 1 ? dword : this.#text.emit(`zext i32 ${dword} to i64`);
    const first = this.#text.emit(`insertelement ${type} poison, i32 ${dword}, i32 0`);
    return this.#text.emit(`shufflevector ${type} ${first}, ${type} poison, ${type} zeroinitializer`);
  }

  /** The operations lose no bit of the old value, so that a wrong one shows in the result. */
  #update(variable: Variable, operand: string): void {
    variable.value = this.#text.emit(
      `${this.#random.pick(['add', 'sub', 'xor'])} ${variable.type} ${variable.value}, ${operand}`,
    );
  }

  #absorb(dword: string): void {
    const varying = this.#variables.filter(({ isUniform }) => !isUniform);
    const variable = this.#random.pick(varying.length > 0 ? varying : this.#variables);
    this.#update(variable, this.#widen(dword, variable));
  }

  #steering(mask: number): string {
    return this.#text.emit(`and i32 ${this.#someDword(this.#random.chance(this.#mix.uniformRate / 2))}, ${mask}`);
  }

  #element(array: string, index: string | number): string {
    return `ptr addrspace(5) ${this.#text.emit(`getelementptr i32, ptr addrspace(5) ${array}, i32 ${index}`)}`;
  }

  #array(): string {
    const random = this.#random;
    if (this.#arrays.length > 0 && random.chance(0.6)) return random.pick(this.#arrays);
    const type = `[${random.pick(DRAWN.arrayLengths)} x i32]`;
    const array = this.#text.emit(`alloca ${type}, align ${random.pick(DRAWN.alignments)}, addrspace(5)`, this.#allocas);
    this.#allocas.push(`  store <${USED_ELEMENTS} x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(5) ${array}, align 4`);
    this.#arrays.push(array);
    return array;
  }

  #call(): void {
    const random = this.#random;
    const passed = this.#variables.filter(() => random.chance(0.35)).map(({ type, value }) => [type, value]);
    if (random.chance(0.3))
      passed.push([random.pick(['ptr addrspace(5)', `ptr addrspace(5) byval([${USED_ELEMENTS} x i32])`]), this.#array()]);
    const [receiver, callee] = [random.pick(this.#variables), this.#text.name('@g')];
    this.#declarations.push(`declare ${receiver.type} ${callee}(${passed.map(([type]) => type).join(', ')})`);
    this.#update(
      receiver,
      this.#text.emit(`call ${receiver.type} ${callee}(${passed.map((pair) => pair.join(' ')).join(', ')})`),
    );
  }

  #ordered(): void {
    const { text, result } = drawOrdered(this.#random, this.#address('out', 4), [this.#someDword(), this.#someDword()]);
    if (!result) return void this.#text.add(`${text}`);
    const value = this.#text.emit(text);
    // An atomic whose result is unused has another opcode and another counter.
    if (this.#random.chance(0.7))
      this.#absorb(result === 'dword' ? value : this.#text.emit(`extractvalue { i32, i1 } ${value}, 0`));
  }

  #branch(depth: number): void {
    const condition = this.#text.emit(`icmp eq i32 ${this.#steering(1 << this.#random.below(3))}, 0`);
    this.#text.branch(condition, (isTaken) => this.#statements(this.#random.between(Number(isTaken), 3), depth + 1));
  }

  #loop(depth: number): void {
    this.#text.loop(this.#steering(3), () => this.#statements(this.#random.between(1, 3), depth + 1));
  }

  #statement(kind: Statement, depth: number): void {
    const variable = this.#random.pick(this.#variables);
    if (kind === 'branch' && depth < DEEPEST) this.#branch(depth);
    else if (kind === 'loop' && depth < DEEPEST) this.#loop(depth);
    else if (kind === 'call') this.#call();
    else if (kind === 'ordered') this.#ordered();
    else if (kind === 'load') this.#update(variable, this.#load(variable.dwords, variable.isUniform));
    else if (kind === 'store') {
      const address = this.#address('out', 32);
      this.#text.add(`store ${variable.type} ${variable.value}, ${address}, align 4`);
    } else if (kind === 'local') {
      const array = this.#array();
      const [dword, element] = [this.#someDword(), this.#element(array, this.#steering(USED_ELEMENTS - 1))];
      this.#text.add(`store i32 ${dword}, ${element}`);
      this.#absorb(this.#text.emit(`load i32, ${this.#element(array, this.#steering(USED_ELEMENTS - 1))}`));
    } else if (kind === 'index' && variable.dwords >= USED_ELEMENTS) {
      this.#absorb(
        this.#text.emit(`extractelement ${variable.type} ${variable.value}, i32 ${this.#steering(variable.dwords - 1)}`),
      );
    } else this.#update(variable, this.#widen(this.#someDword(variable.isUniform), variable));
  }

  #statements(count: number, depth: number): void {
    for (let made = 0; made < count; made++) this.#statement(this.#random.weighted(this.#mix.weights), depth);
  }

  /** Every dword of every variable counts, each with another weight, so that two that are swapped show too. */
  #digest(): string {
    let sum = '%varying';
    for (const { dwords, type, value } of this.#variables) {
      const vector = `<${dwords} x i32>`;
      const weights = Array.from({ length: dwords }, () => `i32 ${2 * this.#random.below(32) + 1}`);
      const weighted = this.#text.emit(
        `mul ${vector} ${this.#text.emit(`bitcast ${type} ${value} to ${vector}`)}, <${weights.join(', ')}>`,
      );
      const reduce = `@llvm.vector.reduce.xor.v${dwords}i32`;
      this.#declarations.push(`declare i32 ${reduce}(${vector})`);
      sum = this.#text.emit(`add i32 ${sum}, ${this.#text.emit(`call i32 ${reduce}(${vector} ${weighted})`)}`);
    }
    return sum;
  }

  write(): string {
    const [random, mix] = [this.#random, this.#mix];
    for (let made = 0; made < mix.variables; made++) {
      const [dwords, isUniform] = [random.pick(mix.widths), random.chance(mix.uniformRate)];
      this.#variables.push({ dwords, type: typeOf(dwords), isUniform, value: this.#load(dwords, isUniform) });
    }
    this.#statements(mix.statements, 0);
    const result = this.#digest();
    const pointers = mix.spaces.map((space) => `${pointerType(space)} %in${space}, ${pointerType(space)} %out${space}`);
    const parameters = `${pointers.join(', ')}, i32 %varying, ptr addrspace(4) inreg %table4, i32 inreg %uniform`;
    const body = ['entry:', ...this.#allocas, ...this.#text.lines, `  ret i32 ${result}`];
    return [`define i32 @f(${parameters}) ${mix.attributes} {`, ...body, '}', ...new Set(this.#declarations)].join('\n');
  }
}

export function pressureGenerator(theme: string, { gpu = '' }: Audience, random: Random): (random: Random) => LlvmModule {
  const hasFlat = findGpu(gpu)?.generation !== 6;
  const widths = random.pick(DRAWN.widths);
  const drawLimit = (counts: readonly number[]): number =>
    random.pick(counts.filter((count) => count === 0 || count >= VALUES_AT_ONCE * Math.max(...widths)));
  const limits = { vgpr: drawLimit(DRAWN.vectorRegisters), sgpr: drawLimit(DRAWN.scalarRegisters) };
  const mix: PressureMix = {
    weights: Object.entries(PRESSURE_THEMES[theme]).map(([kind, weight]) => [weight, kind as Statement]),
    variables: random.pick(DRAWN.variables),
    statements: random.pick(DRAWN.statements),
    widths,
    uniformRate: random.pick(DRAWN.uniformRates),
    spaces: random.pick(DRAWN.spaces).filter((space) => hasFlat || space !== 0),
    attributes: Object.entries(limits)
      .flatMap(([bank, count]) => (count > 0 ? `"amdgpu-num-${bank}"="${count}"` : []))
      .join(' '),
  };
  return (source) => parseModule(new Writer(source, mix).write(), 'generated.ll');
}
