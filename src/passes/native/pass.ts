// llc for a processor, as a pass whose code is tested by running it.
import type { CheckOptions } from '../../compare/comparison.ts';
import type { Runnable } from '../../compare/native/pair.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import { printProgram } from '../../compare/program.ts';
import { decide } from '../../decide/decide.ts';
import { declaration, extractFunction, signatureOf, withFunctions } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { computeInTime } from '../../support/deadline.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Backend, Blame, Execution, FunctionIn, Pass, PassOutcome, Unrunnable, WrongStage } from '../pass.ts';
import { GENERIC_CPU, optionsOf, type PassSpec } from '../spec.ts';
import type { Llvm } from '../toolchain/llvm.ts';
import { type Bench, testBatch, unsupported } from './batch.ts';
import { blame, forPassOnIr, isMiscompile, usesGlobalIsel } from './blame.ts';
import { Compiler } from './compiler.ts';
import { confine } from './confine.ts';
import { unrunnableUnder } from './emulator-faults.ts';
import { featureSetsFor } from './features.ts';
import { stagesOf } from './ir-stages.ts';
import { withoutInitialContents } from './symbols.ts';
import { findTools } from './tools.ts';

/** Lines of assembly that say nothing about what the code does. */
const NOISE =
  /^\s*(?:$|#|\/\/|\.(?:cfi_|file|text|globl|type|size|p2align|attribute|ident|option|variant_|section\s+"?\.note)|\.Lfunc_end|\S+\$local:)/;

class LlcBackend implements Backend {
  readonly name: string;
  readonly #compiler: Compiler;
  readonly #target: { readonly dataLayout: string; readonly triple: string };
  /** Undefined if no code can be run. */
  readonly #bench: Bench | undefined;

  constructor(compiler: Compiler, dataLayout: string) {
    const { llvm, target, triple, obstacle } = compiler;
    this.name = triple.split('-')[0] + (usesGlobalIsel(compiler) ? ' GlobalISel' : '');
    this.#compiler = compiler;
    this.#target = { dataLayout, triple };
    this.#bench = target && obstacle === undefined ? { compiler, target, tools: findTools(llvm, target) } : undefined;
  }

  get runsCode(): boolean {
    return this.#bench !== undefined;
  }

  async unrunnable(): Promise<Unrunnable | undefined> {
    return this.#bench && unrunnableUnder(this.#bench.tools.emulator, this.#bench.target);
  }

  #confined({ module, name }: FunctionIn): Runnable | Execution {
    try {
      return confine(module, name, this.#target);
    } catch (error) {
      if (error instanceof Unsupported) return unsupported(name, error.message);
      throw error;
    }
  }

  /** Nothing of it is run, so it need not be confined. These passes see one function at a time, so callees need no bodies. */
  #alone({ module, name }: FunctionIn): LlvmModule {
    const whole = extractFunction(module, name);
    const declared = [...whole.functions.values()]
      .filter((fn) => fn.name !== name && fn.blocks.length > 0 && whole.aliases.size === 0)
      .map((fn) => ({
        ...declaration(fn.name, signatureOf(fn)),
        convention: fn.convention,
        attributes: fn.attributes,
        space: fn.space,
      }));
    return { ...extractFunction(withFunctions(whole, ...declared), name), ...this.#target, assembly: undefined };
  }

  async test(functions: readonly FunctionIn[], options: CheckOptions): Promise<Execution[]> {
    const bench = this.#bench;
    if (!bench) return functions.map(({ name }) => unsupported(name, this.#compiler.obstacle!));
    const prepared = computeInTime(() => functions.map((fn) => this.#confined(fn)));
    const runnables = prepared.filter((item) => 'stubs' in item);
    const executions = (await testBatch(bench, runnables, options)).values();
    return prepared.map((item) => ('stubs' in item ? executions.next().value! : item));
  }

  async wrongPassOnIr(fn: FunctionIn, options: CheckOptions): Promise<WrongStage | undefined> {
    if (fn.module.functions.get(fn.name)!.unread) return undefined;
    const checking = forPassOnIr(options);
    for (const stage of await stagesOf(this.#compiler, this.#alone(fn))) {
      const comparisons = comparePrograms(stage.before, stage.after, [fn.name]).filter(({ identical }) => !identical);
      const result = (await decide(comparisons, checking)).find(isMiscompile);
      if (result) return { ...stage, result };
    }
    return undefined;
  }

  blame(fn: FunctionIn, options: CheckOptions): Promise<Blame> {
    return blame(this.#bench!, this.#confined(fn) as Runnable, options);
  }

  async assemblyOf(fn: FunctionIn): Promise<string> {
    const runnable = this.#confined(fn);
    if (!('stubs' in runnable)) return '';
    const outcome = await this.#compiler.run(printProgram(withoutInitialContents(runnable.module)), '-o', '-');
    const lines = outcome.kind === 'done' ? outcome.stdout.split('\n').filter((line) => !NOISE.test(line)) : [];
    return lines.map((line) => `${line.replace(/^\t/, '  ').replaceAll('\t', ' ')}\n`).join('');
  }

  /** Whether llc gets through the module. Nothing is made of it. */
  async compiles(module: LlvmModule): Promise<PassOutcome> {
    const outcome = await this.#compiler.run(printProgram({ ...module, ...this.#target }), '-filetype=null');
    return outcome.kind === 'done' ? { kind: 'unchanged' } : { kind: outcome.kind, message: outcome.message };
  }
}

export async function nativePass(llvm: Llvm, given: PassSpec & { readonly triple: string }): Promise<Pass> {
  const spec = { ...given, llvm: llvm.name, gpu: given.gpu ?? GENERIC_CPU };
  const compiler = new Compiler(llvm, spec);
  const backend = new LlcBackend(compiler, await compiler.dataLayout());
  return {
    name: 'llc',
    accepts: 'llvm',
    triple: compiler.triple,
    featureSets: featureSetsFor(compiler),
    unrunnable: await backend.unrunnable(),
    llvmVersion: llvm.version,
    options: optionsOf(spec),
    backend,
    async run(programs) {
      const outcomes = [];
      for (const program of programs) outcomes.push(await backend.compiles(program as LlvmModule));
      return outcomes;
    },
  };
}
