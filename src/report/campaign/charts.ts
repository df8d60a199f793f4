// Small charts as inline SVG.
import type { Session } from '../../findings/store/format.ts';
import type { Overview } from '../../findings/store/overview.ts';
import { type Markup, markup } from './markup.ts';
import { grouped, spellDuration } from './words.ts';

interface Bar {
  readonly value: number;
  /** Where it stands on the horizontal axis. */
  readonly label: string;
}

/** In pixels. Widths are percentages, so that text keeps its size. */
const PLOT = { top: 8, height: 84 };
const MOST_BARS = 30;
const NARROWEST_SLOTS = 8;

/** The least of 2, 4, 6, 8 or 10 times a power of ten that is not below the value, so that its half is whole. */
function roundedUp(value: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(value)));
  return power * [2, 4, 6, 8, 10].find((factor) => factor * power >= value)!;
}

function chart(title: string, bars: readonly Bar[], [first, last]: readonly string[]): Markup {
  const { top, height } = PLOT;
  const most = roundedUp(Math.max(...bars.map(({ value }) => value)));
  const y = (value: number): number => Number((top + height * (1 - value / most)).toFixed(1));
  const slot = 100 / bars.length;
  const thickness = Math.min(slot, 100 / NARROWEST_SLOTS) * 0.8;
  const grid = [0, most / 2, most].map(
    (value) => markup`
    <line x2="100%" y1="${y(value)}" y2="${y(value)}"/><text x="-6" y="${y(value) + 4}" text-anchor="end">${grouped(value)}</text>`,
  );
  const rectangles = bars.map(
    ({ value, label }, index) => markup`
    <rect x="${(slot * (index + 0.5) - thickness / 2).toFixed(2)}%" y="${y(value)}" width="${thickness.toFixed(2)}%" height="${(y(0) - y(value)).toFixed(1)}"><title>${label}: ${grouped(value)}</title></rect>`,
  );
  return markup`<figure><figcaption>${title}</figcaption>
    <svg height="${top + height + 20}" role="img" aria-label="${title}: at last ${grouped(bars.at(-1)!.value)}">${grid}${rectangles}
    <text y="${y(0) + 16}">${first}</text><text x="100%" y="${y(0) + 16}" text-anchor="end">${last}</text></svg></figure>`;
}

function programsBy({ timeline }: Session, second: number): number {
  const next = timeline.findIndex(([time]) => time > second);
  if (next < 0) return timeline.at(-1)?.[1] ?? 0;
  const [[from, done], [to, later]] = [timeline[next - 1] ?? [0, 0], timeline[next]];
  return done + ((later - done) * (second - from)) / (to - from);
}

function chartsOfRun({ sessions, seconds }: Overview): Markup[] {
  const count = Math.min(MOST_BARS, Math.ceil(seconds));
  const step = seconds / count;
  const bars = (valueAt: (second: number) => number): Bar[] =>
    Array.from({ length: count }, (_, index) => {
      const second = (seconds * (index + 1)) / count;
      return { value: valueAt(second), label: spellDuration(second) };
    });
  const programs = (second: number): number =>
    sessions.reduce((sum, session) => sum + programsBy(session, Math.max(0, second)), 0);
  const sightings = sessions.flatMap(({ found }) => Object.entries(found));
  const findings = (second: number): number =>
    new Set(sightings.filter(([, time]) => time <= second + 0.001).map(([id]) => id)).size;
  const axis = ['0', spellDuration(seconds)];
  return [
    chart(
      'Programs a second',
      bars((second) => (programs(second) - programs(second - step)) / step),
      axis,
    ),
    chart('Findings met so far', bars(findings), axis),
  ];
}

function chartsOfHistory({ history }: Overview): Markup[] {
  const days = history.map(({ started }) => started.slice(0, 10));
  const axis = [days[0], days.at(-1)!];
  return [
    chart(
      'Programs a second, by run',
      history.map(({ coverage, seconds }, index) => ({ value: coverage.programs / (seconds || 1), label: days[index] })),
      axis,
    ),
    chart(
      'Open findings, by run',
      history.map(({ open }, index) => ({ value: open, label: days[index] })),
      axis,
    ),
  ];
}

export function renderCharts(overview: Overview): Markup {
  const charts = [
    ...(overview.seconds > 0 ? chartsOfRun(overview) : []),
    ...(overview.history.length > 1 ? chartsOfHistory(overview) : []),
  ];
  return markup`<div class="charts">${charts}</div>`;
}
