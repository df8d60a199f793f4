// Programs in either language.
import type { MirModule, MirTarget } from '../amdgpu/mir.ts';
import { printMir, printMirFunction } from '../amdgpu/syntax/print.ts';
import { computeInTime } from '../support/deadline.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { parseModule, type ParseOptions } from '../llvm/syntax/parse.ts';
import { printFunction, printModule } from '../llvm/syntax/print.ts';
import { verifyModule } from '../llvm/verify/verify.ts';

/** What a pass reads and writes. */
export type Program = LlvmModule | MirModule;
export type Language = Program['language'];

export const EXTENSIONS: Readonly<Record<Language, string>> = { llvm: '.ll', mir: '.mir' };

function languageOf(text: string, file: string): Language {
  if (/\.(?:ll|bc|mir)$/.test(file)) return file.endsWith('.mir') ? 'mir' : 'llvm';
  return /^(?:---|body:\s*\||# Machine code for function)/m.test(text) ? 'mir' : 'llvm';
}

const sources = new WeakMap<Program, string>();

/** Parses and verifies. `target` is for MIR, whose reader is loaded only when it is needed. */
export async function parseProgram(text: string, file: string, target?: MirTarget, options?: ParseOptions): Promise<Program> {
  if (languageOf(text, file) === 'mir') {
    const { parseMir } = await import('../amdgpu/syntax/parse.ts');
    return computeInTime(() => parseMir(text, file, target));
  }
  const module = computeInTime(() => parseModule(text, file, options));
  computeInTime(() => verifyModule(module));
  sources.set(module, text);
  return module;
}

/** Printing drops debug information, so a module that has some keeps the text that a tool wrote. */
export function keepDebugText(module: LlvmModule, text: string): LlvmModule {
  if (text.includes('!DILocation(')) sources.set(module, text);
  return module;
}

export function printProgram(program: Program): string {
  return program.language === 'mir' ? printMir(program) : printModule(program);
}

/** The text that IR was parsed from, if it was. It has all that printing leaves out, and the user's line numbers. */
export function textOf(program: Program): string {
  return sources.get(program) ?? printProgram(program);
}

export function definedFunctions(program: Program): string[] {
  return [...program.functions.values()].filter(({ blocks }) => blocks.length > 0).map(({ name }) => name);
}

/** The unknown syntax that a function uses, if it does. */
export function unreadReason(program: Program, name: string): string | undefined {
  return program.language === 'llvm' ? program.functions.get(name)?.unread?.reason : undefined;
}

export function printFunctionOf(program: Program, name: string): string | undefined {
  if (!program.functions.has(name)) return undefined;
  return program.language === 'mir'
    ? printMirFunction(program.functions.get(name)!)
    : printFunction(program.functions.get(name)!);
}
