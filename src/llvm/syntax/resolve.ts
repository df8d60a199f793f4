// Settles the references that a module may make before the definitions, once all of it has been read.
import { isDebugIntrinsicName } from '../catalogue/names.ts';
import { NONE, type Attribute, type Metadata } from '../ir.ts';
import { declaration, findGlobal, mangle } from '../module.ts';
import { sameType, type FunctionType, type Type } from '../types.ts';
import { MAX_NESTING } from './limits.ts';
import { isNumbered, printName } from './names.ts';
import { DEBUG_NODE } from './read-value.ts';
import type { Reader } from './reader.ts';
import { upgradeIntrinsics } from './upgrade.ts';

const FILTERED = 'If this is from Compiler Explorer, turn off its filters and copy it again';
/** Attachments whose node is always empty, and those whose node decides what the instruction does. */
export const MARKERS = ['nonnull', 'noundef', 'invariant.load', 'invariant.group'];
const MEANINGFUL = ['range', 'align', 'dereferenceable', 'dereferenceable_or_null', 'nofpclass', 'callees', 'captures', 'fpmath'];

export function resolveReferences(r: Reader): void {
  for (const [name, at] of r.undefinedTypes) r.fail(`type %${printName(name)} is not defined. ${FILTERED}`, at);
  checkStructNesting(r);
  expandAttributeGroups(r);
  declareIntrinsics(r);
  upgradeIntrinsics(r.functions);
  for (const [name, at] of r.globalUses) {
    if (findGlobal(r, name) || isDebugIntrinsicName(name)) continue;
    r.fail(`@${printName(name)} is not declared. ${FILTERED}`, at);
  }
  resolveMetadata(r);
  if (r.hasDebugNodes) dropDebugNodes(r);
}

function checkStructNesting(r: Reader): void {
  const heights = new Map<Type, number>();
  const heightOf = (type: Type, depth: number): number => {
    if (type.kind !== 'struct' && type.kind !== 'array') return 0;
    if (depth > MAX_NESTING) return Infinity;
    if (!heights.has(type)) {
      heights.set(type, Infinity);
      const members = type.kind === 'struct' ? type.fields : [type.element];
      heights.set(type, 1 + members.reduce((height, member) => Math.max(height, heightOf(member, depth + 1)), 0));
    }
    return heights.get(type)!;
  };
  for (const struct of r.structs.values()) {
    if (heightOf(struct, 0) <= MAX_NESTING) continue;
    const at = Math.max(0, r.source.indexOf(`${struct.text} =`));
    r.fail(`type ${struct.text} contains itself, or its nesting is over the limit of ${MAX_NESTING} levels`, at);
  }
}

/** As in LLVM, a group that is not defined is empty. */
function expandAttributeGroups(r: Reader): void {
  for (const { attributes, groups } of r.groupUses.values()) {
    const all: Attribute[] = [...attributes, ...groups.flatMap((group) => r.attributeGroups.get(group) ?? NONE)];
    attributes.length = 0;
    for (const attribute of new Map(all.map((each) => [each.name, each])).values()) attributes.push(attribute);
  }
}

function declareIntrinsics(r: Reader): void {
  const implied = new Map<string, FunctionType>();
  for (const call of r.intrinsicCalls) {
    const { callee, type } = call;
    if (callee.kind !== 'global' || isDebugIntrinsicName(callee.name)) continue;
    let { name } = callee;
    // Since LLVM 21, one name without a suffix can stand for several overloads.
    if (implied.has(name) && !sameType(implied.get(name)!, type)) {
      name = [name, ...[type.result, ...type.parameters].map(mangle)].join('.');
      call.callee = { ...callee, name };
    }
    if (findGlobal(r, name)) continue;
    implied.set(name, type);
    r.functions.set(name, declaration(name, type));
  }
}

/** Where Compiler Explorer has filtered out the nodes, the attachments that can do without them are kept or dropped. */
function resolveMetadata(r: Reader): void {
  const missing = [...r.nodeUses].filter(([name]) => !r.metadata.has(name));
  if (missing.length === 0) return;
  const empty: Metadata = { kind: 'tuple', distinct: false, elements: NONE };
  const isMissing = (node: Metadata): boolean => node.kind === 'reference' && !r.metadata.has(node.name);
  for (const { attached, at } of r.attachments) {
    for (const [name, node] of attached) {
      if (!isMissing(node)) continue;
      if (MEANINGFUL.includes(name)) r.fail(`the node of !${name} is not defined. ${FILTERED}`, at);
      if (MARKERS.includes(name)) attached.set(name, empty);
      else attached.delete(name);
    }
  }
  for (const [name] of missing) r.metadata.set(name, empty);
}

/** Debug information has no meaning, and any edit would leave it inconsistent. */
function dropDebugNodes({ metadata, attachments, nodeUses }: Reader): void {
  const isDebug = (node: Metadata): boolean => (node.kind === 'reference' ? metadata.get(node.name) : node) === DEBUG_NODE;
  const cleaned = (node: Metadata): Metadata =>
    node.kind === 'tuple' ? { ...node, elements: node.elements.filter((element) => !isDebug(element)).map(cleaned) } : node;
  for (const { attached } of attachments) for (const [name, node] of attached) if (isDebug(node)) attached.delete(name);
  for (const [name, node] of metadata) {
    if (node === DEBUG_NODE) {
      if (!nodeUses.has(name)) metadata.delete(name);
    } else if (!isNumbered(name) && node.kind === 'tuple' && node.elements.every(isDebug)) metadata.delete(name);
    else metadata.set(name, cleaned(node));
  }
}
