// The library. docs/library.md shows how to use it.
export { check, fuzz, type FuzzReport, type FuzzSettings, reduce } from './commands.ts';
export { type Finding } from '../findings/finding.ts';
export { type Statistics } from '../findings/statistics.ts';
export { type CheckOptions, type Counterexample, type Result, type Verdict } from '../compare/comparison.ts';
export { parseProgram, printProgram, type Program } from '../compare/program.ts';
export { InputError, Unsupported } from '../support/errors.ts';
export { llvmPrograms, mirPrograms, mutantsOf, type ProgramOptions, THEMES } from '../generate/arbitraries.ts';
export { constantBits, intConstant, valueOf } from '../llvm/edit.ts';
export { Flag, type Instruction, type LlvmFunction, type LlvmModule, type Operand } from '../llvm/ir.ts';
export { intType, type Type, widthOf } from '../llvm/types.ts';
export { Editor } from '../passes/editor.ts';
export { editing, functionPass, peepholePass } from '../passes/function-pass.ts';
export { type Pass, type PassOutcome } from '../passes/pass.ts';
export { REFERENCE_PASSES } from '../passes/reference/index.ts';
export { resolvePass } from '../passes/resolve.ts';
export { type PassSpec } from '../passes/spec.ts';
export { commandPass } from '../passes/toolchain/command.ts';
export { soundness } from './property.ts';
