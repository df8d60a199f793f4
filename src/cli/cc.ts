import type { Argv, CommandModule } from 'yargs';
import {
  allValuesOption,
  type ArgumentsOf,
  checkOptionsOf,
  inputOptions,
  passOptions,
  passSpecOf,
  refuseOptions,
  strictOption,
  textOption,
  timeOption,
  wordsAfterDashes,
} from './options.ts';
import { limitTime } from './stopping.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 cc [OPTIONS] -- ARGUMENTS OF clang

Stands in for the C or C++ compiler in a build. The real clang runs as it was asked to, and its files, output and exit code
are left alone. Then what its optimiser did to each function is checked. A miscompile is printed on standard error.`,
    )
    .options({
      llvm: { ...passOptions.llvm, group: undefined },
      cxx: { type: 'boolean', describe: 'Stand in for clang++' },
      log: textOption('Append every result to this file, as JSON Lines'),
      fail: { type: 'boolean', describe: 'Exit with 1 after a miscompile, which stops the build' },
      ...inputOptions,
      inputs: { ...inputOptions.inputs, defaultDescription: '256' },
      prove: { ...inputOptions.prove, describe: 'Ask the solver when testing finds nothing' },
      ...strictOption,
      ...allValuesOption,
      time: { ...timeOption.time, describe: 'Stop checking after this many seconds. Clang itself always finishes' },
    })
    .example('CC="$0 cc --log $PWD/results.jsonl --" ./configure && make', '')
    .example('$0 cc --cxx --llvm 22 -- -O2 -c a.cpp', '');

export const ccCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'cc',
  describe: 'Stand in for clang in a build, and check each function',
  builder,
  async handler(given) {
    if (!given.prove) refuseOptions(given, ['solver', 'smt-to'], 'without --prove');
    const checking = { options: checkOptionsOf(given), strict: given.strict };
    const { llvm } = passSpecOf(given);
    // A log that cannot be written should show at the first file, and before anything is compiled.
    if (given.log !== undefined) (await import('../support/whole-files.ts')).appendToLog(given.log, '');
    const { checkBuild, runClang } = await import('../commands/cc/stand-in.ts');
    const build = await runClang(wordsAfterDashes(given), given.cxx ? 'clang++' : 'clang', llvm);
    limitTime(given.time);
    const [{ reportStandIn }, { withDemangled }] = await Promise.all([
      import('../report/check.ts'),
      import('../report/demangled.ts'),
    ]);
    let isFaulty = false;
    for await (const records of checkBuild(build, checking)) {
      if (reportStandIn(await withDemangled(records, llvm), given.log)) isFaulty = true;
    }
    process.exitCode = build.code || Number(isFaulty && given.fail === true);
  },
};
