// What `--all-types` and `--suggest` add to a result, as text for reading.
import type { TypeResult } from '../commands/check/all-types/type-result.ts';
import { type CheckRecord, isFault } from '../commands/check/record.ts';
import type { CheckedSuggestion } from '../commands/check/suggest/suggestion.ts';
import { TIME_RAN_OUT } from '../support/deadline.ts';
import { aligned, type Colours, section } from './terminal.ts';

const TYPE_GROUPS = ['incorrect', 'error', 'proved', 'tested', 'unchanged', 'doubtful', 'inconclusive', 'unsupported'];
const WIDEST_LIST = 100;

function wrapped(items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.pop();
    if (last === undefined) lines.push(item);
    else lines.push(...(last.length + item.length < WIDEST_LIST ? [`${last}, ${item}`] : [`${last},`, item]));
  }
  return lines;
}

function renderTypes(types: readonly TypeResult[]): string {
  if (types.length === 0) return 'There is no other type at which this can be written.';
  const rows = (label: string, lines: readonly string[]) =>
    lines.map((text, index) => ({ label: index === 0 ? label : '', text }));
  const groups = TYPE_GROUPS.flatMap((group) => {
    const members = types.filter(({ verdict, unchanged }) => (unchanged ? 'unchanged' : verdict) === group);
    const needsReason = ['doubtful', 'inconclusive', 'unsupported'].includes(group);
    const reasonOf = ({ reason }: TypeResult): string | undefined => (needsReason ? reason : undefined);
    return [...new Set(members.map(reasonOf))].flatMap((reason) => {
      const names = members.filter((member) => reasonOf(member) === reason).map(({ type }) => type);
      return rows(group, [...wrapped(names), ...(reason === undefined ? [] : [`(${reason})`])]);
    });
  });
  const constants = new Set(types.flatMap((type) => type.constants ?? []));
  return aligned([...groups, ...rows('reading', wrapped([...constants]))]);
}

function renderSuggestion({ text, lines, declarations = [], verdict, reason }: CheckedSuggestion): string {
  const title = `${text} (${verdict}${reason ? `: ${reason}` : ''})`;
  return [title, ...[...lines, ...declarations].map((line) => `  ${line}`)].join('\n');
}

export function renderFollowUps(record: CheckRecord, colours: Colours): string {
  const { types, suggestions, outOfTime } = record;
  if (!types && !suggestions) return '';
  const none = isFault(record) ? 'No flag, freeze or simple precondition was found that mends it.' : '';
  const parts = [
    ...section('Other types', types && (types.length > 0 || !outOfTime) ? renderTypes(types) : undefined, colours),
    ...section('Suggestions', suggestions && (suggestions.map(renderSuggestion).join('\n') || none), colours),
    ...section('Note', outOfTime ? `${TIME_RAN_OUT}, so there may be more.` : undefined, colours),
  ];
  return parts.map((part) => `${part}\n`).join('');
}
