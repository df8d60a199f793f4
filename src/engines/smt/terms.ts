// Symbolic values. They are core values outside any block: the core's folding applies first, then `simplify`.
import { allOnes, populationCount } from '../../core/integer/bits.ts';
import { constant, isAllOnes } from '../../core/language/constant.ts';
import { Expressions } from '../../core/builder/expressions.ts';
import type { FloatOperation } from '../../core/float/formats.ts';
import { Block, type Port, Value } from '../../core/language/program.ts';
import { type Bounds, boundsFrom, exactly } from './bounds.ts';
import { addSums, baseOf, plainSum, scale, subtractSums, type Sum } from './linear.ts';
import { simplify } from './simplify.ts';

const MAX_SUM_PARTS = 16;
/** Rules build terms, to which rules apply. This keeps them off the end of the stack. */
const MAX_RULE_DEPTH = 40;

// The core's own search for an equal expression sees only values whose block dominates.
const KEPT = Object.assign(new Block(), { dominates: true });
const REPLACED = new Block();

export const keyOf = (term: Value | undefined): string | number =>
  term?.bits === undefined ? (term?.id ?? '') : `#${term.bits}:${term.width}`;

/** Names what a term computes from its operands. */
export function operatorOf({ op, width, index, detail, a }: Value): string {
  if (op === 'input') return `input ${(detail as Port).name}`;
  if (op !== 'float') return `${op} ${width} ${index}`;
  const operation = detail as FloatOperation;
  const variant = operation.kind === 'convert' ? operation.from.name : 'signed' in operation && operation.signed;
  return `${operation.kind} ${operation.format.name} ${width} ${a!.width} ${variant} ${'rounding' in operation && operation.rounding}`;
}

/** Equal expressions are one object. A term's id is greater than those of its operands. */
export class Terms extends Expressions {
  readonly #known = new Map<string, Value>();
  readonly #bounds: Bounds[] = [];
  readonly #sums: (Sum | undefined)[] = [];
  #depth = 0;
  hasChoices = false;

  /** Counts rewritten terms too, so that it measures work. */
  get size(): number {
    return this.#known.size;
  }

  input(port: Port, first: Value = constant(64, 0), second: Value = constant(64, 0)): Value {
    return this.append(new Value('input', port.width, first, second, undefined, 0, port));
  }

  choose(width: number): Value {
    this.hasChoices = true;
    return this.append(new Value('choose', width, undefined, undefined, undefined, this.#bounds.length));
  }

  override apply(like: Value, a: Value, b?: Value, c?: Value): Value {
    return like.op === 'input' ? this.input(like.detail as Port, a, b) : super.apply(like, a, b, c);
  }

  bounds(term: Value): Bounds {
    return term.bits === undefined ? this.#bounds[term.id] : exactly(term.width, term.bits);
  }

  sum(term: Value): Sum {
    return (term.bits === undefined && this.#sums[term.id]) || plainSum(term);
  }

  /** The first term that was built under `meaning`, which any term of that meaning may stand for. */
  firstWith(meaning: string, build: () => Value): Value {
    let term = this.#known.get(meaning);
    if (!term) {
      term = build();
      this.#known.set(meaning, term);
    }
    return term;
  }

  protected append(term: Value): Value {
    term.block = REPLACED;
    return this.firstWith(`${operatorOf(term)} ${keyOf(term.a)} ${keyOf(term.b)} ${keyOf(term.c)}`, () => {
      const bounds = boundsFrom(term, (operand) => this.bounds(operand));
      if (bounds.least === bounds.most) return constant(term.width, bounds.least);
      const sum = this.#sumOf(term);
      if (!sum || sum.parts.length > MAX_SUM_PARTS) return this.#simplified(term, bounds);
      if (sum.parts.length === 0) return constant(term.width, sum.offset);
      const alone = sum.parts.length === 1 && sum.parts[0].factor === 1n ? sum.parts[0].term : undefined;
      if (alone && sum.offset === 0n) return alone;
      // The term keeps the shape that it was first given: multiplying a sum out would make more work for the solver.
      return this.firstWith(`sum ${baseOf(sum)}${sum.offset}`, () => {
        const firstNew = this.#bounds.length;
        const result = this.#simplified(term, bounds);
        if (result.id >= firstNew) this.#sums[result.id] ??= sum;
        return result;
      });
    });
  }

  #simplified(term: Value, bounds: Bounds): Value {
    this.#depth++;
    const simpler = this.#depth <= MAX_RULE_DEPTH ? simplify(this, term) : undefined;
    this.#depth--;
    if (simpler && simpler !== term) return simpler;
    term.block = KEPT;
    term.id = this.#bounds.push(bounds) - 1;
    this.#sums.push(undefined);
    return term;
  }

  #sumOf({ op, width, a, b }: Value): Sum | undefined {
    if (width === 1 || !a || !b) return undefined;
    switch (op) {
      case 'add':
        return addSums(width, this.sum(a), this.sum(b));
      case 'sub':
        return subtractSums(width, this.sum(a), this.sum(b));
      case 'mul':
        return b.bits === undefined ? undefined : scale(width, this.sum(a), b.bits);
      case 'shl':
        return b.bits === undefined || b.bits >= width ? undefined : scale(width, this.sum(a), 1n << b.bits);
      case 'urem':
      case 'srem':
        if (b.bits !== undefined && populationCount(b.bits) <= 1) return undefined;
        return subtractSums(width, this.sum(a), this.sum(this.mul(this[op === 'urem' ? 'udiv' : 'sdiv'](a, b), b)));
      case 'or':
      case 'xor':
        if (op === 'xor' && isAllOnes(b)) return subtractSums(width, this.sum(b), this.sum(a));
        if ((this.bounds(a).zero | this.bounds(b).zero) !== allOnes(width)) return undefined;
        return addSums(width, this.sum(a), this.sum(b));
      default:
        return undefined;
    }
  }
}
