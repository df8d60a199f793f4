// The names of C++ and Rust symbols as their authors wrote them, from LLVM's own llvm-cxxfilt.
import { OutOfTime } from '../../support/deadline.ts';
import { InputError } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { findLlvm, findTool } from './llvm.ts';

export const isMangled = (symbol: string): boolean => /^_[ZR][\w$.]+$/.test(symbol);

const RUST_HASH = /::h[\da-f]{16}(?= \(|$)/;
const RUST_ESCAPES: Readonly<Record<string, string>> = { SP: '@', BP: '*', RF: '&', LT: '<', GT: '>', LP: '(', RP: ')', C: ',' };

/** Rust's older scheme poses as C++, so the tool leaves its hash and its escapes in. */
function withoutRustEscapes(name: string): string {
  if (!RUST_HASH.test(name)) return name;
  return name
    .replace(RUST_HASH, '')
    .replace(/(^|::)_(?=\$)/g, '$1')
    .replaceAll('..', '::')
    .replace(/\$(?:u([\da-f]{2,5})|([A-Z]+))\$/g, (escape, code?: string, word?: string) =>
      code === undefined ? (RUST_ESCAPES[word!] ?? escape) : String.fromCodePoint(parseInt(code, 16)),
    );
}

/** Names are a help and no more, so without the tool, or the time to run it, there are none. */
export async function demangle(symbols: Iterable<string>, llvm?: string): Promise<Map<string, string>> {
  const mangled = [...new Set(symbols)].filter(isMangled);
  if (mangled.length === 0) return new Map();
  try {
    const tool = findTool(await findLlvm(llvm), 'llvm-cxxfilt');
    if (tool === undefined) return new Map();
    const { stdout } = await runProcess(tool, ['--no-strip-underscore'], { input: `${mangled.join('\n')}\n`, seconds: 20 });
    const names = stdout.split('\n');
    const pairs = mangled.map((symbol, index) => [symbol, withoutRustEscapes(names[index] || symbol)] as const);
    return new Map(pairs.filter(([symbol, name]) => name !== symbol));
  } catch (error) {
    if (error instanceof InputError || error instanceof OutOfTime) return new Map();
    throw error;
  }
}
