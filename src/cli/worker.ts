import type { Argv, CommandModule } from 'yargs';
import { InputError } from '../support/errors.ts';
import { type ArgumentsOf, jobsOf, jobsOption, passOptions, refuseOptions, textOption } from './options.ts';
import { stopOnSignals } from './stopping.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 worker --queue URL [OPTIONS]

Runs units for \`fuzz --config FILE --queue URL\` until it is stopped. It uses its own LLVM, and refuses work for another
release of LLVM or of refute.`,
    )
    .options({ queue: textOption('A Redis or Valkey URL'), llvm: { ...passOptions.llvm, group: undefined }, ...jobsOption })
    .example('$0 worker --queue redis://queue.example:6379 --llvm build/', 'One worker for each core');

export const workerCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'worker',
  describe: "Do a campaign's work from a queue",
  builder,
  async handler(given) {
    refuseOptions(given, ['--'], 'here: the campaign names the passes');
    if (given.queue === undefined) throw new InputError('name the queue, as in --queue redis://host:6379');
    const { findLlvm } = await import('../passes/toolchain/llvm.ts');
    const { serveQueue } = await import('../campaign/runners/queue/worker.ts');
    const { warn } = await import('../report/progress.ts');
    const llvm = await findLlvm(given.llvm).catch((error) => (given.llvm === undefined ? undefined : Promise.reject(error)));
    await serveQueue({ url: given.queue, llvm, jobs: jobsOf(given), signal: stopOnSignals(), say: warn });
    // BullMQ would wait for its server, which may be gone.
    process.exit();
  },
};
