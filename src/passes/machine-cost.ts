// Counts the machine instructions that `llc` makes of programs, for any target.
import { InputError } from '../support/errors.ts';
import { mergeModules, type MergedModule } from '../llvm/edit.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { printModule } from '../llvm/syntax/print.ts';
import type { Llvm } from './toolchain/llvm.ts';
import { runTool } from './toolchain/tool.ts';

export interface MachineCode {
  /** Without copies between registers, which mostly follow from the calling convention. */
  readonly count: number;
  /** Instructions and labels only, without comments and the numbers that depend on the rest of the batch. */
  readonly assembly: string;
}

const FUNCTION = /-- Begin function (.*)\n([^]*?)^.*-- End function/gm;
/** Directives start with a dot, and labels are not indented. A PTX instruction can start with its predicate. */
const INSTRUCTION = /^[ \t]+(?:[a-zA-Z]|@!?%p)/;
const COPY =
  /^ (?:mov[bwlq]?|v?mov(?:[au]p[sd]|dq[au])|mv|move|[sv]_mov_b\w+)(?:,? [%$]?[a-z]+(?:\w*(?:\.\w+)?|\[\d+:\d+\])){2}$/;
const LABEL = /^[.$\w]*BB\d+_\d+:/;

function codeOfMembers(output: string, { members, memberOf }: MergedModule): MachineCode[] {
  const bodies = members.map(() => '');
  for (const [, name, body] of output.matchAll(FUNCTION)) bodies[memberOf(name) ?? -1] += body;
  return bodies.map((body) => {
    const lines = body.split('\n').filter((line) => INSTRUCTION.test(line) || LABEL.test(line));
    const assembly = lines
      .join('\n')
      .replace(/[ \t]+(?:\/\/|[#;@]) .*|\bm\d+\$|(?<=BB|CPI|JTI)\d+(?=_)/g, '')
      .replace(/[ \t]+/g, ' ');
    return { count: assembly.split('\n').filter((line) => INSTRUCTION.test(line) && !COPY.test(line)).length, assembly };
  });
}

/** One entry for each module: its code, or why `llc` made none. */
export async function machineCodeOf(
  llvm: Llvm,
  toolOptions: readonly string[],
  modules: readonly LlvmModule[],
): Promise<(MachineCode | string)[]> {
  const attempt = async (merged: MergedModule): Promise<(MachineCode | string)[]> => {
    const outcome = await runTool(llvm, 'llc', ['-asm-verbose', '-o', '-', ...toolOptions], printModule(merged.module));
    const log = outcome.kind === 'done' ? outcome.stderr : (outcome.log ?? '');
    const unknown = /'.*' is not a recognized processor for this target/.exec(log)?.[0];
    if (unknown) throw new InputError(`llc ${llvm.release}: ${unknown}`);
    if (outcome.kind === 'done') return codeOfMembers(outcome.stdout, merged);
    const cause = /LLVM ERROR: [^:\n]*/.exec(log)?.[0] ?? outcome.message.split('\n')[0];
    if (merged.members.length === 1) return [`llc ${llvm.version} ${outcome.kind}: ${cause}`];
    const members = merged.members.map((member) => modules[member]);
    const middle = members.length >> 1;
    const first = await machineCodeOf(llvm, toolOptions, members.slice(0, middle));
    return [...first, ...(await machineCodeOf(llvm, toolOptions, members.slice(middle)))];
  };
  const results: (MachineCode | string)[] = [];
  for (const merged of mergeModules(modules)) {
    for (const [position, code] of (await attempt(merged)).entries()) results[merged.members[position]] = code;
  }
  return results;
}
