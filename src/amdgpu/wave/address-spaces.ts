// Where the address spaces of a GPU lie in the one flat space of the memory model.
import type { Builder } from '../../core/builder/builder.ts';
import type { Value } from '../../core/language/program.ts';
import { aperture } from '../../model/memory/addresses.ts';
import type { MirInstruction } from '../mir.ts';

export const Space = { flat: 0, global: 1, lds: 3, constant: 4, private: 5, constant32: 6, fatPointer: 7, buffer: 8 } as const;

export const APERTURES = { lds: aperture(Space.lds, 32), private: aperture(Space.private, 32) };

export function isInAperture(b: Builder, address: Value, space: keyof typeof APERTURES): Value {
  return b.eq(b.lshr(address, 32), APERTURES[space] >> 32n);
}

/** Whether it claims that nothing writes the memory that it loads. */
export function isInvariant({ memory: [operand] }: MirInstruction): boolean {
  if (!operand || operand.store) return false;
  return operand.space === Space.constant || operand.space === Space.constant32 || /\binvariant\b/.test(operand.text);
}

/** The low end of private memory holds the function's own frame, and the low end of LDS a kernel's own variables. */
export const OWN_BYTES = 1 << 17;

/** Read-only memory that the runtime fills, each part at a fixed address above all other objects. */
export const SEGMENTS_START = 0x7000_0000_0000n;
export const SEGMENTS_SIZE = 1 << 20;
export const SEGMENT_OFFSETS = { dispatch: 0x100, queue: 0x200, globalOffsets: 0x1000, kernelArguments: 0x8000, code: 0x80000 };
