// Splits LLVM's text into tokens. The scanner itself is the current token, so that scanning allocates next to nothing.
import { InputError } from '../../support/errors.ts';
import type { Operand } from '../ir.ts';
import { isNumbered, unescapeText } from './names.ts';
import { NO_WORD, wordFor, type Word } from './words.ts';

type Punctuation = '=' | ',' | '*' | '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '!' | ':' | '^' | '|';
/** `metadata` is `!name` or `!0`, and `#` is `#0` or `#dbg_value`. */
export type TokenKind =
  Punctuation | 'word' | 'local' | 'global' | 'metadata' | '#' | 'comdat' | 'label' | 'integer' | 'float' | 'string' | 'end';

export interface Name {
  readonly text: string;
  readonly hash: number;
  readonly numbered: boolean;
  /** The last use of this name, which the next use shares if it has the same type. */
  local: Operand | undefined;
}

const NAME_BYTES = new Uint8Array(256);
for (const range of ['09', 'AZ', 'az', '-.', '$$', '__']) NAME_BYTES.fill(1, range.charCodeAt(0), range.charCodeAt(1) + 1);
const PUNCTUATION = new Array<Punctuation | undefined>(256).fill(undefined);
for (const mark of ['=', ',', '*', '(', ')', '[', ']', '{', '}', '<', '>', '!', ':', '^', '|'] as const)
  PUNCTUATION[mark.charCodeAt(0)] = mark;

// Recent names and words by hash. Up to four bytes, the hash is the text itself and nothing needs comparing.
const CACHE_BITS = 12;
const EXACT_LENGTH = 4;
/** A longer slice would keep its whole file alive in the cache. */
const LONGEST_CACHED_NAME = 12;
const NO_NAME: Name = { text: '', hash: 0, numbered: false, local: undefined };
const recentNames = new Array<Name>(1 << CACHE_BITS).fill(NO_NAME);
const recentWords = new Array<Word>(1 << CACHE_BITS).fill(NO_WORD);
const recentWordHashes = new Int32Array(1 << CACHE_BITS);

const FLOAT_LITERAL =
  /[-+]?0x[\da-fA-F]+\.[\da-fA-F]*[pP][-+]?\d+|[-+](?:(?:inf|qnan)\b|s?nan\(0x[\da-fA-F]+\))|0x[KLMHR]?[\da-fA-F]+|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const LABEL_TOKEN = /[-\w$.]+:/y;
const EXACT_DIGITS = 15;

export class Scanner {
  readonly file: string;
  /** One character for each byte. */
  readonly source: string;
  /** Ends with a zero byte. */
  private readonly bytes: Buffer;
  kind: TokenKind = 'end';
  start = 0;
  end = 0;
  previousEnd = 0;
  line = 1;
  lineStart = 0;
  /** Of a `word`, and otherwise `NO_WORD`. */
  word = NO_WORD;
  /** Of a token with a sigil, or of a label. */
  name = NO_NAME;
  /** Where the last error was. */
  failedAt = 0;

  constructor(text: string, file: string) {
    const size = Buffer.byteLength(text);
    this.file = file;
    this.bytes = Buffer.allocUnsafe(size + 1);
    this.bytes.write(text);
    this.bytes[size] = 0;
    this.source = size === text.length ? text : this.bytes.toString('latin1', 0, size);
  }

  /** In one piece, and so too large to be inlined into its many callers. Compiling those copies cost more than parsing. */
  next(): void {
    const bytes = this.bytes;
    let at = this.end;
    this.previousEnd = at;
    let byte = bytes[at];
    for (;;) {
      if (byte === 32) at++;
      else if (byte === 10) {
        this.line++;
        this.lineStart = ++at;
      } else if (byte === 59 || byte === 9 || byte === 47 || byte > 126) at = this.skipBlank(at);
      else break;
      byte = bytes[at];
    }
    this.start = at;
    this.word = NO_WORD;
    if (byte >= 97 && byte <= 122) this.scanName(at, 'word');
    else if (byte === 37) this.scanName(at + 1, 'local');
    else if (byte === 33 && NAME_BYTES[bytes[at + 1]] === 1) this.scanName(at + 1, 'metadata');
    else if (PUNCTUATION[byte] !== undefined) {
      this.kind = PUNCTUATION[byte]!;
      this.end = at + 1;
    } else if ((byte >= 48 && byte <= 57) || byte === 45 || byte === 43) this.scanNumber(at);
    else if (byte === 64) this.scanName(at + 1, 'global');
    else if (byte === 35) this.scanName(at + 1, '#');
    else if (byte === 34) this.scanString(at);
    else if (byte === 36 && !this.matches(LABEL_TOKEN, at)) this.scanName(at + 1, 'comdat');
    else if (NAME_BYTES[byte] === 1) this.scanName(at, 'word');
    else if (at >= this.source.length) this.kind = 'end';
    else this.failOnCharacter(at);
  }

  /** The value of an `integer`, or NaN if a double might not hold it. */
  smallInteger(): number {
    const { bytes, end } = this;
    const negative = bytes[this.start] === 45;
    let at = negative ? this.start + 1 : this.start;
    if (end - at > EXACT_DIGITS) return NaN;
    let value = 0;
    while (at < end) value = value * 10 + (bytes[at++] - 48);
    return negative ? 0 - value : value;
  }

  /** The text as written, by default of the current token. */
  written(start = this.start, end = this.end): string {
    return this.bytes.toString('utf8', start, end);
  }

  /** What stands between the quotes of a `string`. */
  escaped(): string {
    return this.source.slice(this.start + 1, this.end - 1);
  }

  /** Moves past the `(` that is the current token, and all up to its `)`, without looking at what is between. */
  skipParentheses(): void {
    const { bytes, source } = this;
    let at = this.end;
    for (let depth = 1; depth > 0; at++) {
      const byte = bytes[at];
      if (byte === 40) depth++;
      else if (byte === 41) depth--;
      else if (byte === 34) at = this.endOfString(at) - 1;
      else if (byte === 59) at = this.endOfLine(at) - 1;
      else if (byte === 10) this.countLines(at, at + 1);
      else if (at >= source.length) this.fail("this '(' is never closed");
    }
    this.end = at;
    this.next();
  }

  skipLine(): void {
    this.end = this.endOfLine(this.start);
    this.next();
  }

  /** Goes on with the token at `at`, which is on that line. */
  seek(at: number, line: number): void {
    this.end = at;
    this.line = line;
    this.lineStart = at;
    this.next();
  }

  fail(problem: string, at = this.start): never {
    this.failedAt = at;
    let line = 1;
    let lineStart = 0;
    for (let end = this.endOfLine(0); end < at; end = this.endOfLine(lineStart)) {
      lineStart = end + 1;
      line++;
    }
    throw new InputError(problem, { file: this.file, line, column: at - lineStart + 1 });
  }

  private scanName(start: number, kind: TokenKind): void {
    const bytes = this.bytes;
    let at = start;
    let hash = 0;
    let byte = bytes[at];
    while (NAME_BYTES[byte] === 1) {
      hash = (hash << 7) ^ (hash >>> 25) ^ byte;
      byte = bytes[++at];
    }
    const length = at - start;
    if (length === 0) return this.scanQuotedName(start, kind);
    const slot = Math.imul(hash, -1640531535) >>> (32 - CACHE_BITS);
    this.end = at;
    if (kind === 'word') {
      if (byte !== 58) {
        let word = recentWords[slot];
        const likely = recentWordHashes[slot] === hash && word.text.length === length;
        if (!likely || (length > EXACT_LENGTH && !this.has(word.text, start))) {
          // A minus sign starts a number, even straight after a type.
          word = wordFor(this.source.slice(start, at).split('-')[0]);
          this.end = start + word.text.length;
          recentWords[slot] = word;
          recentWordHashes[slot] = this.end === at ? hash : 0;
        }
        this.kind = kind;
        this.word = word;
        return;
      }
      kind = 'label';
      this.end++;
    }
    let name = recentNames[slot];
    if (name.hash !== hash || name.text.length !== length || (length > EXACT_LENGTH && !this.has(name.text, start))) {
      const text = this.source.slice(start, at);
      name = { text, hash, numbered: isNumbered(text), local: undefined };
      if (length <= LONGEST_CACHED_NAME) recentNames[slot] = name;
    }
    this.kind = kind;
    this.name = name;
  }

  private has(text: string, start: number): boolean {
    return this.source.startsWith(text, start);
  }

  private scanQuotedName(at: number, kind: TokenKind): void {
    if (this.bytes[at] !== 34) this.fail(`expected a name after '${this.source[this.start]}'`);
    this.end = this.endOfString(at);
    this.setQuotedName(at, kind);
  }

  private setQuotedName(at: number, kind: TokenKind): void {
    const text = unescapeText(this.source.slice(at + 1, this.end - 1));
    // `%"0"` and `%0` are different values, so the first keeps its quotes. The printer quotes every numbered global.
    const distinct = kind !== 'global' && isNumbered(text) ? `"${text}"` : text;
    this.name = { text: distinct, hash: 0, numbered: false, local: undefined };
    this.kind = kind;
  }

  private scanNumber(start: number): void {
    const bytes = this.bytes;
    const digits = bytes[start] === 45 ? start + 1 : start;
    let at = digits;
    while (bytes[at] >= 48 && bytes[at] <= 57) at++;
    this.kind = 'integer';
    this.end = at;
    if (at > digits && NAME_BYTES[bytes[at]] === 0 && bytes[at] !== 58) return;
    if (this.matches(LABEL_TOKEN, start)) this.scanName(start, 'word');
    else if (this.matches(FLOAT_LITERAL, start)) {
      this.kind = 'float';
      this.end = FLOAT_LITERAL.lastIndex;
    } else if (at === digits) this.failOnCharacter(start);
  }

  private scanString(at: number): void {
    this.kind = 'string';
    this.end = this.endOfString(at);
    if (this.bytes[this.end] !== 58) return;
    this.setQuotedName(at, 'label');
    this.end++;
  }

  private matches(pattern: RegExp, at: number): boolean {
    pattern.lastIndex = at;
    return pattern.test(this.source);
  }

  /** Skips a comment, a tab, or one of the invisible characters that come with pasted text. */
  private skipBlank(at: number): number {
    if (this.bytes[at] === 9) return at + 1;
    if (this.bytes[at] === 59) return this.endOfLine(at);
    if (this.has('/*', at)) {
      const end = this.source.indexOf('*/', at + 2);
      if (end < 0) this.fail('this comment is never closed', at);
      this.countLines(at, end);
      return end + 2;
    }
    const [character] = this.written(at, at + 4);
    return /[\s\u200b]/.test(character) ? at + Buffer.byteLength(character) : this.failOnCharacter(at);
  }

  private failOnCharacter(at: number): never {
    const special = /^[-+](?:inf|[qs]?nan)\w*/i.exec(this.written(at, at + 20));
    if (special) this.fail(`'${special[0]}' is no float. Those with names are written +inf, +qnan, +nan(0x1) and +snan(0x1)`, at);
    const [character] = this.written(at, at + 4);
    const code = `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
    this.fail(`unexpected character ${/[!-~]/.test(character) ? `'${character}'` : code}`, at);
  }

  private endOfLine(at: number): number {
    const end = this.source.indexOf('\n', at);
    return end < 0 ? this.source.length : end;
  }

  private endOfString(at: number): number {
    const close = this.source.indexOf('"', at + 1);
    if (close < 0) this.fail('this string is never closed', at);
    this.countLines(at, close);
    return close + 1;
  }

  private countLines(from: number, to: number): void {
    for (let at = from; at < to; at++) {
      if (this.bytes[at] !== 10) continue;
      this.line++;
      this.lineStart = at + 1;
    }
  }
}
