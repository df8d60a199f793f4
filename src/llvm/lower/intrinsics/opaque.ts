// Target intrinsics that the optimiser knows only by their attributes, so that they can be treated as unknown calls.
import type { Attribute } from '../../ir.ts';

const AMDGPU = [
  /s\.(barrier|wait|sleep|setprio|sendmsg|sethalt|nop|[dl]cache|[a-z]+perflevel|setreg|mem(real)?time|ttracedata)/,
  /(wave|sched|sched\.group)\.barrier|iglp\.opt/,
  /mfma\.(?!scale)|smfmac\.|swmmac\.|wmma\.(?!scale|f32\.16x16x128\.f8f6f4)/,
  /ds\.(swizzle|permute|append|consume|ordered|gws|read\.tr)|mov\.dpp|writelane|buffer\.wb[il]|interp\./,
];
const NVPTX = [/bar(rier)?\d?\b|membar\.|fence\.|shfl\.|vote\.|match\.|redux\.|activemask|w?mma\.|ldmatrix\.|cp\.async\./];
const OTHERS = [/read(cycle|steady)counter|x86\.(rdtscp?|sse2?\.[lms]fence|sse2\.pause)$/];

const among = (prefix: string, patterns: readonly RegExp[]): string =>
  `${prefix}(${patterns.map(({ source }) => source).join('|')})`;

/** LLVM narrows these to the components that matter, so they are compared as leniently as calls to the C library. */
export function isTextureWrite(name: string): boolean {
  return /^llvm\.amdgcn\.(image|(raw|struct)(\.ptr)?\.t?buffer)\.(store|atomic)\./.test(name);
}

const WITHOUT_EFFECTS =
  /^llvm\.(amdgcn\.(mfma|smfmac|swmmac|wmma|ds\.swizzle|ds\.permute|mov\.dpp|writelane|interp)|nvvm\.mma)\b/;

/** What LLVM knows of an opaque intrinsic, although a declaration need not say it. */
export function impliedAttributes(name: string): Attribute[] {
  if (!isOpaqueIntrinsic(name)) return [];
  return ['nounwind', 'willreturn', ...(WITHOUT_EFFECTS.test(name) ? ['readnone'] : [])].map((attribute) => ({
    name: attribute,
  }));
}

let opaque: RegExp | undefined;

export function isOpaqueIntrinsic(name: string): boolean {
  opaque ??= new RegExp(`^llvm\\.(${among('amdgcn\\.', AMDGPU)}|${among('nvvm\\.', NVPTX)}|${among('', OTHERS)})`);
  return opaque.test(name) || isTextureWrite(name);
}
