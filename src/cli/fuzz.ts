import type { Argv, CommandModule } from 'yargs';
import { campaignOptions, fuzzCampaign, isCampaign } from './campaign.ts';
import { costOptions, costSpecOf } from './cost.ts';
import {
  type ArgumentsOf,
  checkOptionsOf,
  inputOptions,
  jobsOf,
  jobsOption,
  jsonOption,
  numberOption,
  outOption,
  passOptions,
  passSpecOf,
  timeOption,
} from './options.ts';
import { pathsOf } from './usage.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 fuzz [SEEDS...] [OPTIONS] [-- OPTIONS OF opt OR llc]

Sends generated programs, and mutants of the seeds, through a pass, and shrinks each fault. It runs for 30 seconds unless
--time or --programs says otherwise. Exits with 1 for a finding, 2 for an error, 3 if nothing could be checked, and otherwise 0.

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
      'common-passes': { type: 'boolean', describe: "Each of opt's common scalar and vector passes in turn", group: 'The pass:' },
      'each-pass': { type: 'boolean', hidden: true },
      ...campaignOptions,
      ...costOptions,
      ...inputOptions,
      ...timeOption,
      programs: numberOption('programs', 'Stop after this many programs for each pass', { least: 1 }),
      ...jobsOption,
      ...outOption,
      ...jsonOption,
    })
    .example('$0 fuzz', 'Every reference pass, with no LLVM')
    .example('$0 fuzz --llvm 22 --passes instcombine --time 60', 'One pass of opt-22')
    .example('$0 fuzz --llvm build/ --common-passes --out found/', 'Many passes of your own build')
    .example('$0 fuzz select.ll', 'Mutants of a test, through its RUN lines')
    .example('$0 fuzz --mcpu gfx942', 'IR against machine code')
    .example('$0 fuzz --config nightly.yaml --out nightly/', 'A campaign, with a store and reports');

export const fuzzCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'fuzz [seeds..]',
  describe: 'Look for miscompiles in a pass',
  builder,
  async handler(given) {
    if (isCampaign(given)) return fuzzCampaign(given);
    const [{ planFuzz }, { runFuzz }, { locatedIn, saveFinding }, { printFuzz, ProgressLine }, { mkdirSync }] = await Promise.all(
      [
        import('../campaign/fuzz-plan.ts'),
        import('../campaign/fuzz.ts'),
        import('../campaign/finding-files.ts'),
        import('../report/fuzz.ts'),
        import('node:fs'),
      ],
    );
    const { out, programs, time: seconds } = given;
    const plan = await planFuzz({
      spec: passSpecOf(given),
      paths: pathsOf(given.seeds),
      commonPasses: given['common-passes'],
      programs,
      seconds,
      check: { ...checkOptionsOf(given), seed: undefined },
      cost: costSpecOf(given),
    });
    if (out !== undefined) mkdirSync(out, { recursive: true });
    // The survey of the reference passes is a self-test, so it is the same every time. Another run should try new programs.
    const seed = given.seed ?? (plan.references ? 1 : Math.floor(Math.random() * 1e9));
    if (given.mcpu !== undefined) (await import('../campaign/fuzz-tuning.ts')).optimiseSparingly();
    const progress = new ProgressLine();
    const interruption = new AbortController();
    process.once('SIGINT', () => interruption.abort());
    const start = performance.now();
    const reports = await runFuzz(plan.tasks, {
      seed,
      jobs: jobsOf(given),
      seconds: plan.seconds,
      signal: interruption.signal,
      onProgress: (statistics, findings) => progress.show(statistics, findings),
      onFinding(finding, isNew) {
        if (out !== undefined) saveFinding(out, finding);
        if (isNew && !plan.references) progress.announce(finding);
      },
    }).finally(() => progress.clear());
    if (out !== undefined)
      for (const report of reports) report.findings = report.findings.map((finding) => locatedIn(out, finding));
    process.exitCode = printFuzz({ plan, reports, seed, seconds: (performance.now() - start) / 1000 }, given.json);
  },
};
