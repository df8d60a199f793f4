// Results and findings as text for reading.
import picocolors from 'picocolors';
import type { Demangled } from './demangled.ts';
import { type CheckRecord, isFault, type Tally, VERDICTS } from '../commands/check/record.ts';
import type { Finding } from '../findings/finding.ts';
import {
  type Counterexample,
  type Coverage,
  type Line,
  MOST_DISTINCT,
  type SideCoverage,
  type Verdict,
} from '../compare/comparison.ts';
import { quoteWords } from '../passes/toolchain/words.ts';

export type Colours = ReturnType<typeof picocolors.createColors>;

export const PLAIN = picocolors.createColors(false);

/** Colour on a terminal only. */
export function coloursFor(stream: { readonly isTTY?: boolean } = process.stdout): Colours {
  return picocolors.createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb');
}

/** Names and messages come from users' files, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]/gu,
    (character) => `\\${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`,
  );
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${count === 1 ? noun : plural}`;
}

export const percent = (part: number, whole: number): string => `${whole === 0 ? 0 : Math.round((100 * part) / whole)}%`;

const VERDICT_COLOURS = {
  incorrect: 'red',
  error: 'red',
  unsupported: 'yellow',
  inconclusive: 'yellow',
  tested: 'cyan',
  proved: 'green',
} as const satisfies Record<Verdict, keyof Colours>;

export const KNOWN_CLASSES: Record<NonNullable<Finding['knownClass']>, string> = {
  'signed zero': 'This fault needs nsz. LangRef does not say how far that flag reaches, and LLVM takes it loosely.',
  'undef constant': 'This fault needs undef, as a constant or from unwritten memory, which LLVM knowingly folds in unsound ways.',
  'undef input': 'This fault needs an undef argument. --disable-undef-input leaves those out.',
  'undef to poison': 'This turns undef into poison, which LLVM knowingly does.',
  'copy spreads poison': 'This copies bytes as one value, so that poison spreads among them, which LLVM knowingly does.',
  'NaN bits': 'This fault needs two operations to treat a NaN differently, which LangRef allows and LLVM knowingly ignores.',
  provenance: 'This changes the provenance of a pointer, which LLVM knowingly does.',
};

const WIDEST_ALIGNED_LABEL = 64;

function indented(text: string): string {
  return printable(text.trimEnd()).replace(/^(?=.)/gm, '    ');
}

export function section(title: string, body: string | undefined, colours: Colours): string[] {
  return body?.trim() ? [`  ${colours.bold(title)}\n${indented(body)}\n`] : [];
}

export function aligned(lines: readonly Line[]): string {
  const lengths = lines.map(({ label }) => label.length).filter((length) => length <= WIDEST_ALIGNED_LABEL);
  const width = lengths.reduce((widest, length) => Math.max(widest, length), 0);
  const placeWidth = lines.reduce((widest, { at }) => Math.max(widest, at === undefined ? 0 : at.length + 2), 0);
  return lines.map(({ label, text, at = '' }) => `${at.padEnd(placeWidth)}${label.padEnd(width)}  ${text}`.trimEnd()).join('\n');
}

export function renderCounterexample({ input, source, target, difference, omitted }: Counterexample, colours = PLAIN): string {
  const parts = { Input: input, Source: source, Target: target, Difference: difference };
  const remark = omitted && `${counted(omitted, 'step')} with less bearing on the difference. --all-values shows all.`;
  return [
    ...Object.entries(parts).flatMap(([title, lines]) => section(title, aligned(lines), colours)),
    ...section('Left out', remark || undefined, colours),
  ].join('\n');
}

/** llc writes a page of properties before the code of each machine function. */
export function codeOf(text: string): string {
  return text.replace(/^(name:.*\n)(?:(?!body:).*\n)*(?=body:)/gm, '$1');
}

type Evidence = Partial<
  Pick<Finding, 'before' | 'after' | 'step' | 'counterexample' | 'knownClass' | 'replay' | 'blame' | 'ranOn'>
> &
  Pick<CheckRecord, 'assembly'> &
  Demangled;

const placeOfRun = (ranOn: string): string => (ranOn === 'host' ? 'natively' : `under the emulator ${ranOn}`);

/** For code that was run: what is known of the place of the fault, and what ran it. */
export function whereOf({ blame, ranOn }: Pick<Finding, 'blame' | 'ranOn'>): string {
  return [blame, ranOn && `The code ran ${placeOfRun(ranOn)}`].flatMap((line) => (line ? `${line}.\n` : [])).join('');
}

function renderEvidence(
  { before, after, step, assembly, counterexample, knownClass, replay, blame, ranOn, demangled = {} }: Evidence,
  colours: Colours,
): string {
  const names = Object.entries(demangled).map(([symbol, name]) => ({ label: `@${symbol}`, text: name }));
  return [
    ...section('Before', before, colours),
    ...section('After', after && codeOf(after), colours),
    ...section('Assembly', assembly, colours),
    ...(counterexample ? [renderCounterexample(counterexample, colours)] : []),
    ...section('Before the wrong step', step?.before, colours),
    ...section('After the wrong step', step?.after, colours),
    ...section('Names', aligned(names), colours),
    ...section('Where', whereOf({ blame, ranOn }), colours),
    ...section('Note', knownClass && KNOWN_CLASSES[knownClass], colours),
    ...section('Replay', replay && quoteWords(replay), colours),
  ]
    .map((part) => `\n${part}`)
    .join('');
}

export function withDetail(reason: string | undefined, detail: string | undefined): string {
  return [reason, detail].filter(Boolean).join(': ');
}

function subjectOf(record: CheckRecord & Demangled): string {
  const { demangled = {} } = record;
  const names = [record.function, record.target ?? '']
    .filter(Boolean)
    .map((name) => (Object.hasOwn(demangled, name) ? `@${name} (${demangled[name]})` : `@${name}`));
  const type = record.failsAt === undefined ? '' : ` at ${record.failsAt}`;
  const direction = record.reversed && names.length === 1 ? ' (reversed)' : '';
  return `${[record.file, (record.reversed ? names.reverse() : names).join(' => ')].filter(Boolean).join(' ')}${direction}${type}`;
}

function describeCoverage({ source, target, distinctInputs }: Coverage, defined: number): string {
  const share = ({ instructions: { reached, unreached } }: SideCoverage): string => `${reached}/${reached + unreached}`;
  const isWhole = source.blocks.unreached.length + target.blocks.unreached.length === 0;
  // Of code that was run, only the source is measured.
  const ofTarget = target.blocks.reached.length + target.blocks.unreached.length > 0 ? ` and ${share(target)} target` : '';
  const all = ofTarget ? 'all code reached' : 'all of the source reached';
  const reached = isWhole ? all : `reached ${share(source)} source${ofTarget} instructions`;
  return distinctInputs < Math.min(defined, MOST_DISTINCT) ? `${distinctInputs} distinct, ${reached}` : reached;
}

function remarksOn(record: CheckRecord): string {
  if (record.tolerated) return `${record.knownClass}`;
  const { inputs, defined, undecided, assumptions = [] } = record;
  const counts =
    `${counted(inputs, 'input')}, ${counted(defined, 'defined', 'defined')}` +
    (undecided > 0 ? `, ${counted(undecided, 'undecided', 'undecided')}` : '');
  return [
    inputs > 0 ? counts : '',
    ...(record.coverage && defined > 0 ? [describeCoverage(record.coverage, defined)] : []),
    record.ranOn !== undefined && defined > 0 ? `ran ${placeOfRun(record.ranOn)}` : '',
    withDetail(record.reason, record.detail),
    assumptions.length > 0 ? `assuming ${assumptions.join(', ')}` : '',
  ]
    .filter(Boolean)
    .join('; ');
}

/** One line, or for a fault all that is needed to understand it. */
export function renderResult(record: CheckRecord & Demangled, colours = coloursFor()): string {
  const [word, colour] = record.tolerated ? (['known', 'yellow'] as const) : [record.verdict, VERDICT_COLOURS[record.verdict]];
  const verdict = colours[colour](word.padEnd('inconclusive'.length));
  const subject = printable(subjectOf(record));
  const leftOut = record.leftOut ? `  ${colours.yellow(printable(`(left out: ${record.leftOut.join(' ')})`))}` : '';
  if (isFault(record)) {
    const cause = printable(withDetail(record.reason, record.detail)).replaceAll('\n', '\n  ');
    const guilty = record.guiltyPass === undefined ? '' : `, at ${record.guiltyPass}`;
    const pass = record.pass === undefined ? '' : `  ${printable(record.pass + guilty)}`;
    // The code of a large function would bury the few lines that matter.
    const evidence = record.counterexample?.omitted ? { ...record, before: undefined, after: undefined } : record;
    return `${colours.bold(verdict)}  ${subject}${pass}${leftOut}\n  ${colours.red(cause)}\n${renderEvidence(evidence, colours)}\n`;
  }
  // A message about a file begins with its name and line.
  if (record.reason?.startsWith(`${record.file}:`) && record.function === '')
    return `${verdict}  ${printable(record.reason)}${leftOut}\n`;
  const pass = record.pass === undefined ? '' : `${record.pass}: `;
  const input = record.counterexample ? `\n${renderCounterexample(record.counterexample, colours)}\n` : '';
  return `${verdict}  ${subject}  ${colours.dim(printable(pass + remarksOn(record)))}${leftOut}\n${input}`;
}

function renderTolerated({ tolerated }: Tally): string {
  if (tolerated.size === 0) return '';
  const lines = [...tolerated].map(([knownClass, count]) => `  ${count} ${knownClass}\n`);
  return `Faults that LLVM knowingly lives with. --strict shows them, and fails the run:\n${lines.join('')}`;
}

export function renderTally(tally: Tally, seconds: number, colours = coloursFor()): string {
  const known = tally.toleratedCount;
  const counts = { ...tally.verdicts, incorrect: tally.verdicts.incorrect - known };
  const parts = VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) =>
    colours[VERDICT_COLOURS[verdict]](counted(counts[verdict], verdict, verdict === 'error' ? 'errors' : verdict)),
  );
  if (known > 0) parts.push(colours.yellow(counted(known, 'known', 'known')));
  const total = `${counted(tally.programs, 'check')} in ${seconds.toFixed(2)} s`;
  return `${renderTolerated(tally)}${total}${parts.length > 0 ? ': ' : ''}${parts.join(', ')}\n`;
}

export function renderFinding(finding: Finding & Demangled, colours = coloursFor()): string {
  const title = `${colours.bold(colours.red(finding.kind))} in ${colours.bold(printable(finding.pass))}`;
  const cause = colours.red(printable(withDetail(finding.reason, finding.detail)).replaceAll('\n', '\n  '));
  return `${title} (${counted(finding.instructions, 'instruction')})\n  ${cause}\n${renderEvidence(finding, colours)}\n`;
}
