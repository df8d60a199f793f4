// Compiles many functions into one program, and tests each of them in it.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { NativeComparison, type Runnable } from '../../compare/native/pair.ts';
import { withSettledUndef } from '../../compare/native/settled-undef.ts';
import { definedFunctions } from '../../compare/program.ts';
import type { Linked } from '../../decide/native/hearing.ts';
import { testLinked } from '../../decide/native/test.ts';
import { mergeModules } from '../../llvm/edit/merge.ts';
import { dataLayoutOf } from '../../llvm/layout.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import { computeInTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { withTemporaryFolder } from '../../support/processes/leftovers.ts';
import type { Execution, PassOutcome } from '../pass.ts';
import type { BatchFailure } from '../toolchain/batch.ts';
import { runGrouped, suspectOf } from '../toolchain/llc-batch.ts';
import { type Adapter, ADAPTERS_DECLARE, callerOf, spellAdapter, stubFor } from './adapters.ts';
import type { Compiler } from './compiler.ts';
import { mindingEmulator } from './emulator-faults.ts';
import { executorsFor } from './execute.ts';
import { type Features, featuresOf } from './features.ts';
import { type FloatConvention, floatConventionOf } from './float-convention.ts';
import { harnessFor } from './harness.ts';
import { watchedRegisters } from './harness-registers.ts';
import { link } from './link.ts';
import { type Placed, Placer } from './symbols.ts';
import type { Target } from './targets.ts';
import type { Tools } from './tools.ts';

/** What stays the same for all functions of a pass. */
export interface Bench {
  readonly compiler: Compiler;
  readonly target: Target;
  readonly tools: Tools;
}

export function unsupported(name: string, reason: string): Execution {
  return { result: { function: name, verdict: 'unsupported', reason, inputs: 0, defined: 0, undecided: 0 } };
}

/** By the llc and the target. */
const harnesses = new Map<string, Promise<Buffer>>();

function harnessOf({ compiler, target }: Bench): Promise<Buffer> {
  const key = `${compiler.llvm.name} ${target.name}`;
  const compile = async (): Promise<Buffer> => {
    const object = await compiler.compileForBaseline(harnessFor(target), target);
    if (!Buffer.isBuffer(object)) throw new InputError(`llc ${compiler.llvm.release} fails on the harness: ${object.message}`);
    return object;
  };
  // A failure may be only that of one run whose time was up.
  if (!harnesses.has(key))
    harnesses.set(
      key,
      compile().catch((error) => (harnesses.delete(key), Promise.reject(error))),
    );
  return harnesses.get(key)!;
}

/** An object, with the functions in it. */
interface Compiled {
  readonly object: Buffer;
  readonly members: readonly Placed[];
  /** Merging may have put a mark before a symbol's name. */
  readonly names: ReadonlyMap<string, string>;
}

/** Adds to `compiled`, and gives the outcome of each function. llc stops at the first that it fails on. */
function compileAll(compiler: Compiler, functions: readonly Placed[], compiled: Compiled[]): Promise<PassOutcome[]> {
  async function attempt(some: readonly Placed[]): Promise<PassOutcome[] | BatchFailure> {
    const made: Compiled[] = [];
    for (const { module, members, memberOf } of computeInTime(() => mergeModules(some.map((placed) => placed.module)))) {
      const text = computeInTime(() => printModule(module));
      const object = await compiler.compile(text, some.length > 1);
      if (!Buffer.isBuffer(object)) {
        const names = definedFunctions(module);
        const name = names[suspectOf(object, names) ?? -1];
        const suspect = name === undefined ? undefined : members[memberOf(name) ?? -1];
        if (object.kind !== 'hung' || suspect === undefined || some.length === 1) return { ...object, suspect };
        // It may only have been the one whose turn it was.
        const alone = await compiler.compile(printModule(some[suspect].module));
        return Buffer.isBuffer(alone) ? object : { ...alone, suspect };
      }
      const names = [...module.functions.keys(), ...module.globals.keys()].map(
        (name) => [name.replace(/^m\d+\$/, ''), name] as const,
      );
      made.push({ object, members: members.map((member) => some[member]), names: new Map(names) });
    }
    compiled.push(...made);
    return some.map(() => ({ kind: 'unchanged' }));
  }
  return runGrouped(functions, () => 0, attempt);
}

/** A function that is ready to be linked. */
interface Member {
  readonly placed: Placed;
  readonly features: Features;
  readonly caller: Adapter;
  /** With their names. */
  readonly stubs: string;
}

function adaptersText(members: readonly Member[], symbolOf: (symbol: string) => string, preserved: number): string {
  const callers = new Map<string, string>();
  const rows = members.map(({ placed: { runnable, symbols }, caller }) => {
    if (!callers.has(caller.rest)) callers.set(caller.rest, `caller${callers.size}`);
    return { caller: callers.get(caller.rest)!, code: symbolOf(symbols.get(runnable.fn.name)!) };
  });
  const table = rows.map(({ caller, code }) => `{ ptr, ptr } { ptr @${caller}, ptr @"${code}" }`);
  return [
    ADAPTERS_DECLARE,
    `@refute.preserved = constant i64 ${preserved}`,
    `@refute.functions = constant [${rows.length} x { ptr, ptr }] [${table.join(', ')}]`,
    ...rows.map(({ code }) => `declare void @"${code}"()`),
    ...[...callers].map(([rest, name]) => spellAdapter({ head: 'void', rest }, name)),
    ...members.map(({ stubs }) => stubs),
  ].join('\n');
}

function memberFor(target: Target, { names }: Compiled, placed: Placed, ofObject: ReturnType<typeof featuresOf>): Member {
  const { runnable, symbols } = placed;
  const features = ofObject(runnable);
  const sizing = { layout: dataLayoutOf(runnable.module), vscale: features.vscale };
  const stubs = runnable.stubs.map((stub, index) =>
    spellAdapter(stubFor(sizing, target, stub, index + 1), names.get(symbols.get(stub.called.name)!)!),
  );
  return { placed, features, caller: callerOf(sizing, runnable.fn), stubs: stubs.join('') };
}

/** Throws `Unsupported` if something goes wrong that cannot be put down to one function. */
async function testCompiled(
  bench: Bench,
  compiled: Compiled,
  floats: FloatConvention,
  options: CheckOptions,
): Promise<readonly Result[]> {
  const { compiler, target, tools } = bench;
  const ofObject = featuresOf(compiler, target, compiled.object);
  const members = compiled.members.map((placed) => memberFor(target, compiled, placed, ofObject));
  const symbolOf = (symbol: string): string => compiled.names.get(symbol)!;
  const preserved = watchedRegisters(target);
  const count = preserved.length - (floats === 'libgcc' ? 0 : target.preserved.floats.length);
  const [harness, adapters] = await Promise.all([
    harnessOf(bench),
    compiler.compileAlike(adaptersText(members, symbolOf, count)),
  ]);
  if (!Buffer.isBuffer(adapters)) throw new Unsupported(`llc cannot compile a call of this type: ${adapters.message}`);

  return withTemporaryFolder(async (folder) => {
    const linkage = {
      harness,
      objects: [compiled.object, adapters],
      functions: compiled.members,
      floats,
      passesHalves: compiler.llvm.version >= (target.halfSince ?? 0),
    };
    const { path, missingRoutines } = await link(tools, target, linkage, symbolOf, folder);
    const results: Result[] = [];
    for (const vectorBits of new Set(members.map(({ features }) => features.vectorBits))) {
      const executors = executorsFor(tools, target, path, vectorBits);
      const testAgainst = async (sourceOf: (runnable: Runnable, position: number) => Runnable | undefined) => {
        const linked = members.flatMap(({ placed, features }, position): Linked[] => {
          const source = features.vectorBits === vectorBits && sourceOf(placed.runnable, position);
          const machine = { vscale: features.vscale, extendsTo: target.extendsTo, preserved };
          return source ? [{ position, comparison: new NativeComparison(source, machine, placed.addresses) }] : [];
        });
        const found = await testLinked(linked, { missingRoutines, isTrap: target.isTrap }, executors, options);
        return linked.map(({ position }, index) => [position, found[index]] as const);
      };
      for (const [position, result] of await testAgainst((runnable) => runnable)) results[position] = result;
      // Most of these trials are left undecided, so only a fault counts.
      const settled = await testAgainst((runnable, position) =>
        results[position].verdict === 'tested' ? withSettledUndef(runnable) : undefined,
      );
      for (const [position, result] of settled) if (result.verdict === 'incorrect') results[position] = result;
    }
    return mindingEmulator(
      { compiler, emulator: tools.emulator, faults: target.emulatorFaults ?? [] },
      compiled.members,
      results,
    );
  });
}

/** What goes wrong for many functions at once is tried again on each half of them, until it belongs to one. */
async function testAlike(
  bench: Bench,
  runnables: readonly Runnable[],
  floats: FloatConvention,
  options: CheckOptions,
): Promise<Execution[]> {
  const executions = new Map<Runnable, Execution>();
  const placer = new Placer();
  const placed = runnables.flatMap((runnable) => {
    try {
      return placer.place(runnable);
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      executions.set(runnable, unsupported(runnable.name, error.message));
      return [];
    }
  });
  const objects: Compiled[] = [];
  for (const [index, outcome] of (await compileAll(bench.compiler, placed, objects)).entries())
    if ('message' in outcome) executions.set(placed[index].runnable, { failure: outcome });

  for (const compiled of objects) {
    const own = compiled.members.map(({ runnable }) => runnable);
    const found = await testCompiled(bench, compiled, floats, options).then(
      (results) => results.map((result): Execution => ({ result })),
      async (error) => {
        if (!(error instanceof Unsupported)) throw error;
        if (own.length === 1) return [unsupported(own[0].name, error.message)];
        const middle = own.length >> 1;
        return [
          ...(await testAlike(bench, own.slice(0, middle), floats, options)),
          ...(await testAlike(bench, own.slice(middle), floats, options)),
        ];
      },
    );
    for (const [index, runnable] of own.entries()) executions.set(runnable, found[index]);
  }
  return runnables.map((runnable) => executions.get(runnable)!);
}

/** Functions share a program only if they pass floats alike. */
export async function testBatch(bench: Bench, runnables: readonly Runnable[], options: CheckOptions): Promise<Execution[]> {
  const conventions: FloatConvention[] = [];
  for (const runnable of runnables) conventions.push(await floatConventionOf(bench.compiler, bench.target, runnable));
  const executions = new Map<FloatConvention, Iterator<Execution>>();
  for (const floats of new Set(conventions)) {
    const alike = runnables.filter((_, index) => conventions[index] === floats);
    executions.set(floats, (await testAlike(bench, alike, floats, options)).values());
  }
  return conventions.map((floats) => executions.get(floats)!.next().value);
}
