// Users' files, as text and as programs.
import { constants, createReadStream, openSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { definedOnly, targetOfOptions } from '../amdgpu/syntax/target.ts';
import { parseProgram, type Program } from '../compare/program.ts';
import { awaitInTime } from '../support/deadline.ts';
import { InputError } from '../support/errors.ts';
import { MAX_FILE_BYTES } from '../llvm/syntax/limits.ts';
import type { PassSpec } from './spec.ts';
import { underLayoutOption } from './toolchain/data-layout.ts';
import type { RunLine } from './guard/run-lines.ts';
import { gpuOfTriple } from '../llvm/triple.ts';

export const STANDARD_INPUT = '-';
const PROGRAM_FILE = /\.(?:ll|bc|mir)$/;

const BITCODE_MAGICS = ['4243c0de', 'dec0170b'];
const PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'this is a folder, not a file',
};

function withSystemErrors<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code ? new InputError(PROBLEMS[code] ?? message, { file }) : error;
  }
}

function statusOf(path: string): Stats {
  return withSystemErrors(path, () => statSync(path));
}

export function isFolder(path: string): boolean {
  return path !== STANDARD_INPUT && statusOf(path).isDirectory();
}

export function requireFolder(path: string): void {
  if (!isFolder(path)) throw new InputError('this is not a folder', { file: path });
}

/** The program files below a folder, in the order of their names. Links to folders are not followed. */
export function filesBelow(folder: string): string[] {
  return withSystemErrors(folder, () => readdirSync(folder, { withFileTypes: true }))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .filter(({ name }) => !name.startsWith('.'))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesBelow(path);
      return PROGRAM_FILE.test(entry.name) ? path : [];
    });
}

export function displayName(path: string): string {
  return path === STANDARD_INPUT ? '<stdin>' : path;
}

const tooLarge = (path: string): InputError =>
  new InputError(`the file is larger than ${MAX_FILE_BYTES >> 20} MB`, { file: displayName(path) });

/** A pipe has no size until it ends. */
async function readPipe(stream: NodeJS.ReadableStream, path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge(path);
    chunks.push(chunk as Buffer);
  }
  return Buffer.concat(chunks);
}

/** A read of a named pipe as a file would block one of Node's threads, and with it the end of the process. */
function openStream(path: string, status: Stats): Readable {
  if (!status.isFIFO()) return createReadStream(path);
  const fd = withSystemErrors(path, () => openSync(path, constants.O_RDONLY | constants.O_NONBLOCK));
  return new (process.getBuiltinModule('node:net').Socket)({ fd, writable: false });
}

export async function readBytes(path: string): Promise<Buffer> {
  const status = path === STANDARD_INPUT ? undefined : statusOf(path);
  if (status?.isFile() || status?.isDirectory()) {
    if (status.size > MAX_FILE_BYTES) throw tooLarge(path);
    return withSystemErrors(path, () => readFileSync(path));
  }
  const stream = status ? openStream(path, status) : process.stdin;
  return awaitInTime(readPipe(stream, path), () => stream.destroy());
}

export function decodeUtf8(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const lines = new TextDecoder().decode(bytes).split('\ufffd', 1)[0].split('\n');
    const position = { file, line: lines.length, column: lines.at(-1)!.length + 1 };
    throw new InputError('this is not UTF-8 text. Save the file as UTF-8, not as UTF-16 or Latin-1', position);
  }
}

/** Bitcode goes through the `llvm-dis` of the given LLVM. */
export async function decodeText(bytes: Buffer, file: string, llvm?: string): Promise<string> {
  if (!BITCODE_MAGICS.includes(bytes.toString('hex', 0, 4))) return decodeUtf8(bytes, file);
  const { disassemble } = await import('./toolchain/bitcode.ts');
  return disassemble(bytes, file, llvm);
}

export async function readText(path: string, llvm?: string): Promise<string> {
  return decodeText(await readBytes(path), displayName(path), llvm);
}

export async function readRunLines(text: string, llvm: string | undefined): Promise<RunLine[]> {
  return text.includes('RUN:') ? (await import('./guard/run-lines.ts')).runLinesOf(text, llvm) : [];
}

/** MIR runs on the target that `spec` names, if it names one. */
export async function programOf(
  text: string,
  file: string,
  { gpu, triple, llvm, toolOptions = [] }: PassSpec = {},
): Promise<Program> {
  const llvmVersion = /^\d+$/.test(llvm ?? '') ? Number(llvm) : undefined;
  const target = { ...targetOfOptions(toolOptions), ...definedOnly({ gpu: gpu ?? gpuOfTriple(triple), triple, llvmVersion }) };
  const source = underLayoutOption(text, toolOptions);
  try {
    return await parseProgram(source, file, target);
  } catch (error) {
    // What looks like a mistake may be syntax that is newer than refute.
    if (!(error instanceof InputError) || !(await (await import('./toolchain/accepts.ts')).newLlvmAccepts(source, llvm)))
      throw error;
    return parseProgram(source, file, target, { isValid: true });
  }
}

export async function readProgram(path: string, spec: PassSpec = {}): Promise<Program> {
  return programOf(await readText(path, spec.llvm), displayName(path), spec);
}
