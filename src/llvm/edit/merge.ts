// Puts many small modules into few large ones, so that one run of a tool serves them all, and takes its output apart again.
import { isIntrinsicName } from '../catalogue/names.ts';
import type { LlvmFunction, LlvmModule, Metadata } from '../ir.ts';
import { signatureOf } from '../module.ts';
import { structType, type StructType } from '../types.ts';
import { sameFunction } from './equality.ts';
import { byKind, extractGlobals, namedNodes } from './extract.ts';
import { isFunction, ReferenceMapper, type Definition } from './references.ts';

export interface MergedModule {
  readonly module: LlvmModule;
  /** The positions of the modules that went into this one. */
  readonly members: readonly number[];
  /** The position in `members` of the one that a name in `module` belongs to, if it is not shared. */
  memberOf(name: string): number | undefined;
  /** What a pass made of `module`, as one module for each member, with the member's own names. */
  split(output: LlvmModule): LlvmModule[];
}

/** What starts each name that belongs to one member. A pass may put it inside a name of its own, as in `switch.table.f`. */
const MEMBER_MARK = /^m(\d+)\$/;
const markOf = (member: number): string => `m${member}$`;
const memberOf = (name: string): number | undefined => (MEMBER_MARK.test(name) ? parseInt(name.slice(1)) : undefined);

const definitionsOf = (module: LlvmModule): Definition[] => [
  ...module.globals.values(),
  ...module.aliases.values(),
  ...module.functions.values(),
];
const isDeclaration = (value: Definition): value is LlvmFunction => isFunction(value) && value.blocks.length === 0;
const bodyOf = (struct: StructType): string => (struct.opaque ? '' : structType(struct.fields, struct.packed).text);

/** Whether renaming would change what the module means. */
function standsAlone(module: LlvmModule): boolean {
  const isSpecial = (value: Definition): boolean =>
    value.comdat !== undefined ||
    value.unread !== undefined ||
    (isIntrinsicName(value.name) && !isDeclaration(value)) ||
    MEMBER_MARK.test(value.name);
  return (
    Boolean(module.assembly?.length) ||
    definitionsOf(module).some(isSpecial) ||
    namedNodes(module.metadata).some(({ elements }) => elements.some(({ globals }) => globals.length > 0))
  );
}

/** Named metadata, such as the module flags, with the nodes that it lists. */
function settingsOf({ metadata }: LlvmModule): string {
  const resolve = (node: Metadata, depth: number): unknown => {
    if (node.kind === 'reference') return depth > 0 && metadata.has(node.name) ? resolve(metadata.get(node.name)!, depth - 1) : 0;
    if (node.kind === 'value') return 'bits' in node.value ? String(node.value.bits) : node.value.kind;
    return node.kind === 'tuple' ? node.elements.map((element) => resolve(element, depth)) : node.kind === 'string' && node.value;
  };
  return metadata.size === 0 ? '' : JSON.stringify(namedNodes(metadata).map(({ name, node }) => [name, resolve(node, 2)]));
}

class Merger {
  readonly members: number[] = [];
  private readonly originals: LlvmModule[] = [];
  private readonly definitions = new Map<string, Definition>();
  private readonly structs = new Map<string, StructType>();
  private readonly metadata = new Map<string, Metadata>();
  private nodeCount = 0;

  /** Types and intrinsics keep their names, so all members must agree on them. */
  admits(module: LlvmModule): boolean {
    for (const [name, struct] of module.structs) {
      const known = this.structs.get(name);
      if (known && known !== struct && bodyOf(known) !== bodyOf(struct)) return false;
    }
    for (const fn of module.functions.values()) {
      const known = isIntrinsicName(fn.name) && (this.definitions.get(fn.name) as LlvmFunction | undefined);
      if (known && known !== fn && signatureOf(known).text !== signatureOf(fn).text) return false;
    }
    return true;
  }

  add(module: LlvmModule, position: number): void {
    const mark = markOf(this.members.length);
    const numbers = new Map<string, string>();
    const renumber = (name: string): string => {
      if (!numbers.has(name)) numbers.set(name, String(this.nodeCount++));
      return numbers.get(name)!;
    };
    const mapper = new ReferenceMapper((name) => (this.isShared(module.functions.get(name)) ? name : mark + name), renumber);
    for (const value of definitionsOf(module)) {
      if (this.definitions.has(value.name) && isDeclaration(value) && this.isShared(value)) continue;
      const renamed = mapper.definition(value);
      this.definitions.set(renamed.name, renamed);
    }
    if (this.members.length === 0) {
      for (const { name, node } of namedNodes(module.metadata)) this.metadata.set(name, mapper.metadata(node));
    }
    for (const [name, number] of numbers) {
      const node = module.metadata.get(name);
      if (node) this.metadata.set(number, mapper.metadata(node));
    }
    for (const [name, struct] of module.structs) this.structs.set(name, struct);
    this.members.push(position);
    this.originals.push(module);
  }

  /** A declaration keeps its name where it can, because passes know library functions by name. */
  private isShared(fn: LlvmFunction | undefined): boolean {
    if (!fn || fn.blocks.length > 0) return false;
    const known = this.definitions.get(fn.name) as LlvmFunction | undefined;
    return isIntrinsicName(fn.name) || (fn.metadata === undefined && (!known || sameFunction(known, fn)));
  }

  finish(): MergedModule {
    const { members, originals, structs, metadata } = this;
    if (members.length === 1) return alone(originals[0], members[0]);
    const module = { ...originals[0], ...byKind(this.definitions.values()), structs, metadata };
    const split = (output: LlvmModule): LlvmModule[] => {
      const roots = originals.map((): string[] => []);
      for (const { name } of definitionsOf(output)) roots[memberOf(name) ?? -1]?.push(name);
      return originals.map(({ file }, member) => ({
        ...extractGlobals(output, roots[member], (name) => name.replace(markOf(member), '')),
        file,
      }));
    };
    return { module, members, memberOf, split };
  }
}

function alone(module: LlvmModule, position: number): MergedModule {
  return { module, members: [position], memberOf: () => 0, split: (output) => [{ ...output, file: module.file }] };
}

/** Modules share a result if they have the same target and settings, and no types or intrinsics that clash. */
export function mergeModules(modules: readonly LlvmModule[]): MergedModule[] {
  const mergers = new Map<string, Merger[]>();
  const separate: MergedModule[] = [];
  modules.forEach((module, position) => {
    if (standsAlone(module)) {
      separate.push(alone(module, position));
      return;
    }
    const key = `${module.dataLayout}\n${module.triple}\n${settingsOf(module)}`;
    if (!mergers.has(key)) mergers.set(key, []);
    const candidates = mergers.get(key)!;
    let merger = candidates.find((candidate) => candidate.admits(module));
    if (!merger) {
      merger = new Merger();
      candidates.push(merger);
    }
    merger.add(module, position);
  });
  return [...[...mergers.values()].flat().map((merger) => merger.finish()), ...separate];
}
