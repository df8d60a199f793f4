// Reads a module in which some entities use unknown syntax. Their functions and variables become stand-ins that keep the text.
import { draftInstruction } from '../instructions.ts';
import { NONE, type LlvmFunction, type LlvmModule, type Unread } from '../ir.ts';
import { declaration } from '../module.ts';
import { functionType, intType, VOID } from '../types.ts';
import { entitiesOf, type Entity, isFunctionText } from './entities.ts';
import { readModule } from './read-module.ts';
import { Reader } from './reader.ts';
import { unreadableEntities } from './unreadable.ts';

const decoded = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();
const GROUP_OR_ATTACHMENT = /"[^"]*"|(#\d+)\b|(,? ![a-zA-Z][\w.]*) (!\d+)|^\s*#dbg_.*\n/gm;

function withoutEntities(source: string, entities: readonly Entity[]): string {
  let rest = '';
  let done = 0;
  for (const { start, end } of entities) {
    rest += source.slice(done, start) + source.slice(start, end).replace(/[^\n]+/g, '');
    done = end;
  }
  return decoded(rest + source.slice(done));
}

/** A printed module numbers its groups and nodes afresh, so the text cannot refer to them. It stays unreadable. */
function selfContained(
  { code }: Entity,
  definitions: ReadonlyMap<string, Entity[]>,
  reasons: ReadonlyMap<Entity, string>,
): string {
  const attributesOf = (group: string): string => /\{([^]*)\}/.exec(definitions.get(group)?.[0].code ?? '')?.[1].trim() ?? '';
  return code.replace(GROUP_OR_ATTACHMENT, (written, group?: string, kind?: string, node?: string) => {
    if (group) return attributesOf(group);
    if (node && definitions.get(node)?.some((entity) => reasons.has(entity))) return `${kind} !Unknown()`;
    return written[0] === '"' ? written : '';
  });
}

function describe(entity: Entity, definitions: ReadonlyMap<string, Entity[]>, reasons: ReadonlyMap<Entity, string>): Unread {
  const parts = new Set([entity, ...(definitions.get('') ?? NONE), ...(definitions.get(entity.defines[0]) ?? NONE)]);
  const globals = new Set<string>();
  for (const { mentions } of parts) {
    for (const name of mentions) {
      if (name[0] === '@') globals.add(name.slice(1));
      else for (const part of definitions.get(name) ?? NONE) parts.add(part);
    }
  }
  globals.delete(entity.defines[0].slice(1));
  const identity = Array.from(parts, ({ code }) => code).join('\n');
  return {
    reason: reasons.get(entity)!,
    text: decoded(selfContained(entity, definitions, reasons)),
    identity,
    globals: [...globals],
  };
}

function standInFunction(name: string, { code, line }: Entity, unread: Unread): LlvmFunction {
  const body = { ...draftInstruction('other', VOID, NONE, 0), labels: NONE, predicate: 'unread', text: 'unread', line };
  const blocks = code.startsWith('define') ? [{ name: '0', instructions: [body] }] : [];
  return { ...declaration(name, functionType(VOID, NONE)), line, unread, blocks };
}

/** The entities that define each name. Under the empty name are the unreadable ones that define none. */
function definitionsIn(entities: readonly Entity[], reasons: ReadonlyMap<Entity, string>): Map<string, Entity[]> {
  const definitions = new Map<string, Entity[]>();
  for (const entity of entities) {
    const [name = ''] = entity.defines;
    if (name !== '' || reasons.has(entity)) definitions.set(name, [...(definitions.get(name) ?? NONE), entity]);
  }
  return definitions;
}

function inOrderOfText<Value extends { readonly name: string; readonly line?: number }>(values: Value[]): Map<string, Value> {
  values.sort((a, b) => (a.line ?? Number.MAX_VALUE) - (b.line ?? Number.MAX_VALUE));
  return new Map(values.map((value) => [value.name, value]));
}

/** Undefined if unknown syntax is not what is wrong with the text. */
export function readAroundUnknown(text: string, file: string, isValid: boolean): LlvmModule | undefined {
  const r = new Reader(text.replace(/^\ufeff/, ''), file);
  const entities = entitiesOf(r.source);
  const reasons = entities && unreadableEntities(r, entities, isValid);
  if (!entities || !reasons?.size) return undefined;
  const unreadable = entities.filter((entity) => reasons.has(entity));
  const module = readModule(new Reader(withoutEntities(r.source, unreadable), file));

  const definitions = definitionsIn(entities, reasons);
  const [functions, globals] = [[...module.functions.values()], [...module.globals.values()]];
  const unreadEntities: string[] = [];
  for (const entity of unreadable) {
    const { code, defines, line } = entity;
    if (defines.length === 0 || (code[0] !== '@' && !isFunctionText(code))) {
      if (!/^(?:!|attributes\b)/.test(code)) unreadEntities.push(decoded(code));
      continue;
    }
    const name = defines[0].slice(1);
    const unread = describe(entity, definitions, reasons);
    if (isFunctionText(code)) functions.push(standInFunction(name, entity, unread));
    else globals.push({ name, linkage: 'external', space: 0, type: intType(8), constant: false, line, unread });
  }
  return { ...module, functions: inOrderOfText(functions), globals: inOrderOfText(globals), unreadEntities };
}
