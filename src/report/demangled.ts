// Adds to results and findings the demangled names of the symbols that they show.
import type { Counterexample } from '../compare/comparison.ts';
import { demangle } from '../passes/toolchain/demangle.ts';

export interface Demangled {
  /** By symbol, without the `@`. */
  readonly demangled?: Readonly<Record<string, string>>;
}

interface Shown {
  readonly function?: string;
  readonly target?: string;
  readonly before?: string;
  readonly counterexample?: Counterexample;
}

const SYMBOL = /@"?(_[ZR][\w$.]+)/g;

function symbolsIn({ function: name, target, before = '', counterexample }: Shown): string[] {
  const names = [name ?? '', target ?? ''];
  if (!counterexample && !before) return names;
  const lines = counterexample ? [counterexample.input, counterexample.source, counterexample.target].flat() : [];
  const texts = [counterexample?.omitted ? '' : before, ...lines.flatMap(({ label, text }) => [label, text])];
  return [...names, ...texts.flatMap((text) => Array.from(text.matchAll(SYMBOL), ([, symbol]) => symbol))];
}

export async function withDemangled<T extends Shown>(records: readonly T[], llvm?: string): Promise<readonly (T & Demangled)[]> {
  const symbols = records.map(symbolsIn);
  const names = await demangle(symbols.flat(), llvm);
  if (names.size === 0) return records;
  return records.map((record, index) => {
    const own = symbols[index].filter((symbol) => names.has(symbol)).map((symbol) => [symbol, names.get(symbol)]);
    return own.length > 0 ? { ...record, demangled: Object.fromEntries(own) } : record;
  });
}
