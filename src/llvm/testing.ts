// For tests that start from text.
import { readFileSync } from 'node:fs';
import type { LlvmModule } from './ir.ts';
import { parseModule } from './syntax/parse.ts';
import { verifyModule } from './verify/verify.ts';

export function verified(text: string): LlvmModule {
  const module = parseModule(text, 'test.ll');
  verifyModule(module);
  return module;
}

export function sample(name: 'constructs' | 'typed-pointers'): string {
  return readFileSync(new URL(`./syntax/samples/${name}.ll`, import.meta.url), 'utf8');
}
