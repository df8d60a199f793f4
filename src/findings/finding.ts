// A fault of a pass, as plain data that survives JSON.
import type { Counterexample, Result } from '../compare/comparison.ts';
import type { Language } from '../compare/program.ts';

export type FaultKind = 'miscompile' | 'crash' | 'hang' | 'invalid output' | 'cost';

/** Kinds of fault that LLVM knowingly lives with. */
export type KnownClass = NonNullable<Result['knownClass']> | 'undef constant';

export interface Finding {
  /** For a pipeline, the first pass that went wrong. */
  readonly pass: string;
  readonly kind: FaultKind;
  /** For a miscompile, one of `Reason`; otherwise the first line of the tool's or the verifier's message. */
  readonly reason: string;
  readonly detail?: string;
  /** The minimal input, as a whole module. */
  readonly before: string;
  /** Empty if the pass wrote nothing. */
  readonly after: string;
  /** If the pass took several steps: the functions on each side of the first wrong one. */
  readonly step?: { readonly before: string; readonly after: string };
  readonly language: Language;
  readonly afterLanguage: Language | 'assembly';
  /** Of `before`, without terminators. */
  readonly instructions: number;
  readonly counterexample?: Counterexample;
  readonly knownClass?: KnownClass;
  /** For code that was run: where, as in a result, and what shows that the fault is in `pass`. */
  readonly ranOn?: string;
  readonly blame?: string;
  /** The operations in `before`. */
  readonly operations: readonly string[];
  /** Findings with equal signatures count as one fault. It holds no names, constants, widths or versions. */
  readonly signature: string;
  /** A name for the file that holds `before`. It is a hash of the signature, so that no input can choose a path. */
  readonly file: string;
  /** The words of the command that shows the fault again, given that file. Quote them before showing them. */
  readonly replay: readonly string[];
}

/** A total order, best example first, so that merging findings does not depend on which came first. */
export function compareFindings(a: Finding, b: Finding): number {
  const byText = (x: string, y: string): number => x.length - y.length || Number(x > y) - Number(x < y);
  return (
    Number(a.knownClass !== undefined) - Number(b.knownClass !== undefined) ||
    a.instructions - b.instructions ||
    byText(a.before, b.before) ||
    byText(a.signature, b.signature) ||
    byText(a.replay.join(' '), b.replay.join(' '))
  );
}

/** The best example of each fault, with the known classes last. */
export function distinctFindings(findings: Iterable<Finding>): Finding[] {
  const best = new Map<string, Finding>();
  for (const finding of [...findings].sort(compareFindings)) {
    if (!best.has(finding.signature)) best.set(finding.signature, finding);
  }
  return [...best.values()];
}
