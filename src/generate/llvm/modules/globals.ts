// Global variables, aliases and the list of constructors.
import type { Random } from '../../../core/random.ts';
import { type Callee, type Draft, drawConstant, type Value, words } from './body.ts';
import type { Style } from './style.ts';

/** `external` is written only on a declaration. */
export const spelled = (linkage: string): string => (linkage === 'external' ? '' : linkage);

export function drawUnnamed(style: Style, random: Random): string {
  return random.chance(0.5) && style.has('unnamed_addr')
    ? random.pick(['unnamed_addr', 'unnamed_addr', 'local_unnamed_addr'])
    : '';
}

/** A pointer starts as null, or points at its own variable or an earlier one. */
function initialValue({ globals }: Draft, type: string | undefined, name: string, random: Random): string {
  if (type === undefined) return `[i32 ${random.below(3)}, i32 ${random.below(3)}]`;
  return type === 'ptr' ? random.pick(['null', name, ...globals.map(({ text }) => text)]) : drawConstant(type, random).text;
}

/** Gives whether an alias may name it. */
function defineVariable(draft: Draft, variable: Value, random: Random): boolean {
  const { text: name, holds, isConstant } = variable;
  const linkage = random.pick(draft.style.linkages);
  const kind = words(drawUnnamed(draft.style, random), isConstant ? 'constant' : 'global', holds ?? '[2 x i32]');
  const isDeclared = linkage !== 'internal' && random.chance(0.2);
  const text = isDeclared
    ? words(random.pick(['external', 'extern_weak']), kind)
    : words(spelled(linkage), kind, initialValue(draft, holds, name, random));
  draft.parts.add(`${name} = ${text}, align ${random.pick([4, 8])}`);
  return !isDeclared && linkage !== 'available_externally';
}

/** Gives the alias's name. */
export function defineAlias({ parts, style }: Draft, aliasee: string, type: string, random: Random): string {
  const name = `${aliasee}.alias`;
  const linkage = random.pick(['', 'internal', 'weak', 'weak_odr']);
  parts.add(words(name, '=', linkage, drawUnnamed(style, random), `alias ${type}, ptr ${aliasee}`));
  return name;
}

export function defineVariables(draft: Draft, count: number, random: Random): void {
  const { style, globals } = draft;
  for (let number = 0; number < count; number++) {
    const holds = random.chance(0.7) ? random.pick([style.int, ...style.types]) : undefined;
    const variable = { type: 'ptr', text: `@g${number}`, holds, isConstant: random.chance(0.15) };
    const takesAlias = defineVariable(draft, variable, random);
    globals.push(variable);
    if (takesAlias && random.chance((style.theme.indirection ?? 0) / count))
      globals.push({ ...variable, text: defineAlias(draft, variable.text, holds ?? '[2 x i32]', random) });
  }
}

export function listConstructors(draft: Draft, constructors: readonly Callee[], random: Random): void {
  const entry = '{ i32, ptr, ptr }';
  // Constructors of one priority run in no defined order.
  const entries = random.shuffled(constructors.map(({ name }, order) => `${entry} { i32 ${order + 1}, ptr ${name}, ptr null }`));
  draft.parts.add(`@llvm.global_ctors = appending global [${entries.length} x ${entry}] [${entries.join(', ')}]`);
}
