// qemu has faults of its own. Where code that failed has an instruction which this qemu gets wrong, that shows nothing.
import type { Result } from '../../compare/comparison.ts';
import { mergeModules } from '../../llvm/edit/merge.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import { runProcess } from '../../support/processes/process.ts';
import type { Unrunnable } from '../pass.ts';
import type { Compiler } from './compiler.ts';
import type { Placed } from './symbols.ts';
import type { EmulatorFault, Target } from './targets.ts';

const versions = new Map<string, number>();

/** One that does not say counts as old. */
async function majorVersionOf(emulator: string): Promise<number> {
  const version =
    versions.get(emulator) ??
    Number(/version (\d+)/.exec((await runProcess(emulator, ['--version'], { seconds: 20 })).stdout)?.[1] ?? 0);
  versions.set(emulator, version);
  return version;
}

export async function unrunnableUnder(emulator: string | undefined, { emulatorAborts }: Target): Promise<Unrunnable | undefined> {
  if (emulator === undefined || !emulatorAborts) return undefined;
  return (await majorVersionOf(emulator)) < emulatorAborts.fixedIn ? emulatorAborts : undefined;
}

/** For each function its code, with that of its callees. Undefined where llc gave none. */
async function assemblyOfEach(compiler: Compiler, functions: readonly Placed[]): Promise<(string | undefined)[]> {
  const bySymbol = new Map<string, string>();
  for (const { module } of mergeModules(functions.map((placed) => placed.module))) {
    const outcome = await compiler.run(printModule(module), '-o', '-');
    const parts = outcome.kind === 'done' ? outcome.stdout.split(/^"?(?:m\d+\$)?(symbol\d+)"?:/m) : [];
    for (let index = 1; index < parts.length; index += 2) bySymbol.set(parts[index], parts[index + 1]);
  }
  return functions.map(
    ({ symbols }) => [...symbols.values()].flatMap((symbol) => bySymbol.get(symbol) ?? []).join('\n') || undefined,
  );
}

/** The results of the functions, with `inconclusive` in place of each `incorrect` that the emulator may have caused. */
export async function mindingEmulator(
  { compiler, emulator, faults }: { compiler: Compiler; emulator: string | undefined; faults: readonly EmulatorFault[] },
  functions: readonly Placed[],
  results: readonly Result[],
): Promise<readonly Result[]> {
  const failed = [...results.keys()].filter((index) => results[index].verdict === 'incorrect' && results[index].ranOn !== 'host');
  if (failed.length === 0 || faults.length === 0 || emulator === undefined) return results;
  const version = await majorVersionOf(emulator);
  const present = faults.filter(({ fixedIn = Infinity }) => version < fixedIn);
  if (present.length === 0) return results;
  const assemblies = await assemblyOfEach(
    compiler,
    failed.map((index) => functions[index]),
  );
  return results.map((result, index) => {
    const assembly = assemblies[failed.indexOf(index)] ?? '';
    const fault = present.find(({ code }) => code.test(assembly));
    if (!fault) return result;
    const reason = `the results differ, but qemu ${version} ${fault.what}`;
    return { ...result, verdict: 'inconclusive', reason, detail: undefined, counterexample: undefined };
  });
}
