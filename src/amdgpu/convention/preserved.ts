// Which registers a function hands back as it got them. The inactive lanes of every VGPR come on top.
import type { Machine } from '../machine.ts';

/** The conventions of functions that are called and return. */
export const CALLABLE = new Set([undefined, 'ccc', 'fastcc', 'coldcc', 'amdgpu_gfx']);

export const SCALARS = Array.from({ length: 106 }, (_, number) => `$sgpr${number}`);

/** From this release on, every other group of eight scalar registers is free for the callee, as with vector registers. */
const FIRST_WITH_STRIPED_SCALARS = 21;
const GFX90A_AND_LATER = /^gfx9(0a|4\d|5\d)$/;

const isInOddGroup = (number: number): boolean => (number >> 3) % 2 === 1;

/** Up to gfx8, M0 has the size of LDS. With this bit, it sets no limit. */
export const ALL_OF_LDS = 0x10000;
export const limitsLdsByM0 = ({ gpu }: Machine): boolean => gpu.generation <= 8;

/**
 * It is `doubtful` where that depends on the release of LLVM, and the release is not known. So is M0 as the size of LDS: the
 * convention keeps it and llc's callers rely on that, but its callees do not restore it.
 */
export type Keeping = 'kept' | 'doubtful' | 'clobbered';

function keepingOfScalar({ module, stackScale }: Machine, convention: string | undefined, number: number): Keeping {
  const hasScratchDescriptor = stackScale > 1;
  if (number < 4) return hasScratchDescriptor ? 'kept' : 'clobbered';
  // A call overwrites these with its return address.
  if (number === 30 || number === 31) return 'clobbered';
  if (number === 32 || number === 33) return 'kept';
  if (convention === 'amdgpu_gfx' && module.llvmVersion !== 13) return number < 30 || number >= 64 ? 'kept' : 'clobbered';
  if (number < 30) return 'clobbered';
  if (number >= 96 || !isInOddGroup(number)) return 'kept';
  if (module.llvmVersion === undefined) return 'doubtful';
  return module.llvmVersion < FIRST_WITH_STRIPED_SCALARS ? 'kept' : 'clobbered';
}

/** `name` is that of 32 bits. `machine` is the caller or the callee, and `convention` the callee's. */
export function keepingOf(machine: Machine, convention: string | undefined, name: string): Keeping {
  const [, family, digits] = /^\$([sva])gpr(\d+)$/.exec(name) ?? [];
  const number = Number(digits);
  if (family === 's') return keepingOfScalar(machine, convention, number);
  if (family === 'v') return number >= 40 && isInOddGroup(number) ? 'kept' : 'clobbered';
  if (family === 'a') return number >= 32 && GFX90A_AND_LATER.test(machine.gpu.name) ? 'kept' : 'clobbered';
  if (name === '$m0' && limitsLdsByM0(machine)) return 'doubtful';
  return /^\$(vcc|scc|m0|sgpr_null)/.test(name) ? 'clobbered' : 'kept';
}
