// Pure operations of at most 64 bits, as WebAssembly instructions.
import { allOnes, signBit } from '../../core/integer/bits.ts';
import type { Value } from '../../core/language/program.ts';
import { Code, codesFor, type IntegerCodes, NARROW, WIDE, Writer } from './encoding.ts';
import { emitFloat, type FloatContext } from './floats.ts';

export abstract class Arithmetic implements FloatContext {
  readonly out = new Writer();

  /** Leaves the value on the stack. Call it once for each use. */
  abstract push(value: Value): void;
  /** A local that holds nothing across a `push`. */
  abstract scratch(type: number, which: 0 | 1): number;

  pushSigned(value: Value): void {
    const codes = codesFor(value.width);
    if (value.bits !== undefined) return void this.out.constant(codes, BigInt.asIntN(value.width, value.bits));
    this.push(value);
    const spare = codes.size - value.width;
    if (spare > 0) this.out.small(codes, spare).byte(codes.shl).small(codes, spare).byte(codes.ashr);
  }

  #truncate(width: number): void {
    const codes = codesFor(width);
    if (width < codes.size) this.out.constant(codes, allOnes(width)).byte(codes.and);
  }

  #convert(from: number, to: number, extension: number = Code.extendUnsigned): void {
    if (from <= 32 !== to <= 32) this.out.byte(to > 32 ? extension : Code.wrap);
  }

  #shift(value: Value, op: 'shl' | 'lshr' | 'ashr', codes: IntegerCodes): void {
    const { out } = this;
    const { width } = value;
    const amount = value.b!;
    if (op === 'ashr') this.pushSigned(value.a!);
    else this.push(value.a!);
    this.push(amount);
    const largest = amount.bits ?? (amount.op === 'and' ? amount.b!.bits : undefined);
    if (largest !== undefined && largest < width) out.byte(codes[op]);
    else {
      const saved = this.scratch(codes.type, 0);
      out.indexed(Code.localTee, saved);
      if (op === 'ashr') out.small(codes, width - 1);
      else out.byte(codes[op]).small(codes, 0);
      out.indexed(Code.localGet, saved).small(codes, width).byte(codes.ult).byte(Code.select);
      if (op === 'ashr') out.byte(codes.ashr);
    }
    if (op !== 'lshr') this.#truncate(width);
  }

  #divide(value: Value, op: 'udiv' | 'urem' | 'sdiv' | 'srem', codes: IntegerCodes): void {
    const { out } = this;
    const signed = op === 'sdiv' || op === 'srem';
    for (const operand of [value.a!, value.b!]) this[signed ? 'pushSigned' : 'push'](operand);
    const known = value.b!.bits;
    if (known !== undefined && known !== 0n && known !== allOnes(value.width)) out.byte(codes[op]);
    else {
      const [dividend, divisor] = [this.scratch(codes.type, 0), this.scratch(codes.type, 1)];
      const get = (local: number): Writer => out.indexed(Code.localGet, local);
      out.indexed(Code.localSet, divisor).indexed(Code.localSet, dividend);
      get(divisor).byte(codes.eqz).indexed(Code.if, codes.type);
      if (op === 'udiv') out.small(codes, -1);
      else get(dividend);
      if (op === 'sdiv')
        out
          .small(codes, -1)
          .byte(codes.xor)
          .small(codes, codes.size - 1)
          .byte(codes.ashr)
          .small(codes, 1)
          .byte(codes.or);
      out.byte(Code.else);
      if (op === 'sdiv') {
        get(divisor).small(codes, -1).byte(codes.eq).indexed(Code.if, codes.type).small(codes, 0);
        get(dividend).byte(codes.sub).byte(Code.else);
      }
      get(dividend);
      get(divisor).byte(codes[op]).byte(Code.end);
      if (op === 'sdiv') out.byte(Code.end);
    }
    this.#truncate(value.width);
  }

  protected compute(value: Value): void {
    const { out } = this;
    const { op, width } = value;
    const a = value.a!;
    const b = value.b!;
    const codes = codesFor(width);
    switch (op) {
      case 'and':
      case 'or':
      case 'xor':
        this.push(a);
        this.push(b);
        out.byte(codes[op]);
        return;
      case 'add':
      case 'sub':
      case 'mul':
        this.push(a);
        this.push(b);
        out.byte(codes[op]);
        return this.#truncate(width);
      case 'eq':
      case 'ult':
        this.push(a);
        this.push(b);
        out.byte(op === 'eq' ? codesFor(a.width).eq : codesFor(a.width).ult);
        return;
      case 'slt':
        this.pushSigned(a);
        this.pushSigned(b);
        out.byte(codesFor(a.width).slt);
        return;
      case 'select':
        this.push(b);
        this.push(value.c!);
        this.push(a);
        out.byte(Code.select);
        return;
      case 'shl':
      case 'lshr':
      case 'ashr':
        return this.#shift(value, op, codes);
      case 'zext':
        this.push(a);
        return this.#convert(a.width, width);
      case 'sext':
        this.pushSigned(a);
        this.#convert(a.width, width, Code.extendSigned);
        return this.#truncate(width);
      case 'extract':
        this.push(a);
        if (value.index > 0) out.small(codesFor(a.width), value.index).byte(codesFor(a.width).lshr);
        this.#convert(a.width, width);
        if (value.index + width < a.width) this.#truncate(width);
        return;
      case 'concat':
        this.push(a);
        this.#convert(a.width, width);
        out.small(codes, b.width).byte(codes.shl);
        this.push(b);
        this.#convert(b.width, width);
        out.byte(codes.or);
        return;
      case 'udiv':
      case 'urem':
      case 'sdiv':
      case 'srem':
        return this.#divide(value, op, codes);
      case 'umulh':
      case 'smulh':
        for (const operand of [a, b]) {
          this[op === 'smulh' ? 'pushSigned' : 'push'](operand);
          out.byte(op === 'smulh' ? Code.extendSigned : Code.extendUnsigned);
        }
        out.byte(WIDE.mul).small(WIDE, width).byte(WIDE.lshr).byte(Code.wrap);
        return this.#truncate(width);
      case 'clz':
      case 'ctz':
      case 'popcount':
        this.push(a);
        if (op === 'ctz' && width < codes.size) out.constant(codes, signBit(width + 1)).byte(codes.or);
        out.byte(codes[op]);
        if (op === 'clz') out.small(codes, codes.size - width).byte(codes.sub);
        return;
      case 'float':
        return emitFloat(this, value);
      default:
        out.small(width > 32 ? WIDE : NARROW, 0);
    }
  }
}
