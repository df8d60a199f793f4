// Runs a C or C++ program as it is written, to learn whether it has undefined behaviour of its own.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONSTRUCTORS, structorsOf } from '../../llvm/analysis/symbol-graph.ts';
import { makeCall, makeInstruction, withFunctions } from '../../llvm/edit.ts';
import type { LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { VOID } from '../../llvm/types.ts';
import { BROKEN } from '../../model/memory/claims.ts';
import { type CompileJob, compileJobs } from '../../passes/toolchain/clang-jobs.ts';
import { unoptimisedIr } from '../../passes/toolchain/clang.ts';
import { findTool, type Llvm, toolPath } from '../../passes/toolchain/llvm.ts';
import { computeInTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { withTemporaryFolder } from '../../support/processes/leftovers.ts';
import { runProcess } from '../../support/processes/process.ts';
import { readClangOutput } from '../cc/compilation.ts';
import { execute, type Execution, type RunOptions } from '../run/execute.ts';

/**
 * In IR an overflow is only poison, which may do no harm until much later. With these flags clang itself tests for what the
 * language forbids, and calls a function whose name says what happened. The excepted tests need a library.
 */
const SANITISING = [
  '-fsanitize=undefined',
  '-fno-sanitize=vptr,function',
  '-fsanitize-minimal-runtime',
  '-fno-sanitize-recover=all',
  '-fno-sanitize-trap=all',
];
const HANDLER = /@__ubsan_handle_(\w+?)_minimal/;
const DEEDS: Readonly<Record<string, string>> = {
  add_overflow: 'overflows in a signed addition',
  sub_overflow: 'overflows in a signed subtraction',
  mul_overflow: 'overflows in a signed multiplication',
  negate_overflow: 'overflows in a negation',
  divrem_overflow: 'divides by zero, or overflows in a division',
  shift_out_of_bounds: 'shifts by too much, or shifts a signed value out of range',
  out_of_bounds: 'indexes an array out of bounds',
  type_mismatch: 'uses a pointer that is null, misaligned or to too small an object',
  pointer_overflow: 'overflows in pointer arithmetic, or adds to null',
  float_cast_overflow: 'converts a float to an integer type that cannot hold it',
  load_invalid_value: 'loads a bool or an enum that has no valid value',
  missing_return: 'reaches the end of a function that must return a value',
};
const ALIASING = 'breaks a promise of restrict, or strict aliasing as LLVM applies it, which -fno-strict-aliasing turns off';
/** A few seconds' worth. A program that never ends must not use up the time. */
const MOST_BRANCHES = 200_000_000;
const MOST_AUDITED_BRANCHES = 2_000_000;
const LINK_SECONDS = 600;

async function linked(llvm: Llvm, jobs: readonly CompileJob[]): Promise<string> {
  if (jobs.length === 1) return unoptimisedIr(jobs[0]);
  const linker = findTool(llvm, 'llvm-link');
  if (linker === undefined) throw new Unsupported('several files without llvm-link');
  return withTemporaryFolder(async (folder) => {
    const paths = jobs.map((_, index) => join(folder, `${index}.ll`));
    for (const [index, job] of jobs.entries()) writeFileSync(paths[index], await unoptimisedIr(job));
    const { status, stdout, stderr } = await runProcess(linker, ['-S', ...paths], { seconds: LINK_SECONDS });
    if (status !== 'succeeded') throw new InputError(`the files do not link: ${stderr.trim()}`);
    return stdout;
  });
}

/** Registering a destructor and setting up the standard streams change nothing that the run can see. */
const PREPARATIONS = /^(?:__cxa_atexit|atexit|_ZNSt8ios_base4InitC1Ev)$/;

/** The program with a `main` that first runs the constructors, as the loader would. */
function asLoaded(module: LlvmModule, main: LlvmFunction): LlvmModule {
  const calls = structorsOf(module, CONSTRUCTORS)
    .flatMap(({ name }) => module.functions.get(name) ?? [])
    .map((constructor) => makeCall(undefined, constructor, []));
  const idle = [...module.functions.values()]
    .filter(({ name, blocks }) => PREPARATIONS.test(name) && blocks.length === 0)
    .map((fn) => {
      const result = fn.result === VOID ? [] : [{ kind: 'zero', type: fn.result } as const];
      return { ...fn, blocks: [{ name: 'entry', instructions: [makeInstruction('ret', undefined, result)] }] };
    });
  const [first, ...rest] = main.blocks;
  return withFunctions(module, ...idle, {
    ...main,
    blocks: [{ ...first, instructions: [...calls, ...first.instructions] }, ...rest],
  });
}

function runMain(module: LlvmModule): Execution {
  const run = (options: RunOptions): Execution =>
    computeInTime(() => execute(module, { ...options, stopsAtOthersVariables: true }));
  const plain = run({ mostBranches: MOST_BRANCHES });
  if (plain.kind === 'undefined') return plain;
  const test = plain.kind === 'stopped' && HANDLER.exec(plain.place?.instruction ?? '')?.[1];
  if (test)
    return { ...plain, kind: 'undefined', reason: DEEDS[test] ?? `fails the sanitiser's test for ${test.replaceAll('_', ' ')}` };
  const audit = run({ mostBranches: MOST_AUDITED_BRANCHES, audits: true });
  return audit.kind === 'undefined' && audit.reason === BROKEN ? { ...audit, reason: ALIASING } : plain;
}

/** `words` are the arguments of clang. Undefined if there is no `main`. */
export async function runAsWritten(llvm: Llvm, words: readonly string[], file: string): Promise<Execution | undefined> {
  const { jobs, complaints } = await compileJobs(toolPath(llvm, 'clang'), [...SANITISING, ...words]);
  try {
    // Some targets have no sanitisers, and the run still finds what is undefined in IR.
    const usable = complaints.length === 0 ? jobs : (await compileJobs(toolPath(llvm, 'clang'), words)).jobs;
    const module = (await readClangOutput(await linked(llvm, usable), file)) as LlvmModule;
    const main = module.functions.get('main');
    return main?.blocks.length ? runMain(asLoaded(module, main)) : undefined;
  } catch (error) {
    if (error instanceof Unsupported) return { kind: 'stopped', reason: error.message };
    throw error;
  }
}
