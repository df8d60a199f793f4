// `llc` from LLVM IR to final machine code.
import type { MirModule, MirTarget } from '../../amdgpu/mir.ts';
import { optionsOfTarget, targetOfIr } from '../../amdgpu/syntax/target.ts';
import { definedFunctions, textOf } from '../../compare/program.ts';
import { mergeModules } from '../../llvm/edit/merge.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import type { Pass, PassOutcome } from '../pass.ts';
import type { BatchFailure } from './batch.ts';
import { runGrouped, suspectOf } from './llc-batch.ts';
import type { Llc } from './llc-run.ts';
import type { ToolFailure } from './tool.ts';

/** Until this pass has run, the code holds pseudos that have no meaning of their own. */
const END_OF_SELECTION = 'finalize-isel';
/** The stage from the IR to that point. It includes llc's passes on IR, such as amdgpu-codegenprepare. */
const SELECTION = 'instruction-selection';

/** llc lays out the variables of a module together, and compiles a caller with knowledge of its callees. */
function canShareProcess(module: LlvmModule): boolean {
  return (
    module.globals.size + module.aliases.size === 0 &&
    [...module.functions.keys()].filter((name) => !name.startsWith('llvm.')).length === 1
  );
}

export function compilingPass(llc: Llc): Pick<Pass, 'run' | 'stages' | 'assemblyOf'> {
  const targetOf = (module: LlvmModule): MirTarget => llc.targetFor(targetOfIr(module));

  function machineCode(ir: LlvmModule, target: MirTarget, functions: MirModule['functions'], lastPass?: string): MirModule {
    return { language: 'mir', file: ir.file, ...target, ir, functions, passes: llc.lastPasses(lastPass) };
  }

  /** Also gives the text that llc took, since text that was pasted from somewhere may need to be printed afresh. */
  async function compileOne(
    module: LlvmModule,
    lastPass?: string,
    text = textOf(module),
  ): Promise<[MirModule, string] | ToolFailure> {
    const target = targetOf(module);
    const functions = await llc.functions(target, [], text, lastPass);
    if (!(functions instanceof Map)) {
      const printed = functions.kind === 'rejected' ? printModule(module) : text;
      const second = printed === text ? functions : await compileOne(module, lastPass, printed);
      return Array.isArray(second) || second.kind !== 'rejected' ? second : functions;
    }
    if (functions.size > 0 || definedFunctions(module).length === 0)
      return [machineCode(module, target, functions, lastPass), text];
    return { kind: 'rejected', message: 'with these options, llc stops before it has made machine code' };
  }

  async function attempt(modules: readonly LlvmModule[]): Promise<PassOutcome[] | BatchFailure> {
    if (modules.length === 1) {
      const compiled = await compileOne(modules[0]);
      return Array.isArray(compiled) ? [{ kind: 'changed', after: compiled[0] }] : compiled;
    }
    const target = targetOf(modules[0]);
    const outcomes: PassOutcome[] = [];
    for (const { module, members } of mergeModules(modules)) {
      const functions = await llc.functions(target, [], printModule(module));
      const names = definedFunctions(module);
      if (!(functions instanceof Map)) return { ...functions, suspect: members[suspectOf(functions, names) ?? -1] };
      for (const [position, mergedName] of names.entries()) {
        const [original, fn] = [modules[members[position]], functions.get(mergedName)];
        if (!fn) return { kind: 'rejected', message: 'llc wrote no machine code for a function' };
        const [name] = definedFunctions(original);
        outcomes[members[position]] = {
          kind: 'changed',
          after: machineCode(original, target, new Map([[name, { ...fn, name }]])),
        };
      }
    }
    return outcomes;
  }

  return {
    run: (programs) =>
      runGrouped(
        programs as readonly LlvmModule[],
        (module) =>
          canShareProcess(module) && definedFunctions(module).length === 1
            ? optionsOfTarget(targetOf(module)).join(' ')
            : Symbol(),
        attempt,
      ),

    assemblyOf: (program, name) => llc.assembly(targetOf(program as LlvmModule), textOf(program), name),

    async stages(program) {
      const module = program as LlvmModule;
      const compiled = await compileOne(module, END_OF_SELECTION);
      if (!Array.isArray(compiled)) return [];
      const [selected, text] = compiled;
      return [
        { pass: SELECTION, before: module, after: selected },
        ...(await llc.stagesAfter(selected, [], text, END_OF_SELECTION)),
      ];
    },
  };
}
