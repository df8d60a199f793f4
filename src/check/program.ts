import type { LlvmModule } from '../llvm/ir.ts';

/** What a pass reads and writes. */
export type Program = LlvmModule;
export type Language = Program['language'];
