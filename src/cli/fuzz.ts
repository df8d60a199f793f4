import type { Argv, CommandModule } from 'yargs';
import type { Plan } from '../campaign/plan/plan.ts';
import { InputError } from '../support/errors.ts';
import { campaignOptions, shardOf } from './campaign.ts';
import { costOptions, costSpecOf } from './cost.ts';
import {
  type ArgumentsOf,
  checkOptionsOf,
  inputOptions,
  jobsOf,
  jobsOption,
  jsonOption,
  numberOption,
  passOptions,
  passSpecOf,
  refuseOptions,
  textOption,
  timeOption,
} from './options.ts';
import { limitTime, stopOnSignals } from './stopping.ts';
import { pathsOf } from './usage.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 fuzz [SEEDS...] [OPTIONS] [-- OPTIONS OF opt OR llc]

Sends generated programs, and mutants of the seeds, through a pass, and shrinks each fault. It runs for 30 seconds unless
--time or --programs says otherwise. Exits with 1 for a finding, 2 for an error, 3 if nothing could be checked or a signal
cut it short, and otherwise 0.

With no pass named, it takes those of the seeds' RUN lines. With none there either, it tries every reference pass, and
exits with 0 if each is as sound or unsound as recorded.`,
    )
    .positional('seeds', {
      type: 'string',
      array: true,
      default: [] as string[],
      defaultDescription: 'none',
      describe: 'Files or folders to mutate',
    })
    .options({
      ...passOptions,
      'common-passes': {
        type: 'boolean',
        describe: "Each of opt's common scalar, vector and module passes in turn",
        group: 'The pass:',
      },
      'each-pass': {
        type: 'boolean',
        describe: 'Name the first wrong pass of a pipeline, which fuzz always does',
        group: 'The pass:',
      },
      kernels: { type: 'boolean', describe: 'Generate AMDGPU kernels with LDS exchanges, reductions and swizzled tiles' },
      ...campaignOptions,
      ...costOptions,
      ...inputOptions,
      ...timeOption,
      programs: numberOption('programs', 'Stop after this many programs for each pass', { least: 1 }),
      ...jobsOption,
      out: textOption('A folder for the findings and the reports. A run that was stopped resumes from it'),
      ...jsonOption,
    })
    .example('$0 fuzz', 'Every reference pass, with no LLVM')
    .example('$0 fuzz --llvm 22 --passes instcombine --time 60', 'One pass of opt-22')
    .example('$0 fuzz --llvm build/ --common-passes --out found/', 'Many passes of your own build')
    .example('$0 fuzz select.ll', 'Mutants of a test, through its RUN lines')
    .example('$0 fuzz --mcpu gfx942', 'IR against machine code')
    .example('$0 fuzz --mcpu gfx942 --kernels', 'The same for kernels, a workgroup at a time')
    .example('$0 fuzz --mtriple aarch64-linux-gnu', 'IR against a run of the code')
    .example('$0 fuzz --config nightly.yaml --out nightly/', 'A campaign, with a store and reports');

type Given = ArgumentsOf<typeof builder>;

const INPUT_OPTIONS = Object.keys(inputOptions).filter((name) => name !== 'seed');
/** What a campaign's file says for itself. */
const SAID_BY_THE_FILE = [
  ...Object.keys({ ...passOptions, ...costOptions }).filter((name) => name !== 'llvm'),
  ...INPUT_OPTIONS,
  'common-passes',
  'kernels',
  '--',
];

async function planFromFile(file: string, given: Given): Promise<Plan> {
  const { llvm, time: seconds, programs, seed } = given;
  if (given.seeds.length > 0) throw new InputError('--config does not go with seeds. The file says what to test');
  refuseOptions(given, SAID_BY_THE_FILE, 'with --config. The file says what to test');
  if (given.out === undefined) throw new InputError('--config needs --out FOLDER, for the findings and the reports');
  const [{ readConfig }, { planCampaign }] = await Promise.all([
    import('../campaign/plan/config.ts'),
    import('../campaign/plan/plan.ts'),
  ]);
  return planCampaign(await readConfig(file), { llvm, seconds, programs, seed });
}

async function planFromOptions(given: Given): Promise<Plan> {
  refuseOptions(given, ['shard', 'queue'], 'without --config FILE');
  const cost = costSpecOf(given);
  if (cost) refuseOptions(given, INPUT_OPTIONS, 'with --cost');
  const { planOneTarget } = await import('../campaign/plan/plan.ts');
  const request = {
    spec: passSpecOf(given),
    paths: pathsOf(given.seeds),
    commonPasses: given['common-passes'],
    kernels: given.kernels,
    programs: given.programs,
    seconds: given.time,
    check: { ...checkOptionsOf(given), seed: undefined },
    cost,
  };
  return planOneTarget(request, given.seed);
}

export const fuzzCommand: CommandModule<object, Given> = {
  command: 'fuzz [seeds..]',
  describe: 'Look for miscompiles in a pass',
  builder,
  async handler(given) {
    const { config, out: folder, queue, json } = given;
    limitTime(given.time);
    if (given['each-pass'] === false) refuseOptions(given, ['each-pass'], 'here: a finding always names its pass');
    const interruption = stopOnSignals();
    const shard = shardOf(given.shard);
    const plan = await (config === undefined ? planFromOptions(given) : planFromFile(config, given));
    const [{ runCampaign }, { printFuzz }, { fuzzProgress, ProgressLine }, reports] = await Promise.all([
      import('../commands/fuzz/campaign.ts'),
      import('../report/fuzz.ts'),
      import('../report/progress.ts'),
      folder === undefined ? undefined : import('../report/campaign/publish.ts'),
    ]);
    const line = new ProgressLine();
    const options = { folder, shard, queue, jobs: jobsOf(given), interruption, ...fuzzProgress(line) };
    await runCampaign(plan, options, ({ store, ...outcome }) => {
      line.close();
      if (config !== undefined) process.exitCode = reports!.publish(folder!, store!, json, shard);
      else process.exitCode = printFuzz({ ...outcome, plan, folder, page: reports?.writeReports(folder!, store!).page }, json);
    }).finally(() => line.close());
  },
};
