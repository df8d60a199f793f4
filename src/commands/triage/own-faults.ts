// Runs a C or C++ program as it is written, to learn whether it has undefined behaviour of its own.
import type { LlvmModule } from '../../llvm/ir.ts';
import { BROKEN } from '../../model/memory/claims.ts';
import { compileJobs } from '../../passes/toolchain/clang-jobs.ts';
import { unoptimisedIr } from '../../passes/toolchain/clang.ts';
import { type Llvm, toolPath } from '../../passes/toolchain/llvm.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Execution } from '../run/execute.ts';
import { behaviourOf, load } from './whole-program.ts';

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
const ALIASING = 'breaks a promise of restrict, or strict aliasing, which -fno-strict-aliasing turns off';

function runMain(module: LlvmModule): Execution {
  const plain = behaviourOf(module).execution;
  if (plain.kind === 'undefined') return plain;
  const test = plain.kind === 'stopped' && HANDLER.exec(plain.place?.instruction ?? '')?.[1];
  if (test)
    return { ...plain, kind: 'undefined', reason: DEEDS[test] ?? `fails the sanitiser's test for ${test.replaceAll('_', ' ')}` };
  const audit = behaviourOf(module, 'audit').execution;
  return audit.kind === 'undefined' && audit.reason === BROKEN ? { ...audit, reason: ALIASING } : plain;
}

/** `words` are the arguments of clang. Undefined if there is no `main`. */
export async function runAsWritten(llvm: Llvm, words: readonly string[]): Promise<Execution | undefined> {
  const { jobs, complaints } = await compileJobs(toolPath(llvm, 'clang'), [...SANITISING, ...words]);
  try {
    // Some targets have no sanitisers, and the run still finds what is undefined in IR.
    const usable = complaints.length === 0 ? jobs : (await compileJobs(toolPath(llvm, 'clang'), words)).jobs;
    const module = await load(llvm, await Promise.all(usable.map((job) => unoptimisedIr(job))));
    return module && runMain(module);
  } catch (error) {
    if (error instanceof Unsupported) return { kind: 'stopped', reason: error.message };
    throw error;
  }
}
