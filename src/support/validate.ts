// Data from outside, held against a schema.
import type { z } from 'zod';
import { InputError, type Position } from './errors.ts';

export type Path = readonly PropertyKey[];

export function spellPath(path: Path): string {
  return path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');
}

const wording: z.core.$ZodErrorMap = (issue) =>
  issue.code === 'invalid_type' && issue.input === undefined ? 'is missing' : undefined;

/** `locate` says where a field is written. An unknown key comes first, since it often explains a missing one. */
export function validated<T>(schema: z.ZodType<T>, value: unknown, locate: (path: Path) => Position): T {
  const result = schema.safeParse(value, { error: wording });
  if (result.success) return result.data;
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const place = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path;
  const message = issue.message.replace(/^Invalid input: /, '').replace(/^\w/, (letter) => letter.toLowerCase());
  throw new InputError([spellPath(issue.path), message].filter(Boolean).join(': '), locate(place));
}

export function parseJson<T>(schema: z.ZodType<T>, text: string, file: string): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`this is not JSON: ${(error as Error).message}`, { file });
  }
  return validated(schema, value, () => ({ file }));
}
