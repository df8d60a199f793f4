// The arguments of a kernel that runs as a whole workgroup. Its work-items touch so much that only a launch like a real one
// is defined: each pointer has a large buffer of its own, and integers are such as sizes and strides are.
import { toSigned } from '../../core/integer/bits.ts';
import { showFloat } from '../../llvm/lower/values/display.ts';
import { printName } from '../../llvm/syntax/names.ts';
import { explain, explains } from '../../model/explain.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import { constant } from '../../core/language/constant.ts';
import type { Note, Value } from '../../core/language/program.ts';
import type { LlvmFunction } from '../../llvm/ir.ts';
import type { Type } from '../../llvm/types.ts';
import { declareObject, Trait } from '../../model/memory/objects.ts';
import { describeObject, Kind, objectNumber } from '../../model/memory/provenance.ts';
import { Fill } from '../../model/memory/words.ts';
import type { Setting } from '../../model/setting.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { modestFloat } from '../../model/workgroup/contents.ts';
import { fixedArgument, requireFixedParameters } from '../../model/workgroup/fixed-launch.ts';
import { Unsupported } from '../../support/errors.ts';
import { APERTURES, Space } from '../wave/address-spaces.ts';

const FIRST_OBJECT = 1024;
/** A pointer is to the middle of its buffer, so that any index of 32 bits stays inside. */
const BUFFERS = { start: 1n << 44n, size: 1n << 37n };
/** Some of these make a sum carry into the high dword of an address. */
const SKEWS = [0, 0, -256, 0x7fffff00];
const LDS_BYTES = 1 << 16;

const FORMATS: Readonly<Record<string, FloatFormat | undefined>> = { half: HALF, bfloat: BFLOAT, float: FLOAT, double: DOUBLE };

export interface Scalar {
  readonly type: Type;
  readonly width: number;
}

export interface Argument {
  readonly bits: Value;
  readonly object?: Value;
}

/** Marks the note of a buffer. Its label names the parameter, and its values are the two ends and the pointer. */
export const BUFFER: Note['show'] = () => undefined;

const isLdsPointer = (type: Type): boolean => type.kind === 'pointer' && type.space === Space.lds;

const showNumber = (type: Type, width: number, bits: bigint): string =>
  type.kind === 'float' ? showFloat(type.name, bits) : String(toSigned(width, bits));

export class KernelArguments {
  /** By parameter. */
  readonly values: readonly (readonly Argument[])[];
  readonly #b: Builder;
  readonly #setting: Setting;
  readonly #buffers: { object: Value; low: bigint; size: bigint; isLds: boolean }[] = [];
  readonly #ldsShare: number;
  #ldsUsed: number;

  /** `scalars` are those of each parameter. LDS that is sized at the launch starts after `ldsSize` bytes. */
  constructor(b: Builder, setting: Setting, fn: LlvmFunction, scalars: readonly (readonly Scalar[])[], ldsSize: number) {
    this.#b = b;
    this.#setting = setting;
    const names = fn.parameters.map(({ name }) => name);
    requireFixedParameters(setting.launch, fn.name, names);
    this.#ldsUsed = Math.ceil(ldsSize / 256) * 256;
    const sharers = scalars.flat().filter(({ type }) => isLdsPointer(type)).length;
    this.#ldsShare = Math.max(256, Math.floor((LDS_BYTES - this.#ldsUsed) / sharers / 256) * 256);
    this.values = scalars.map((own, index) =>
      own.map((scalar, part) => {
        const { text } = fn.parameters[index].type;
        const fixed = fixedArgument(setting.launch, names[index], index, text);
        return fixed === undefined
          ? this.#draw(`kernel argument ${index}.${part}`, scalar)
          : { bits: constant(scalar.width, fixed) };
      }),
    );
    if (explains(setting)) this.#explain(fn, scalars);
  }

  #explain({ parameters }: LlvmFunction, scalars: readonly (readonly Scalar[])[]): void {
    const b = this.#b;
    const numbers = this.values.flatMap((parts, index) =>
      parts.flatMap(({ bits, object }, part) => {
        const name = `%${printName(parameters[index].name)}${parts.length > 1 ? `[${part}]` : ''}`;
        const buffer = this.#buffers.find((each) => each.object === object);
        if (!buffer) return { name, bits, type: scalars[index][part].type };
        const [low, high] = [buffer.low, buffer.low + buffer.size].map((end) => constant(64, end));
        explain(b, 'names', name, [low, high, buffer.isLds ? low : bits], BUFFER);
        explain(b, 'names', describeObject(object!.bits!), [], () => name);
        return [];
      }),
    );
    const show = (values: readonly bigint[]): string | undefined =>
      numbers.map(({ name, type, bits }, index) => `${name} = ${showNumber(type, bits.width, values[index])}`).join(', ') ||
      undefined;
    const values = numbers.map(({ bits }) => bits);
    explain(b, 'input', 'arguments', values, show);
  }

  #addBuffer(low: bigint, size: bigint, isLds: boolean): Value {
    const object = objectNumber(Kind.input, FIRST_OBJECT + this.#buffers.length);
    this.#buffers.push({ object, low, size, isLds });
    return object;
  }

  #draw(name: string, { type, width }: Scalar): Argument {
    const [b, setting] = [this.#b, this.#setting];
    if (isLdsPointer(type)) {
      const start = this.#ldsUsed;
      this.#ldsUsed += this.#ldsShare;
      return {
        bits: constant(width, start),
        object: this.#addBuffer(APERTURES.lds + BigInt(start), BigInt(this.#ldsShare), true),
      };
    }
    if (type.kind === 'pointer') {
      if (width !== 64) throw new Unsupported(`${type.text} as an argument of a workgroup`);
      const low = BUFFERS.start + 2n * BUFFERS.size * BigInt(this.#buffers.length);
      const skew = input(b, setting, `${name} skew`, 2, UNIFORM);
      const places = SKEWS.map((offset) => constant(64, low + BUFFERS.size / 2n + BigInt(offset)));
      const bits = places.reduce((otherwise, place, index) => b.select(b.eq(skew, index), place, otherwise));
      return { bits, object: this.#addBuffer(low, BUFFERS.size, false) };
    }
    const format = FORMATS[type.text];
    if (format) return { bits: modestFloat(b, format, input(b, setting, name, width, UNIFORM)) };
    return { bits: input(b, setting, name, width, { kind: 'extent' }) };
  }

  /** Call this once. */
  declareBuffers(): void {
    for (const { object, low, size, isLds } of this.#buffers) {
      const [traits, fill] = isLds ? [Trait.hidden, Fill.undef] : [0, Fill.input];
      declareObject(this.#b, this.#setting.source, object, constant(64, low), size, Trait.sized | traits, fill);
    }
  }
}
