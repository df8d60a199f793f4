// The words of a command as options, read as LLVM reads them.
import type { KnownTool } from './known-tool.ts';
import type { Option } from './options.ts';

const OPTION = /^--?([^=-][^=]*)(?:=(.*))?$/s;
/** Options of one letter can share a dash, and the last may have a value: `-Sp=gvn` is `-S -p=gvn`. */
const GROUP = /^[SfWq]+[SfWqopx]$/;
const TAKES_VALUE = /^(?:[opxO]|passes|run-pass|mtriple|march|mcpu|mattr|load|load-pass-plugin)$/;
const TAKES_NO_VALUE = /^(?:[SfWq]|O[0-3sz]|disable-output)$/;

function optionsIn(name: string, value: string | undefined, tool: KnownTool): Option[] {
  if (tool.name === 'llc' && /^O\d$/.test(name) && value === undefined) return [{ name: 'O', value: name[1] }];
  if (!GROUP.test(name)) return [{ name, value }];
  return [...name].map((letter, index) => ({ name: letter, value: index === name.length - 1 ? value : undefined }));
}

async function takesAsValue(name: string, word: string, tool: KnownTool): Promise<boolean> {
  if (TAKES_VALUE.test(name)) return true;
  if (TAKES_NO_VALUE.test(name)) return false;
  const listed = await tool.option(name);
  return listed ? !listed.standsAlone : !word.startsWith('-');
}

/** `strays` are the words that belong to no option, such as `@file`. */
export async function readOptions(words: readonly string[], tool: KnownTool): Promise<{ options: Option[]; strays: string[] }> {
  const options: Option[] = [];
  const strays: string[] = [];
  for (const word of words) {
    const previous = options.at(-1);
    const match = OPTION.exec(word);
    if (previous && previous.value === undefined && (await takesAsValue(previous.name, word, tool)))
      options[options.length - 1] = { name: previous.name, value: word };
    else if (match) options.push(...optionsIn(match[1], match[2], tool));
    else if (word !== '-') strays.push(word);
  }
  return { options, strays };
}
