import type { Argv, CommandModule } from 'yargs';
import { type ArgumentsOf, jsonOption, passOptions, textOption, withoutSigil } from './options.ts';
import { pathsOf } from './usage.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 run FILE [ARGUMENTS...] [OPTIONS] [-- ARGUMENTS...]

Executes one function of an LLVM module, and stops at undefined behaviour.
Exits with 1 for undefined behaviour, 2 for an error, 3 at something that is not modelled, and otherwise 0.`,
    )
    .positional('file', { type: 'string', demandOption: true, describe: 'A .ll or .bc file, or - for standard input' })
    .positional('arguments', {
      type: 'string',
      array: true,
      describe: 'For main, its argv. Otherwise one LLVM constant for each parameter',
    })
    .options({
      func: textOption('The function to run, in place of @main'),
      trace: { type: 'boolean', describe: 'Print each instruction and its value on standard error' },
      llvm: { ...passOptions.llvm, group: undefined },
      ...jsonOption,
    })
    .example('$0 run program.ll', 'Runs @main')
    .example("$0 run f.ll --func f -- -3 '<i8 1, i8 poison>'", 'With arguments')
    .example('clang -S -emit-llvm a.c -o - | $0 run - --trace', 'Step by step');

export const runCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'run <file> [arguments..]',
  describe: 'Execute a function and report undefined behaviour',
  builder,
  async handler(given) {
    const [{ readProgram }, { runAndPrint }] = await Promise.all([
      import('../passes/input-files.ts'),
      import('../report/run.ts'),
    ]);
    const words = [...(given.arguments ?? []), ...((given['--'] as string[] | undefined) ?? [])];
    const program = await readProgram(pathsOf([given.file])[0], { llvm: given.llvm });
    process.exitCode = runAndPrint(
      program,
      { function: given.func && withoutSigil(given.func), arguments: pathsOf(words) },
      given,
    );
  },
};
