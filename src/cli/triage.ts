import type { Argv, CommandModule } from 'yargs';
import {
  allValuesOption,
  type ArgumentsOf,
  checkOptionsOf,
  inputOptions,
  jobsOf,
  jobsOption,
  jsonOption,
  outOption,
  passSpecOf,
  refuseOptions,
  targetOptions,
  textOption,
  timeOption,
  wordsAfterDashes,
} from './options.ts';
import { InputError } from '../support/errors.ts';
import { limitTime, stopOnSignals, stoppingSignal } from './stopping.ts';
import { pathsOf } from './usage.ts';

const BUILDS = 'The builds:';
const DEFAULT_SECONDS = 60;
const DEFAULT_FOLDER = 'refute-triage';
const C_OR_CPP = /\.(?:c|i|ii|C|cc|cp|cpp|cxx|c\+\+)$/;

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 triage FILE... --bad LLVM [--good LLVM] [OPTIONS]
       $0 triage PROGRAM.c... --bad LLVM [OPTIONS] [-- FLAGS OF clang]

Goes from a patch, its tests or a reproducer to a minimal miscompile and the pass to blame. It checks the tests, and then
their mutants, until it finds a miscompile or ${DEFAULT_SECONDS} seconds have passed. The passes are those of the RUN lines.
A C or C++ program is first run, to see if it has undefined behaviour. Then each function is checked through clang.
Exits with 1 for a finding, 2 for an error, 3 if no change was checked or a signal cut it short, and otherwise 0.`,
    )
    .positional('files', {
      type: 'string',
      array: true,
      demandOption: true,
      describe: 'Tests, folders, patches, C or C++ files or, with --repo, commits',
    })
    .options({
      bad: {
        ...textOption('The build with the patch: an LLVM version, a folder or a reference pass', BUILDS),
        demandOption: true,
      },
      good: textOption('The build without it. Faults that both have are then left out', BUILDS),
      repo: textOption("An LLVM checkout, for commits and for the rest of a patch's tests", BUILDS),
      ...targetOptions,
      ...inputOptions,
      ...timeOption,
      'keep-going': { type: 'boolean', describe: 'Use all of the time, and report every distinct fault' },
      ...allValuesOption,
      ...jobsOption,
      out: { ...outOption.out, defaultDescription: DEFAULT_FOLDER },
      ...jsonOption,
    })
    .hide('prove')
    .hide('solver')
    .hide('smt-to')
    .example('$0 triage fix.patch --bad new/build --good old/build', 'A patch and two builds')
    .example('$0 triage HEAD --repo llvm-project --bad build', 'The last commit')
    .example('$0 triage select.ll --bad 19 --good 22', 'A test and two releases')
    .example('$0 triage bug.c --bad 22 -- -O3 -DN=4', 'A program that misbehaves when optimised');

async function triageCProgram(given: ArgumentsOf<typeof builder>, files: readonly string[]): Promise<number> {
  if (!files.every((file) => C_OR_CPP.test(file))) throw new InputError('give either a C or C++ program, or tests and patches');
  refuseOptions(given, ['repo', 'passes', 'mtriple', 'mcpu'], "on a C or C++ program. Give clang's flags after --");
  const { bad, good, seed = 1, time = DEFAULT_SECONDS, out: folder = DEFAULT_FOLDER, json } = given;
  limitTime(time);
  stopOnSignals();
  const [{ triageProgram }, { printProgramTriage }] = await Promise.all([
    import('../commands/triage/program.ts'),
    import('../report/triage-program.ts'),
  ]);
  const check = { ...checkOptionsOf(given), seed };
  const flags = wordsAfterDashes(given);
  const report = await triageProgram(files, { bad, good, check, flags, keepGoing: given['keep-going'], jobs: jobsOf(given) });
  const signal = stoppingSignal();
  const unfinished = signal === undefined ? report.unfinished : `the signal ${signal} interrupted it`;
  return printProgramTriage({ ...report, unfinished }, { file: files[0], folder, seed, json });
}

export const triageCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'triage <files..>',
  describe: 'Go from a patch to a minimal miscompile',
  builder,
  async handler(given) {
    limitTime(given.time);
    refuseOptions(given, given.prove ? ['prove'] : ['solver', 'smt-to'], 'here: triage only tests');
    if (given.files.some((file) => C_OR_CPP.test(file))) {
      process.exitCode = await triageCProgram(given, pathsOf(given.files));
      return;
    }
    const [{ triage }, { printTriage }, { fuzzProgress, ProgressLine }] = await Promise.all([
      import('../commands/triage/triage.ts'),
      import('../report/triage.ts'),
      import('../report/progress.ts'),
    ]);
    const { bad, good, repo: repository, seed = 1, time: seconds = DEFAULT_SECONDS, out: folder = DEFAULT_FOLDER, json } = given;
    const { inputs, poisonInputs, undefInputs, allValues } = checkOptionsOf(given);
    const progress = new ProgressLine();
    progress.show('checking the tests');
    const report = await triage(pathsOf(given.files), {
      bad,
      good,
      repository,
      seed,
      seconds,
      spec: passSpecOf(given),
      check: { inputs, poisonInputs, undefInputs, allValues, seed },
      keepGoing: given['keep-going'],
      jobs: jobsOf(given),
      interruption: stopOnSignals(),
      onProgress: fuzzProgress(progress).onProgress,
    }).finally(() => progress.close());
    process.exitCode = await printTriage(report, { folder, seed, json });
  },
};
