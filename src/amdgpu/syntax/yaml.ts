// The YAML around MIR bodies. The library reads every value, but it takes longer over a function's header than llc takes
// to compile the function. Headers repeat themselves, so the text is cut into entries by indentation, and each is read once.
import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { InputError } from '../../support/errors.ts';
import { detached } from '../../support/memo.ts';
import type { YamlMap, YamlValue } from '../mir.ts';

let loaded: typeof Yaml | undefined;
/** Loaded on first use, so that checking LLVM IR does not pay for it. */
function library(): typeof Yaml {
  loaded ??= createRequire(import.meta.url)('yaml') as typeof Yaml;
  return loaded;
}

/** Lines from `start` up to, but not including, `end`. They count from 0. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface MirText {
  readonly file: string;
  readonly lines: readonly string[];
}

const MAX_NESTING = 64;
const MAX_ENTRY_LENGTH = 1 << 16;
const REMEMBERED_ENTRIES = 20_000;
const remembered = new Map<string, YamlValue>();

export const mirTextOf = (text: string, file: string): MirText => ({
  file,
  lines: text.replace(/^\uFEFF/, '').split(/\r\n?|\n/),
});

/** Where the content of a line begins, or -1 if it is blank or a comment. */
export function indentOf(line: string): number {
  const indent = line.search(/\S/);
  return indent >= 0 && line[indent] === '#' ? -1 : indent;
}

/** Each begins with its `---` line, if it has one. */
export function documentsOf({ lines }: MirText): Span[] {
  const documents: Span[] = [];
  let start = 0;
  lines.forEach((line, index) => {
    if ((line[0] !== '-' && line[0] !== '.') || !/^(?:---|\.\.\.)(?:\s|$)/.test(line)) return;
    documents.push({ start, end: index });
    start = line[0] === '-' ? index : index + 1;
  });
  return [...documents, { start, end: lines.length }];
}

/** The entries of a block mapping, or the items of a block sequence. */
export function entriesOf({ file, lines }: MirText, { start, end }: Span): Span[] {
  const starts: number[] = [];
  let level = -1;
  let isSequence = false;
  for (let index = start; index < end; index++) {
    const indent = indentOf(lines[index]);
    if (indent < 0 || (level >= 0 && indent > level)) continue;
    const first = lines[index][indent];
    if (level < 0) [level, isSequence] = [indent, first === '-'];
    if (indent < level && first !== '}' && first !== ']') {
      throw new InputError('this line is indented less than the entries before it', {
        file,
        line: index + 1,
        column: indent + 1,
      });
    }
    if (starts.length === 0 || (isSequence ? first === '-' : !'-}]'.includes(first))) starts.push(index);
  }
  return starts.map((first, index) => ({ start: first, end: starts[index + 1] ?? end }));
}

function nestingOf(text: string): number {
  let [depth, deepest] = [0, 0];
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth += '[{'.includes(bracket) ? 1 : -1;
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function parseWithLibrary({ file, lines }: MirText, { start, end }: Span, schema: 'core' | 'failsafe'): YamlValue {
  const text = lines.slice(start, end).join('\n');
  const known = schema === 'core' ? remembered.get(text) : remembered.get(`\0${text}`);
  if (known !== undefined) return known;
  const place = { file, line: start + 1 };
  if (text.length > MAX_ENTRY_LENGTH) throw new InputError(`a YAML entry is longer than ${MAX_ENTRY_LENGTH} characters`, place);
  if (nestingOf(text) > MAX_NESTING) {
    throw new InputError(`the YAML is nested too deeply: the limit is ${MAX_NESTING} levels`, place);
  }
  let value: YamlValue;
  try {
    value = library().parse(
      text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length)),
      { schema, logLevel: 'error' },
    ) as YamlValue;
  } catch (error) {
    const { message, linePos } = error as Yaml.YAMLError;
    const problem = `bad YAML: ${message.replace(/ at line \d+, column \d+:[^]*/, '')}`;
    throw new InputError(problem, { file, line: start + (linePos?.[0].line ?? 1), column: linePos?.[0].col });
  }
  if (remembered.size >= REMEMBERED_ENTRIES) remembered.clear();
  remembered.set(detached(schema === 'core' ? text : `\0${text}`), value);
  return value;
}

export const isMap = (value: YamlValue | undefined): value is YamlMap =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** One `key: value`. With `asText`, a scalar stays a string, so that a function may be named `1e3` or `true`. */
export function readEntry(source: MirText, span: Span, asText = false, depth = 0): [key: string, value: YamlValue] {
  const { file, lines } = source;
  const key = depth < MAX_NESTING && span.end - span.start > 1 ? /^\s*([\w-]+):\s*$/.exec(lines[span.start])?.[1] : undefined;
  const children = key === undefined ? [] : entriesOf(source, { start: span.start + 1, end: span.end });
  const first = children.length > 0 ? lines[children[0].start] : '';
  if (/^\s*- /.test(first)) return [key!, children.flatMap((item) => parseWithLibrary(source, item, 'core'))];
  if (/^\s*[\w-]+:(?:\s|$)/.test(first)) {
    return [key!, Object.fromEntries(children.map((child) => readEntry(source, child, false, depth + 1)))];
  }
  const map = parseWithLibrary(source, span, asText ? 'failsafe' : 'core');
  const entries = isMap(map) ? Object.entries(map) : [];
  if (entries.length === 1) return entries[0] as [string, YamlValue];
  throw new InputError('expected `key: value`', { file, line: span.start + 1, column: indentOf(lines[span.start]) + 1 });
}

const written = new WeakMap<YamlMap, string>();

/** Whole lines, or nothing for an empty map. */
export function writeMap(map: YamlMap): string {
  let text = written.get(map);
  if (text === undefined) {
    text = Object.keys(map).length === 0 ? '' : writeYaml(map, 'block');
    written.set(map, text);
  }
  return text;
}

export function writeYaml(value: YamlValue, collectionStyle: 'block' | 'flow' = 'flow'): string {
  const style = collectionStyle === 'flow' ? collectionStyle : 'any';
  const text = library().stringify(value, {
    collectionStyle: style,
    lineWidth: 0,
    singleQuote: true,
    aliasDuplicateObjects: false,
  });
  return collectionStyle === 'flow' ? text.trimEnd() : text;
}
