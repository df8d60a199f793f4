// Users' text in Markdown, where it stays text.

function longestRunOfBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestRunOfBackticks(text) + 1));
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

export function codeSpan(text: string): string {
  const ticks = '`'.repeat(longestRunOfBackticks(text) + 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return `${ticks}${padding}${text.replace(/\s+/g, ' ')}${padding}${ticks}`;
}
