// The options of `refute fuzz` for a campaign that a file describes.
import type { Shard } from '../campaign/ledger.ts';
import { InputError } from '../support/errors.ts';
import { textOption } from './options.ts';

const CAMPAIGN = 'A campaign:';

export const campaignOptions = {
  config: textOption('A file of targets. Findings and reports go to --out, and a run that was stopped resumes', CAMPAIGN),
  shard: textOption('I/N: do only the I-th of N parts, from 1. `refute report` merges the folders', CAMPAIGN),
  queue: textOption('A Redis or Valkey URL. `refute worker` then does the fuzzing', CAMPAIGN),
} as const;

const MOST_SHARDS = 1024;

export function shardOf(text = '1/1'): Shard {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(`--shard takes I/N, such as 1/4, with I from 1 to N and N at most ${MOST_SHARDS}, not \`${text}\``);
}
