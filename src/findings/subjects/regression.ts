// The property that triage tests: where two builds differ, the bad one is not wrong where the good one is right.
import { isSameCode } from '../../amdgpu/assembly/same.ts';
import type { Program } from '../../compare/program.ts';
import { sameModule } from '../../llvm/edit.ts';
import type { Pass, PassOutcome } from '../../passes/pass.ts';
import { resolvePass } from '../../passes/resolve.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { type Examination, soundnessOf, type Subject } from './soundness.ts';

/** A reference pass, or an LLVM. */
export type Build = Pick<PassSpec, 'pass' | 'llvm'>;

export function onBuild(spec: PassSpec, build: Build): PassSpec {
  return build.pass === undefined ? { ...spec, ...build } : { pass: build.pass, language: spec.language };
}

function isSameProgram(a: Program, b: Program): boolean {
  // Releases spell one target's layout in different ways.
  if (a.language === 'llvm') return b.language === 'llvm' && sameModule(a, { ...b, dataLayout: a.dataLayout });
  return (
    b.language === 'mir' &&
    [...a.functions.values()].every((fn) => b.functions.has(fn.name) && isSameCode(fn, b.functions.get(fn.name)!))
  );
}

export function agree(a: PassOutcome, b: PassOutcome): boolean {
  return a.kind === b.kind && (a.kind !== 'changed' || isSameProgram(a.after, (b as typeof a).after));
}

/** Judges outcomes that are known already. */
function judge(pass: Pass, outcomes: readonly PassOutcome[]): Subject {
  return soundnessOf({ ...pass, run: async () => [...outcomes] });
}

function passes({ outcome, result }: Examination): boolean {
  return (
    outcome.kind === 'unchanged' || (outcome.kind === 'changed' && ['tested', 'proved'].includes(result?.verdict ?? 'proved'))
  );
}

/** The failure of the bad build counts only if the good one passes. */
function unlessShared(bad: Examination, good: Examination): Examination {
  const { outcome, result } = bad;
  const reason = 'the good build is not shown to be right either';
  return passes(good) ? bad : { outcome, result: result && { ...result, verdict: 'inconclusive', reason } };
}

/** For compilers whose code is run. Only what fails with the bad build is given to the good one. */
function executedRegression(bad: Pass, good: Pass): Subject['examine'] {
  return async (programs, options) => {
    const examinations = await soundnessOf(bad).examine(programs, options);
    const failing = programs.filter((_, index) => examinations[index].failure);
    const others = (await soundnessOf(good).examine(failing, { ...options, explain: false })).values();
    return examinations.map((examination) =>
      examination.failure ? unlessShared(examination, others.next().value!) : examination,
    );
  };
}

/** A program on which the builds agree counts as unchanged, so that a fuzzer spends its effort on the others. */
function regressionOf(bad: Pass, good: Pass): Subject {
  const versions = [bad.llvmVersion, good.llvmVersion].filter((version) => version !== undefined);
  const pass = { ...bad, llvmVersion: versions.length > 0 ? Math.min(...versions) : undefined };
  if (bad.backend) return { pass, examine: executedRegression(bad, good) };
  return {
    pass,
    async examine(programs, options) {
      const pick = <T>(items: readonly T[], positions: readonly number[]): T[] => positions.map((position) => items[position]);
      const badOutcomes = await bad.run(programs);
      const fired = [...badOutcomes.keys()].filter((index) => !['unchanged', 'rejected'].includes(badOutcomes[index].kind));
      const goodOutcomes: PassOutcome[] = [];
      for (const [position, outcome] of (await good.run(pick(programs, fired))).entries())
        goodOutcomes[fired[position]] = outcome;

      const examinations = badOutcomes.map((outcome, index): Examination => {
        const other = goodOutcomes[index];
        if (other?.kind === 'rejected') return { outcome: { kind: 'rejected', message: `by the good build: ${other.message}` } };
        return { outcome: other && agree(outcome, other) ? { kind: 'unchanged' } : outcome };
      });
      const differing = fired.filter((index) => examinations[index].outcome === badOutcomes[index]);
      const judged = await judge(bad, pick(badOutcomes, differing)).examine(pick(programs, differing), options);
      for (const [position, examination] of judged.entries()) examinations[differing[position]] = examination;

      const failing = differing.filter((index) => examinations[index].failure);
      (await judge(good, pick(goodOutcomes, failing)).examine(pick(programs, failing), { ...options, explain: false })).forEach(
        (examination, position) => {
          examinations[failing[position]] = unlessShared(examinations[failing[position]], examination);
        },
      );
      return examinations;
    },
  };
}

/** `spec` names the bad build. Without a good one, every fault counts. */
export async function triageSubject(spec: PassSpec, good: Build | undefined): Promise<Subject> {
  const bad = await resolvePass(spec);
  return good ? regressionOf(bad, await resolvePass(onBuild({ ...spec, language: bad.accepts }, good))) : soundnessOf(bad);
}
