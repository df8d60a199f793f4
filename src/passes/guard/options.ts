// Which options of `opt` and `llc` may come from a stranger: those that the tool lists as taking no text, and a few by name.
import type { ListedOption } from '../toolchain/listing.ts';
import type { KnownTool } from './known-tool.ts';

export interface Option {
  readonly name: string;
  readonly value?: string;
}

/** One word with the whole name. LLVM looks a name up before it tries it as a group of letters or as a prefix. */
export function spell({ name, value }: Option): string {
  if (name === 'O' && value !== undefined) return `-O${value}`;
  return value === undefined ? `-${name}` : `-${name}=${value}`;
}

const NAMES = /^[\w+,-]*(?:\.[\w+,-]+)*$/;
const ALIAS_ANALYSES = /^(?:(?:default|tbaa|[a-z-]+-aa)(?:,|$))*$/;
/** It marks a place in the pipeline that runs anyway. The number tells two runs of one pass apart. */
const PLACE = /^[\w-]+(?:,\d+)?$/;

/** The options that take text, with the text that each may have. None reads its value as a path. */
const TEXT_OPTIONS: readonly (readonly [name: RegExp, value: RegExp])[] = [
  [/^(?:mtriple|march|mcpu|mattr|target-abi)$/, NAMES],
  [/^O$/, /^[0-3]$/],
  [/^data-layout$/, /^[\w:-]*$/],
  [/^aa-pipeline$/, ALIAS_ANALYSES],
  [/^(?:start|stop)-(?:before|after)$/, PLACE],
  [/^(?:disable-builtin|enable-builtin|amdgpu-sched-strategy|break-anti-dependencies|sve-tail-folding)$/, NAMES],
  [/^(?:expandvp-override-(?:evl|mask)-transform|reserve-regs-for-regalloc|hotcoldsplit-cold-section-name)$/, NAMES],
  [/^(?:aarch64|amdgpu|mips|riscv|spirv|x86)\w+-(?:disable|only-enable)-rule$/, /^[\w,*!-]+$/],
];

/** Every release has these, so a command with no others costs no listing. */
const ALWAYS_THERE = /^(?:mtriple|march|mcpu|mattr)$/;

const TRUTH = /^(?:true|false|True|False|TRUE|FALSE|0|1)$/;
const NUMBER = /^-?(?:0x[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)$/i;

/** A switch needs no path to write a file or to start a viewer. These words in a name or a choice give that away. */
const REACHING_WORDS =
  /(?:^|[-_])(?:view\w*|dot(?:cfg)?|dump\w*|print\w*|debug(?:ify)?|export|save-(?:stats|temps?)|stats|remarks|files?|filename|dir|directory|output|log|plugin|interactive|crash|polly)(?:[-_]|$)|^(?:help|time-|version$)/;
/** And these in what the tool says of it. */
const REACHING_DESCRIPTION =
  /\b(?:files?|directory|folder|disk|dot|graphviz|viewer|browser|website|plugin|pop up|socket|shell)\b|^(?:write|save|dump|export|view|display|show|open|launch|start|execute|log)\b/i;
/** Nobody has tried the options of a newer release, so there less is enough for suspicion. */
const SUSPECT_DESCRIPTION =
  /\b(?:writ|sav|dump|export|view|display|show|open|launch|spawn|emit|output|print|report|record|log\b|trac[ei]|cach|load|read|profil|instrument|external|program|command|process\b|server|url\b)|^\s*$/i;

export function soundsHarmless(name: string): boolean {
  return !REACHING_WORDS.test(name);
}

function fits({ kind, standsAlone, choices }: ListedOption, value: string | undefined): boolean {
  if (kind === 'text' || kind === 'pass') return false;
  if (value === undefined) return standsAlone;
  if (kind === 'switch') return TRUTH.test(value);
  const isAllowed = (part: string): boolean =>
    kind === 'number' ? NUMBER.test(part) : choices.includes(part) && soundsHarmless(part);
  return value.split(',').every(isAllowed);
}

export async function isHarmless({ name, value }: Option, tool: KnownTool): Promise<boolean> {
  const allowedText = TEXT_OPTIONS.find(([names]) => names.test(name))?.[1];
  if (allowedText)
    return value !== undefined && allowedText.test(value) && (ALWAYS_THERE.test(name) || (await tool.option(name)) !== undefined);
  const listed = await tool.option(name);
  if (!listed || !fits(listed, value) || !soundsHarmless(name) || REACHING_DESCRIPTION.test(listed.description)) return false;
  return listed.kind === 'number' || (await tool.isAudited()) || !SUSPECT_DESCRIPTION.test(listed.description);
}
