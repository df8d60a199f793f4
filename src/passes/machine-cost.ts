// Counts the machine instructions that `llc` makes of programs, for any target.
import { mergeModules, type MergedModule } from '../llvm/edit.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { printModule } from '../llvm/syntax/print.ts';
import type { Llvm } from './toolchain/llvm.ts';
import { runTool } from './toolchain/tool.ts';

export interface MachineCode {
  readonly assembly: string;
  readonly instructions: number;
}

const FUNCTION = /-- Begin function (.*)\n([^]*?)^.*-- End function/gm;
/** Directives start with a dot and labels are not indented. A PTX instruction can start with its predicate. */
const INSTRUCTION = /^[ \t]+(?:[a-zA-Z]|@!?%p).*/gm;
const LABEL = /^[.$\w]*BB\d+_\d+:/gm;
const LISTED = new RegExp(`${INSTRUCTION.source}|${LABEL.source}`, 'gm');

function codeOfMembers(assembly: string, { members, memberOf }: MergedModule): MachineCode[] {
  const bodies = members.map(() => '');
  for (const [, name, body] of assembly.matchAll(FUNCTION)) bodies[memberOf(name) ?? 0] += body;
  return bodies.map((body) => ({ assembly: `${body.match(LISTED)?.join('\n') ?? ''}\n`, instructions: body.match(INSTRUCTION)?.length ?? 0 }));
}

/** One entry for each module, which is undefined if `llc` cannot compile it. */
export async function machineCodeOf(
  llvm: Llvm, toolOptions: readonly string[], modules: readonly LlvmModule[],
): Promise<(MachineCode | undefined)[]> {
  const results = modules.map((): MachineCode | undefined => undefined);
  for (const merged of mergeModules(modules)) {
    const outcome = await runTool(llvm, 'llc', ['-asm-verbose', '-o', '-', ...toolOptions], printModule(merged.module));
    const codes: (MachineCode | undefined)[] = outcome.kind === 'done' ? codeOfMembers(outcome.stdout, merged) : [];
    if (outcome.kind !== 'done' && merged.members.length > 1) {
      const members = merged.members.map((member) => modules[member]);
      const middle = members.length >> 1;
      for (const half of [members.slice(0, middle), members.slice(middle)]) {
        codes.push(...await machineCodeOf(llvm, toolOptions, half));
      }
    }
    codes.forEach((code, position) => (results[merged.members[position]] = code));
  }
  return results;
}
