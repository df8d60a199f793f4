// For tests that run code.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { definedFunctions } from '../../compare/program.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import type { Llvm } from '../toolchain/llvm.ts';
import { testWithLlvm } from '../toolchain/testing.ts';
import { testBatch } from './batch.ts';
import { Compiler } from './compiler.ts';
import { confine } from './confine.ts';
import { findTools } from './tools.ts';

export const testWithEmulators = (): ReturnType<typeof testWithLlvm> =>
  testWithLlvm({ tools: ['ld.lld'], programs: ['qemu-x86_64', 'qemu-aarch64', 'qemu-riscv64'] });

export interface Experiment {
  readonly triple: string;
  readonly toolOptions?: readonly string[];
  /** Changes the text that llc compiles, which stands in for a fault of llc. */
  readonly tamper?: (text: string) => string;
  readonly options?: CheckOptions;
}

/** The result of each function of the module, by its name. */
export async function resultsOf(llvm: Llvm, text: string, experiment: Experiment): Promise<Record<string, Result>> {
  const { triple, toolOptions, tamper = (same) => same, options = { inputs: 256 } } = experiment;
  class Tampering extends Compiler {
    override compile(printed: string, isBatch?: boolean): ReturnType<Compiler['compile']> {
      return super.compile(tamper(printed), isBatch);
    }
  }
  const compiler = new Tampering(llvm, { triple, toolOptions });
  const [module, target] = [parseModule(text, 'test.ll'), compiler.target!];
  const dataLayout = await compiler.dataLayout();
  const names = definedFunctions(module);
  const runnables = names.map((name) => confine(module, name, { dataLayout, triple }));
  const executions = await testBatch({ compiler, target, tools: findTools(llvm, target) }, runnables, options);
  return Object.fromEntries(
    executions.map(({ result, failure }, index) => {
      if (!result) throw new Error(failure!.message);
      return [names[index], result];
    }),
  );
}
