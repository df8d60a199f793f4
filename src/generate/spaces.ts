import type { Language } from '../compare/program.ts';
import type { ProgramSpace } from './space.ts';

export async function loadSpace(language: Language): Promise<ProgramSpace> {
  return language === 'mir' ? (await import('./mir/space.ts')).MIR_SPACE : (await import('./llvm/space.ts')).LLVM_SPACE;
}
