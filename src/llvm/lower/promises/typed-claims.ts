// `!tbaa` and `!tbaa.struct` as claims. Each tag has a mark, and each 64 of them are a group.
import type { Claim } from '../../../model/memory/claims.ts';
import { cannotAlias, type TypeTag, TypeTags } from '../../analysis/type-tags.ts';
import type { Instruction, LlvmModule, Metadata } from '../../ir.ts';
import { elementsOf, integerOf } from '../../metadata.ts';

export type TypedClaim = Required<Pick<Claim, 'group' | 'own' | 'others'>>;

export interface TaggedField {
  readonly offset: bigint;
  readonly size: bigint;
  readonly tag: Metadata;
}

/** The fields that a copy's `!tbaa.struct` lists. */
export function taggedFields(module: LlvmModule, { metadata }: Instruction): TaggedField[] {
  const elements = elementsOf(module, metadata?.get('tbaa.struct'));
  return Array.from({ length: Math.floor(elements.length / 3) }, (_, field) => ({
    offset: integerOf(elements[3 * field]) ?? 0n,
    size: integerOf(elements[3 * field + 1]) ?? 0n,
    tag: elements[3 * field + 2],
  }));
}

/** Apart from the small numbers of other groups. */
const FIRST_GROUP = 2 ** 20;

export class TypedClaims {
  readonly #reader: TypeTags;
  readonly #tags = new Map<string, TypeTag>();
  readonly #claims = new Map<string, TypedClaim[]>();
  readonly #doubtConflicts: boolean;
  #hasConstants = false;

  constructor(module: LlvmModule, instructions: readonly Instruction[], doubtConflicts: boolean) {
    this.#reader = new TypeTags(module);
    this.#doubtConflicts = doubtConflicts;
    for (const instruction of instructions) {
      for (const node of [instruction.metadata?.get('tbaa'), ...taggedFields(module, instruction).map(({ tag }) => tag)]) {
        const tag = this.#reader.read(node);
        if (tag) this.#tags.set(tag.key, tag);
        if (tag?.isConstant) this.#hasConstants = true;
      }
    }
  }

  get hasConstants(): boolean {
    return this.#hasConstants;
  }

  isConstant(node: Metadata | undefined): boolean {
    return this.#hasConstants && this.#reader.read(node)?.isConstant === true;
  }

  claimsOf(node: Metadata | undefined): readonly TypedClaim[] {
    const tag = this.#reader.read(node);
    if (!tag) return [];
    const claims = this.#claims.get(tag.key) ?? this.#gather(tag);
    this.#claims.set(tag.key, claims);
    return claims;
  }

  #gather(tag: TypeTag): TypedClaim[] {
    const groups = Array.from({ length: Math.ceil(this.#tags.size / 64) }, (_, index) => ({
      group: FIRST_GROUP + index,
      own: 0n,
      others: 0n,
    }));
    [...this.#tags.values()].forEach((other, index) => {
      const [group, mark] = [groups[index >> 6], 1n << BigInt(index % 64)];
      if (other.key === tag.key) group.own = mark;
      if (cannotAlias(tag, other) ?? this.#doubtConflicts) group.others |= mark;
    });
    return groups.some(({ others }) => others !== 0n) ? groups.filter(({ own, others }) => own !== 0n || others !== 0n) : [];
  }
}
