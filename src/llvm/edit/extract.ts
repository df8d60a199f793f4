// Takes part of a module as a module of its own, in time that depends on that part alone.
import { allOperands } from '../instructions.ts';
import type {
  AttributeList,
  GlobalAlias,
  GlobalVariable,
  Instruction,
  LlvmFunction,
  LlvmModule,
  Metadata,
  Operand,
} from '../ir.ts';
import { findGlobal, signatureOf } from '../module.ts';
import { isNumbered } from '../syntax/names.ts';
import type { StructType, Type } from '../types.ts';
import { isAlias, isFunction, ReferenceMapper, type Definition } from './references.ts';

/** The function with the callees, variables, types and metadata that it refers to. */
export function extractFunction(module: LlvmModule, name: string): LlvmModule {
  return extractGlobals(module, [name]);
}

/** These functions, variables and aliases with all that they refer to, each under the name that `rename` gives it. */
export function extractGlobals(module: LlvmModule, roots: Iterable<string>, rename = (name: string): string => name): LlvmModule {
  const names = new Set(roots);
  const nodes = new Set<string>();
  const mapper = new ReferenceMapper(
    (name) => (names.add(name), rename(name)),
    (name) => (nodes.add(name), name),
  );
  const definitions: Definition[] = [];
  const metadata = new Map<string, Metadata>();
  const [pendingNames, pendingNodes] = [unvisited(names), unvisited(nodes)];
  const close = (): void => {
    for (let size = -1; size < names.size + nodes.size;) {
      size = names.size + nodes.size;
      for (const name of pendingNames()) {
        const value = findGlobal(module, name);
        if (value) definitions.push(mapper.definition(value));
      }
      for (const name of pendingNodes()) {
        const node = module.metadata.get(name);
        if (node) metadata.set(name, mapper.metadata(node));
      }
    }
  };
  close();
  for (const { name, node, elements } of namedNodes(module.metadata)) {
    const kept = elements.filter(({ globals }) => globals.every((global) => names.has(global))).map(({ element }) => element);
    if (kept.length > 0) metadata.set(name, mapper.metadata({ ...node, elements: kept }));
  }
  close();
  definitions.sort((a, b) => (a.line ?? Number.MAX_VALUE) - (b.line ?? Number.MAX_VALUE));
  const structs =
    module.structs.size === 0 || definitions.some(({ unread }) => unread) ? module.structs : structsUsedBy(definitions);
  return { ...module, ...byKind(definitions), structs, metadata };
}

/** Each call goes on from where the last one stopped, as the set grows. */
function unvisited<Item>(set: ReadonlySet<Item>): () => Generator<Item> {
  const iterator = set.values();
  let visited = 0;
  return function* () {
    for (; visited < set.size; visited++) yield iterator.next().value!;
  };
}

export function byKind(definitions: Iterable<Definition>): Pick<LlvmModule, 'functions' | 'globals' | 'aliases'> {
  const functions = new Map<string, LlvmFunction>();
  const globals = new Map<string, GlobalVariable>();
  const aliases = new Map<string, GlobalAlias>();
  for (const value of definitions) {
    if (isFunction(value)) functions.set(value.name, value);
    else if (isAlias(value)) aliases.set(value.name, value);
    else globals.set(value.name, value);
  }
  return { functions, globals, aliases };
}

interface NamedNode {
  readonly name: string;
  readonly node: Metadata & { kind: 'tuple' };
  /** With the globals that each is about, as an entry of `!nvvm.annotations` is about one kernel. */
  readonly elements: readonly { readonly element: Metadata; readonly globals: readonly string[] }[];
}

const namedNodeLists = new WeakMap<LlvmModule['metadata'], readonly NamedNode[]>();

export function namedNodes(metadata: LlvmModule['metadata']): readonly NamedNode[] {
  if (metadata.size === 0) return [];
  const describe = (element: Metadata): NamedNode['elements'][number] => {
    const globals: string[] = [];
    const mapper = new ReferenceMapper(
      (name) => (globals.push(name), name),
      (name) => name,
    );
    mapper.metadata((element.kind === 'reference' && metadata.get(element.name)) || element);
    return { element, globals };
  };
  if (!namedNodeLists.has(metadata)) {
    const list = [...metadata].flatMap(([name, node]) =>
      !isNumbered(name) && node.kind === 'tuple' ? [{ name, node, elements: node.elements.map(describe) }] : [],
    );
    namedNodeLists.set(metadata, list);
  }
  return namedNodeLists.get(metadata)!;
}

export function structsUsedBy(definitions: readonly Definition[]): Map<string, StructType> {
  const types = new Set<Type | undefined>();
  const addAttributes = ({ function: own, parameters }: AttributeList): void => {
    for (const attribute of [own, ...parameters].flat()) types.add(attribute.type);
  };
  const addOperand = (operand: Operand): void => {
    types.add(operand.type);
    if (operand.kind === 'aggregate') operand.elements.forEach(addOperand);
    else if (operand.kind === 'splat') addOperand(operand.element);
    else if (operand.kind === 'expression') addInstruction(operand.instruction);
  };
  const addInstruction = (instruction: Instruction): void => {
    types.add(instruction.type).add(instruction.elementType).add(instruction.call?.type);
    if (instruction.call) addAttributes(instruction.call.attributes);
    allOperands(instruction).forEach(addOperand);
  };
  for (const value of definitions) {
    types.add(isFunction(value) ? signatureOf(value) : value.type);
    if (isAlias(value)) addOperand(value.aliasee);
    else if (isFunction(value)) {
      addAttributes(value.attributes);
      value.constants?.forEach(addOperand);
      for (const block of value.blocks) block.instructions.forEach(addInstruction);
    } else if (value.initializer) addOperand(value.initializer);
  }
  const structs = new Map<string, StructType>();
  for (const type of types) {
    if (type?.kind === 'array' || type?.kind === 'vector') types.add(type.element);
    else if (type?.kind === 'pointer') types.add(type.pointee);
    else if (type?.kind === 'function') for (const part of [type.result, ...type.parameters]) types.add(part);
    else if (type?.kind === 'struct') {
      for (const field of type.fields) types.add(field);
      if (type.name !== undefined) structs.set(type.name, type);
    }
  }
  return structs;
}
