import type { Argv, CommandModule } from 'yargs';
import { InputError } from '../support/errors.ts';
import { type ArgumentsOf, jsonOption, refuseOptions, textOption } from './options.ts';

const builder = (yargs: Argv) =>
  yargs
    .usage(
      `Usage: $0 report FOLDER... [--out FOLDER]

Writes report.html, summary.md and junit.xml for the latest run of a campaign. With --out, the folders are first merged
into that one. Exits as the run does: with 1 if something is new, 2 for an error, 3 if a shard is missing or unfinished
or nothing was checked, and otherwise 0.`,
    )
    .positional('folders', { type: 'string', array: true, demandOption: true, describe: 'Folders that `fuzz --out` wrote' })
    .options({ out: textOption('The folder to merge into. What it holds already is kept'), ...jsonOption })
    .example('$0 report nightly/', 'The reports of a run, even while it goes on')
    .example('$0 report shard-*/ --out nightly/', 'Merge shards');

export const reportCommand: CommandModule<object, ArgumentsOf<typeof builder>> = {
  command: 'report <folders..>',
  describe: 'Merge the folders of a campaign, and write its reports',
  builder,
  async handler(given) {
    const { folders, out, json } = given;
    refuseOptions(given, ['--'], 'here: no tool is run');
    if (out === undefined && folders.length > 1) throw new InputError('name the folder to merge into with --out');
    const { readStore, Store } = await import('../findings/store/store.ts');
    const { mergeInto } = await import('../findings/store/merge.ts');
    const { publish } = await import('../report/campaign/publish.ts');
    const sources = folders.map(readStore);
    process.exitCode =
      out === undefined
        ? publish(folders[0], sources[0], json)
        : await Store.use(out, (store) => {
            mergeInto(store, sources);
            return publish(out, store, json);
          });
  },
};
