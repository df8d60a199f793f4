// One finding on the page: before and after side by side, each instruction with its value on the failing input.
import type { Finding } from '../../findings/finding.ts';
import type { Entry } from '../../findings/store/overview.ts';
import type { Line } from '../../compare/comparison.ts';
import { quoteWords } from '../../passes/toolchain/words.ts';
import { codeOf, counted, KNOWN_CLASSES, withDetail } from '../terminal.ts';
import { type Markup, markup } from './markup.ts';
import { remarkOn, spellTime, spellTools, titleOf } from './words.ts';

const LONGEST_UNBROKEN_VALUE = 24;

function row({ label, text }: Line, className = ''): Markup {
  if (text === '') return markup`<tr class="${className}"><td colspan="2">${label}</td></tr>`;
  return markup`<tr class="${className}"><td>${label}</td><td class="${text.length > LONGEST_UNBROKEN_VALUE && 'long'}">${text}</td></tr>`;
}

/** `opt` spells out the layout that the triple implies, which is no change. */
function linesOf(text: string, before: string): string[] {
  const layout = /^target datalayout = .*\n/m;
  const code = codeOf(layout.test(before) ? text : text.replace(layout, '')).trim();
  return code === '' ? [] : code.split('\n');
}

function values(title: string, lines: readonly Line[] | undefined): Markup | false {
  return (
    Boolean(lines?.length) && markup`<h4>${title}</h4><div class="code"><table>${lines!.map((line) => row(line))}</table></div>`
  );
}

/** Values go beside the code if it ran once from top to bottom. A loop's or a callee's steps are listed below it. */
function side(title: string, code: readonly string[], other: readonly string[], trace: readonly Line[] = []): Markup {
  const trimmed = code.map((line) => line.trim());
  const shared = new Set(other.map((line) => line.trim()));
  const steps = trace.map(({ label }) => trimmed.indexOf(label));
  const positions = steps.filter((position) => position >= 0);
  const isStraight = positions.every((position, index) => position > (positions[index - 1] ?? -1));
  const rows = code.map((label, position) =>
    row(
      { label: label || ' ', text: isStraight ? (trace[steps.indexOf(position)]?.text ?? '') : '' },
      other.length > 0 && trimmed[position] !== '' && !shared.has(trimmed[position]) ? 'changed' : '',
    ),
  );
  const rest = trace.filter((_, index) => !isStraight || steps[index] < 0);
  const body =
    code.length > 0
      ? markup`<div class="code"><table>${rows}${isStraight && rest.map((line) => row(line, 'step'))}</table></div>`
      : markup`<p>The pass wrote nothing.</p>`;
  return markup`<div class="${title.split(' ')[0].toLowerCase()}"><h4>${title}</h4>${body}${!isStraight && values('Steps', rest)}</div>`;
}

function stepSides(step: NonNullable<Finding['step']>): Markup {
  const [before, after] = [step.before, step.after].map((text) => linesOf(text, step.before));
  return markup`${side('Before the wrong step', before, after)}${side('After the wrong step', after, before)}`;
}

export function renderEntry(entry: Entry, isOpen: boolean): Markup {
  const { finding, status, tolerance } = entry;
  const { id, target, reason, detail, instructions, witness, replay, tools, signature, firstSeen, lastSeen, fixed } = finding;
  const [before, after] = [finding.before, finding.after].map((text) => linesOf(text, finding.before));
  const isComparable = finding.language === finding.afterLanguage;
  const tags = [finding.class, remarkOn(entry)].filter(Boolean);
  const facts = {
    'First seen': spellTime(firstSeen),
    'Last seen': `${spellTime(lastSeen)}, with ${spellTools(tools)}`,
    Fixed: fixed && spellTime(fixed),
    Signature: signature,
    Class: finding.class && (KNOWN_CLASSES[finding.class as NonNullable<Finding['knownClass']>] ?? finding.class),
    Tolerated: tolerance?.note,
  };
  return markup`
<details class="finding ${status}" id="${id}"${isOpen && markup` open`}>
  <summary><b>${titleOf(finding)}</b> <span class="reason">${reason}</span> ${tags.map((tag) => markup`<span class="tag">${tag}</span> `)}
    <span class="meta">${target} · ${counted(instructions, 'instruction')} · <code>${id}</code></span></summary>
  <pre class="cause">${withDetail(reason, detail)}</pre>
  <div class="sides">
    ${side('Before', before, isComparable ? after : [], witness?.source)}${side('After', after, isComparable ? before : [], witness?.target)}
    ${witness && markup`<div>${values('Failing input', witness.input)}</div><div>${values('Difference', witness.difference)}</div>`}
    ${finding.step && stepSides(finding.step)}
  </div>
  <h4>Replay, in this page's folder</h4><pre class="code replay">${quoteWords(replay)}</pre>
  <dl>${Object.entries(facts).map(([name, fact]) => fact !== undefined && markup`<dt>${name}</dt><dd>${fact}</dd>`)}</dl>
</details>`;
}
