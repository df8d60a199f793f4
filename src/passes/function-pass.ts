// Turns a rewrite of one function into a pass.
import { InputError, Unsupported } from '../support/errors.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../llvm/ir.ts';
import { printModule } from '../llvm/syntax/print.ts';
import { verifyFunction } from '../llvm/verify/verify.ts';
import { Editor } from './editor.ts';
import type { Pass, PassOutcome } from './pass.ts';

/** Returns a changed copy, or `fn` or nothing to leave it as it is. It must not change `fn` itself. */
export type FunctionRewrite = (fn: LlvmFunction, module: LlvmModule) => LlvmFunction | undefined;

/** A rewrite that throws has crashed, and one whose result fails the verifier has made invalid output. */
export function functionPass(name: string, rewrite: FunctionRewrite): Pass {
  return {
    name,
    accepts: 'llvm',
    isPerFunction: async () => true,
    options: ['--pass', name],
    run: async (programs) => programs.map((program) => runOn(program as LlvmModule, rewrite)),
  };
}

/** A rewrite that records its changes in an editor. */
export function editing(edit: (editor: Editor) => void): FunctionRewrite {
  return (fn, module) => {
    const editor = new Editor(fn, module);
    edit(editor);
    return editor.finish();
  };
}

/** `replace` sees each instruction once, and may return a value to use in its place, made with `editor.emit`. */
export function peepholePass(name: string, replace: (instruction: Instruction, editor: Editor) => Operand | undefined): Pass {
  return functionPass(
    name,
    editing((editor) => {
      editor.visit((instruction) => {
        const value = replace(instruction, editor);
        if (value) editor.replaceUses(instruction, value);
      });
    }),
  );
}

function runOn(module: LlvmModule, rewrite: FunctionRewrite): PassOutcome {
  const changed: LlvmFunction[] = [];
  try {
    for (const fn of module.functions.values()) {
      const result = fn.blocks.length > 0 ? rewrite(fn, module) : undefined;
      if (result && result !== fn) changed.push(result);
    }
  } catch (error) {
    return {
      kind: error instanceof Unsupported ? 'rejected' : 'crashed',
      message: error instanceof Error ? error.message : String(error),
    };
  }
  if (changed.length === 0) return { kind: 'unchanged' };
  const after = { ...module, functions: new Map([...module.functions, ...changed.map((fn) => [fn.name, fn] as const)]) };
  try {
    for (const fn of changed) verifyFunction(fn, after);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { kind: 'invalid', message: error.problem, output: printIfPossible(after) };
  }
  return { kind: 'changed', after };
}

/** An instruction that lacks an operand has no text. */
function printIfPossible(module: LlvmModule): string | undefined {
  try {
    return printModule(module);
  } catch {
    return undefined;
  }
}
