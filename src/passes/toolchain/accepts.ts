// Asks an LLVM that is newer than refute's reader whether a text is valid.
import { NEW_SYNTAX_SINCE } from '../../llvm/releases.ts';
import { InputError } from '../../support/errors.ts';
import { findLlvm } from './llvm.ts';
import { runTool } from './tool.ts';

/** False without such an LLVM: refute knows all the syntax of older ones. `name` is what `--llvm` takes. */
export async function newLlvmAccepts(text: string, name: string | undefined): Promise<boolean> {
  try {
    const llvm = await findLlvm(name);
    return llvm.version >= NEW_SYNTAX_SINCE && (await runTool(llvm, 'opt', ['-disable-output'], text)).kind === 'done';
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
