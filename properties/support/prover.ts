// The solver's word on a comparison, with no testing before it that could find the fault first.
import type { Comparison } from '../../src/compare/comparison.ts';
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
