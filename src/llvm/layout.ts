// Sizes, alignments and pointer widths, as a module's data layout gives them. Sizes and alignments are in bytes.
import { InputError, Unsupported } from '../support/errors.ts';
import { memoByText } from '../support/memo.ts';
import type { StructType, Type } from './types.ts';
import { isAmdgpuTriple } from './triple.ts';

interface PointerSpecification {
  readonly width: number;
  readonly align: number;
  readonly indexWidth: number;
}

const DEFAULTS = 'p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64';
const AMDGPU =
  'e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32' +
  '-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9';
const NVPTX = 'i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64';
const MAX_POINTER_WIDTH = 1024;

const roundUp = (value: number, multiple: number): number => Math.ceil(value / multiple) * multiple;
const isPowerOfTwo = (value: number): boolean => Number.isInteger(Math.log2(value));

export class DataLayout {
  readonly text: string;
  bigEndian = false;
  allocaSpace = 0;
  programSpace = 0;
  globalSpace = 0;
  legalWidths: readonly number[] = [];
  /** The names that `p1(name):...` gives to address spaces. */
  readonly namedSpaces = new Map<string, number>();
  private readonly pointers = new Map<number, PointerSpecification>();
  private readonly nonIntegral = new Set<number>();
  private readonly alignments = { i: new Map<number, number>(), f: new Map<number, number>(), v: new Map<number, number>() };
  private readonly nullIsAllOnes = new Set<number>();
  private alignsVectorsAsElements = false;
  private aggregateAlign = 1;
  private functionPointers: { readonly align: number; readonly isIndependent: boolean } | undefined;
  /** By the start of the item that gives it, such as `i64`, `p0` or `a0`. */
  private readonly preferred = new Map<string, number>();
  private readonly integerWidths: readonly number[];
  private readonly structAlignments = new WeakMap<StructType, number>();
  private readonly structOffsets = new WeakMap<StructType, { offsets: number[]; size: number }[]>();

  constructor(text: string) {
    this.text = text;
    for (const item of (text ? `${DEFAULTS}-${text}` : DEFAULTS).split('-')) {
      if (!this.read(item)) throw new InputError(`the data layout has a malformed part, '${item}'`);
    }
    this.integerWidths = [...this.alignments.i.keys()].sort((a, b) => a - b);
  }

  pointerWidth(space: number): number {
    if (this.nullIsAllOnes.has(space)) throw new Unsupported(`address space ${space}, whose null pointer is all ones`);
    return this.pointer(space).width;
  }

  indexWidth(space: number): number {
    return this.pointer(space).indexWidth;
  }

  isNonIntegral(space: number): boolean {
    return this.nonIntegral.has(space);
  }

  sizeInBits(type: Type, vscale = 1): number {
    switch (type.kind) {
      case 'int':
      case 'byte':
      case 'float':
        return type.width;
      case 'pointer':
        return this.pointerWidth(type.space);
      case 'vector':
        return type.length * (type.scalable ? vscale : 1) * this.sizeInBits(type.element);
      case 'array':
        return type.length * this.allocSize(type.element, vscale) * 8;
      case 'struct':
        return this.placeFields(type, vscale).size * 8;
      default:
        throw new Unsupported(`the size of type ${type.text}`);
    }
  }

  storeSize(type: Type, vscale = 1): number {
    return Math.ceil(this.sizeInBits(type, vscale) / 8);
  }

  /** The distance between neighbours in an array. */
  allocSize(type: Type, vscale = 1): number {
    const size = roundUp(this.storeSize(type), this.alignOf(type));
    // LLVM pads a scalable type at its smallest size, and then scales.
    return vscale === 1 || this.sizeInBits(type, vscale) === this.sizeInBits(type) ? size : size * vscale;
  }

  /** The ABI alignment. */
  alignOf(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'byte':
        return this.alignments.i.get(this.integerWidths.find((width) => width >= type.width) ?? this.integerWidths.at(-1)!)!;
      case 'pointer':
        return this.pointer(type.space).align;
      case 'array':
        return this.alignOf(type.element);
      case 'struct':
        return type.packed ? 1 : Math.max(this.aggregateAlign, this.widestField(type));
      default: {
        const given = this.alignments[type.kind === 'float' ? 'f' : 'v'].get(this.sizeInBits(type));
        if (given === undefined && type.kind === 'vector' && this.alignsVectorsAsElements) return this.alignOf(type.element);
        return given ?? 2 ** Math.ceil(Math.log2(this.storeSize(type)));
      }
    }
  }

  /** What an `alloca` or a defined global gets when it names no alignment. */
  preferredAlignOf(type: Type): number {
    if (type.kind === 'array') return this.preferredAlignOf(type.element);
    return Math.max(this.alignOf(type), this.preferred.get(this.itemFor(type)) ?? 1);
  }

  /** Of the address of a function that names the alignment `written`, or none. */
  functionPointerAlignment(written = 1): number {
    const { align = 1, isIndependent = false } = this.functionPointers ?? {};
    return isIndependent ? align : Math.max(align, written);
  }

  /** How the item of a layout string begins that gives this type its alignment. */
  private itemFor(type: Type): string {
    switch (type.kind) {
      case 'struct':
        return 'a0';
      case 'pointer':
        return `p${this.pointers.has(type.space) ? type.space : 0}`;
      case 'int':
      case 'byte':
        return `i${this.integerWidths.find((width) => width >= type.width) ?? this.integerWidths.at(-1)}`;
      default:
        return `${type.kind === 'float' ? 'f' : 'v'}${this.sizeInBits(type)}`;
    }
  }

  /** The array is shared, so leave it as it is. */
  fieldOffsets(struct: StructType, vscale = 1): number[] {
    return this.placeFields(struct, vscale).offsets;
  }

  private pointer(space: number): PointerSpecification {
    return this.pointers.get(space) ?? this.pointers.get(0)!;
  }

  private widestField(struct: StructType): number {
    let align = this.structAlignments.get(struct);
    if (align === undefined) {
      align = struct.fields.reduce((widest, field) => Math.max(widest, this.alignOf(field)), 1);
      this.structAlignments.set(struct, align);
    }
    return align;
  }

  private placeFields(struct: StructType, vscale: number): { offsets: number[]; size: number } {
    if (struct.opaque) throw new Unsupported(`the size of opaque type ${struct.text}`);
    let byScale = this.structOffsets.get(struct);
    if (!byScale) {
      byScale = [];
      this.structOffsets.set(struct, byScale);
    }
    if (byScale[vscale]) return byScale[vscale];
    let end = 0;
    const offsets = struct.fields.map((field) => {
      const offset = struct.packed ? end : roundUp(end, this.alignOf(field));
      end = offset + this.allocSize(field, vscale);
      return offset;
    });
    byScale[vscale] = { offsets, size: struct.packed ? end : roundUp(end, this.widestField(struct)) };
    return byScale[vscale];
  }

  /** False if the item is malformed. */
  private read(item: string): boolean {
    if (item === 've') {
      this.alignsVectorsAsElements = true;
      return true;
    }
    if (/^F[in]\d+$/.test(item))
      this.functionPointers = { align: Math.max(Number(item.slice(2)) / 8, 1), isIndependent: item[1] === 'i' };
    if (/^(m:\w|S\d+|F[in]\d+|s[\d:]*)$/.test(item)) return true;
    const match = /^(ni|p[uezo]*|[eEAPGnifva])(\d*)(?:\((\w+)\))?((?::\d+)*)$/.exec(item);
    if (!match) return false;
    const [, letters, digits, name, tail] = match;
    const first = Number(digits);
    const rest = tail.split(':').slice(1).map(Number);
    this.preferred.set(letters[0] + first, (letters[0] === 'p' ? rest[2] : rest[1]) / 8 || 1);
    switch (letters) {
      case 'e':
      case 'E':
        this.bigEndian = letters === 'E';
        return item === letters;
      case 'A':
        this.allocaSpace = first;
        return true;
      case 'P':
        this.programSpace = first;
        return true;
      case 'G':
        this.globalSpace = first;
        return true;
      case 'n':
        this.legalWidths = [first, ...rest];
        return !this.legalWidths.includes(0);
      case 'ni':
        for (const space of rest) this.nonIntegral.add(space);
        return true;
      case 'a':
        this.aggregateAlign = rest[0] / 8 || 1;
        return isPowerOfTwo(this.aggregateAlign) && this.aggregateAlign >= 1;
      case 'i':
      case 'f':
      case 'v':
        this.alignments[letters].set(first, rest[0] / 8);
        return first > 0 && rest[0] >= 8 && isPowerOfTwo(rest[0]);
      default: {
        const [width, align, , indexWidth = width] = rest;
        this.pointers.set(first, { width, align: align / 8, indexWidth });
        if (/[ue]/.test(letters)) this.nonIntegral.add(first);
        if (letters.includes('o')) this.nullIsAllOnes.add(first);
        if (name) this.namedSpaces.set(name, first);
        return indexWidth > 0 && indexWidth <= width && width <= MAX_POINTER_WIDTH && align >= 8 && isPowerOfTwo(align);
      }
    }
  }
}

/** The layout string that a GPU triple stands for, or the empty one. */
function impliedLayout(triple: string | undefined): string {
  if (isAmdgpuTriple(triple)) return AMDGPU;
  if (triple?.startsWith('nvptx64')) return `e-p6:32:32-${NVPTX}`;
  return triple?.startsWith('nvptx') ? `e-p:32:32-p6:32:32-p7:32:32-${NVPTX}` : '';
}

const layoutFor = memoByText((text) => new DataLayout(text));

export function dataLayoutOf(module: { readonly dataLayout?: string; readonly triple?: string }): DataLayout {
  return layoutFor(module.dataLayout || impliedLayout(module.triple));
}
