// For tests that write machine code by hand.
import { parseMir } from '../amdgpu/syntax/parse.ts';
import type { MirModule, MirTarget } from '../amdgpu/mir.ts';

/** A function `f` whose lines are parted by semicolons or line breaks. */
export function machineCode(code: string, target: MirTarget, header = ''): MirModule {
  const lines = code
    .split(/[;\n]/)
    .map((line) => line.trim())
    .map((line) => (line.startsWith('bb.') ? `  ${line}` : `    ${line}`));
  return parseMir(`---\nname: f\n${header}\nbody: |\n  bb.0:\n${lines.join('\n')}\n...\n`, 'f.mir', target);
}
