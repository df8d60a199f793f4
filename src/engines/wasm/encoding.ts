// The WebAssembly binary format, as far as we emit it.

export const I32 = 0x7f;
export const I64 = 0x7e;
export const F32 = 0x7d;
export const F64 = 0x7c;
export const NO_RESULT = 0x40;

export const Code = {
  unreachable: 0x00,
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  try: 0x06,
  catch: 0x07,
  throw: 0x08,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  drop: 0x1a,
  select: 0x1b,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  wrap: 0xa7,
  extendSigned: 0xac,
  extendUnsigned: 0xad,
  memoryFill: [0xfc, 0x0b, 0],
} as const;

/** The same instructions for `i32` and for `i64`. */
function integerCodes(type: number, load: number, store: number, constant: number, test: number, count: number) {
  return {
    type,
    size: type === I32 ? 32 : 64,
    load,
    store,
    constant,
    eqz: test,
    eq: test + 1,
    ne: test + 2,
    slt: test + 3,
    ult: test + 4,
    clz: count,
    ctz: count + 1,
    popcount: count + 2,
    add: count + 3,
    sub: count + 4,
    mul: count + 5,
    sdiv: count + 6,
    udiv: count + 7,
    srem: count + 8,
    urem: count + 9,
    and: count + 10,
    or: count + 11,
    xor: count + 12,
    shl: count + 13,
    ashr: count + 14,
    lshr: count + 15,
  };
}
export type IntegerCodes = ReturnType<typeof integerCodes>;
export const NARROW = integerCodes(I32, 0x28, 0x36, 0x41, 0x45, 0x67);
export const WIDE = integerCodes(I64, 0x29, 0x37, 0x42, 0x50, 0x79);

/** A value is kept zero-extended, in an `i32` if it fits and otherwise in an `i64`. */
export function codesFor(width: number): IntegerCodes {
  return width <= 32 ? NARROW : WIDE;
}

const scratch = new DataView(new ArrayBuffer(8));

export class Writer {
  #bytes = new Uint8Array(1 << 12);
  length = 0;

  #reserve(count: number): void {
    if (this.length + count <= this.#bytes.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.#bytes);
    this.#bytes = larger;
  }

  byte(value: number): this {
    if (this.length === this.#bytes.length) this.#reserve(1);
    this.#bytes[this.length++] = value;
    return this;
  }

  bytes(values: ArrayLike<number>): this {
    this.#reserve(values.length);
    this.#bytes.set(values, this.length);
    this.length += values.length;
    return this;
  }

  unsigned(value: number): this {
    for (; value > 0x7f; value >>>= 7) this.byte((value & 0x7f) | 0x80);
    return this.byte(value);
  }

  /** An instruction with one index. */
  indexed(code: number, index: number): this {
    return this.byte(code).unsigned(index);
  }

  /** A load or store at a fixed distance from the address on the stack. */
  memory(code: number, offset: number): this {
    return this.byte(code).byte(0).unsigned(offset);
  }

  #signed(high: number, low: number): this {
    while (high !== low >> 31 || low >> 6 !== high) {
      this.byte((low & 0x7f) | 0x80);
      low = (low >>> 7) | (high << 25);
      high >>= 7;
    }
    return this.byte(low & 0x7f);
  }

  /** A constant that fits in 32 signed bits. */
  small(codes: IntegerCodes, value: number): this {
    return this.byte(codes.constant).#signed(value >> 31, value | 0);
  }

  constant(codes: IntegerCodes, bits: bigint): this {
    scratch.setBigUint64(0, bits);
    const low = scratch.getInt32(4);
    return this.byte(codes.constant).#signed(codes === WIDE ? scratch.getInt32(0) : low >> 31, low);
  }

  name(text: string): this {
    this.unsigned(text.length);
    for (let index = 0; index < text.length; index++) this.byte(text.charCodeAt(index));
    return this;
  }

  /** Writes what `fill` writes, after its size. */
  sized(fill: () => void): this {
    this.#reserve(5);
    this.length += 5;
    const start = this.length;
    fill();
    const size = this.length - start;
    for (let index = 0; index < 5; index++)
      this.#bytes[start - 5 + index] = ((size >>> (7 * index)) & 0x7f) | (index < 4 ? 0x80 : 0);
    return this;
  }

  view(): Uint8Array<ArrayBuffer> {
    return this.#bytes.subarray(0, this.length);
  }
}
