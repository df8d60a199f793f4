// One function on each side of a step, as a small module with only what it names. Its callees are mostly left unknown.
import { mentionsIn, type PrintedFunction } from './printed.ts';

/** The module between two steps. */
export interface Moment {
  readonly prelude: string;
  functionNamed(name: string): PrintedFunction | undefined;
  /** The line that defines a variable, an alias, a type or a node. */
  lineOf(name: string): string | undefined;
}

export interface SketchText {
  readonly text: string;
  /** Nothing was left out or guessed, and nothing in it can have changed without `opt` printing it. */
  readonly isExact: boolean;
}

const LINKAGE = /^define (?:(?:private|internal|available_externally|linkonce|weak|linkonce_odr|weak_odr) )?/;
/** Other functions may write it, and they are not in the sketch. */
const PRIVATE_VARIABLE = /^(@(?:"[^"]*"|\S+) = )(?:private|internal) (?=(?:\S+ )*?global )(?!(?:\S+ )*?constant )/;
/** Only the whole module can tell whether these are right. */
const MODULE_WIDE = /("[^"\n]*")| (?:fastcc|coldcc|(?:local_)?unnamed_addr)(?= |$)/gm;
const CALL = /\b(?:call|invoke) [^@\n]*(@(?:"[^"]*"|[-\w$.]+))\(/g;

function textOf({ header, body }: PrintedFunction, withBody: boolean): string {
  if (withBody && body) return `${header}\n${body}}`;
  return header
    .replace(LINKAGE, 'declare ')
    .replace(/(?: (?:personality|prefix|prologue) .*|(?: ![\w.]+ !(?:\d+|\{\}))*) \{$/, '');
}

function callsIn({ body }: PrintedFunction): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [, callee] of body.matchAll(CALL)) counts.set(callee, (counts.get(callee) ?? 0) + 1);
  return counts;
}

/** The callees that a step seems to have inlined: those that are called less often, and those of theirs that are not called. */
function inlinedInto(name: string, before: Moment, after: Moment): Set<string> {
  const [earlier, later] = [before, after].map((moment) => callsIn(moment.functionNamed(name)!));
  const inlined = new Set([...earlier].flatMap(([callee, count]) => (count > (later.get(callee) ?? 0) ? callee : [])));
  for (const callee of inlined) {
    const fn = before.functionNamed(callee);
    for (const inner of fn ? callsIn(fn).keys() : []) if (!later.has(inner)) inlined.add(inner);
  }
  return inlined;
}

/** The functions in `defined` keep their bodies. */
function sketchOf(moment: Moment, name: string, defined: ReadonlySet<string>): SketchText {
  // A type must be defined before it is indexed.
  const parts: string[] = [];
  const names = new Set([name]);
  let isExact = true;
  for (const next of names) {
    const fn = next[0] === '@' ? moment.functionNamed(next) : undefined;
    const part = fn ? textOf(fn, next === name || defined.has(next)) : moment.lineOf(next)?.replace(PRIVATE_VARIABLE, '$1');
    if (next[0] === '@' && !next.startsWith('@llvm.')) isExact &&= next === name && !fn!.isPartial;
    if (part === undefined) continue;
    parts[next[0] === '%' ? 'unshift' : 'push'](part);
    for (const other of mentionsIn(part)) names.add(other);
  }
  return { text: [moment.prelude, ...parts].join('\n'), isExact };
}

export function sketchesOf(name: string, moments: readonly [Moment, Moment], perFunction: boolean): SketchText[] {
  if (perFunction) return moments.map((moment) => sketchOf(moment, name, new Set()));
  const inlined = inlinedInto(name, ...moments);
  // It stands for the callers, from which the step may have learnt about the arguments of an internal function.
  const user = `@refute.user = private constant ptr ${name}`;
  return moments.map((moment) => ({
    text: `${sketchOf(moment, name, inlined).text.replace(MODULE_WIDE, '$1')}\n${user}`,
    isExact: false,
  }));
}
