// A module or a function as `opt` printed it, cut into its definitions and not parsed.
import { unescapeText } from '../../../llvm/syntax/names.ts';
import { MARKERS } from '../../../llvm/syntax/resolve.ts';
import { PIN } from './pins.ts';

/** A function, with the comment that lists its attributes. Only a definition has the last part. */
const FUNCTION = /^(?:; Function Attrs: (.*)\n)?((?:define|declare) [^@\n]*(@(?:"[^"]*"|[^(]+)).*)(?:(?<= \{)\n([^]*?)^\})?$/gm;
const ONE_LINE = /^([@%](?:"[^"]*"|\S+)|![\w.]+) = .*$/gm;
const GROUP = /^attributes (#\d+) = \{ (.*) \}$/gm;
const STRING_ATTRIBUTE = /"[^"]*"(?:="[^"]*")?/g;
/** Numbered values are left out, since there are many and a numbered type is rare. */
const MENTION = /(?:@|%(?!\d))(?:"[^"]*"|[-\w$.]+)|!\d+/g;
const GROUP_OR_ATTACHMENT = /"[^"\n]*"| (#\d+)\b|,? !([a-z][\w.]*) (!\d+)\b|^ +#dbg_.*\n/gm;

export const bareName = (printed: string): string => (printed[1] === '"' ? unescapeText(printed.slice(2, -1)) : printed.slice(1));

export const mentionsIn = (text: string): Set<string> => new Set(text.match(MENTION));

export interface PrintedFunction {
  /** With its `@` and quotes. */
  readonly name: string;
  /** From `define` or `declare` to the end of the line, with its attributes spelt out. */
  readonly header: string;
  /** Empty for a declaration. */
  readonly body: string;
  /** The attributes in quotes, which the dump of a function does not show. */
  readonly quoted: string;
  /** An attribute group or a node that was not pinned has been left out. */
  readonly isPartial: boolean;
}

export class PrintedModule {
  /** The data layout, the triple and the numbered types. */
  readonly prelude: string;
  /** Variables, aliases, types and pinned nodes, by name. */
  readonly lines = new Map<string, string>();
  readonly functions = new Map<string, PrintedFunction>();
  readonly #groups: ReadonlyMap<string, string>;
  readonly #pinnedGroups = new Set<string>();

  constructor(text: string) {
    this.prelude = text.match(/^(?:target |%\d+ = type ).*$/gm)?.join('\n') ?? '';
    this.#groups = new Map(Array.from(text.matchAll(GROUP), ([, name, attributes]) => [name, attributes]));
    const nodes = new Map<string, string>();
    for (const [line, name] of text.matchAll(ONE_LINE)) {
      if (name.startsWith(`@${PIN}.`)) this.#pinnedGroups.add(line.slice(line.lastIndexOf('#')));
      else if (name[0] === '!') nodes.set(name, line);
      else this.lines.set(name, line.replace(/(?:, !dbg !\d+)+(?=$|,| #)/, ''));
    }
    const pinned = mentionsIn(nodes.get(`!${PIN}`) ?? '');
    for (const name of pinned) {
      const line = nodes.get(name) ?? '';
      // Debug information has no meaning, and leads to much more of it.
      if (!/ = (?:distinct )?!\{/.test(line)) continue;
      this.lines.set(name, line);
      for (const other of mentionsIn(line)) pinned.add(other);
    }
    for (const fn of this.functionsIn(text)) this.functions.set(fn.name, fn);
  }

  /** In this module's text, or with `earlier` in the dump of some of its functions. */
  *functionsIn(text: string, earlier?: (name: string) => PrintedFunction | undefined): Generator<PrintedFunction> {
    for (const [, listed = '', header, name, body = ''] of text.matchAll(FUNCTION)) {
      let isPartial = false;
      let quoted = earlier?.(name)?.quoted ?? '';
      const spelt = (part: string, spellGroup: (group: string) => string): string =>
        part.replace(GROUP_OR_ATTACHMENT, (written, group?: string, kind?: string, node?: string) => {
          if (group) return spellGroup(group);
          if (!kind || kind === 'dbg') return written[0] === '"' ? written : '';
          if (this.lines.has(node!)) return written;
          if (MARKERS.includes(kind)) return written.replace(/\d+$/, '{}');
          isPartial = true;
          return '';
        });
      const ownAttributes = (group: string): string => {
        if (!earlier) quoted = this.#groups.get(group)?.match(STRING_ATTRIBUTE)?.join(' ') ?? '';
        return ` ${listed} ${quoted}`;
      };
      const callAttributes = (group: string): string => {
        if (this.#pinnedGroups.has(group)) return ` ${this.#groups.get(group)}`;
        isPartial = true;
        return '';
      };
      const parts = { header: spelt(header, ownAttributes), body: spelt(body, callAttributes) };
      yield { name, ...parts, quoted, isPartial };
    }
  }
}
