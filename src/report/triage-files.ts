// What triage leaves for each finding: an issue's text, a pair for Alive2 and a regression test.
import { extname, join } from 'node:path';
import { locatedIn, saveFinding } from '../findings/finding-files.ts';
import type { Finding } from '../findings/finding.ts';
import type { TriageReport } from '../commands/triage/triage.ts';
import type { Evidence } from '../commands/triage/evidence.ts';
import { writeAtomically } from '../support/whole-files.ts';
import { quoteWords } from '../passes/toolchain/words.ts';
import { renderLitTest } from './lit-test.ts';
import { codeBlock, codeSpan } from './markdown.ts';
import { renderPairFile } from './pair-file.ts';
import { codeOf, renderCounterexample, whereOf } from './terminal.ts';

export type TriageFinding = Finding & {
  /** The paths of what was written. */
  readonly files: { readonly input: string; readonly report: string; readonly pair?: string; readonly test?: string };
};

type Builds = Pick<TriageReport, 'bad' | 'good'>;

const SYNTAX = { llvm: 'llvm', mir: 'yaml', assembly: 'asm' };
const HEADLINES = {
  miscompile: 'Miscompile',
  crash: 'Crash',
  hang: 'Hang',
  'invalid output': 'Invalid output',
  cost: 'Dearer code',
};

function renderIssue({ finding, command }: Evidence, { bad, good }: Builds): string {
  const { kind, pass, reason, detail, before, after, language, afterLanguage, counterexample, file, replay } = finding;
  const place = whereOf(finding);
  const input = `test${extname(file)}`;
  const words = replay.map((word) => (word === file ? input : word));
  return (
    [
      `# ${HEADLINES[kind]} in ${codeSpan(pass)}`,
      `This goes wrong with ${codeSpan(bad.title)}${good ? `, and is right with ${codeSpan(good.title)}` : ''}.`,
      codeBlock([reason, detail].filter(Boolean).join(': ')),
      `## Input (\`${input}\`)`,
      codeBlock(before, SYNTAX[language]),
      ...(command ? ['## Command', codeBlock(`${quoteWords(command)} < ${input}`, 'sh')] : []),
      ...(after === '' ? [] : ['## Output', codeBlock(codeOf(after), SYNTAX[afterLanguage])]),
      ...(counterexample ? ['## Counterexample', codeBlock(renderCounterexample(counterexample).replace(/^ {2}/gm, ''))] : []),
      ...(place === '' ? [] : ['## Where', place.trimEnd()]),
      '## To check it again',
      codeBlock(quoteWords(words), 'sh'),
    ].join('\n\n') + '\n'
  );
}

/** Every name comes from the finding's own, which is a hash. */
export function saveTriage(folder: string, evidence: Evidence, report: Builds): TriageFinding {
  const { right } = evidence;
  const finding = saveFinding(folder, evidence.finding);
  const extension = extname(finding.file);
  const write = (suffix: string, text: string): string => {
    const path = join(folder, finding.file.replace(extension, suffix));
    writeAtomically(path, text);
    return path;
  };
  const pair = renderPairFile(finding);
  const files = {
    input: join(folder, finding.file),
    report: write('.md', renderIssue(evidence, report)),
    pair: pair && write('.srctgt.ll', pair),
    test: right && write(`.test${extension}`, renderLitTest({ ...right, input: finding.before, language: finding.language })),
  };
  return { ...locatedIn(folder, finding), files };
}
