// Path conditions, as a tree, so that two paths are told apart by only what happened since they parted.
import { FALSE, TRUE } from '../../core/constant.ts';
import type { Value } from '../../core/program.ts';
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

/** How far `decide` looks into a condition. */
const DECISION_DEPTH = 4;

export class Paths {
  readonly #terms: Terms;
  readonly #facts = new Map<Value, { readonly path: Path; readonly truth: Value }[]>();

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
    for (const [atom, truth] of literalsOf(condition)) {
      const facts = this.#facts.get(atom);
      if (facts) facts.push({ path, truth });
      else this.#facts.set(atom, [{ path, truth }]);
    }
  }

  /** A constant if what is known on the path settles `condition`, and otherwise `condition`. */
  decide(path: Path, condition: Value, depth = DECISION_DEPTH): Value {
    if (condition.bits !== undefined) return condition;
    const fact = this.#facts.get(condition)?.findLast((known) => commonAncestor(known.path, path) === known.path);
    if (fact) return fact.truth;
    const { op } = condition;
    if (depth === 0 || (op !== 'and' && op !== 'or' && op !== 'xor')) return condition;
    const [a, b] = [this.decide(path, condition.a!, depth - 1), this.decide(path, condition.b!, depth - 1)];
    if (a.bits !== undefined && b.bits !== undefined) return this.#terms.binary(op, a, b);
    if (op === 'and' && (a.bits === 0n || b.bits === 0n)) return FALSE;
    return op === 'or' && (a.bits === 1n || b.bits === 1n) ? TRUE : condition;
  }
}
