// What the user has fixed of a kernel's launch.
import { InputError } from '../../support/errors.ts';

export interface FixedLaunch {
  /** Each has x, y and z. */
  readonly groupSize?: readonly number[];
  readonly groupId?: readonly number[];
  /** Numbers as they were written, by the name or the position of a parameter. */
  readonly arguments?: Readonly<Record<string, string | undefined>>;
}

function floatBits(value: number, isDouble: boolean): bigint {
  const view = new DataView(new ArrayBuffer(8));
  if (isDouble) view.setFloat64(0, value);
  else view.setFloat32(4, value);
  return view.getBigUint64(0);
}

/** The bits of an argument, if it is fixed. `type` is as LLVM writes it. */
export function fixedArgument(launch: FixedLaunch | undefined, name: string, position: number, type: string): bigint | undefined {
  const given = launch?.arguments;
  const key = given && [name, String(position)].find((candidate) => Object.hasOwn(given, candidate));
  const text = key && given[key];
  if (!text) return undefined;
  if ((type === 'float' || type === 'double') && !Number.isNaN(Number(text))) return floatBits(Number(text), type === 'double');
  const [, sign, digits] = /^(-?)(\d+|0x[\da-f]+)$/i.exec(text) ?? [];
  if (/^i\d+$/.test(type) && digits) return sign ? -BigInt(digits) : BigInt(digits);
  throw new InputError(`--argument ${key}=${text} does not fit a parameter of type ${type}`);
}

export function requireFixedParameters(launch: FixedLaunch | undefined, kernel: string, names: readonly string[]): void {
  const known = new Set(names.flatMap((name, position) => [name, String(position)]));
  const stray = Object.keys(launch?.arguments ?? {}).find((key) => !known.has(key));
  if (stray === undefined) return;
  throw new InputError(`--argument names ${stray}, which is no parameter of @${kernel}. Its parameters are ${names.join(', ')}`);
}
