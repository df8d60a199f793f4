// Named inputs. A shape only guides the search: a proof covers every value, and zero should be the plainest one.
import type { Builder } from '../../core/builder/builder.ts';
import type { FloatFormat } from '../../core/float/formats.ts';
import type { Port, Value } from '../../core/language/program.ts';
import type { Setting } from '../setting.ts';

export type Shape =
  /** Boundaries, powers of two, the programs' constants, earlier inputs and their neighbours. */
  | { readonly kind: 'integer' }
  | { readonly kind: 'float'; readonly format: FloatFormat }
  /** Uniform, but zero except in one draw of `oneIn`, a power of two. For a one-bit port, 1 in those draws. */
  | { readonly kind: 'rare'; readonly oneIn: number }
  | { readonly kind: 'uniform' }
  /** A distance in bytes: mostly small and aligned. */
  | { readonly kind: 'offset' }
  /** A size, a stride or a count, as a kernel is given. Those of one trial are often equal. */
  | { readonly kind: 'extent' }
  /** What a nondeterministic operation picks: in many trials, zero everywhere. */
  | { readonly kind: 'choice' };

export const INTEGER: Shape = { kind: 'integer' };
export const UNIFORM: Shape = { kind: 'uniform' };
export const OFFSET: Shape = { kind: 'offset' };
export const rare = (oneIn: number): Shape => ({ kind: 'rare', oneIn });

export interface InputPort extends Port {
  readonly shape: Shape;
}

/** Only a cache: the builder compares ports by identity, so equal ones are made once. */
const portsByName = new Map<string, InputPort[]>();

function sameShape(a: Shape, b: Shape): boolean {
  if (a.kind === 'float' && b.kind === 'float') return a.format === b.format;
  return a.kind === 'rare' && b.kind === 'rare' ? a.oneIn === b.oneIn : a.kind === b.kind;
}

function shapeName(shape: Shape): string {
  if (shape.kind === 'float') return shape.format.name;
  return shape.kind === 'rare' ? `rare${shape.oneIn}` : shape.kind;
}

/** Ports are kept for good, so name them by position (`argument 2`) and never after a user's value. */
export function inputPort(name: string, width: number, shape: Shape): InputPort {
  let namesakes = portsByName.get(name);
  if (!namesakes) {
    namesakes = [];
    portsByName.set(name, namesakes);
  }
  for (const port of namesakes) if (port.width === width && sameShape(port.shape, shape)) return port;
  const port = { name: `${name}:${shapeName(shape)}:${width}`, width, shape };
  namesakes.push(port);
  return port;
}

/**
 * An input of any width. With keys, it may be read anywhere and gives the same value for the same keys. Without, read
 * it once, before either side runs, because later draws are related to earlier ones.
 */
export function input(b: Builder, setting: Setting, name: string, width: number, shape: Shape, ...keys: Value[]): Value {
  if (width <= 64) return setting.inputs.read(b, inputPort(name, width, shape), keys[0], keys[1]);
  const parts: InputPort[] = [];
  for (let low = 0; low < width; low += 64) parts.push(inputPort(`${name}@${low}/${width}`, Math.min(64, width - low), shape));
  return setting.inputs.readWide(b, parts, keys[0], keys[1]);
}
