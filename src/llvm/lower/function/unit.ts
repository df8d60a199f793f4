// One side's module on its way to the core: the entry function inline, and each callee as a core function.
import { Builder, globalVariable } from '../../../core/builder/builder.ts';
import { deferBody } from '../../../core/builder/deferred.ts';
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { CoreFunction, Value } from '../../../core/language/program.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import { Access, forbiddenAccess, sourceLimitsReads } from '../../../model/memory/access.ts';
import { nullIsValid, usesOtherSpaces } from '../../../model/memory/addresses.ts';
import { markStack, releaseStack } from '../../../model/memory/locals.ts';
import { NO_OBJECT, Tag } from '../../../model/memory/provenance.ts';
import { calleesKeepAway } from '../../../model/calls/events.ts';
import { meetOutsidePointers } from '../../../model/calls/frames.ts';
import { claimCount, hasUnknownCallees } from '../../../model/memory/claims.ts';
import { followsLoans } from '../../../model/memory/loans.ts';
import { isWatched } from '../../../model/memory/watch.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import { spendSteps, undecidedIf } from '../../../model/outcomes.ts';
import type { Side } from '../../../model/setting.ts';
import type { LlvmFunction } from '../../ir.ts';
import { limitsReads } from '../calls/limits.ts';
import { applyAttributes, effectsOf, READS, tagsOf, WRITES } from '../calls/attributes.ts';
import { withOwnCopies } from '../promises/by-value.ts';
import { needsWatching, runWithValuePromises } from '../promises/functions.ts';
import { AliasMetadata } from '../promises/metadata.ts';
import { Body } from './body.ts';
import { runEntry } from './entry.ts';
import { lowerConstant } from '../values/constants.ts';
import { layoutOf } from './global-objects.ts';
import type { Globals } from './globals.ts';
import { Carrier, laneCount, scalarTypes } from '../values/lanes.ts';
import type { Context, Lanes, Host } from '../instructions/operation.ts';
import type { Pair } from './pair.ts';
import type { Survey } from './survey.ts';

const callDepth = globalVariable(32);
const DEEPEST_CALLS = { check: 200, run: 10_000 };

export interface UnitOptions {
  readonly pair: Pair;
  readonly globals: Globals;
  readonly side: Side;
  readonly host: Host;
  readonly vscale: number;
}

export class Unit {
  readonly pair: Pair;
  readonly globals: Globals;
  readonly survey: Survey;
  /** Whether its accesses are held against loans and claims. */
  isWatched = false;
  aliasMetadata: AliasMetadata | undefined;
  #entry: { context: Context; values: readonly Lanes[] } | undefined;
  readonly #options: UnitOptions;
  readonly #functions = new Map<LlvmFunction, Builder>();
  readonly #pending: LlvmFunction[] = [];

  constructor(options: UnitOptions) {
    this.#options = options;
    this.pair = options.pair;
    this.globals = options.globals;
    this.survey = options.pair[options.side.role];
  }

  context(b: Builder, fn = this.survey.entry): Context {
    const { pair, side, host, vscale } = this.#options;
    const undefInMemory = pair.source.undef || pair.target.undef || side.setting.undefInputs !== false;
    return {
      b,
      side,
      module: this.survey.module,
      layout: layoutOf(pair, side.role),
      vscale,
      host,
      fn,
      undefInMemory,
      hasLocals: pair.hasLocals,
      unit: this,
    };
  }

  pointerTo(context: Context, name: string): Datum {
    const alias = context.module.aliases.get(name);
    if (alias) return lowerConstant(context, alias.aliasee)[0];
    const { b, side } = context;
    const pointer = datum(this.globals.addressOf(b, side, name), FALSE, undefined, this.globals.objectOf(side, name));
    if (this.#functions.get(context.fn) === b) meetOutsidePointers(b, side, [pointer]);
    return pointer;
  }

  /** Its body is built later, so that long chains of calls do not nest here. */
  coreFunction(fn: LlvmFunction): CoreFunction {
    let b = this.#functions.get(fn);
    if (!b) {
      const sizing = this.context(new Builder({ name: '' }), fn);
      const parameters = new Carrier(
        sizing,
        fn.parameters.map(({ type }) => type),
      ).widths;
      b = new Builder({ name: fn.name, parameters, results: new Carrier(sizing, [fn.result]).widths });
      this.#functions.set(fn, b);
      if (this.#options.side.policy.isInterpreted) deferBody(b.function, () => this.#lowerCallee(fn));
      else this.#pending.push(fn);
    }
    return b.function;
  }

  #lowerCallee(fn: LlvmFunction): void {
    const b = this.#functions.get(fn)!;
    const context = this.context(b, fn);
    const { side } = context;
    const deepest = side.policy.runsAlone || side.policy.interleaves ? DEEPEST_CALLS.run : DEEPEST_CALLS.check;
    undecidedIf(b, b.uge(b.increment(callDepth), deepest), `calls nest more than ${deepest} deep`);
    spendSteps(b, side, fn.blocks[0].instructions.length);
    const allocates = fn.blocks.some((block) => block.instructions.some(({ opcode }) => opcode === 'alloca'));
    const mark = allocates && !side.policy.interleaves ? markStack(b, side) : undefined;
    const lanes = new Carrier(
      context,
      fn.parameters.map(({ type }) => type),
    ).unpack(b.function.parameters);
    const received = fn.parameters.map(({ type }, index) =>
      applyAttributes(context, type, lanes.splice(0, laneCount(context, type)), fn.attributes.parameters[index], true),
    );
    const result = runWithValuePromises(context, received, false, (lent) => new Body(context, lent).lower());
    if (mark) releaseStack(b, side, mark);
    b.increment(callDepth, -1);
    b.finish(...new Carrier(context, [fn.result]).pack(b, result, side));
  }

  /** The entry's promises about memory travel as tags on its pointers. */
  #tagged(context: Context, values: readonly Lanes[]): Lanes[] {
    const { b, side, fn } = context;
    const { argument, other } = effectsOf(fn.attributes.function);
    const forbidden =
      (argument & READS ? 0 : Access.readArgument) |
      (argument & WRITES ? 0 : Access.writeArgument) |
      (other & READS ? 0 : Access.readOther) |
      (other & WRITES ? 0 : Access.writeOther);
    if (forbidden !== 0 && this.survey.reads) b.set(forbiddenAccess[side.role], forbidden);
    if (side.policy.isForgiven && this.survey.reads && limitsReads(this.survey)) b.set(sourceLimitsReads, TRUE);
    return values.map((value, index) => {
      if (value.length === 0) return value;
      const attributes = fn.attributes.parameters[index];
      const tags = tagsOf(attributes) | (forbidden === 0 ? 0 : Tag.argument);
      const lanes = applyAttributes(context, fn.parameters[index].type, value, attributes, true);
      if (tags === 0) return lanes;
      const scalars = scalarTypes(context, fn.parameters[index].type);
      // Null is never on loan, so a source is not seen to break a callee's promise not to capture it.
      const tagsFor = (object: Value): Value =>
        b.select(side.policy.isAccused ? b.eq(object, NO_OBJECT) : FALSE, constant(32, tags & ~Tag.noCapture), tags);
      return lanes.map((lane, at) =>
        lane.object && scalars[at].kind === 'pointer' ? { ...lane, object: b.or(lane.object, tagsFor(lane.object)) } : lane,
      );
    });
  }

  /** Declares the globals. Call it once, on the source's unit, before anything else. */
  prepare(b: Builder): void {
    const { pair, side } = this.#options;
    // Null is an address like any other outside the default space, which one flag can say only if that space is not used.
    if (!pair.nullIsInvalid || pair.hasOnlyOtherSpaces) b.set(nullIsValid, TRUE);
    if (pair.hasOtherSpaces && side.policy.coversAll) for (const flag of [nullIsValid, usesOtherSpaces]) b.set(flag, TRUE);
    this.globals.declare(b, side);
  }

  initialiseGlobals(b: Builder): void {
    if (!this.globals.isEmpty) this.globals.initialise(this.context(b));
  }

  #watch(context: Context): void {
    const { b, side } = context;
    this.isWatched = followsLoans(side) && needsWatching(context, this.survey);
    // Promises about memory, and that of a tail call about its frame, may hold only for callees that keep away.
    const hasPromises = this.isWatched || (this.pair.hasLocals && followsLoans(side));
    if (side.role === 'source' && this.pair.hasEvents && hasPromises)
      b.set(calleesKeepAway, input(b, side.setting, 'callees keep away', 1, rare(4), constant(64, 0)));
    if (!this.isWatched) return;
    b.set(isWatched[side.role], TRUE);
    if (this.survey.hasAliasMetadata) this.aliasMetadata = new AliasMetadata(context);
    if (this.pair.hasEvents) b.set(hasUnknownCallees, TRUE);
  }

  /** The entry's pointer arguments, which the code of a callee cannot see. */
  pointerArguments(context: Context): { object: Value; space: number }[] {
    if (this.#entry?.context !== context) return [];
    return this.#entry.values.flatMap(([lane], index) => {
      const { type } = context.fn.parameters[index];
      return lane?.object && type.kind === 'pointer' ? [{ object: lane.object, space: type.space }] : [];
    });
  }

  /** Runs the entry function inline. An argument that it does not use may be left empty. */
  run(b: Builder, values: readonly Lanes[]): Lanes {
    const context = this.context(b);
    this.#entry = { context, values };
    this.#watch(context);
    const received = context.side.policy.runsAlone ? values : this.#tagged(context, withOwnCopies(context, values));
    const result = runEntry(context, received, () =>
      runWithValuePromises(context, received, true, (lent) => new Body(context, lent).lower()),
    );
    if (this.aliasMetadata) b.set(claimCount, 0);
    for (let fn = this.#pending.pop(); fn; fn = this.#pending.pop()) this.#lowerCallee(fn);
    return result;
  }
}
