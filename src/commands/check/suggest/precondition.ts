// Looks for the weakest simple condition on the source under which a wrong pair is right.
import { allOnes, bitLength } from '../../../core/integer/bits.ts';
import { instructionsOf, usedNames } from '../../../generate/llvm/surgery.ts';
import { constantBits, removeDeadCode, valueOf } from '../../../llvm/edit.ts';
import { findAttribute, type LlvmFunction, type Operand } from '../../../llvm/ir.ts';
import { printValue } from '../../../llvm/syntax/print.ts';
import { scalarOf, widthOf } from '../../../llvm/types.ts';
import { type Fold, functionOf, type Side, withFunction } from '../fold.ts';
import type { Bench } from './bench.ts';
import {
  type Condition,
  conditionsBetween,
  conditionsOn,
  conditionsOnShift,
  type Range,
  rangesOf,
  withConditions,
} from './conditions.ts';
import type { CheckedSuggestion } from './suggestion.ts';

/** All of them must hold. */
type Precondition = readonly Condition[];

const MOST = { parameters: 4, results: 4, pairs: 6, shifts: 2, compared: 12, shown: 2, confirmed: 5 };
/** A precondition must leave this share of the inputs on which the source gives a value. */
const LEAST_SHARE = 1 / 50;
/** Random inputs favour small numbers, so a share says too much for a tiny range. */
const LEAST_IN_RANGE = 4n;

const isInteger = ({ type }: Operand): boolean => scalarOf(type).kind === 'int' && widthOf(type) > 1;
const isTestable = ({ type }: Operand): boolean => ['int', 'float', 'pointer'].includes(scalarOf(type).kind);
const pairsOf = <Item>(items: readonly Item[]): [Item, Item][] =>
  items.flatMap((first, at) => items.slice(at + 1).map((second): [Item, Item] => [first, second]));

/** What the result depends on. */
interface Subjects {
  readonly parameters: Operand[];
  /** The last values that are computed. */
  readonly results: Operand[];
  /** What meets in one instruction, and the parameters two by two. Those that need least of the function come first. */
  readonly pairs: [Operand, Operand][];
  /** The operands of each `shl`. */
  readonly shifts: (readonly Operand[])[];
}

function subjectsIn(given: LlvmFunction): Subjects {
  const fn = removeDeadCode(given);
  const used = usedNames(fn);
  const parameters = fn.parameters
    .filter(({ name }) => used.has(name))
    .map(valueOf)
    .filter(isTestable)
    .slice(0, MOST.parameters);
  const computing = instructionsOf(fn).filter(({ name, opcode }) => name !== undefined && opcode !== 'phi');
  // A condition on the result itself is none that a fold could test.
  const inner = usedNames({ ...fn, blocks: [{ name: '', instructions: computing }] });
  const results = computing
    .filter(({ name }) => inner.has(name!))
    .map(valueOf)
    .filter(isInteger)
    .slice(-MOST.results);
  const meeting = computing
    .filter(({ operands }) => operands.length === 2)
    .map(({ operands: [x, y] }): [Operand, Operand] => (x.kind === 'local' ? [x, y] : [y, x]));
  const suited = [...meeting.toReversed(), ...pairsOf(parameters)].filter(
    ([x, y]) =>
      x.kind === 'local' && isInteger(x) && x.type.text === y.type.text && (y.kind === 'local' || constantBits(y) !== undefined),
  );
  const distinct = new Map(suited.map((pair) => [pair.map(printValue).sort().join(), pair]));
  const depthOf = (pair: readonly Operand[]): number =>
    computing.findLastIndex(({ name }) => pair.some((value) => value.kind === 'local' && value.name === name));
  const pairs = [...distinct.values()].slice(0, MOST.pairs).sort((a, b) => depthOf(a) - depthOf(b));
  const shifts = computing.filter(({ opcode }) => opcode === 'shl').map(({ operands }) => operands);
  return { parameters, results, pairs, shifts: shifts.slice(-MOST.shifts) };
}

function withDefinedResult(side: Side): Side {
  const fn = functionOf(side);
  if (fn.result.kind === 'void' || findAttribute(fn.attributes.result, 'noundef')) return side;
  return withFunction(side, { ...fn, attributes: { ...fn.attributes, result: [...fn.attributes.result, { name: 'noundef' }] } });
}

class PreconditionSearch {
  readonly #bench: Bench;
  /** A vector with a poison lane is never wholly a value. */
  readonly #countsPoison: boolean;

  constructor(bench: Bench) {
    this.#bench = bench;
    this.#countsPoison = this.#reach([withDefinedResult(bench.given.source)])[0] === 0;
  }

  #source(precondition: Precondition): Side {
    const { source } = this.#bench.given;
    return withFunction(source, withConditions(functionOf(source), precondition));
  }

  fold(precondition: Precondition): Fold {
    return { ...this.#bench.given, source: this.#source(precondition) };
  }

  passing(candidates: readonly Precondition[]): Precondition[] {
    return this.#bench.passing(candidates, (precondition) => this.fold(precondition));
  }

  /** The widest such range that passes. The steps go by powers of two first, since most bounds are at one. */
  widest(range: Range, width: number): Precondition[] {
    const passes = (count: bigint): boolean => this.passing([[range(count)]]).length > 0;
    let [good, bad] = [LEAST_IN_RANGE, allOnes(width) + 1n];
    if (good >= bad || !passes(good)) return [];
    while (bitLength(bad) - bitLength(good) > 1) {
      const middle = 1n << BigInt(((bitLength(good) + bitLength(bad)) >> 1) - 1);
      if (passes(middle)) good = middle;
      else bad = middle;
    }
    // Near either end is likelier than the middle.
    const likely = [good + 1n, bad - 1n, good + 2n];
    while (bad - good > 1n) {
      const next = likely.find((count) => count > good && count < bad) ?? (good + bad) / 2n;
      if (passes(next)) good = next;
      else bad = next;
    }
    return [[range(good)]];
  }

  /** The source, defined only where it gives a value. Where it gives poison, any target is right. */
  #whereItCounts(precondition: Precondition): Side {
    const side = this.#source(precondition);
    return this.#countsPoison ? side : withDefinedResult(side);
  }

  /** On how many inputs of a quick test each is defined. */
  #reach(sources: readonly Side[]): number[] {
    const target = this.#bench.given.source;
    return this.#bench.test(sources.map((source) => ({ source, target }))).map((result) => result?.defined ?? 0);
  }

  /** Those that leave enough of the source, the one that leaves most first. */
  weakestFirst(candidates: readonly Precondition[]): Precondition[] {
    if (candidates.length === 0) return [];
    const [whole, ...reaches] = this.#reach([[], ...candidates].map((precondition) => this.#whereItCounts(precondition)));
    return candidates
      .map((precondition, index) => ({ precondition, reach: reaches[index] }))
      .filter(({ reach }) => reach > 0 && reach >= whole * LEAST_SHARE)
      .sort((a, b) => b.reach - a.reach)
      .map(({ precondition }) => precondition);
  }

  /** A source that assumes more is refined by one that assumes less. */
  implies(stronger: Precondition, weaker: Precondition): boolean {
    return this.#bench.passes({ source: this.#whereItCounts(stronger), target: this.#source(weaker) });
  }

  /** The first of `candidates` that says the same, such as "is not zero" for "minus one has no unsigned overflow". */
  plainest(precondition: Precondition, candidates: readonly Precondition[]): Precondition {
    const source = this.#whereItCounts(precondition);
    const plainer = candidates.slice(0, candidates.indexOf(precondition)).slice(0, MOST.compared);
    const weaker = this.#bench.passing(plainer, (other) => ({ source, target: this.#source(other) }));
    return weaker.find((other) => this.implies(other, precondition)) ?? precondition;
  }
}

/** Rounds of candidates, each with the plainest first. A later round is tried only if the earlier ones gave nothing. */
function roundsFor(source: LlvmFunction, search: PreconditionSearch): (() => Precondition[])[] {
  const { parameters, results, pairs, shifts } = subjectsIn(source);
  const alone = (conditions: readonly Condition[]): Precondition[] => conditions.map((condition) => [condition]);
  const ranges = (values: readonly Operand[]): Precondition[] =>
    values.filter(isInteger).flatMap((x) => rangesOf(x).flatMap((range) => search.widest(range, widthOf(x.type))));
  const onParameters = parameters.map(conditionsOn);
  const alike = (first: Condition[], second: Condition[]): Precondition[] =>
    first.flatMap((one, at) => (at < second.length ? [[one, second[at]]] : []));
  const crossed = (first: Condition[], second: Condition[]): Precondition[] =>
    first.flatMap((one) => second.map((other) => [one, other]));
  return [
    () => [
      ...search.passing(alone([...onParameters.flat(), ...pairs.flatMap(([x, y]) => conditionsBetween(x, y))])),
      ...search.passing(alone(shifts.flatMap(([x, amount]) => conditionsOnShift(x, amount)))),
      ...search.passing(pairsOf(onParameters).flatMap(([first, second]) => alike(first, second))),
      ...ranges(parameters),
    ],
    () => [...search.passing(alone(results.flatMap(conditionsOn))), ...ranges(results)],
    () => (parameters.length === 2 ? search.passing(crossed(onParameters[0], onParameters[1])) : []),
  ];
}

export async function preconditionsOf(bench: Bench): Promise<CheckedSuggestion[]> {
  const search = new PreconditionSearch(bench);
  function confirm(precondition: Precondition): Promise<CheckedSuggestion | undefined> {
    const text = `assume that ${precondition.map((condition) => condition.text).join(' and ')}`;
    return bench.confirm('precondition', text, search.fold(precondition));
  }
  for (const round of roundsFor(functionOf(bench.given.source), search)) {
    const candidates = round();
    const shown = new Map<Precondition, CheckedSuggestion>();
    let confirmed = 0;
    for (const candidate of search.weakestFirst(candidates)) {
      if (shown.size === MOST.shown || confirmed === MOST.confirmed) break;
      const earlier = [...shown.keys()];
      if (earlier.some((other) => search.implies(candidate, other))) continue;
      confirmed++;
      const plainest = search.plainest(candidate, candidates);
      const suggestion = (await confirm(plainest)) ?? (plainest === candidate ? undefined : await confirm(candidate));
      if (!suggestion) continue;
      // The order came from a sample, so it may have put a stronger one first.
      for (const other of earlier) if (search.implies(other, candidate)) shown.delete(other);
      shown.set(candidate, suggestion);
    }
    if (shown.size > 0) return [...shown.values()];
  }
  return [];
}
