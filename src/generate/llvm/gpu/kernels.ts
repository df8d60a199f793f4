// Kernels whose work-items work together. None has a race or a divergent barrier, so nearly every input is defined.
import { findGpu } from '../../../amdgpu/gpus.ts';
import type { Random } from '../../../core/random.ts';
import type { LlvmModule } from '../../../llvm/ir.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import type { Audience } from '../../space.ts';
import { BodyText, type Variable } from './body-text.ts';
import { drawLayout, offsetsOf } from './swizzles.ts';

/** The first release that reads them. */
export const KERNELS_SINCE = 19;

type Statement =
  'mix' | 'gather' | 'branch' | 'loop' | 'exchange' | 'pipeline' | 'tile' | 'tree' | 'atomic' | 'butterfly' | 'vote';

/** How often each statement is drawn, beside the others. */
export const KERNEL_THEMES: Readonly<Record<string, Partial<Record<Statement, number>>>> = {
  'kernel exchanges': { exchange: 4, pipeline: 2, mix: 1, gather: 1, branch: 1, loop: 1 },
  'kernel reductions': { tree: 2, atomic: 2, butterfly: 3, vote: 2, mix: 1, branch: 1.5, loop: 0.5 },
  'kernel tiles': { tile: 5, gather: 3, mix: 1, branch: 0.5, loop: 1 },
};

/** What a mix draws. A repeated entry is likelier. */
const DRAWN = {
  /** Of a work-item's number. The cost of a check grows with the workgroup, and 128 makes two waves on any GPU. */
  idBits: [6, 6, 7],
  /** Of its id along x. The rest lie along y. */
  widthBits: [10, 10, 4],
  variables: [1, 2, 3],
  statements: [1, 1, 2, 3],
} as const;

const DEEPEST = 2;
const ELEMENTS = [
  { type: 'i8', bytes: 1 },
  { type: 'i16', bytes: 2 },
  { type: 'i32', bytes: 4 },
  { type: 'i32', bytes: 4 },
  { type: 'i64', bytes: 8 },
  { type: '<4 x i32>', bytes: 16 },
] as const;
const MOST_ELEMENT_BITS = 2;
const REDUCTIONS = ['add', 'xor', 'or', 'and', 'umin', 'smax'];
/** Swaps within four lanes, mirrors of a row and of half a row, and a shift and a rotation of a row. */
const DPP_CONTROLS = [0xb1, 0x4e, 0x140, 0x141, 0x111, 0x124];
/** These may stand where only some work-items arrive. */
const NEEDS_NO_BARRIER: readonly Statement[] = ['mix', 'gather', 'branch', 'loop', 'vote'];

interface KernelMix {
  readonly weights: readonly (readonly [number, Statement])[];
  readonly idBits: number;
  readonly widthBits: number;
  readonly variables: number;
  readonly statements: number;
  /** gfx8 brought DPP and `ds_bpermute_b32`. */
  readonly generation: number;
  readonly triple: string;
}

class KernelWriter {
  readonly #random: Random;
  readonly #mix: KernelMix;
  readonly #size: number;
  readonly #variables: Variable[] = [];
  readonly #text = new BodyText(this.#variables);
  readonly #globals = new Set<string>();
  #id = '';

  constructor(random: Random, mix: KernelMix) {
    this.#random = random;
    this.#mix = mix;
    this.#size = 2 ** mix.idBits;
  }

  #call(result: string, name: string, ...operands: string[]): string {
    this.#globals.add(`declare ${result} @llvm.${name}(${operands.map((operand) => operand.split(' ')[0]).join(', ')})`);
    return `call ${result} @llvm.${name}(${operands.join(', ')})`;
  }

  #compute(operation: string, first: string | number, second: string | number): string {
    const isCall = /^[su]m(in|ax)$/.test(operation);
    const text = isCall ? this.#call('i32', `${operation}.i32`, `i32 ${first}`, `i32 ${second}`) : undefined;
    return this.#text.emit(text ?? `${operation} i32 ${first}, ${second}`);
  }

  #some(): string {
    return this.#random.pick(this.#variables).value;
  }

  /** The operations lose no bit of the old value, so that a wrong one shows in the result. */
  #absorb(value: string): void {
    const variable = this.#random.pick(this.#variables);
    variable.value = this.#compute(this.#random.pick(['add', 'sub', 'xor']), this.#compute('mul', variable.value, 3), value);
  }

  #barrier(): void {
    this.#text.add('fence syncscope("workgroup") release');
    this.#text.add(this.#call('void', 'amdgcn.s.barrier'));
    this.#text.add('fence syncscope("workgroup") acquire');
  }

  /** One of two arrays, so that statements meet in the same memory and in different memory. */
  #lds(type: string, index: string | number, array: string): string {
    this.#globals.add(
      `${array} = internal addrspace(3) global [${(this.#size * 16) << MOST_ELEMENT_BITS} x i8] poison, align 16`,
    );
    return `ptr addrspace(3) ${this.#text.emit(`getelementptr inbounds ${type}, ptr addrspace(3) ${array}, i32 ${index}`)}`;
  }

  /** Waits until nobody uses it any more. */
  #freshArray(): string {
    this.#barrier();
    return this.#random.pick(['@tile', '@tile', '@other']);
  }

  #global(buffer: string, index: string, extension = 'zext nneg'): string {
    const wide = this.#text.emit(`${extension} i32 ${index} to i64`);
    return `ptr addrspace(1) ${this.#text.emit(`getelementptr inbounds i32, ptr addrspace(1) ${buffer}, i64 ${wide}`)}`;
  }

  /** Another work-item's number. No two get the same, unless it `mayRepeat`. */
  #partner(mayRepeat: boolean): string {
    const random = this.#random;
    const offset = random.chance(0.3) ? '%n' : random.between(1, this.#size - 1);
    const ways = [
      () => this.#compute(random.pick(['xor', 'xor', 'add']), this.#id, offset),
      () => this.#compute('sub', offset, this.#id),
      () => this.#compute('mul', this.#id, 2 * random.between(1, 16) + 1),
      () => (mayRepeat ? this.#some() : this.#id),
    ];
    return this.#compute('and', random.pick(ways)(), this.#size - 1);
  }

  #offer(array: string): void {
    this.#text.add(
      `store i32 ${this.#some()}, ${this.#lds('i32', this.#random.chance(0.6) ? this.#id : this.#partner(false), array)}`,
    );
  }

  #take(array: string): void {
    this.#barrier();
    this.#absorb(this.#text.emit(`load i32, ${this.#lds('i32', this.#partner(true), array)}`));
  }

  /** Each trip reads what the one before it stored, as a product that prefetches its tiles does. */
  #pipeline(): void {
    const array = this.#freshArray();
    this.#offer(array);
    if (this.#random.chance(0.5)) this.#barrier();
    this.#text.loop(this.#compute('and', '%n', 3), () => {
      this.#take(array);
      this.#barrier();
      this.#offer(array);
    });
  }

  #asElement(value: string, { type, bytes }: (typeof ELEMENTS)[number]): string {
    const text = this.#text;
    if (bytes <= 8) return bytes === 4 ? value : text.emit(`${bytes < 4 ? 'trunc' : 'sext'} i32 ${value} to ${type}`);
    const first = text.emit(`insertelement ${type} <i32 1, i32 2, i32 3, i32 4>, i32 ${value}, i32 ${this.#random.below(4)}`);
    return text.emit(`insertelement ${type} ${first}, i32 ${this.#id}, i32 ${this.#random.below(4)}`);
  }

  #asDword(value: string, { type, bytes }: (typeof ELEMENTS)[number]): string {
    const text = this.#text;
    if (bytes <= 8) return bytes === 4 ? value : text.emit(`${bytes < 4 ? 'zext' : 'trunc'} ${type} ${value} to i32`);
    const [first, second] = [0, 2].map((low) => text.emit(`extractelement ${type} ${value}, i32 ${low + this.#random.below(2)}`));
    return this.#compute('sub', first, second);
  }

  /** Stores a tile in one layout, and reads it in another. */
  #tile(): void {
    const [random, { idBits }, array] = [this.#random, this.#mix, this.#freshArray()];
    const [element, elementBits] = [random.pick(ELEMENTS), random.between(1, MOST_ELEMENT_BITS)];
    const [unit, stride] = random.chance(0.7) ? ['i8', element.bytes] : [element.type, 1];
    const addresses = (): string[] =>
      offsetsOf(this.#text, this.#id, idBits, drawLayout(random, idBits, elementBits), stride).map(
        (offset) => `${this.#lds(unit, offset, array)}, align ${element.bytes}`,
      );
    addresses().forEach((address, index) => {
      const value = index === 0 ? this.#some() : this.#compute('add', this.#some(), 64 * index);
      this.#text.add(`store ${element.type} ${this.#asElement(value, element)}, ${address}`);
    });
    this.#barrier();
    for (const address of addresses()) this.#absorb(this.#asDword(this.#text.emit(`load ${element.type}, ${address}`), element));
  }

  /** Reads the input at swizzled indices. Its buffer has room for any. */
  #gather(): void {
    const random = this.#random;
    const literal = (): number => (random.chance(0.7) ? 1 << random.below(7) : random.below(128));
    let base = this.#compute('shl', random.pick([this.#id, this.#id, '%n', this.#some()]), random.below(6));
    if (random.chance(0.5)) base = this.#compute(random.pick(['add', 'add nsw', 'or', 'and']), base, literal());
    for (let count = random.between(1, 3); count > 0; count--) {
      const index = this.#compute('xor', base, literal());
      this.#absorb(this.#text.emit(`load i32, ${this.#global('%in', index, random.pick(['sext', 'zext', 'zext nneg']))}`));
    }
  }

  /** Halves the work-items that take part, until the first has the result. */
  #tree(): void {
    const [text, array, operation] = [this.#text, this.#freshArray(), this.#random.pick(REDUCTIONS)];
    this.#offer(array);
    text.loop(this.#mix.idBits - 1, (count) => {
      const half = this.#compute('lshr', this.#size / 2, count);
      this.#barrier();
      text.branch(this.#compute('icmp ult', this.#id, half), (isTaken) => {
        if (!isTaken) return;
        const [mine, theirs] = [this.#id, this.#compute('add', this.#id, half)].map((index) => this.#lds('i32', index, array));
        text.add(
          `store i32 ${this.#compute(operation, text.emit(`load i32, ${mine}`), text.emit(`load i32, ${theirs}`))}, ${mine}`,
        );
      });
    });
    this.#take(array);
  }

  /** The results are not used, so every order ends alike. */
  #atomic(): void {
    const [random, array] = [this.#random, this.#freshArray()];
    this.#offer(array);
    this.#barrier();
    const bin = random.pick([() => 0, () => this.#compute('and', this.#some(), 7)])();
    const operation = random.pick(REDUCTIONS).replace('smax', 'max');
    const value = random.pick([this.#some(), '%n', '1']);
    this.#text.emit(`atomicrmw ${operation} ${this.#lds('i32', bin, array)}, i32 ${value} syncscope("workgroup") monotonic`);
    this.#take(array);
  }

  #neighbour(value: string, distance: number): string {
    const random = this.#random;
    const way = this.#mix.generation < 8 ? 0 : random.below(3);
    if (way === 0) return this.#call('i32', 'amdgcn.ds.swizzle', `i32 ${value}`, `i32 ${(distance << 10) | 31}`);
    if (way === 1) {
      const address = this.#compute('shl', this.#compute('xor', this.#id, distance), 2);
      return this.#call('i32', 'amdgcn.ds.bpermute', `i32 ${address}`, `i32 ${value}`);
    }
    const masks = [0, 1].map(() => `i32 ${random.chance(0.7) ? 15 : random.below(16)}`);
    const operands = [`i32 ${random.pick(['0', '-1', value])}`, `i32 ${value}`, `i32 ${random.pick(DPP_CONTROLS)}`, ...masks];
    return this.#call('i32', 'amdgcn.update.dpp.i32', ...operands, `i1 ${random.chance(0.5)}`);
  }

  #butterfly(): void {
    const operation = this.#random.pick([...REDUCTIONS, 'sub']);
    let sum = this.#some();
    for (let step = this.#random.below(3); step >= 0; step--)
      sum = this.#compute(operation, sum, this.#text.emit(this.#neighbour(sum, 1 << step)));
    this.#absorb(sum);
  }

  #condition(isUniform: boolean): string {
    const random = this.#random;
    if (!isUniform && random.chance(0.4)) return this.#compute('icmp ult', this.#id, random.below(this.#size));
    return this.#compute('icmp eq', this.#compute('and', isUniform ? '%n' : this.#some(), 1 << random.below(3)), 0);
  }

  #vote(): void {
    const text = this.#text;
    if (this.#random.chance(0.4))
      return this.#absorb(text.emit(this.#call('i32', 'amdgcn.readfirstlane.i32', `i32 ${this.#some()}`)));
    const votes = text.emit(this.#call('i64', 'amdgcn.ballot.i64', `i1 ${this.#condition(false)}`));
    this.#absorb(text.emit(`trunc i64 ${text.emit(this.#call('i64', 'ctpop.i64', `i64 ${votes}`))} to i32`));
  }

  #nested(kind: 'branch' | 'loop', depth: number, isTogether: boolean): void {
    const isUniform = this.#random.chance(0.5);
    const inner = (least: number): void => this.#statements(this.#random.between(least, 2), depth + 1, isTogether && isUniform);
    if (kind === 'branch') this.#text.branch(this.#condition(isUniform), (isTaken) => inner(Number(isTaken)));
    else this.#text.loop(this.#compute('and', isUniform ? '%n' : this.#some(), 3), () => inner(1));
  }

  /** `isTogether` where all work-items arrive, or none. */
  #statements(count: number, depth: number, isTogether: boolean): void {
    const fitting = this.#mix.weights.filter(([, kind]) => isTogether || NEEDS_NO_BARRIER.includes(kind));
    for (let made = 0; made < count; made++) {
      const kind = this.#random.weighted(fitting);
      if ((kind === 'branch' || kind === 'loop') && depth < DEEPEST) this.#nested(kind, depth, isTogether);
      else if (kind === 'exchange') {
        const array = this.#freshArray();
        this.#offer(array);
        this.#take(array);
      } else if (kind === 'pipeline') this.#pipeline();
      else if (kind === 'tile') this.#tile();
      else if (kind === 'gather') this.#gather();
      else if (kind === 'tree') this.#tree();
      else if (kind === 'atomic') this.#atomic();
      else if (kind === 'butterfly') this.#butterfly();
      else if (kind === 'vote') this.#vote();
      else this.#absorb(this.#random.pick([this.#some(), this.#id, '%n']));
    }
  }

  write(): string {
    const [text, mix, size] = [this.#text, this.#mix, this.#size];
    const width = Math.min(2 ** mix.widthBits, size);
    const idAlong = (axis: string, end: number): string =>
      text.emit(this.#call('i32', `amdgcn.workitem.id.${axis}`).replace('call', `call range(i32 0, ${end})`));
    const x = idAlong('x', width);
    this.#id =
      width === size ? x : this.#compute('or disjoint', this.#compute('shl', idAlong('y', size / width), mix.widthBits), x);
    const place = (row: number): string => (row === 0 ? this.#id : this.#compute('add', this.#id, row * size));
    for (let row = 0; row < mix.variables; row++)
      this.#variables.push({ type: 'i32', value: text.emit(`load i32, ${this.#global('%in', place(row))}`) });
    this.#statements(mix.statements, 0, true);
    this.#variables.forEach(({ value }, row) => text.add(`store i32 ${value}, ${this.#global('%out', place(row))}`));
    const parameters = 'ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %n';
    return [
      `target triple = "${mix.triple}"`,
      `define amdgpu_kernel void @f(${parameters}) "amdgpu-flat-work-group-size"="${size},${size}" !reqd_work_group_size !0 {`,
      'entry:',
      ...text.lines,
      '  ret void',
      '}',
      ...this.#globals,
      `!0 = !{i32 ${width}, i32 ${size / width}, i32 1}`,
    ].join('\n');
  }
}

export function kernelGenerator(theme: string, { gpu, triple }: Audience, random: Random): (random: Random) => LlvmModule {
  const mix: KernelMix = {
    weights: Object.entries(KERNEL_THEMES[theme]).map(([kind, weight]) => [weight, kind as Statement]),
    idBits: random.pick(DRAWN.idBits),
    widthBits: random.pick(DRAWN.widthBits),
    variables: random.pick(DRAWN.variables),
    statements: random.pick(DRAWN.statements),
    generation: findGpu(gpu ?? '')?.generation ?? Infinity,
    triple: triple ?? 'amdgcn-amd-amdhsa',
  };
  return (source) => parseModule(new KernelWriter(source, mix).write(), 'generated.ll');
}
