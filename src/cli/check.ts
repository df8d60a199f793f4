import type { Argv, CommandModule } from 'yargs';
import { tuneFor } from '../support/v8-flags.ts';
import { costOptions, costSpecOf } from './cost.ts';
import {
  allValuesOption,
  type ArgumentsOf,
  checkOptionsOf,
  functionOption,
  FUNCTIONS,
  inputOptions,
  jobsOf,
  jobsOption,
  jsonOption,
  passOptions,
  passSpecOf,
  refuseOptions,
  strictOption,
  textOption,
  timeOption,
  withoutSigil,
} from './options.ts';
import { launchOf, launchOptions } from './launch-options.ts';
import { limitTime } from './stopping.ts';
import { pathsOf } from './usage.ts';

const NOT_FOR_COSTS = [
  ...Object.keys(inputOptions),
  ...Object.keys(launchOptions),
  'entry',
  'each-pass',
  'src-fn',
  'tgt-fn',
  'bidirectional',
  'all-types',
  'suggest',
  'strict',
  'all-values',
  'out',
];

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 check FILE | BEFORE AFTER | FOLDER [OPTIONS] [-- OPTIONS OF opt OR llc]

Checks that code does the same after a change as before. Files are .ll, .bc or .mir, and - is standard input.
Exits with 1 for a miscompile, 2 for an error, 3 if something is unsupported or inconclusive, and otherwise 0.`,
    )
    .positional('paths', { type: 'string', array: true, demandOption: true, describe: 'Files or folders' })
    .options({
      ...passOptions,
      'each-pass': {
        type: 'boolean',
        describe: 'Check after every pass of the pipeline, and name the first wrong one',
        group: 'The pass:',
      },
      ...functionOption,
      'src-fn': textOption('The source function, in place of @src', FUNCTIONS),
      'tgt-fn': textOption('The target function, in place of @tgt', FUNCTIONS),
      bidirectional: { type: 'boolean', describe: 'Also check that the source refines the target', group: FUNCTIONS },
      'all-types': { type: 'boolean', describe: 'Also check at other widths, float types and vector lengths', group: FUNCTIONS },
      suggest: { type: 'boolean', describe: 'Say what mends a wrong pair, and what a right one can gain', group: FUNCTIONS },
      ...costOptions,
      ...inputOptions,
      entry: textOption('The function whose run supplies inputs for those that it calls. Default: main', FUNCTIONS),
      ...launchOptions,
      ...strictOption,
      ...allValuesOption,
      ...timeOption,
      ...jobsOption,
      out: textOption('A folder for results.jsonl, which has what --json prints'),
      ...jsonOption,
      quiet: { type: 'boolean', alias: 'q', describe: 'Leave out what is tested or proved' },
    })
    .example('$0 check pair.ll', '@src against @tgt, or else the RUN lines')
    .example('$0 check pair.ll --all-types --suggest', 'Where a fold holds, and what mends it')
    .example('$0 check before.ll after.ll', 'Functions matched by name')
    .example('$0 check tests/ --no-prove', 'Every file below a folder')
    .example('$0 check f.ll --llvm 19 --passes instcombine', 'Before and after opt-19')
    .example("$0 check f.ll --passes 'default<O2>' --each-pass", 'Name the first wrong pass')
    .example('$0 check f.ll --mcpu gfx942 -- -global-isel', 'IR against machine code')
    .example('$0 check f.ll --mtriple x86_64 --mcpu znver4', 'IR against a run of the code');

export const checkCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'check <paths..>',
  describe: 'Check that functions do the same after a change',
  builder,
  async handler(given) {
    limitTime(given.time);
    const cost = costSpecOf(given);
    if (cost) {
      refuseOptions(given, NOT_FOR_COSTS, 'with --cost');
      const [{ checkCosts }, { printCosts }] = await Promise.all([
        import('../commands/check/cost.ts'),
        import('../report/cost.ts'),
      ]);
      const records = await checkCosts(pathsOf(given.paths), passSpecOf(given), cost, given.func?.map(withoutSigil));
      process.exitCode = printCosts(records, given);
      return;
    }
    if (given['all-types'] && given['each-pass'])
      refuseOptions(given, ['each-pass'], 'with --all-types, which runs the whole pipeline');
    const [{ runCheck }, { printCheck }] = await Promise.all([
      import('../commands/check/check.ts'),
      import('../report/check.ts'),
    ]);
    tuneFor('checking');
    const request = {
      spec: passSpecOf(given),
      eachPass: given['each-pass'],
      functions: given.func?.map(withoutSigil),
      sourceName: given['src-fn'] && withoutSigil(given['src-fn']),
      targetName: given['tgt-fn'] && withoutSigil(given['tgt-fn']),
      bidirectional: given.bidirectional,
      allTypes: given['all-types'],
      suggest: given.suggest,
      options: { ...checkOptionsOf(given), ...launchOf(given), entry: given.entry && withoutSigil(given.entry) },
      strict: given.strict,
      jobs: jobsOf(given),
    };
    const tally = await printCheck((onProgress) => runCheck(pathsOf(given.paths), { ...request, onProgress }), given);
    process.exitCode = tally.exitCode;
  },
};
