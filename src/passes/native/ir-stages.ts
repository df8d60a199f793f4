// The passes that llc runs on IR before it selects instructions, from its own dumps.
import { parseProgram } from '../../compare/program.ts';
import { referencesOf } from '../../llvm/analysis/symbol-graph.ts';
import { sameModule } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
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

/** What these make is right only for the target's own exceptions and memory model, or for its lack of them. */
const TARGET_BOUND = /^(?:lower-?invoke|lower-?atomic|atomic-expand)$/;

async function moduleIn(text: string): Promise<LlvmModule | undefined> {
  try {
    return (await parseProgram(text, '<output of llc>')) as LlvmModule;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * Whether a pass has handed work to the runtime, as one does that turns `resume` into a call of `_Unwind_Resume` or reads the stack
 * protector's guard. What such a symbol does is agreed outside the IR.
 */
function bringsInRuntime(before: LlvmModule, after: LlvmModule): boolean {
  const isOfRuntime = (name: string): boolean => {
    const fn = after.functions.get(name);
    return fn ? calleeKind(fn) !== 'computed' : !after.globals.get(name)?.constant;
  };
  return [...after.functions.values()].some((fn) => {
    const earlier = before.functions.get(fn.name);
    const known = new Set(earlier && referencesOf(earlier));
    return fn.blocks.length > 0 && referencesOf(fn).some((name) => !known.has(name) && isOfRuntime(name));
  });
}

/** Without the dumps of machine code, which take llc the longest. */
export async function stagesOf(compiler: Compiler, module: LlvmModule): Promise<readonly Stage[]> {
  const stops = compiler.valueOf(/^stop-(?:before|after)$/) !== undefined;
  return (await pipelineOf(stops ? compiler : compiler.with('-stop-before=finalize-isel'), module)).stages;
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
    const isChanged = after && !sameModule(before, { ...after, triple: before.triple });
    if (isChanged && !TARGET_BOUND.test(pass) && !bringsInRuntime(before, after))
      stages.push({ pass, before, after, perFunction: true });
    before = after;
  }
  return { stages, names };
}
