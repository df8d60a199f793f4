// `refute opt`: runs the real `opt` for a lit test, and then checks what it does to the test's input.
import { statSync } from 'node:fs';
import { constants } from 'node:os';
import { InputError, Unsupported } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { readInvocation } from '../../passes/guard/invocation.ts';
import { findLlvm, toolPath } from '../../passes/toolchain/llvm.ts';
import { namingLeftOut, throughPass } from './passes.ts';
import { type CheckRecord, withoutInputs } from './record.ts';
import { checkPrepared, type CheckRequest } from './check.ts';
import { decodeText, displayName, programOf, readBytes, STANDARD_INPUT } from '../../passes/input-files.ts';

type Checking = Pick<CheckRequest, 'options' | 'strict'>;

/** lit has a limit of its own. */
const OPT_SECONDS = 3600;
const LOADS_PLUGIN = /^--?load(?:-pass-plugin)?(?:=|$)/;
const READS_NOTHING = /^--?(?:version|h|help.*|print-passes)$/;

/** A word may also be the value of the option before it, which an input never is when it looks like IR. */
function inputOf(words: readonly string[]): string | undefined {
  if (words.some((word) => READS_NOTHING.test(word))) return undefined;
  const files = words.filter(
    (word, index) =>
      !word.startsWith('-') && !/^--?o$/.test(words[index - 1]) && statSync(word, { throwIfNoEntry: false })?.isFile(),
  );
  const certain = files.find((file) => /^[^-]|=|^-S$/.test(words[words.indexOf(file) - 1] ?? '=') || /\.(?:ll|bc)$/.test(file));
  return certain ?? STANDARD_INPUT;
}

async function validate(
  path: string,
  bytes: Buffer,
  words: readonly string[],
  llvm: string,
  checking: Checking,
): Promise<CheckRecord[]> {
  const file = displayName(path);
  try {
    if (words.some((word) => LOADS_PLUGIN.test(word))) throw new Unsupported('a pass from a plugin');
    const others = words.filter((word) => word !== path);
    const { spec, leftOut } = await readInvocation('opt', others, llvm);
    const program = await programOf(await decodeText(bytes, file, llvm), file, spec);
    return await checkPrepared(namingLeftOut(await throughPass(path, program, { ...spec, llvm }), leftOut), checking);
  } catch (error) {
    if (!(error instanceof InputError || error instanceof Unsupported)) throw error;
    return [withoutInputs(file, '', error instanceof Unsupported ? 'unsupported' : 'error', error.message)];
  }
}

/** The output and the exit code are those of `opt`. Nothing is checked if it fails. */
export async function standInForOpt(
  words: readonly string[],
  llvmName: string | undefined,
  checking: Checking,
): Promise<{ code: number; records: CheckRecord[] }> {
  const llvm = await findLlvm(llvmName);
  const path = inputOf(words);
  const bytes = path === undefined ? undefined : await readBytes(path);
  const input = path === STANDARD_INPUT ? bytes : undefined;
  const { code, signal } = await runProcess(toolPath(llvm, 'opt'), words, { input, seconds: OPT_SECONDS, sharesOutput: true });
  if (code !== 0 || !bytes) return { code: code ?? 128 + constants.signals[signal!], records: [] };
  return { code, records: await validate(path!, bytes, words, llvm.name, checking) };
}
