import { InputError } from '../../support/errors.ts';
import { findLlvm, toolPath } from './llvm.ts';
import { runProcess } from '../../support/processes/process.ts';

export async function disassemble(bitcode: Uint8Array, file: string, llvmName?: string): Promise<string> {
  const llvm = await findLlvm(llvmName);
  const seconds = 10 + bitcode.length / 100_000;
  const { status, stdout, stderr } = await runProcess(toolPath(llvm, 'llvm-dis'), ['-o', '-'], { input: bitcode, seconds });
  if (status === 'succeeded') return stdout;
  const cause =
    stderr
      .trim()
      .split('\n')[0]
      .replace(/^.*?error: /, '') || status;
  throw new InputError(`llvm-dis ${llvm.release} cannot read this bitcode: ${cause}`, { file });
}
