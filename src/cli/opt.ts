import type { Argv, CommandModule } from 'yargs';
import {
  allValuesOption,
  type ArgumentsOf,
  checkOptionsOf,
  inputOptions,
  passOptions,
  strictOption,
  textOption,
} from './options.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 opt [OPTIONS] -- OPTIONS OF opt

Stands in for opt in a lit suite. The real opt runs as it was asked to, and then what it did is checked.
A miscompile is printed on standard error and fails the test.`,
    )
    .options({
      llvm: passOptions.llvm,
      ...inputOptions,
      ...strictOption,
      ...allValuesOption,
      log: textOption('Append every result to this file, as JSON Lines'),
    })
    .example('llvm-lit -Dopt="$0 opt --llvm $PWD/build --" llvm/test/Transforms/InstCombine', '')
    .example('$0 opt --llvm 22 -- -S -passes=instcombine test.ll', '');

export const optCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'opt',
  describe: 'Stand in for opt in a lit suite, and check what it does',
  builder,
  async handler(given) {
    const [{ standInForOpt }, { reportStandIn }] = await Promise.all([
      import('../commands/check/stand-in.ts'),
      import('../report/check.ts'),
    ]);
    const words = ((given['--'] ?? []) as unknown[]).map(String);
    const { code, records } = await standInForOpt(words, given.llvm, { options: checkOptionsOf(given), strict: given.strict });
    const faulty = reportStandIn(records, given.log);
    process.exitCode = code || Number(faulty);
  },
};
