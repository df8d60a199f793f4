// Collects the notes of a run as the lines of a counterexample.
import type { Line } from '../../compare/comparison.ts';
import type { Note } from '../../core/language/program.ts';
import { isStep, type Step } from '../../llvm/lower/function/steps.ts';
import type { Section } from '../../model/explain.ts';
import { differingAddresses, showDifferingWord } from '../../model/memory/display.ts';
import type { Entry } from './relevant.ts';

/** The memory model is shared by all programs, so it knows objects only by number. */
export function withNames(lines: readonly Line[], names: readonly Line[]): Line[] {
  const byNumber = new Map(names.map(({ label, text }) => [label, text]));
  const named = (text: string): string =>
    text.replace(/(?:stack |heap )?(?:global|object) \d+/g, (number) => byNumber.get(number) ?? number);
  return lines.map(({ label, text }) => ({ label: named(label), text: named(text) }));
}

/** Ties a step to the line that came just before it. */
function addStep(entry: Entry | undefined, step: Step, access: readonly bigint[]): void {
  if (!entry || entry.step) return;
  const at = step.instruction.origin?.place;
  if (at !== undefined) entry.line = { ...entry.line, at };
  Object.assign(entry, { step, access, endsCall: step.phase === 'value' && step.instruction.call !== undefined });
}

export class Transcript {
  readonly sections: Record<Section, Entry[]> = { input: [], source: [], target: [], difference: [], names: [] };
  /** The addresses at which the sides differ. */
  readonly bytes: bigint[] = [];
  /** How many early lines were let go. */
  forgotten = 0;
  readonly #linesKept: number;

  /** Of a longer section, it keeps at least so many of the last lines. */
  constructor(linesKept = Infinity) {
    this.#linesKept = linesKept;
  }

  hear(note: Note, values: readonly bigint[]): void {
    const entries = this.sections[note.section as Section];
    if (isStep(note)) return addStep(entries.at(-1), note, values);
    const text = note.show(values);
    if (text === undefined) return;
    if (note.show === showDifferingWord) this.bytes.push(...differingAddresses(values));
    const last = entries.at(-1);
    // An instruction is announced with no text before it runs, in case it never finishes.
    if (text !== '' && last?.line.label === note.label && last.line.text === '') last.line = { ...last.line, text };
    else entries.push({ line: { label: note.label, text } });
    if (entries.length > 2 * this.#linesKept) this.forgotten += entries.splice(0, this.#linesKept).length;
  }

  linesOf(section: Section): Line[] {
    return this.sections[section].map(({ line }) => line);
  }
}
