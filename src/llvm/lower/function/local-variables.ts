// A search keeps plain locals in core variables, which is several times cheaper than memory. Each is still allocated, so that
// the other objects have the numbers and addresses that they will have when an input is judged.
import { FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Variable } from '../../../core/language/program.ts';
import { OUTSIDE_LIFETIME } from '../../../model/memory/access.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { addressUsedBy, plainLocalsOf } from '../../analysis/plain-locals.ts';
import { intrinsicCalledBy } from '../../catalogue/index.ts';
import type { Instruction } from '../../ir.ts';
import { applyToResult, metadataAsAttributes } from '../calls/attributes.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { Carrier } from '../values/lanes.ts';
import { uninitialised } from '../values/memory.ts';

class LocalVariable {
  readonly #context: Context;
  readonly #carrier: Carrier;
  readonly #parts: readonly Variable[];
  readonly #fresh: Lanes;
  /** Undefined if its lifetime is never marked. */
  readonly #isDead: Variable | undefined;

  constructor(context: Context, alloca: Instruction, isMarked: boolean) {
    const { b, unit } = context;
    this.#context = context;
    this.#carrier = new Carrier(context, [alloca.elementType!]);
    this.#parts = this.#carrier.widths.map((width) => b.variable(width));
    this.#fresh = uninitialised(context, alloca.elementType!);
    this.#isDead = isMarked ? b.variable(1, unit.survey.startsDormant(alloca) ? TRUE : FALSE) : undefined;
    this.#hold(this.#fresh);
  }

  #hold(value: Lanes): void {
    const { b, side } = this.#context;
    this.#carrier.pack(b, value, side).forEach((part, index) => b.set(this.#parts[index], part));
  }

  load(): Lanes {
    const { b, side } = this.#context;
    const [value] = this.#carrier.unpack(this.#parts.map((part) => b.get(part)));
    if (!this.#isDead) return [value];
    if (!side.policy.mayDoMore) return [{ ...value, poison: b.or(value.poison, b.get(this.#isDead)) }];
    undefinedIf(b, side, b.get(this.#isDead), OUTSIDE_LIFETIME.read);
    return [value];
  }

  store(value: Lanes): void {
    const { b, side } = this.#context;
    if (this.#isDead) undefinedIf(b, side, b.get(this.#isDead), OUTSIDE_LIFETIME.write);
    this.#hold(value);
  }

  markLifetime(starts: boolean): void {
    this.#context.b.set(this.#isDead!, starts ? FALSE : TRUE);
    if (starts) this.#hold(this.#fresh);
  }
}

export class LocalVariables {
  readonly #variables = new Map<string, LocalVariable>();

  /** Call it at the start of the function. */
  constructor(context: Context) {
    for (const [name, { alloca, isMarked }] of plainLocalsOf(context.fn))
      this.#variables.set(name, new LocalVariable(context, alloca, isMarked));
  }

  /** Undefined unless the instruction is about one of them. */
  run({ context, instruction, operands }: Operation): Lanes | undefined {
    const address = addressUsedBy(instruction);
    const variable = address?.kind === 'local' ? this.#variables.get(address.name) : undefined;
    if (!variable) return undefined;
    if (instruction.opcode === 'load')
      return applyToResult(context, instruction.type, variable.load(), metadataAsAttributes(context, instruction));
    if (instruction.opcode === 'store') variable.store(operands[0]);
    else variable.markLifetime(intrinsicCalledBy(instruction)!.effect === 'starts lifetime');
    return [];
  }
}

/** Machine code and other work-items are told of each access, so only a search of one thread against IR has any. */
export function localVariablesIn(context: Context): LocalVariables | undefined {
  const { side, unit, fn } = context;
  const applies = side.policy.samples && !side.policy.interleaves && unit.survey.locals && unit.pair.source !== unit.pair.target;
  return applies && plainLocalsOf(fn).size > 0 ? new LocalVariables(context) : undefined;
}
