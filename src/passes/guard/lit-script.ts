// The commands of a lit test: its `RUN:` lines, with continuations joined and `DEFINE:` and `%if` applied.

export type ScriptLine = { readonly line: number } & ({ readonly command: string } | { readonly problem: string });

const MAX_LINE_LENGTH = 1 << 16;
const TOO_LONG = `it is longer than the limit of ${MAX_LINE_LENGTH} characters`;
/** As in lit, the first keyword of a row counts, whatever stands before it. */
const DIRECTIVE = /(RUN:|REDEFINE:|DEFINE:|XFAIL:|REQUIRES:|UNSUPPORTED:|END\.)(.*)/s;

interface Directive {
  readonly line: number;
  readonly keyword: string;
  /** One for each row. */
  readonly parts: string[];
  /** Its last row ends with a backslash. */
  continues: boolean;
}

function directivesOf(text: string): Directive[] {
  const directives: Directive[] = [];
  for (const [index, row] of text.split(/\r\n?|\n/).entries()) {
    const [, keyword = '', rest = ''] = DIRECTIVE.exec(row) ?? [];
    const part = rest.trim();
    if (keyword === 'END.' && part === '') break;
    if (!/RUN|DEFINE/.test(keyword)) continue;
    let directive = directives.at(-1);
    if (!directive?.continues || directive.keyword !== keyword) {
      directive = { line: index + 1, keyword, parts: [], continues: false };
      directives.push(directive);
    }
    directive.continues = part.endsWith('\\');
    directive.parts.push(directive.continues ? part.slice(0, -1) : part);
  }
  return directives;
}

/** Gives nothing if the command is, or would grow, too long. */
function substitute(command: string, definitions: ReadonlyMap<string, string>): string | undefined {
  if (command.length > MAX_LINE_LENGTH) return undefined;
  let result = command;
  for (const [name, value] of [...definitions].reverse()) {
    const parts = result.split(name);
    if (result.length + (parts.length - 1) * (value.length - name.length) > MAX_LINE_LENGTH) return undefined;
    result = parts.join(value);
  }
  return result.replace(/%if\s[^%]*%\{(.*?)%\}(?:\s*%else\s*%\{.*?%\})?/g, '$1');
}

export function scriptOf(text: string): ScriptLine[] {
  const script: ScriptLine[] = [];
  const definitions = new Map<string, string>();
  for (const { line, keyword, parts, continues } of directivesOf(text)) {
    const whole = parts.join(' ');
    if (continues) {
      script.push({ line, problem: `it ends with a backslash, and no ${keyword} line continues it` });
    } else if (keyword === 'RUN:') {
      const command = substitute(whole, definitions);
      script.push(command === undefined ? { line, problem: TOO_LONG } : { line, command });
    } else {
      const definition = /^(%\{[\w:-]+\})\s*=(.*)/s.exec(whole);
      if (definition) definitions.set(definition[1], definition[2].trim());
    }
  }
  return script;
}
