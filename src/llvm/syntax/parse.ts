// Reads the text of LLVM 13 and later. The result still has to pass the verifier.
import { InputError } from '../../support/errors.ts';
import type { LlvmModule } from '../ir.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { explainFailure, onlyCodeBlock } from './pasted.ts';
import { readAroundUnknown } from './read-around.ts';
import { readModule } from './read-module.ts';
import { Reader } from './reader.ts';

export interface ParseOptions {
  /** An LLVM wrote or accepted the text, so what cannot be read in it is new, and no mistake. */
  readonly isValid?: boolean;
}

/** Throws an `InputError` that has the line, the column and the cause. What uses unknown syntax is marked `unread`. */
export function parseModule(text: string, file: string, options: ParseOptions = {}): LlvmModule {
  if (text.length > MAX_FILE_BYTES)
    throw new InputError(`the file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`, { file });
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  try {
    return readModule(new Reader(lines, file));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const block = onlyCodeBlock(lines);
    if (block !== undefined) return parseModule(block, file, options);
    const explained = explainFailure(error, lines);
    const module = explained === error || options.isValid ? readAroundUnknown(lines, file, options.isValid ?? false) : undefined;
    if (!module) throw explained;
    return module;
  }
}
