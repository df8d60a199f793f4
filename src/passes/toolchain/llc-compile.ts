// `llc` from LLVM IR to final machine code.
import type { MirFunction, MirModule, MirTarget } from '../../amdgpu/mir.ts';
import { optionsOfTarget, targetOfIr } from '../../amdgpu/syntax/target.ts';
import { definedFunctions, textOf } from '../../check/program.ts';
import { mergeModules } from '../../llvm/edit/merge.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import type { Pass, PassOutcome } from '../pass.ts';
import { type Llc, runGrouped } from './llc-run.ts';
import type { ToolFailure } from './tool.ts';

/** Until this pass has run, the code holds pseudos that have no meaning of their own. */
const END_OF_SELECTION = 'finalize-isel';
/** The stage from the IR to that point. It includes llc's passes on IR, such as amdgpu-codegenprepare. */
const SELECTION = 'instruction-selection';

/** llc lays out the variables of a module together, and compiles a caller with knowledge of its callees. */
function canShareProcess(module: LlvmModule): boolean {
  return module.globals.size + module.aliases.size === 0 && [...module.functions.keys()].filter((name) => !name.startsWith('llvm.')).length === 1;
}

function machineCode(ir: LlvmModule, target: MirTarget, functions: ReadonlyMap<string, MirFunction>): MirModule {
  return { language: 'mir', file: ir.file, ...target, ir, functions };
}

export function compilingPass(llc: Llc): Pick<Pass, 'run' | 'stages'> {
  const targetOf = (module: LlvmModule): MirTarget => llc.targetFor(targetOfIr(module));

  async function compileOne(module: LlvmModule, lastPass?: string): Promise<MirModule | ToolFailure> {
    const target = targetOf(module);
    const functions = await llc.functions(target, [], textOf(module), lastPass);
    if (!(functions instanceof Map)) return functions;
    if (functions.size > 0 || definedFunctions(module).length === 0) return machineCode(module, target, functions);
    return { kind: 'rejected', message: 'with these options, llc stops before it has made machine code' };
  }

  async function attempt(modules: readonly LlvmModule[]): Promise<PassOutcome[] | ToolFailure> {
    if (modules.length === 1) {
      const after = await compileOne(modules[0]);
      return 'kind' in after ? after : [{ kind: 'changed', after }];
    }
    const target = targetOf(modules[0]);
    const outcomes: PassOutcome[] = [];
    for (const { module, members } of mergeModules(modules)) {
      const functions = await llc.functions(target, [], printModule(module));
      if (!(functions instanceof Map)) return functions;
      for (const [position, mergedName] of definedFunctions(module).entries()) {
        const [original, fn] = [modules[members[position]], functions.get(mergedName)];
        if (!fn) return { kind: 'rejected', message: 'llc wrote no machine code for a function' };
        const [name] = definedFunctions(original);
        outcomes[members[position]] = { kind: 'changed', after: machineCode(original, target, new Map([[name, { ...fn, name }]])) };
      }
    }
    return outcomes;
  }

  return {
    run: (programs) => runGrouped(
      programs as readonly LlvmModule[],
      (module) => (canShareProcess(module) && definedFunctions(module).length === 1 ? optionsOfTarget(targetOf(module)).join(' ') : Symbol()),
      attempt,
    ),

    async stages(program) {
      const module = program as LlvmModule;
      const selected = await compileOne(module, END_OF_SELECTION);
      if ('kind' in selected) return [];
      return [{ pass: SELECTION, before: module, after: selected }, ...await llc.stagesAfter(selected, [], textOf(module), END_OF_SELECTION)];
    },
  };
}
