// What the access tags of `!tbaa` say.
import type { LlvmModule, Metadata } from '../ir.ts';
import { elementsOf, integerOf } from '../metadata.ts';

export interface TypeTag {
  /** Equal for tags that LLVM takes for the same. */
  readonly key: string;
  /** From the base type and offset through the enclosing fields and their parents, up to the root. */
  readonly path: readonly string[];
  readonly root: number;
  readonly isConstant: boolean;
  /** It has the experimental format with sizes, whose path is not followed. */
  readonly isSized: boolean;
}

const DEEPEST_TYPE = 256;

export class TypeTags {
  readonly #module: LlvmModule;
  readonly #identities = new Map<readonly Metadata[], number>();
  readonly #byName = new Map<string, TypeTag | undefined>();
  readonly #spellings = new Map<string, number>();

  constructor(module: LlvmModule) {
    this.#module = module;
  }

  /** Nodes with the same operands are one node, unless they are distinct or refer to themselves. */
  #identify(node: Metadata, depth = 0): number {
    const elements = elementsOf(this.#module, node);
    const known = this.#identities.get(elements);
    if (known !== undefined) return known;
    const unique = this.#identities.size;
    this.#identities.set(elements, unique);
    const resolved = node.kind === 'reference' ? this.#module.metadata.get(node.name) : node;
    if ((resolved?.kind === 'tuple' && resolved.distinct) || depth > DEEPEST_TYPE) return unique;
    const spell = (element: Metadata): string => {
      if (element.kind === 'string') return JSON.stringify(element.value);
      return element.kind === 'value' ? String(integerOf(element)) : `!${this.#identify(element, depth + 1)}`;
    };
    const spelling = elements.map(spell).join();
    const identity = this.#spellings.get(spelling) ?? unique;
    this.#spellings.set(spelling, identity);
    this.#identities.set(elements, identity);
    return identity;
  }

  /** The field of a struct at that offset, or the parent of a scalar type. */
  #inner(type: Metadata, offset: bigint): [Metadata, bigint] | undefined {
    const elements = elementsOf(this.#module, type);
    let found: [Metadata, bigint] | undefined;
    for (let index = 1; index < elements.length; index += 2) {
      const start = elements.length <= 3 && offset === 0n ? 0n : (integerOf(elements[index + 1]) ?? 0n);
      if (start <= offset && elements[index].kind !== 'string') found = [elements[index], offset - start];
    }
    return found;
  }

  read(tag: Metadata | undefined): TypeTag | undefined {
    if (tag?.kind !== 'reference') return this.#follow(tag);
    if (!this.#byName.has(tag.name)) this.#byName.set(tag.name, this.#follow(tag));
    return this.#byName.get(tag.name);
  }

  #follow(tag: Metadata | undefined): TypeTag | undefined {
    const elements = elementsOf(this.#module, tag);
    if (!tag || elements.length === 0) return undefined;
    // The oldest format has the type itself for a tag.
    const isBare = elements[0].kind === 'string';
    const baseElements = elementsOf(this.#module, elements[0]);
    const isSized = !isBare && baseElements.length >= 3 && baseElements[0].kind !== 'string';
    const path: string[] = [];
    let root = 0;
    let step: [Metadata, bigint] | undefined = isBare ? [tag, 0n] : [elements[0], integerOf(elements[2]) ?? 0n];
    while (step && path.length < DEEPEST_TYPE) {
      root = this.#identify(step[0]);
      path.push(`${root}+${step[1]}`);
      step = isSized ? undefined : this.#inner(...step);
    }
    const constantAt = isBare ? 2 : 3 + Number(isSized);
    return { key: path[0], path, root, isConstant: integerOf(elements[constantAt]) === 1n, isSized };
  }
}

/** Whether accesses with these tags may not touch the same bytes. Undefined if that is not known. */
export function cannotAlias(x: TypeTag, y: TypeTag): boolean | undefined {
  if (x.key === y.key) return false;
  if (x.isSized || y.isSized) return undefined;
  return x.root === y.root && !x.path.includes(y.key) && !y.path.includes(x.key);
}
