// What a command line of `opt` or `llc` asks for, without the options that could write a file or run other code.
import { Unsupported } from '../../core/errors.ts';
import type { PassSpec } from '../spec.ts';
import { leavesOf, mapLeaves, parsePipeline, printPipeline, stepName } from './pipeline.ts';

export interface Invocation {
  readonly spec: PassSpec;
  /** The options that were left out for safety. */
  readonly dropped: readonly string[];
}

/** They choose the form of the output, which refute chooses itself. */
const OUTPUT_FORM =
  /^(?:S|f|x|q|o|filetype|disable-output|disable-verify|analyze|verify-each|enable-new-pm|bugpoint-enable-legacy-pm|thinlto-.*|module-(?:summary|hash)|show-.*|asm-.*|help.*|version|simplify-mir)$/;

/** Parts of the names of options that print, read or write a file, or start or load code. */
const UNSAFE_PARTS = new Set([
  'plugin',
  'exec',
  'assembler',
  'file',
  'files',
  'filename',
  'path',
  'dir',
  'directory',
  'output',
  'write',
  'export',
  'save',
  'log',
  'dump',
  'dot',
  'dotcfg',
  'view',
  'print',
  'debug',
  'debugify',
  'trace',
  'stats',
  'remarks',
  'channel',
  'replay',
  'summary',
  'polly',
]);
/** `-So` is `-S -o`. */
const UNSAFE_NAMES = /^(?:load|time-.*|[a-zA-Z]*o)$/;
/** Without a slash, a value can name nothing outside the empty folder in which the tool runs. */
const SAFE_VALUE = /^(?!.*\.\.)[\w+,.:;=<>()-]*$/;
const TAKES_NEXT_WORD =
  /^(?:o|x|p|passes|run-pass|mtriple|march|mcpu|mattr|load|load-pass-plugin|(?:start|stop)-(?:before|after))$/;

/** With these, the tool may change what the program computes. */
const LICENCES = /^(?:enable-(?:unsafe|no-\w+(?:-zeros)?|approx-func)-fp-math|fp-contract|denormal-fp-math.*|force-attribute)$/;
const OBSERVERS = /^(?:print|dot-|view-|debugify$|check-debugify$|lint$|aa-eval$|helloworld$|instcount$)/;
const NOT_OPTIMISATIONS =
  /^(?:\w*san(?:-module|cov-module|md-module)?$|insert-gcov|instrprof|pgo-instr|ctx-instr|memprof|sample-profile|function-import|embed-bitcode|.*-instrument(?:er)?$|bounds-checking|forceattrs|internalize|metarenamer|extract-blocks|rewrite-s|coro-|stack-protector|safe-stack|pseudo-probe)/;

interface Option {
  readonly name: string;
  readonly value?: string;
}

/** A word without a dash is the value of the option before it, so no word is left to name a file. */
function readOptions(words: readonly string[]): Option[] {
  const options: Option[] = [];
  for (const word of words) {
    const match = /^--?([^=-][^=]*)(?:=(.*))?$/s.exec(word);
    const previous = options.at(-1);
    const awaited = previous !== undefined && previous.value === undefined;
    if (awaited && (TAKES_NEXT_WORD.test(previous.name) || (!match && word !== '-')))
      options.push({ ...options.pop()!, value: word });
    else if (match) options.push({ name: match[1], value: match[2] });
  }
  return options;
}

function spell({ name, value }: Option): string {
  return value === undefined ? `-${name}` : `-${name}=${value}`;
}

function isSafe({ name, value = '' }: Option): boolean {
  return (
    /^[\w-]+$/.test(name) &&
    !UNSAFE_NAMES.test(name) &&
    !name.split('-').some((part) => UNSAFE_PARTS.has(part)) &&
    !OBSERVERS.test(name) &&
    SAFE_VALUE.test(value)
  );
}

/** The first part of a spec that could name a file or other code. An option and its value must be one word. */
export function unsafePartOf({ passes, triple, gpu, toolOptions = [] }: PassSpec): string | undefined {
  const isSafeWord = (word: string): boolean => {
    const [option] = readOptions([word]);
    return option !== undefined && isSafe(option) && (option.value !== undefined || !TAKES_NEXT_WORD.test(option.name));
  };
  return [passes, triple, gpu].find((value) => !SAFE_VALUE.test(value ?? '')) ?? toolOptions.find((word) => !isSafeWord(word));
}

function checkedPipeline(text: string): string {
  const pipeline = mapLeaves(parsePipeline(text), (step) => (OBSERVERS.test(step.text) ? undefined : step));
  for (const step of leavesOf(pipeline)) {
    if (NOT_OPTIMISATIONS.test(stepName(step))) throw new Unsupported(`${stepName(step)} is meant to change what a program does`);
  }
  const checked = printPipeline(pipeline);
  if (!SAFE_VALUE.test(checked)) throw new Unsupported(`the pipeline \`${checked}\` may name a file`);
  return checked;
}

/** Throws `Unsupported` if what the command does cannot be checked. */
export function readInvocation(tool: 'opt' | 'llc', words: readonly string[]): Invocation {
  const pipelines: string[] = [];
  const toolOptions: string[] = [];
  const dropped: string[] = [];
  const target: { triple?: string; gpu?: string } = {};
  for (const option of readOptions(words)) {
    const { name, value } = option;
    if (name === 'passes' || name === 'p' || name === 'run-pass') pipelines.push(checkedPipeline(value ?? ''));
    else if (name.startsWith('passes-ep-')) toolOptions.push(spell({ name, value: checkedPipeline(value ?? '') }));
    else if (OUTPUT_FORM.test(name)) continue;
    else if (!isSafe(option)) dropped.push(spell(option));
    else if (LICENCES.test(name) || (value === undefined && NOT_OPTIMISATIONS.test(name))) {
      throw new Unsupported(`-${name} lets ${tool} change what a program does`);
    } else if (name === 'mtriple') target.triple = value;
    else if (name === 'march' && tool === 'llc') target.triple ??= value;
    else if (name === 'mcpu') target.gpu = value;
    else toolOptions.push(spell(option));
  }
  const passes = pipelines.filter(Boolean).join(',') || undefined;
  return { spec: { tool, passes, ...target, toolOptions, confined: true }, dropped };
}
