// Path conditions, as a tree, so that two paths are told apart by only what happened since they parted.
import { TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { literalsOf } from './literals.ts';
import type { Terms } from './terms.ts';

export class Path {
  readonly parent: Path | undefined;
  readonly depth: number;
  /** What this path adds to its parent, and all of it together. */
  condition: Value;
  readonly guard: Value;
  /** The other arm of the branch that made this path. */
  sibling: Path | undefined = undefined;

  constructor(parent?: Path, condition = TRUE, guard = TRUE) {
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.condition = condition;
    this.guard = guard;
  }
}

export function commonAncestor(a: Path, b: Path): Path {
  while (a !== b) {
    if (a.depth > b.depth) a = a.parent!;
    else b = b.parent!;
  }
  return a;
}

const NARROWING_DEPTH = 3;

export class Paths {
  readonly #terms: Terms;
  readonly #facts = new Map<Value, { readonly path: Path; readonly value: Value }[]>();

  constructor(terms: Terms) {
    this.#terms = terms;
  }

  extend(path: Path, condition: Value): Path {
    if (condition.bits === 1n) return path;
    const longer = new Path(path, condition, this.#terms.and(path.guard, condition));
    this.learn(longer, condition);
    return longer;
  }

  fork(path: Path, condition: Value): [Path, Path] {
    const [whenTrue, whenFalse] = [this.extend(path, condition), this.extend(path, this.#terms.not(condition))];
    [whenTrue.sibling, whenFalse.sibling] = [whenFalse, whenTrue];
    return [whenTrue, whenFalse];
  }

  /** Every run on `path` has ended, so those that go on need no longer be told apart from them. */
  close({ sibling }: Path): void {
    if (sibling) sibling.condition = TRUE;
  }

  /** The condition for taking `path`, given `ancestor`. */
  since(ancestor: Path, path: Path): Value {
    const steps: Value[] = [];
    for (; path !== ancestor; path = path.parent!) steps.push(path.condition);
    return steps.reduceRight((all, step) => this.#terms.and(all, step), TRUE);
  }

  /** From now on, `condition` holds for every run that is on `path`. */
  learn(path: Path, condition: Value): void {
    for (const [term, value] of literalsOf(condition) ?? []) {
      const facts = this.#facts.get(term);
      if (facts) facts.push({ path, value });
      else this.#facts.set(term, [{ path, value }]);
    }
  }

  /** `term`, or something simpler that equals it on this path. Only the top of the term is looked at. */
  narrow(path: Path, term: Value, depth = NARROWING_DEPTH): Value {
    if (term.bits !== undefined) return term;
    const fact = this.#facts.get(term)?.findLast((known) => commonAncestor(known.path, path) === known.path);
    if (fact) return fact.value;
    const { op, width } = term;
    if (depth === 0) return term;
    if (op === 'select') {
      const { bits } = this.narrow(path, term.a!, depth - 1);
      return bits === undefined ? term : this.narrow(path, bits === 1n ? term.b! : term.c!, depth - 1);
    }
    if (op !== 'zext' && (width !== 1 || (op !== 'and' && op !== 'or' && op !== 'xor'))) return term;
    const [a, b] = [this.narrow(path, term.a!, depth - 1), term.b && this.narrow(path, term.b, depth - 1)];
    return a === term.a && b === term.b ? term : this.#terms.apply(term, a, b);
  }
}
