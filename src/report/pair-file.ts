// A finding as one module with `@src` and `@tgt`, which `refute check` and `alive-tv` both read.
import type { Finding } from '../findings/finding.ts';
import { definedFunctions } from '../compare/program.ts';
import { isPrivateState } from '../llvm/analysis/exposure.ts';
import { Reason } from '../model/outcomes.ts';
import { byKind, extractGlobals, sameContents, sameFunction } from '../llvm/edit.ts';
import { ReferenceMapper } from '../llvm/edit/references.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { parseModule } from '../llvm/syntax/parse.ts';
import { printModule } from '../llvm/syntax/print.ts';

/** The function under a new name, with its metadata numbered from `firstNode`. Only that and its own callees are renamed. */
function side(module: LlvmModule, root: string, role: string, own: ReadonlySet<string>, firstNode: number): LlvmModule {
  const { functions, globals, aliases, metadata, ...rest } = extractGlobals(module, [root]);
  const node = (name: string): string => (/^\d+$/.test(name) ? String(Number(name) + firstNode) : name);
  const suffixed = (name: string): string => (own.has(name) ? `${name}.${role}` : name);
  const mapper = new ReferenceMapper((name) => (name === root ? role : suffixed(name)), node);
  return {
    ...rest,
    ...byKind([...globals.values(), ...aliases.values(), ...functions.values()].map((value) => mapper.definition(value))),
    metadata: new Map(Array.from(metadata, ([name, value]) => [node(name), mapper.metadata(value)])),
  };
}

/** Undefined unless both sides are IR, one function is the root of both, and one module can hold what the fault needs. */
export function renderPairFile({
  before: beforeText,
  after: afterText,
  kind,
  afterLanguage,
  file,
  reason,
}: Finding): string | undefined {
  if (kind !== 'miscompile' || afterLanguage !== 'llvm' || reason === Reason.module) return undefined;
  const [before, after] = [parseModule(beforeText, file), parseModule(afterText, file)];
  const variables = [...before.globals.keys()];
  const sharesVariables = variables.every(
    (name) =>
      !isPrivateState([before, after], name) &&
      (!after.globals.has(name) || sameContents(before.globals.get(name)!, after.globals.get(name)!, [before, after])),
  );
  if (!sharesVariables) return undefined;
  const defined = definedFunctions(before);
  const root = defined.find(
    (name) => after.functions.has(name) && definedFunctions(extractGlobals(before, [name])).length === defined.length,
  );
  if (
    root === undefined ||
    ['src', 'tgt'].some((name) => name !== root && (before.functions.has(name) || before.globals.has(name)))
  )
    return undefined;
  const changed = new Set(
    defined.filter((name) => after.functions.has(name) && !sameFunction(before.functions.get(name)!, after.functions.get(name)!)),
  );
  const firstNode = [...before.metadata.keys()].reduce((next, name) => Math.max(next, Number(name) + 1 || 0), 0);
  const [source, target] = [side(before, root, 'src', changed, 0), side(after, root, 'tgt', changed, firstNode)];
  // What both sides have is the source's.
  const joined = <T>(ofSource: ReadonlyMap<string, T>, ofTarget: ReadonlyMap<string, T>) =>
    new Map([...ofSource, ...ofTarget, ...ofSource]);
  return printModule({
    ...source,
    dataLayout: before.dataLayout ?? after.dataLayout,
    triple: after.triple,
    structs: joined(source.structs, target.structs),
    globals: joined(source.globals, target.globals),
    aliases: joined(source.aliases, target.aliases),
    functions: joined(source.functions, target.functions),
    metadata: joined(source.metadata, target.metadata),
  });
}
