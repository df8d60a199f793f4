// Names and strings, with and without LLVM's quotes and escapes.
import { isUtf8 } from 'node:buffer';

/** Bytes that are not UTF-8 are kept as lone surrogates from here up, so that they print as they were read. */
const RAW_BYTES = 0xdc00;

/** The bytes of the text between the quotes, which has one character for each byte. */
export function unescapeBytes(escaped: string): Buffer {
  const unescape = (_: string, code: string): string => (code === '\\' ? code : String.fromCharCode(parseInt(code, 16)));
  return Buffer.from(escaped.replace(/\\(\\|[0-9a-fA-F]{2})/g, unescape), 'latin1');
}

export function unescapeText(escaped: string): string {
  if (!/[\\\x80-\xff]/.test(escaped)) return escaped;
  const bytes = unescapeBytes(escaped);
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(RAW_BYTES + byte.charCodeAt(0)));
}

const escapeByte = (byte: number): string => `\\${byte.toString(16).toUpperCase().padStart(2, '0')}`;
const NEEDS_ESCAPE = /[^ !#-[\]-~]/gu;

export function quoteBytes(bytes: Uint8Array): string {
  return `"${Buffer.from(bytes)
    .toString('latin1')
    .replace(NEEDS_ESCAPE, (byte) => escapeByte(byte.charCodeAt(0)))}"`;
}

export function quote(text: string): string {
  const escape = (character: string): string => {
    const raw = character.codePointAt(0)! - RAW_BYTES;
    return raw >= 0x80 && raw <= 0xff ? escapeByte(raw) : Array.from(Buffer.from(character), escapeByte).join('');
  };
  return `"${text.replace(NEEDS_ESCAPE, escape)}"`;
}

/** Whether this is the number of an unnamed value. */
export function isNumbered(name: string): boolean {
  const first = name.charCodeAt(0);
  return first >= 48 && first <= 57 && /^\d+$/.test(name);
}

/** A name as it stands after `%` or `@`. */
export function printName(name: string): string {
  return /^(?:[-a-zA-Z$._][-\w$.]*|\d+)$/.test(name) ? name : quote(name);
}

const SIGIL_AND_NAME = /([%@])(?:([-\w$.]+)|"([^"]*)")|"[^"]*"/g;

/** Replaces each `%name` and `@name` in a piece of IR that is kept as written. */
export function replaceNames(text: string, replace: (sigil: string, name: string, written: string) => string): string {
  return text.replace(SIGIL_AND_NAME, (written, sigil?: string, plain?: string, quoted?: string) =>
    sigil ? replace(sigil, plain ?? unescapeText(Buffer.from(quoted!).toString('latin1')), written) : written,
  );
}
