// Each command's file is loaded on every start, so it holds its options and loads the rest in its handler.
import yargs from 'yargs';
import manifest from '../../package.json' with { type: 'json' };
import { InputError } from '../support/errors.ts';
import { allowV8Flags } from '../support/v8-flags.ts';
import { ccCommand } from './cc.ts';
import { checkCommand } from './check.ts';
import { completer } from './complete.ts';
import { exitOnError, exitQuietlyOnClosedPipe } from './exit.ts';
import { fuzzCommand } from './fuzz.ts';
import { optCommand } from './opt.ts';
import { reduceCommand } from './reduce.ts';
import { reportCommand } from './report.ts';
import { runCommand } from './run.ts';
import { triageCommand } from './triage.ts';
import { respell, usageError } from './usage.ts';
import { workerCommand } from './worker.ts';

const WIDEST_HELP = 110;

exitQuietlyOnClosedPipe();
allowV8Flags();

const words = respell(process.argv.slice(2));
const asksForHelp = words.length === 0 || words.some((word) => /^(?:-h|--help|help)$/.test(word));
const parser = yargs(words)
  .scriptName('refute')
  .detectLocale(false)
  .parserConfiguration({ 'populate--': true, 'parse-positional-numbers': false, 'parse-numbers': false, 'dot-notation': false })
  .usage(
    'Finds miscompiles: runs LLVM IR or AMDGPU MIR before and after a pass, and shrinks what differs.\n\nUsage: $0 COMMAND [OPTIONS]',
  )
  .command(checkCommand)
  .command(fuzzCommand)
  .command(reduceCommand)
  .command(triageCommand)
  .command(runCommand)
  .command(reportCommand)
  .command(workerCommand)
  .command(optCommand)
  .command(ccCommand)
  .completion('completion', 'Print a completion script for bash or zsh', completer(words))
  .example('$0 check pair.ll', 'Does @tgt refine @src?')
  .example('$0 fuzz --llvm 22 --passes instcombine', 'Look for miscompiles in a pass')
  .example('$0 check --help', "A command's options and examples")
  .demandCommand(1, 'name a command')
  .recommendCommands()
  .strict()
  .version(manifest.version)
  .alias('help', 'h')
  // yargs lays out the help on every run, and wrapping it is slow.
  .wrap(asksForHelp ? Math.min(process.stdout.columns || WIDEST_HELP, WIDEST_HELP) : null)
  .fail((message, error) => {
    throw message === null || error instanceof InputError ? error : usageError(message, words, parser);
  });

async function main(): Promise<void> {
  if (words.length > 0) return void (await parser.parseAsync());
  parser.showHelp();
  process.exitCode = 2;
}

main().catch(exitOnError);
