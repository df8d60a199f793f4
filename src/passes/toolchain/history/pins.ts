// When `opt` prints one function, it numbers attribute groups and metadata nodes afresh, and does not say what they are.
// Those that a variable or named metadata refers to come first, so pinning them there keeps their numbers.

export const PIN = 'refute.pin';

const GROUP = /^attributes (#\d+) =/gm;
const NODE = /^(!\d+) =/gm;
const ATTACHMENT = /[ ,]!(?!dbg )[a-z][\w.]* (!\d+)\b/g;

const distinctIn = (text: string, pattern: RegExp): string[] => [
  ...new Set(Array.from(text.matchAll(pattern), ([, name]) => name)),
];

/** No function uses what is added, so passes treat the functions as before. */
export function withPins(text: string): string {
  // InstCombine adds `nounwind` to every call in a function that has it.
  const groups = distinctIn(text, GROUP).flatMap((group) => [group, `${group} nounwind`]);
  const variables = groups.map((group, index) => `@${PIN}.${index} = global i8 0 ${group}`);
  const defined = new Set(distinctIn(text, NODE));
  const nodes = distinctIn(text, ATTACHMENT).filter((node) => defined.has(node));
  return [text, ...variables, `!${PIN} = !{${nodes.join(', ')}}`, ''].join('\n');
}
