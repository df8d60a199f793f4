// Lines of a counterexample. They cost nothing in a search.
import type { Builder } from '../core/builder/builder.ts';
import type { Note, Value } from '../core/language/program.ts';
import type { Setting } from './setting.ts';

/** `difference` holds what the two sides ended with, and `names` what the program calls an object. */
export type Section = 'input' | 'source' | 'target' | 'difference' | 'names';

/** Test this before working out a label. */
export function explains(setting: Setting): boolean {
  return setting.policy.explains;
}

export function explain(b: Builder, section: Section, label: string, values: readonly Value[], show: Note['show']): void {
  b.note({ section, label, show }, values);
}
