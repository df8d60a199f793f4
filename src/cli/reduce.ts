import type { Argv, CommandModule } from 'yargs';
import {
  type ArgumentsOf,
  checkOptionsOf,
  functionOption,
  inputOptions,
  jobsOf,
  jobsOption,
  jsonOption,
  outOption,
  passOptions,
  passSpecOf,
  timeOption,
  withoutSigil,
} from './options.ts';
import { limitTime } from './stopping.ts';
import { pathsOf } from './usage.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 reduce FILE [OPTIONS] [-- OPTIONS OF opt OR llc]

Shrinks a module that a pass gets wrong, and the pipeline too. The pass is the one named, or those of the RUN lines.
Exits with 1 for a finding, 2 for an error, 3 if there is none but something could not be checked, and otherwise 0.`,
    )
    .positional('file', { type: 'string', demandOption: true, describe: 'A .ll, .bc or .mir file, or - for standard input' })
    .options({ ...passOptions, ...functionOption, ...inputOptions, ...timeOption, ...jobsOption, ...outOption, ...jsonOption })
    .example('$0 reduce test.ll --llvm 22', 'Through its RUN line')
    .example("$0 reduce big.bc --passes 'default<O2>' --out small/", 'Down to one pass')
    .example('$0 reduce kernel.ll --mcpu gfx942', 'A fault of llc');

export const reduceCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'reduce <file>',
  describe: 'Shrink an input that a pass gets wrong',
  builder,
  async handler(given) {
    limitTime(given.time);
    const [{ reduceFile }, { printReduce }, { ProgressLine }] = await Promise.all([
      import('../commands/reduce/reduce.ts'),
      import('../report/reduce.ts'),
      import('../report/progress.ts'),
    ]);
    const progress = new ProgressLine();
    progress.show('looking for the fault');
    const report = await reduceFile(pathsOf([given.file])[0], {
      spec: passSpecOf(given),
      check: checkOptionsOf(given),
      functions: given.func?.map(withoutSigil),
      jobs: jobsOf(given),
      onSmaller(instructions) {
        progress.show(`${instructions} instructions left`);
        progress.draw();
      },
    }).finally(() => progress.close());
    process.exitCode = await printReduce(report, given);
  },
};
