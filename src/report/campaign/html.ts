// The page. It has no script and loads nothing, and its policy forbids both.
import type { Entry, Overview, Status, TargetOverview } from '../../findings/store/overview.ts';
import { counted } from '../terminal.ts';
import { renderCharts } from './charts.ts';
import { renderEntry } from './finding-html.ts';
import { Markup, markup } from './markup.ts';
import { STYLE } from './style.ts';
import { COVERAGE_HEADINGS, coverageCells, describeRun, grouped, headline, llvmOf, obstaclesOf, warningsOf } from './words.ts';

const SECTIONS: Record<Status, string> = { new: 'New', fixed: 'Fixed', known: 'Known' };
/** More than this many, unfolded, would hide the rest of the page. */
const MOST_OPEN = 3;

function table(headings: readonly string[], rows: readonly (readonly string[])[]): Markup {
  return markup`<table><tr>${headings.map((heading) => markup`<th>${heading}</th>`)}</tr>${rows.map(
    (cells) => markup`\n<tr>${cells.map((cell) => markup`<td>${cell}</td>`)}</tr>`,
  )}</table>`;
}

function section(status: Status, entries: readonly Entry[]): Markup {
  const body = entries.map((entry, index) => renderEntry(entry, status === 'new' && index < MOST_OPEN));
  return markup`\n<h2 id="${status}">${SECTIONS[status]}</h2>${body.length > 0 ? body : markup`<p>None.</p>`}`;
}

function targetDetails(target: TargetOverview): Markup {
  if (target.skipped !== undefined) return markup`<p>${target.name} was skipped: ${target.skipped}</p>`;
  const obstacles = obstaclesOf(target);
  const unchecked = obstacles.reduce((sum, [, count]) => sum + count, 0);
  return markup`
<details class="card"><summary><b>${target.name}</b>
  <span class="reason">${counted(target.pipelines.size, 'pass', 'passes')}, ${counted(unchecked, 'program')} unsupported or otherwise not checked</span></summary>
  ${table(
    ['Pass', ...COVERAGE_HEADINGS],
    [...target.pipelines.values()].map((pipeline) => [pipeline.name, ...coverageCells(pipeline)]),
  )}
  ${
    obstacles.length > 0 &&
    table(
      ['Not checked', 'Programs'],
      obstacles.map(([cause, count]) => [cause, grouped(count)]),
    )
  }
</details>`;
}

export function renderHtml(overview: Overview): string {
  const { findings, targets, coverage } = overview;
  const statuses = Object.keys(SECTIONS) as Status[];
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>refute: ${headline(overview)}</title>
<style>${new Markup(STYLE)}</style>
<h1>refute: ${headline(overview)}</h1>
<p>${describeRun(overview)}</p>
${warningsOf(overview).map((warning) => markup`<p class="warning">${warning}</p>`)}
<nav>${statuses.map((status) => markup`<a class="${findings[status].length > 0 && status}" href="#${status}"><b>${findings[status].length}</b> ${status}</a>`)}
<a href="#coverage"><b>${grouped(coverage.checked)}</b> changes checked</a></nav>
${renderCharts(overview)}
${statuses.map((status) => section(status, findings[status]))}
<h2 id="coverage">Coverage</h2>
<div class="card">${table(
    ['Target', 'LLVM', ...COVERAGE_HEADINGS],
    targets.map((target) => [target.name, llvmOf(target), ...coverageCells(target)]),
  )}</div>
${targets.map(targetDetails)}
</html>
`.text;
}
