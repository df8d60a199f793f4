// How LLVM spells an intrinsic: `llvm.`, its name, and the types for which it is overloaded.
import { mangle } from '../module.ts';
import type { Type } from '../types.ts';

const PREFIX = /^llvm\.(experimental\.)?/;
const TYPE_SUFFIX = /\.(?:(?:nx)?v\d|[ifpa]\d|bf16|ppcf128|sl?_|isVoid)/g;

export const isIntrinsicName = (name: string): boolean => name.startsWith('llvm.');
export const isDebugIntrinsicName = (name: string): boolean => name.startsWith('llvm.dbg.');

/** The names that a row for it might have, the longest first: a name such as `amdgcn.mul.i24` seems to end in a type. */
export function demangle(mangled: string): string[] {
  const name = mangled.replace(PREFIX, '');
  return [name, ...[...name.matchAll(TYPE_SUFFIX)].map(({ index }) => name.slice(0, index)).reverse()];
}

export function mangledName(name: string, experimental: boolean | undefined, overloads: readonly Type[]): string {
  return [experimental ? 'llvm.experimental' : 'llvm', name, ...overloads.map(mangle)].join('.');
}
