// Which failures of a unit get shrunk. Shrinking one costs as much as trying hundreds of programs, so a unit shrinks a few
// that look unlike each other, and a frequent fault takes no more of it than a rare one.
import type { ProgramSpace } from '../../generate/space.ts';
import type { Failure, Subject } from '../../findings/subjects/soundness.ts';
import { distinctFindings, type Finding } from '../../findings/finding.ts';
import type { Lineage } from './supply.ts';
import { minimize, type MinimizeOptions } from '../../findings/minimize/minimize.ts';
import { loadSpace } from '../../generate/spaces.ts';
import { withPromises } from '../../findings/causes/promise.ts';
import { operationsIn } from '../../findings/causes/signature.ts';

export interface Suspect {
  readonly failure: Failure;
  readonly lineage: Lineage;
  readonly operations: readonly string[];
}

const WAVES = 2;
const SUSPECTS_PER_WAVE = 8;

export function suspectOf(space: ProgramSpace, failure: Failure, lineage: Lineage): Suspect {
  return {
    failure,
    lineage,
    operations: operationsIn(space.describe(failure.before)),
  };
}

const includesAll = (all: readonly string[], some: readonly string[]): boolean => some.every((item) => all.includes(item));

function resembles(suspect: Suspect, chosen: Suspect): boolean {
  if (suspect.failure.kind !== chosen.failure.kind || suspect.failure.knownClass !== chosen.failure.knownClass) return false;
  if (suspect.failure.promise !== undefined && suspect.failure.promise !== chosen.failure.promise) return false;
  return (
    suspect.failure.kind === 'hang' ||
    suspect.failure.knownClass !== undefined ||
    suspect.lineage === chosen.lineage ||
    includesAll(suspect.operations, chosen.operations)
  );
}

function choose(suspects: readonly Suspect[]): Suspect[] {
  const chosen: Suspect[] = [];
  for (const suspect of suspects) {
    if (chosen.length < SUSPECTS_PER_WAVE && !chosen.some((other) => resembles(suspect, other))) chosen.push(suspect);
  }
  return chosen;
}

export async function shrinkSuspects(subject: Subject, all: readonly Suspect[], options: MinimizeOptions): Promise<Finding[]> {
  const findings: Finding[] = [];
  const sorted = all.toSorted((a, b) => a.operations.length - b.operations.length);
  const failures = sorted.map(({ failure }) => failure);
  const space = await loadSpace(subject.pass.accepts);
  const blamed = subject.command ? failures : withPromises(space, failures, { ...options.check, explain: false });
  let suspects = sorted.map((suspect, index) => ({ ...suspect, failure: blamed[index] }));
  for (let wave = 0; wave < WAVES && suspects.length > 0; wave++) {
    const chosen = choose(suspects);
    const found = await minimize(
      subject,
      chosen.map(({ failure }) => failure),
      options,
    );
    findings.push(...found);
    const shrunk = chosen.map((suspect, index) => ({ ...suspect, operations: found[index].operations }));
    suspects = suspects.filter((suspect) => !shrunk.some((other) => resembles(suspect, other)));
  }
  return distinctFindings(findings);
}
