// A pass gets many programs as one module, and an interprocedural pass may treat a program otherwise when it is alone.
import type { CheckOptions } from '../../compare/comparison.ts';
import { parseProgram } from '../../compare/program.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import type { Finding } from '../../findings/finding.ts';
import type { Subject } from '../../findings/subjects/soundness.ts';
import { isInterprocedural } from '../../generate/llvm/modules/audience.ts';

/** Without the miscompiles that their replay command would not show. */
export async function thoseThatFailAlone(
  subject: Subject,
  findings: readonly Finding[],
  check: CheckOptions,
): Promise<Finding[]> {
  async function failsAlone({ kind, before, file }: Finding): Promise<boolean> {
    if (kind !== 'miscompile' || !isInterprocedural(subject.pass)) return true;
    const [{ failure }] = await subject.examine([await parseProgram(before, file)], { ...check, explain: false });
    return failure !== undefined;
  }
  const kept: Finding[] = [];
  for (const finding of findings) if ((await failsAlone(finding).catch(unlessOutOfTime)) ?? true) kept.push(finding);
  return kept;
}
