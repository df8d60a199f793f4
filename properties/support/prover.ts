// The solver's word on a comparison, with no testing before it that could find the fault first.
import type { Comparison } from '../../src/compare/comparison.ts';
import type { CoreFunction, Trap } from '../../src/core/language/program.ts';
import { solverFor } from '../../src/decide/prove/prove.ts';
import { buildProgram } from '../../src/decide/settings.ts';
import { findFault } from '../../src/engines/smt/search.ts';
import { Budget } from '../../src/engines/smt/solver.ts';
import { CHOICES } from '../../src/model/values/choice.ts';

/** Why there is no proof, or undefined if there is one. */
export async function obstacleToProof(comparison: Comparison, seconds: number): Promise<string | undefined> {
  const { program, remarks } = buildProgram(comparison, 'prove', { undefInputs: 'arguments' });
  if (remarks.incomplete) return remarks.incomplete;
  const finding = await findFault(program, { solver: solverFor({}), budget: new Budget(seconds), targetChoices: CHOICES });
  if (finding.kind === 'clean') return undefined;
  return finding.kind === 'open' ? finding.reason : 'a fault';
}

/** The reason of each trap in a proof's program. The solver names only one, which hides the others. */
export function trapsOfProof(comparison: Comparison): string[] {
  const functions = new Set([buildProgram(comparison, 'prove', { undefInputs: 'arguments' }).program]);
  const reasons: string[] = [];
  for (const { blocks } of functions) {
    for (const { op, detail } of blocks.flatMap(({ instructions }) => instructions)) {
      if (op === 'call') functions.add(detail as CoreFunction);
      if (op === 'trap') reasons.push((detail as Trap).reason);
    }
  }
  return reasons;
}
