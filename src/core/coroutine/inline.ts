// Only a coroutine's own code can pause, so callees that pause are written into it.
import { Unsupported } from '../../support/errors.ts';
import { Builder } from '../builder/builder.ts';
import { Block, type CoreFunction, type Value, type Variable } from '../language/program.ts';
import { Copier } from './copy.ts';
import { isPause } from './pause.ts';

/** In core values. */
const MOST_INLINED = 1_000_000;

const instructionsOf = ({ blocks }: CoreFunction): Value[] => blocks.flatMap(({ instructions }) => instructions);

/** The functions that `root` reaches and that may pause, through their callees too. */
function pausingCallees(root: CoreFunction): Set<CoreFunction> {
  const callers = new Map<CoreFunction, CoreFunction[]>([[root, []]]);
  const pausing = new Set<CoreFunction>();
  for (const fn of callers.keys()) {
    for (const call of instructionsOf(fn).filter(({ op }) => op === 'call')) {
      const callee = call.detail as CoreFunction;
      if (isPause(call)) pausing.add(fn);
      else if (callers.has(callee)) callers.get(callee)!.push(fn);
      else callers.set(callee, [fn]);
    }
  }
  for (const fn of pausing) for (const caller of callers.get(fn)!) pausing.add(caller);
  pausing.delete(root);
  return pausing;
}

interface Inlining {
  readonly pausing: ReadonlySet<CoreFunction>;
  readonly underWay: Set<CoreFunction>;
  size: number;
}

class Inliner extends Copier {
  readonly #fn: CoreFunction;
  readonly #inlining: Inlining;

  constructor(b: Builder, fn: CoreFunction, parameters: readonly Value[], inlining: Inlining) {
    super(b, fn, parameters);
    this.#fn = fn;
    this.#inlining = inlining;
  }

  protected override call(callee: CoreFunction, operands: Value[]): readonly Value[] {
    const inlining = this.#inlining;
    if (!inlining.pausing.has(callee)) return super.call(callee, operands);
    inlining.size += callee.valueCount;
    if (inlining.underWay.has(callee)) throw new Unsupported('recursion around an operation across lanes');
    if (inlining.size > MOST_INLINED) throw new Unsupported('too many calls around operations across lanes');
    inlining.underWay.add(callee);
    const results = new Inliner(this.b, callee, operands, inlining).body();
    inlining.underWay.delete(callee);
    return results;
  }

  /** Each call starts with its variables at zero. */
  #clearVariables(): void {
    const read = instructionsOf(this.#fn).flatMap(({ op, detail }) => (op === 'get' ? (detail as Variable) : []));
    for (const variable of new Set(read)) if (!variable.global && !variable.transient) this.b.set(this.variable(variable), 0);
  }

  body(): Value[] {
    const { b } = this;
    const results = this.#fn.results.map((width) => b.edgeVariable(width));
    const [after, copies] = [new Block(), this.#fn.blocks.map(() => new Block())];
    const leave = (values: Value[]): void => {
      values.forEach((value, index) => b.set(results[index], value));
      b.jump(after);
    };
    this.#clearVariables();
    b.region(after, () => {
      b.jump(copies[0]);
      for (const block of this.#fn.blocks) {
        b.enter(copies[block.index]);
        for (const value of block.instructions) this.copy(value);
        this.exit(block, ({ index }) => copies[index], leave);
      }
    });
    return results.map((result) => b.get(result));
  }
}

/** `fn` has no parameters and no results. */
export function withPausingCalleesInlined(fn: CoreFunction): CoreFunction {
  const pausing = pausingCallees(fn);
  if (pausing.size === 0) return fn;
  const b = new Builder({ name: fn.name });
  new Inliner(b, fn, [], { pausing, underWay: new Set(), size: 0 }).body();
  return b.finish();
}
