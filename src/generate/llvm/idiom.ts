// Turns a template into instructions, with small random departures that probe the preconditions of rewrites.
import { allOnes, signBit, wrap } from '../../core/integer/bits.ts';
import { infinityBits } from '../../core/float/softfloat.ts';
import { intConstant } from '../../llvm/edit.ts';
import type { Operand } from '../../llvm/ir.ts';
import { FLOAT_TYPES, intType, shapedLike, type Type, widthOf } from '../../llvm/types.ts';
import { floatFromNumber, formatOf, powerOfTwo, relatedInteger, shiftAmount } from './constants.ts';
import { CLASSES, isCommutative } from './operations.ts';
import { BOOL, type Sketch } from './sketch.ts';
import type { Node, Role, Template } from './template.ts';

const FLOATS = [FLOAT_TYPES.half, FLOAT_TYPES.float, FLOAT_TYPES.double];
const WIDEST = 256;

/** Masks for `llvm.is.fpclass` that some comparison also tests. */
const FLOAT_CLASS_MASKS = [3, 0x204, 0x207, 0x60, 0x63, 0xf0, 0x1f8, 0x108, 0x200, 0x4, 0x3c, 0x3c0, 0x380, 0x1c, 0x20, 0x40];

const FOLDS: Readonly<Record<string, ((width: number, a: bigint, b: bigint) => bigint) | undefined>> = {
  add: (_, a, b) => a + b,
  sub: (_, a, b) => a - b,
  mul: (_, a, b) => a * b,
  and: (_, a, b) => a & b,
  or: (_, a, b) => a | b,
  xor: (_, a, b) => a ^ b,
  shl: (width, a, b) => a << (b % BigInt(width)),
  lshr: (width, a, b) => a >> (b % BigInt(width)),
  not: (_, a) => ~a,
  neg: (_, a) => -a,
  fneg: (width, a) => a ^ signBit(width),
};

/** The choices that several instances of one template share. */
export class Idiom {
  readonly #sketch: Sketch;
  readonly #template: Template;
  readonly #shape: Type;
  readonly #types: Partial<Record<Role, Type>> = {};
  readonly #operations = new Map<string, string>();
  #values: (Operand | undefined)[] = [];
  #lanes: (bigint[] | undefined)[] = [];
  #variable: ((node: Node, type: Type) => Operand | undefined) | undefined;

  private constructor(sketch: Sketch, template: Template, shape: Type) {
    this.#sketch = sketch;
    this.#template = template;
    this.#shape = shape;
  }

  /** An idiom in which `role` has the given type. Undefined if there is none. */
  static of(sketch: Sketch, template: Template, type: Type, role = template.root.role): Idiom | undefined {
    const idiom = new Idiom(sketch, template, type);
    idiom.#types[role] = type;
    if (!template.tiesWidths) return idiom;
    if (role !== 'x') {
      idiom.#types.x = shapedLike(type, intType(widthOf(idiom.#typeOf('f'))));
      return idiom;
    }
    const float = FLOATS.find(({ width }) => width === widthOf(type));
    idiom.#types.f = float && shapedLike(type, float);
    return float && idiom;
  }

  /** One instance. `variable` may say what a variable stands for. */
  build(variable?: (node: Node, type: Type) => Operand | undefined): Operand {
    this.#values = [];
    this.#lanes = [];
    this.#variable = variable;
    this.#sketch.fuel -= this.#template.size;
    return this.#valueOf(this.#template.root);
  }

  #typeOf(role: Role): Type {
    this.#types[role] ??= shapedLike(this.#shape, this.#drawScalar(role));
    return this.#types[role];
  }

  #drawScalar(role: Role): Type {
    const { random, mix, int, float } = this.#sketch;
    if (role === 'x' || role === 'f') return role === 'x' ? int : float;
    if (role === 'c' || role === 'k') return role === 'c' ? BOOL : intType(32);
    if (role === 'e') return random.pick(FLOATS.filter(({ width }) => width !== widthOf(this.#typeOf('f'))));
    const width = widthOf(this.#typeOf('x'));
    const others = mix.widths.filter((other) => (role === 'n' ? other < width : other > width));
    if (others.length > 0) return intType(random.pick(others));
    return intType(role === 'n' ? Math.max(width >> 1, 1) : Math.min(width * 2, WIDEST));
  }

  #operationOf({ name, choices }: Node): string {
    const { random, dialect, mix } = this.#sketch;
    let operation = this.#operations.get(name);
    if (operation === undefined || (choices.length > 1 && random.chance(mix.noise))) {
      do operation = random.pick(choices);
      while (!dialect.knows(operation));
      if (!this.#operations.has(name)) this.#operations.set(name, operation);
    }
    return operation;
  }

  #drawConstant(name: string, type: Type): bigint {
    const { random } = this.#sketch;
    const width = widthOf(type);
    const format = formatOf(type);
    switch (name) {
      case 'C':
      case 'D':
      case 'E':
        return this.#sketch.drawBits(type);
      case 'K':
        return BigInt(random.between(1, random.chance(0.7) ? 7 : 32));
      case 'P':
      case 'Q':
        return powerOfTwo(random, width);
      case 'S':
      case 'T':
        return shiftAmount(random, width);
      case 'L':
        return allOnes(1 + Number(shiftAmount(random, width)));
      case 'H':
        return -powerOfTwo(random, width);
      case 'MIN':
        return signBit(width);
      case 'MAX':
        return signBit(width) - 1n;
      case 'W':
        return BigInt(width);
      case 'TOP':
        return BigInt(width - 1);
      case 'X':
        return BigInt(widthOf(this.#typeOf('x')));
      case 'N':
        return BigInt(widthOf(this.#typeOf('n')));
      case 'INFINITY':
        return infinityBits(format!);
      default:
        return format ? floatFromNumber(format, Number(name)) : BigInt(name);
    }
  }

  /** Undefined unless the node is a constant or folds to one. */
  #lanesOf(node: Node): bigint[] | undefined {
    if (node.kind === 'variable' || node === this.#template.root) return undefined;
    this.#lanes[node.slot] ??= this.#drawOrFold(node);
    return this.#lanes[node.slot];
  }

  #drawOrFold(node: Node): bigint[] | undefined {
    const type = this.#typeOf(node.role);
    const width = widthOf(type);
    if (node.kind === 'constant') return this.#sketch.drawLanes(type, () => wrap(width, this.#drawConstant(node.name, type)));
    const a = this.#lanesOf(node.operands[0]);
    const b = a && this.#lanesOf(node.operands.at(-1)!);
    const fold = b && FOLDS[this.#operationOf(node)];
    if (!a || !b || !fold) return undefined;
    return (a.length > b.length ? a : b).map((_, lane) => wrap(width, fold(width, a[lane % a.length], b[lane % b.length])));
  }

  #valueOf(node: Node): Operand {
    const sketch = this.#sketch;
    const { random, mix } = sketch;
    const type = this.#typeOf(node.role);
    const lanes = this.#lanesOf(node);
    if (lanes) {
      const departs = random.chance(mix.noise);
      return sketch.fromLanes(type, departs ? lanes.map((bits) => relatedInteger(random, widthOf(type), bits)) : lanes);
    }
    const known = this.#values[node.slot];
    if (known && !random.chance(mix.noise / 2)) return known;
    const value =
      node.kind === 'operation' ? this.#operate(node, type) : (this.#variable?.(node, type) ?? sketch.value(type, this.#values));
    this.#values[node.slot] ??= value;
    return value;
  }

  #operate(node: Node, type: Type): Operand {
    const sketch = this.#sketch;
    const { random } = sketch;
    const operation = this.#operationOf(node);
    const operands = node.operands.map((operand) => this.#valueOf(operand));
    const [first, second, third] = operands;
    const number = (value: bigint): Operand => sketch.fromLanes(first.type, [wrap(widthOf(first.type), value)]);
    switch (operation) {
      case 'not':
        return sketch.apply('xor', [first, number(-1n)]);
      case 'neg':
        return sketch.apply('sub', [number(0n), first]);
      case 'negative':
        return sketch.apply('slt', [first, number(0n)]);
      case 'nonnegative':
        return sketch.apply('sgt', [first, number(-1n)]);
      case 'logical.and':
        return sketch.select(first, second, number(0n));
      case 'logical.or':
        return sketch.select(first, number(1n), second);
      case 'select':
        return random.chance(0.25) ? sketch.select(first, third, second) : sketch.select(first, second, third);
      case 'result':
      case 'overflow':
        return sketch.emit('extractvalue', operands, { indices: [Number(operation === 'overflow')] });
      case 'zext':
      case 'sext':
        return sketch.resize(first, type, operation);
      case 'trunc':
      case 'fpext':
        return sketch.resize(first, type);
      case 'is.fpclass': {
        const mask = random.chance(0.2) ? random.below(0x400) : random.pick(FLOAT_CLASS_MASKS) ^ (random.chance(0.3) ? 0x3ff : 0);
        return sketch.apply(operation, [first, sketch.index(mask)]);
      }
    }
    if (CLASSES.SHIFT.includes(operation) && second.kind === 'int' && second.bits >= widthOf(type)) {
      operands[1] = intConstant(type, shiftAmount(random, widthOf(type)));
    }
    if (isCommutative(operation) && random.chance(second.kind === 'local' ? 0.4 : 0.03)) operands.reverse();
    return sketch.apply(operation, operands, type);
  }
}
