// The metadata of accesses and calls, as text.
import type { Random } from '../../../core/random.ts';
import { RANGES } from './attributes.ts';
import type { Style } from './style.ts';

/** The numbered nodes of one module. */
export class Nodes {
  readonly lines: string[] = [];
  readonly #names = new Map<string, string>();

  tuple(...elements: string[]): string {
    const text = `!{${elements.join(', ')}}`;
    return this.distinct(text, () => text);
  }

  /** One node for each key. `write` gets the node's own name. */
  distinct(key: string, write: (self: string) => string): string {
    const known = this.#names.get(key);
    if (known !== undefined) return known;
    const position = this.lines.push('') - 1;
    const name = `!${position}`;
    this.#names.set(key, name);
    this.lines[position] = `${name} = ${write(name)}`;
    return name;
  }

  /** C's types: `char` may alias anything, and `pair` is a struct of two `int`s. */
  typeTag(name: string): string {
    const char = this.tuple('!"char"', this.tuple('!"types"'), 'i64 0');
    const scalar = (own: string): string => (own === 'char' ? char : this.tuple(`!"${own}"`, char, 'i64 0'));
    if (!name.startsWith('pair')) return this.tuple(scalar(name), scalar(name), 'i64 0');
    const pair = this.tuple('!"pair"', scalar('int'), 'i64 0', scalar('int'), 'i64 4');
    return this.tuple(pair, scalar('int'), `i64 ${name.slice('pair'.length)}`);
  }

  /** Scopes 0 and 1 share a domain, and scope 2 has another. */
  scopes(numbers: readonly number[]): string {
    const domain = (number: number): string => this.distinct(`domain ${number >> 1}`, (self) => `distinct !{${self}}`);
    return this.tuple(
      ...numbers.map((number) => this.distinct(`scope ${number}`, (self) => `distinct !{${self}, ${domain(number)}}`)),
    );
  }

  accessGroup(): string {
    return this.distinct('group', () => 'distinct !{}');
  }

  parallelLoop(): string {
    const property = this.tuple('!"llvm.loop.parallel_accesses"', this.accessGroup());
    return this.distinct(`loop ${this.lines.length}`, (self) => `distinct !{${self}, ${property}}`);
  }
}

const TYPE_TAGS = ['char', 'int', 'int', 'float', 'pair0', 'pair4'];
export const SCOPES = [0, 1, 2];
/** Aliasing is settled only where two accesses both have metadata, so most get it. */
const ALIAS_RATE = 0.7;

export type Access = 'load' | 'store' | 'copy' | 'call';

export function aliasMetadata(access: Access, nodes: Nodes, style: Style, random: Random): string[] {
  if (!style.hasAliasMetadata) return [];
  const attached: string[] = [];
  const hasScopes = style.has('alias.scope');
  const tag = (): string => nodes.typeTag(random.pick(TYPE_TAGS));
  if ((!hasScopes || style.has('tbaa')) && access !== 'call' && random.chance(ALIAS_RATE)) {
    const isByField = access === 'copy' && random.chance(0.5);
    attached.push(isByField ? `!tbaa.struct ${nodes.tuple('i64 0', 'i64 4', tag(), 'i64 4', 'i64 4', tag())}` : `!tbaa ${tag()}`);
  }
  if (hasScopes) {
    const own = random.subset(SCOPES, 0.3);
    const others = SCOPES.filter((scope) => !own.includes(scope));
    if (random.chance(ALIAS_RATE)) attached.push(`!alias.scope ${nodes.scopes(own)}`);
    if (others.length > 0 && random.chance(ALIAS_RATE)) attached.push(`!noalias ${nodes.scopes(random.subset(others, 0.5))}`);
  }
  if (access === 'load' && style.has('invariant.load') && random.chance(0.25)) attached.push(`!invariant.load ${nodes.tuple()}`);
  if (style.has('llvm.access.group') && random.chance(ALIAS_RATE)) attached.push(`!llvm.access.group ${nodes.accessGroup()}`);
  return attached;
}

/** What a load promises of its result. */
export function valueMetadata(type: string, nodes: Nodes, style: Style, random: Random): string[] {
  const wants = (name: string): boolean => random.chance(style.promiseRate) && style.has(`!${name}`);
  const attached: string[] = [];
  if (type === 'ptr') {
    if (wants('nonnull')) attached.push(`!nonnull ${nodes.tuple()}`);
    for (const name of ['align', 'dereferenceable'])
      if (wants(name)) attached.push(`!${name} ${nodes.tuple(`i64 ${random.pick([4, 8])}`)}`);
  } else if (type !== 'float' && wants('range')) {
    attached.push(`!range ${nodes.tuple(...random.pick(RANGES).map((bound) => `${type} ${bound}`))}`);
  }
  const isUndefinedIfBroken = attached.length > 0 && !style.dialect.hasPoisonMetadata;
  if (wants('noundef') || isUndefinedIfBroken) attached.push(`!noundef ${nodes.tuple()}`);
  return attached;
}
