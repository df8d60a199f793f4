// The passes that llc runs on IR before it selects instructions, from its own dumps.
import { parseProgram } from '../../compare/program.ts';
import { sameModule } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import { InputError } from '../../support/errors.ts';
import type { Stage } from '../pass.ts';
import type { Compiler } from './compiler.ts';

export interface Pipeline {
  readonly stages: readonly Stage[];
  /** The name that `-stop-after` takes, by the description that llc prints. Machine passes are among them. */
  readonly names: ReadonlyMap<string, string>;
}

/** A dump of machine code has `#` before it. */
const BANNER = /^(# |; )?\*\*\* IR Dump After (.*?)(?: \(([\w-]+)\))? \*\*\*.*\n/m;

async function moduleIn(text: string): Promise<LlvmModule | undefined> {
  try {
    return (await parseProgram(text, '<output of llc>')) as LlvmModule;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** `module` has llc's own layout. A dump that cannot be read ends the stages, so that none is blamed for its neighbour. */
export async function pipelineOf(compiler: Compiler, module: LlvmModule): Promise<Pipeline> {
  const outcome = await compiler.run(printModule(module), '-print-after-all', '-print-module-scope', '-filetype=null');
  const [, ...parts] = (outcome.kind === 'done' ? outcome.stderr : (outcome.log ?? '')).split(BANNER);
  const [stages, names] = [[] as Stage[], new Map<string, string>()];
  let [before, lastText]: [LlvmModule | undefined, string] = [module, ''];
  while (parts.length > 0) {
    const [mark, description, pass = description, text] = parts.splice(0, 4);
    names.set(description, pass);
    if (!before || mark === '# ' || text === lastText) continue;
    lastText = text;
    const after = await moduleIn(text);
    // llc may write the triple in full.
    if (after && !sameModule(before, { ...after, triple: before.triple }))
      stages.push({ pass, before, after, perFunction: true });
    before = after;
  }
  return { stages, names };
}
