// Cuts the functions that have nothing to do with some others out of a module's text. Working on the text keeps what
// printing would drop, such as debug information, and the line numbers.
import type { LlvmModule } from '../ir.ts';
import { findGlobal } from '../module.ts';
import { type Definition, ReferenceMapper } from './references.ts';

/** For each definition, the globals that it names. */
function referencesIn(module: LlvmModule): Map<string, Set<string>> {
  const references = new Map<string, Set<string>>();
  for (const definition of [...module.functions.values(), ...module.globals.values(), ...module.aliases.values()]) {
    const names = new Set<string>();
    const note = (name: string): string => {
      names.add(name);
      return name;
    };
    new ReferenceMapper(note, (node) => node).definition(definition);
    references.set(definition.name, names);
  }
  return references;
}

/** The roots, all that they refer to, and all that refers to an internal one of those, since a pass may rely on knowing it. */
function relatedTo(module: LlvmModule, roots: readonly string[]): Set<string> {
  const references = referencesIn(module);
  const users = new Map<string, string[]>();
  for (const [user, names] of references) {
    for (const name of names) if (!users.get(name)?.push(user)) users.set(name, [user]);
  }
  const related = new Set(roots);
  for (const name of related) {
    const { linkage } = (findGlobal(module, name) as Definition | undefined) ?? {};
    const isInternal = linkage === 'internal' || linkage === 'private';
    for (const other of [...(references.get(name) ?? []), ...(isInternal ? (users.get(name) ?? []) : [])]) related.add(other);
  }
  // Variables and aliases all stay in the text, so what they name must too.
  const staying = new Set([...module.globals.keys(), ...module.aliases.keys()]);
  for (const name of staying) for (const other of references.get(name) ?? []) staying.add(other);
  return new Set([...related, ...staying]);
}

/** `module` was parsed from `text`. Only a definition that is laid out as LLVM prints it is cut. */
export function withoutUnrelatedFunctions(module: LlvmModule, text: string, roots: readonly string[]): string {
  const related = relatedTo(module, roots);
  const lines = text.split(/\r\n?|\n/);
  for (const { name, line, blocks } of module.functions.values()) {
    const lastLine = blocks.at(-1)?.instructions.at(-1)?.line;
    if (related.has(name) || line === undefined || lastLine === undefined) continue;
    if (lines[line - 1].startsWith('define ') && lines[lastLine]?.trim() === '}') lines.fill('', line - 1, lastLine + 1);
  }
  return lines.join('\n');
}
