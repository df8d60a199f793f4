// What one release of LLVM has to be told differently from another: float literals, some attributes, and AMDGPU triples.
import { LATEST_SYNTAX_SINCE, NEW_SYNTAX_SINCE } from '../../llvm/releases.ts';
import { respell } from '../../llvm/syntax/respell.ts';
import { gpuOfTriple, portableTriple } from '../../llvm/triple.ts';

const OWN_TRIPLE = /(?<=^[ \t]*target\s+triple\s*=\s*")amdgpu[^"\n]*/m;
const TRIPLE_OPTION = /^--?(?:mtriple|march)(?:=|$)/;
const OLD_LITERAL = /\b0x[HRKLM]?[\dA-Fa-f]+(?![\w.])/;
const EMBEDDED_IR = /(?<=^--- \|.*\n)[^]*?(?=^(?:\.\.\.|---))/m;

export interface ToolInput {
  readonly options: readonly string[];
  readonly text: string;
}

/** For a release that knows only `amdgcn`, the GPU that a triple names becomes `-mcpu`. */
export function withKnownTriples(release: number, { options, text }: ToolInput): ToolInput {
  if (release >= NEW_SYNTAX_SINCE) return { options, text };
  let triple = text.includes('"amdgpu') ? OWN_TRIPLE.exec(text)?.[0] : undefined;
  const portableText = triple === undefined ? text : text.replace(OWN_TRIPLE, portableTriple);
  const portable = options.map((option, index) => {
    const isValue = /^--?(?:mtriple|march)$/.test(options[index - 1] ?? '');
    if (!isValue && !TRIPLE_OPTION.test(option)) return option;
    const value = option.replace(TRIPLE_OPTION, '');
    triple = value;
    return option.slice(0, option.length - value.length) + portableTriple(value);
  });
  const gpu = options.some((option) => /^--?mcpu\b/.test(option)) ? undefined : gpuOfTriple(triple);
  return { options: gpu === undefined ? portable : [...portable, `-mcpu=${gpu}`], text: portableText };
}

/** IR, or MIR with IR in it, in the release's own spelling. */
export function spelledForRelease(release: number, text: string): string {
  if (release >= LATEST_SYNTAX_SINCE && !OLD_LITERAL.test(text)) return text;
  return /^---/m.test(text) ? text.replace(EMBEDDED_IR, (ir) => respell(ir, release)) : respell(text, release);
}
