// A pass gets many programs as one module, and an interprocedural pass may treat a program otherwise when it is alone.
import type { CheckOptions } from '../../compare/comparison.ts';
import { parseProgram, printProgram } from '../../compare/program.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import type { Finding } from '../../findings/finding.ts';
import type { Subject } from '../../findings/subjects/soundness.ts';
import { isInterprocedural } from '../../generate/llvm/modules/audience.ts';

/** The findings as their replay commands show them, and without the miscompiles that those do not show. */
export async function thoseThatFailAlone(
  subject: Subject,
  findings: readonly Finding[],
  check: CheckOptions,
): Promise<Finding[]> {
  async function replay(finding: Finding): Promise<Finding[]> {
    if (finding.kind !== 'miscompile' || !isInterprocedural(subject.pass)) return [finding];
    const [{ failure }] = await subject.examine([await parseProgram(finding.before, finding.file)], { ...check, explain: true });
    if (!failure?.after) return [];
    const { after, reason, detail, counterexample } = failure;
    return [{ ...finding, after: printProgram(after), reason, detail, counterexample }];
  }
  const kept: Finding[] = [];
  for (const finding of findings) kept.push(...((await replay(finding).catch(unlessOutOfTime)) ?? [finding]));
  return kept;
}
