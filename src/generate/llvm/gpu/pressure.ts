// Functions that keep many values alive across calls, divergent branches and loops. Their arithmetic is plain on purpose:
// they are for register allocation, frame lowering and the insertion of waits.
import { findGpu } from '../../../amdgpu/gpus.ts';
import type { Random } from '../../../core/random.ts';
import type { LlvmModule } from '../../../llvm/ir.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import type { Audience } from '../../space.ts';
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

interface Variable {
  readonly dwords: number;
  readonly type: string;
  /** It starts as the same in all lanes, and is mixed only with such values. */
  readonly isUniform: boolean;
  value: string;
}

const pointerType = (space: number): string => (space === 0 ? 'ptr' : `ptr addrspace(${space})`);
const typeOf = (dwords: number): string => ['', 'i32', 'i64'][dwords] ?? `<${dwords} x i32>`;

class Writer {
  readonly #random: Random;
  readonly #mix: PressureMix;
  readonly #lines: string[] = [];
  readonly #allocas: string[] = [];
  readonly #declarations: string[] = [];
  readonly #variables: Variable[] = [];
  readonly #arrays: string[] = [];
  #block = 'entry';
  #names = 0;

  constructor(random: Random, mix: PressureMix) {
    this.#random = random;
    this.#mix = mix;
  }

  #name(stem: string): string {
    return `${stem}${this.#names++}`;
  }

  #emit(text: string, lines = this.#lines): string {
    const name = `%${this.#name('v')}`;
    lines.push(`  ${name} = ${text}`);
    return name;
  }

  #start(block: string): void {
    this.#lines.push(`${block}:`);
    this.#block = block;
  }

  /** A typed pointer to one of the first `dwords` of an argument. */
  #address(argument: 'in' | 'out' | 'table', dwords: number): string {
    const space = argument === 'table' ? 4 : this.#random.pick(this.#mix.spaces);
    const type = pointerType(space);
    return `${type} ${this.#emit(`getelementptr i32, ${type} %${argument}${space}, i32 ${this.#random.below(dwords)}`)}`;
  }

  #load(dwords: number, isUniform: boolean): string {
    return this.#emit(`load ${typeOf(dwords)}, ${this.#address(isUniform ? 'table' : 'in', 64)}, align 4`);
  }

  /** One dword of a variable. */
  #dword({ dwords, type, value }: Variable): string {
    if (dwords === 1) return value;
    return this.#emit(
      dwords === 2 ? `trunc i64 ${value} to i32` : `extractelement ${type} ${value}, i32 ${this.#random.below(dwords)}`,
    );
  }

  #someDword(isUniform = false): string {
    const fitting = this.#variables.filter((variable) => variable.isUniform === isUniform);
    if (fitting.length === 0) return isUniform ? '%uniform' : '%varying';
    return this.#dword(this.#random.pick(fitting));
  }

  #widen(dword: string, { dwords, type }: Variable): string {
    if (dwords <= 2) return dwords === 1 ? dword : this.#emit(`zext i32 ${dword} to i64`);
    const first = this.#emit(`insertelement ${type} poison, i32 ${dword}, i32 0`);
    return this.#emit(`shufflevector ${type} ${first}, ${type} poison, ${type} zeroinitializer`);
  }

  /** The operations lose no bit of the old value, so that a wrong one shows in the result. */
  #update(variable: Variable, operand: string): void {
    variable.value = this.#emit(`${this.#random.pick(['add', 'sub', 'xor'])} ${variable.type} ${variable.value}, ${operand}`);
  }

  #absorb(dword: string): void {
    const varying = this.#variables.filter(({ isUniform }) => !isUniform);
    const variable = this.#random.pick(varying.length > 0 ? varying : this.#variables);
    this.#update(variable, this.#widen(dword, variable));
  }

  #steering(mask: number): string {
    return this.#emit(`and i32 ${this.#someDword(this.#random.chance(this.#mix.uniformRate / 2))}, ${mask}`);
  }

  #element(array: string, index: string | number): string {
    return `ptr addrspace(5) ${this.#emit(`getelementptr i32, ptr addrspace(5) ${array}, i32 ${index}`)}`;
  }

  #array(): string {
    const random = this.#random;
    if (this.#arrays.length > 0 && random.chance(0.6)) return random.pick(this.#arrays);
    const type = `[${random.pick(DRAWN.arrayLengths)} x i32]`;
    const array = this.#emit(`alloca ${type}, align ${random.pick(DRAWN.alignments)}, addrspace(5)`, this.#allocas);
    this.#allocas.push(`  store <${USED_ELEMENTS} x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(5) ${array}, align 4`);
    this.#arrays.push(array);
    return array;
  }

  #call(): void {
    const random = this.#random;
    const passed = this.#variables.filter(() => random.chance(0.35)).map(({ type, value }) => [type, value]);
    if (random.chance(0.3))
      passed.push([random.pick(['ptr addrspace(5)', `ptr addrspace(5) byval([${USED_ELEMENTS} x i32])`]), this.#array()]);
    const [receiver, callee] = [random.pick(this.#variables), this.#name('@g')];
    this.#declarations.push(`declare ${receiver.type} ${callee}(${passed.map(([type]) => type).join(', ')})`);
    this.#update(receiver, this.#emit(`call ${receiver.type} ${callee}(${passed.map((pair) => pair.join(' ')).join(', ')})`));
  }

  #ordered(): void {
    const { text, result } = drawOrdered(this.#random, this.#address('out', 4), [this.#someDword(), this.#someDword()]);
    if (!result) return void this.#lines.push(`  ${text}`);
    const value = this.#emit(text);
    // An atomic whose result is unused has another opcode and another counter.
    if (this.#random.chance(0.7)) this.#absorb(result === 'dword' ? value : this.#emit(`extractvalue { i32, i1 } ${value}, 0`));
  }

  #branch(depth: number): void {
    const [taken, skipped, join] = ['then', 'else', 'join'].map((stem) => this.#name(stem));
    const condition = this.#emit(`icmp eq i32 ${this.#steering(1 << this.#random.below(3))}, 0`);
    this.#lines.push(`  br i1 ${condition}, label %${taken}, label %${skipped}`);
    const before = this.#variables.map(({ value }) => value);
    const arms = [taken, skipped].map((block, index) => {
      this.#variables.forEach((variable, at) => Object.assign(variable, { value: before[at] }));
      this.#start(block);
      this.#statements(this.#random.between(1 - index, 3), depth + 1);
      this.#lines.push(`  br label %${join}`);
      return { block: this.#block, values: this.#variables.map(({ value }) => value) };
    });
    this.#start(join);
    this.#variables.forEach((variable, at) => {
      if (arms[0].values[at] === arms[1].values[at]) return;
      variable.value = this.#emit(
        `phi ${variable.type} ${arms.map(({ block, values }) => `[ ${values[at]}, %${block} ]`).join(', ')}`,
      );
    });
  }

  #loop(depth: number): void {
    const [head, exit, count] = ['loop', 'exit', '%count'].map((stem) => this.#name(stem));
    const [last, from] = [this.#steering(3), this.#block];
    this.#lines.push(`  br label %${head}`);
    this.#start(head);
    const top = this.#lines.length;
    const carried = this.#variables.map((variable) => ({ variable, first: variable.value, name: this.#name('%carried') }));
    for (const { variable, name } of carried) variable.value = name;
    this.#statements(this.#random.between(1, 3), depth + 1);
    const next = this.#emit(`add i32 ${count}, 1`);
    this.#lines.push(`  br i1 ${this.#emit(`icmp ult i32 ${count}, ${last}`)}, label %${head}, label %${exit}`);
    const phi = (name: string, type: string, first: string, later: string): string =>
      `  ${name} = phi ${type} [ ${first}, %${from} ], [ ${later}, %${this.#block} ]`;
    const phis = carried.map(({ variable, first, name }) => phi(name, variable.type, first, variable.value));
    this.#lines.splice(top, 0, phi(count, 'i32', '0', next), ...phis);
    this.#start(exit);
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
      this.#lines.push(`  store ${variable.type} ${variable.value}, ${address}, align 4`);
    } else if (kind === 'local') {
      const array = this.#array();
      const [dword, element] = [this.#someDword(), this.#element(array, this.#steering(USED_ELEMENTS - 1))];
      this.#lines.push(`  store i32 ${dword}, ${element}`);
      this.#absorb(this.#emit(`load i32, ${this.#element(array, this.#steering(USED_ELEMENTS - 1))}`));
    } else if (kind === 'index' && variable.dwords >= USED_ELEMENTS) {
      this.#absorb(this.#emit(`extractelement ${variable.type} ${variable.value}, i32 ${this.#steering(variable.dwords - 1)}`));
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
      const weighted = this.#emit(
        `mul ${vector} ${this.#emit(`bitcast ${type} ${value} to ${vector}`)}, <${weights.join(', ')}>`,
      );
      const reduce = `@llvm.vector.reduce.xor.v${dwords}i32`;
      this.#declarations.push(`declare i32 ${reduce}(${vector})`);
      sum = this.#emit(`add i32 ${sum}, ${this.#emit(`call i32 ${reduce}(${vector} ${weighted})`)}`);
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
    const body = ['entry:', ...this.#allocas, ...this.#lines, `  ret i32 ${result}`];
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
