// JUnit XML: a suite for each target, in which a new finding fails, a known one is skipped and a fixed one passes.
import { findingOf } from '../../findings/store/history.ts';
import type { Entry, Overview, TargetOverview } from '../../findings/store/overview.ts';
import { counted, PLAIN, renderFinding } from '../terminal.ts';
import { type Markup, markup } from './markup.ts';
import { remarkOn, titleOf } from './words.ts';

interface Case {
  readonly suite: string;
  readonly name: string;
  readonly seconds?: number;
  readonly result?: 'failure' | 'error' | 'skipped';
  readonly message?: string;
  readonly text?: string;
}

function caseOfFinding(entry: Entry): Case {
  const { finding, status } = entry;
  const named = { suite: finding.target, name: `${finding.id}: ${titleOf(finding)}` };
  if (status === 'new')
    return { ...named, result: 'failure', message: finding.reason, text: renderFinding(findingOf(finding), PLAIN) };
  return status === 'fixed' ? named : { ...named, result: 'skipped', message: remarkOn(entry) ?? 'known' };
}

function casesOfTarget({ name: suite, skipped, pipelines }: TargetOverview): Case[] {
  if (skipped !== undefined) return [{ suite, name: 'fuzz', result: 'skipped', message: skipped }];
  return [...pipelines].map(([key, { seconds, coverage }]) => ({
    suite,
    name: `fuzz ${key}`,
    seconds,
    ...(coverage.checked === 0 && { result: 'skipped', message: 'nothing was checked' }),
  }));
}

function casesOf({ findings, targets, corpus, problems, gaps }: Overview): Case[] {
  return [
    ...targets.flatMap(casesOfTarget),
    ...Object.values(findings).flat().map(caseOfFinding),
    ...problems.map(({ target, message, count }): Case => ({
      suite: target,
      name: message,
      result: 'error',
      message,
      text: counted(count, 'time'),
    })),
    ...gaps.map(({ message }): Case => ({ suite: 'run', name: message, result: 'error', message })),
    ...(corpus.passed > 0 ? [{ suite: 'corpus', name: 'cases with their expected verdict' }] : []),
    ...corpus.failures.map(({ file, expected, got, isNew }): Case => ({
      suite: 'corpus',
      name: file,
      result: isNew ? 'failure' : 'skipped',
      message: `should be ${expected}, and is ${got}`,
    })),
  ];
}

function totals(cases: readonly Case[]): Markup {
  const count = (wanted: Case['result']): number => cases.filter(({ result }) => result === wanted).length;
  const seconds = cases.reduce((sum, { seconds = 0 }) => sum + seconds, 0);
  return markup`tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}" time="${seconds.toFixed(3)}"`;
}

function renderCase({ suite, name, seconds = 0, result, message, text }: Case): Markup {
  return markup`
    <testcase classname="${suite}" name="${name}" time="${seconds.toFixed(3)}">${result && markup`<${result} message="${message}">${text}</${result}>`}</testcase>`;
}

export function renderJunit(overview: Overview): string {
  const cases = casesOf(overview);
  const suites = [...new Set(cases.map(({ suite }) => suite))].map((name) => {
    const own = cases.filter(({ suite }) => suite === name);
    return markup`\n  <testsuite name="${name}" ${totals(own)} timestamp="${overview.started.slice(0, 19)}">${own.map(renderCase)}\n  </testsuite>`;
  });
  return markup`<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="refute" ${totals(cases)}>${suites}\n</testsuites>\n`
    .text;
}
