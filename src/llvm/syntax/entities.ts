// Cuts a module's text into its top-level entities by brackets and line ends alone, without knowing what they say.
import { unescapeText } from './names.ts';

export interface Entity {
  readonly start: number;
  readonly end: number;
  readonly line: number;
  /** Without comments. */
  readonly code: string;
  /** The names that it defines and uses, each with its sigil. `#0` is an attribute group. */
  readonly defines: readonly string[];
  readonly mentions: readonly string[];
}

const STRUCTURE = /"[^"]*"|;.*|\/\*[^]*?\*\/|[()[\]{}\n]/g;
const STRING_OR_COMMENT = /("[^"]*")|[ \t]*;.*|\/\*[^]*?\*\//g;
const NAME_OR_STRING = /([%@#!$])([-\w$.]+)|([%@$])"([^"]*)"|"[^"]*"|[-\w$.]+/g;
const CLOSERS: Readonly<Record<string, string | undefined>> = { '(': ')', '[': ']', '{': '}' };
const NEXT_ENTITY = /[ \t]*[a-zA-Z@%!$^]/y;
const NEXT_DEFINITION = /[ \t]*(?:define|declare)\s/y;
/** It refers to nearly everything, and nothing depends on it. */
const DEBUG_NODE = /^!\d+\s*=\s*(?:distinct\s+)?!DI/;

export function namesIn(code: string): string[] {
  return Array.from(code.matchAll(NAME_OR_STRING)).flatMap(([, sigil, plain, quotedSigil, quoted]) => {
    if (sigil) return sigil + plain;
    return quotedSigil ? quotedSigil + unescapeText(quoted) : [];
  });
}

export const isFunctionText = (code: string): boolean => /^(?:define|declare)\b/.test(code);

function definedBy(code: string, names: readonly string[]): string[] {
  if (/^(?:[%@!$]|attributes\b)/.test(code)) return names.slice(0, 1);
  if (/^(?:\^|uselistorder)/.test(code)) return [];
  // Any other entity is taken to define, or to change, the first global that it names.
  return names.filter((name) => name[0] === '@').slice(0, 1);
}

function entityAt(source: string, start: number, end: number, line: number): Entity {
  const code = source.slice(start, end).replace(STRING_OR_COMMENT, '$1').trim();
  const names = namesIn(code);
  return { start, end, line, code, defines: definedBy(code, names), mentions: DEBUG_NODE.test(code) ? [] : [...new Set(names)] };
}

function matchesAt(pattern: RegExp, source: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(source);
}

/** Undefined if the brackets do not nest. `source` has one character for each byte. */
export function entitiesOf(source: string): Entity[] | undefined {
  const entities: Entity[] = [];
  const open: string[] = [];
  let [start, firstLine, line] = [0, 1, 1];
  let awaitsBody = /^\s*define\s/.test(source);
  for (const { 0: token, index } of source.matchAll(STRUCTURE)) {
    const closer = CLOSERS[token];
    if (closer) open.push(closer);
    else if (')]}'.includes(token)) {
      if (open.pop() !== token) return undefined;
      if (token === '}' && open.length === 0 && matchesAt(/[ \t]*(?:[;\n]|$)/y, source, index + 1)) awaitsBody = false;
    } else line += token.split('\n').length - 1;
    if (token !== '\n') continue;
    if (open.length > 0 || awaitsBody) {
      if (matchesAt(NEXT_DEFINITION, source, index + 1)) return undefined;
    } else if (matchesAt(NEXT_ENTITY, source, index + 1)) {
      entities.push(entityAt(source, start, index, firstLine));
      [start, firstLine] = [index + 1, line];
      awaitsBody = matchesAt(/[ \t]*define\s/y, source, start);
    }
  }
  return open.length > 0 || awaitsBody ? undefined : [...entities, entityAt(source, start, source.length, firstLine)];
}
