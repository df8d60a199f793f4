// The state of one parse: the scanner, the module so far, and the references that wait for their definitions.
import type { DebugNodes } from '../debug-info.ts';
import type { Draft } from '../instructions.ts';
import type { Attribute, CallSite, GlobalAlias, GlobalVariable, LlvmFunction, Metadata } from '../ir.ts';
import { dataLayoutOf, type DataLayout } from '../layout.ts';
import type { StructType, Type } from '../types.ts';
import { MAX_NESTING } from './limits.ts';
import { unescapeText } from './names.ts';
import { Scanner, type TokenKind } from './scanner.ts';

const TOKEN_NAMES: Partial<Record<TokenKind, string>> = {
  local: 'a name that starts with %',
  global: 'a name that starts with @',
  comdat: 'a name that starts with $',
  metadata: 'a name that starts with !',
  integer: 'a number',
  string: 'a string',
  word: 'a keyword',
  '#': 'an attribute group',
};
const LONGEST_QUOTATION = 40;

export class Reader extends Scanner {
  dataLayout: string | undefined = undefined;
  triple: string | undefined = undefined;
  layout: DataLayout = dataLayoutOf({});
  readonly structs = new Map<string, StructType>();
  readonly globals = new Map<string, GlobalVariable>();
  readonly aliases = new Map<string, GlobalAlias>();
  readonly functions = new Map<string, LlvmFunction>();
  readonly metadata = new Map<string, Metadata>();
  readonly comdats = new Map<string, string>();
  readonly assembly: string[] = [];

  /** By name, with those that only rename another type. */
  readonly namedTypes = new Map<string, Type>();
  /** By text, so that equal types are one object. */
  readonly literalTypes = new Map<string, Type>();
  /** Where each name was first used. A type leaves its map when it is defined. */
  readonly undefinedTypes = new Map<string, number>();
  readonly globalUses = new Map<string, number>();
  readonly nodeUses = new Map<string, number>();
  readonly attributeGroups = new Map<string, readonly Attribute[]>();
  /** Lists that get the attributes of some groups once all groups are known, by the text that they stand for. */
  readonly groupUses = new Map<string, { readonly attributes: Attribute[]; readonly groups: readonly string[] }>();
  readonly attachments: { readonly attached: Map<string, Metadata>; readonly at: number }[] = [];
  /** Calls of intrinsics that had no declaration yet. */
  readonly intrinsicCalls: Draft<CallSite>[] = [];
  /** Found out when an `alloca` first needs to know. */
  typedPointers: boolean | undefined = undefined;
  hasDebugNodes = false;
  /** Made when the text first shows debug information. */
  debugNodes: DebugNodes | undefined = undefined;
  /** What the next unnamed value or block is called. */
  nextNumber = 0;
  /** The release for which the text is being respelt, if it is, and the changes so far. */
  audience: number | undefined = undefined;
  readonly respellings: { readonly start: number; readonly end: number; readonly replacement: string }[] = [];
  private depth = 0;

  override seek(at: number, line: number): void {
    this.depth = 0;
    super.seek(at, line);
  }

  /** Says how the text from `start` to the last token taken is written for a release before `since`. */
  before(since: number, start: number, replacement: string): void {
    if (this.audience !== undefined && this.audience < since)
      this.respellings.push({ start, end: this.previousEnd, replacement });
  }

  at(kind: TokenKind): boolean {
    return this.kind === kind;
  }

  accept(kind: TokenKind): boolean {
    if (this.kind !== kind) return false;
    this.next();
    return true;
  }

  expect(kind: TokenKind): void {
    if (this.kind !== kind) this.expected(TOKEN_NAMES[kind] ?? `'${kind}'`);
    this.next();
  }

  acceptWord(text: string): boolean {
    if (this.word.text !== text) return false;
    this.next();
    return true;
  }

  expectWord(text: string): void {
    if (!this.acceptWord(text)) this.expected(`'${text}'`);
  }

  /** Takes a comma, and tells whether more of the list follows it, as opposed to metadata. */
  continues(): boolean {
    return this.accept(',') && this.kind !== 'metadata';
  }

  takeWord(): string {
    const { text } = this.word;
    this.expect('word');
    return text;
  }

  takeName(kind: TokenKind): string {
    const { text } = this.name;
    this.expect(kind);
    return text;
  }

  takeString(): string {
    const escaped = this.escaped();
    this.expect('string');
    return unescapeText(escaped);
  }

  /** A string with its quotes and escapes. */
  takeQuoted(): string {
    const written = this.written();
    this.expect('string');
    return written;
  }

  takeCount(what: string, limit: number): number {
    if (this.kind !== 'integer') this.expected(what);
    const value = this.smallInteger() || Number(this.written());
    if (value < 0) this.fail(`${what} cannot be negative`);
    if (value > limit) this.fail(`${what} of ${this.quotation()} is over the limit of ${limit}`);
    this.next();
    return value;
  }

  /** Reads items between commas, up to and including `close`. */
  list<Item>(close: TokenKind, readItem: (reader: Reader) => Item): Item[] {
    const items: Item[] = [];
    if (this.accept(close)) return items;
    do items.push(readItem(this));
    while (this.accept(','));
    if (!this.accept(close)) this.expected(`',' or '${close}'`);
    return items;
  }

  enter(): void {
    if (++this.depth > MAX_NESTING) this.fail(`nesting is over the limit of ${MAX_NESTING} levels`);
  }

  leave<Result>(result: Result): Result {
    this.depth--;
    return result;
  }

  quotation(): string {
    const text = this.written(this.start, Math.min(this.end, this.start + LONGEST_QUOTATION)).replace(/\p{Cc}/gu, ' ');
    return this.end - this.start > LONGEST_QUOTATION ? `${text}...` : text;
  }

  expected(what: string): never {
    this.fail(`expected ${what}, but ${this.kind === 'end' ? 'the file ends' : `found '${this.quotation()}'`}`);
  }
}
