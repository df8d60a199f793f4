// An IR function against real code. Only the source is lowered: what the code must do goes to an observer.
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE, TRUE } from '../../core/language/constant.ts';
import { isTrapOrBreakpoint } from '../../llvm/catalogue/row.ts';
import { intrinsicNamed } from '../../llvm/catalogue/index.ts';
import type { GlobalVariable, LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import type { Leave } from '../../llvm/lower/calls/function-promises.ts';
import { stopIf } from '../../llvm/lower/calls/unknown-values.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import { Pair } from '../../llvm/lower/function/pair.ts';
import { Survey } from '../../llvm/lower/function/survey.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import type { Host, Lanes, Operation } from '../../llvm/lower/instructions/operation.ts';
import { explainArguments, inputValue, makeArguments } from '../../llvm/lower/values/arguments.ts';
import type { Sizing } from '../../llvm/lower/values/lanes.ts';
import { printName } from '../../llvm/syntax/print.ts';
import { Ending, ending, overwriteReachable } from '../../model/calls/events.ts';
import { explain, explains } from '../../model/explain.ts';
import { anonymousObject } from '../../model/memory/initial.ts';
import { requireDisjointObjects } from '../../model/memory/objects.ts';
import { impossibleIf, undecidedIf } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import { input, rare } from '../../model/values/inputs.ts';
import type { Comparison, Remarks } from '../comparison.ts';
import { Boundary } from './boundary.ts';
import { layOut, type Passed } from './exchange.ts';
import { hasInitialContents, presetInitialImage } from './initial-image.ts';
import { observationJudge } from './observation.ts';
import type { Observer } from './observer.ts';
import { RECORDER } from './recorder.ts';
import { RETURN } from './script.ts';

/** A function that the harness stands in for. Its number is its position, counted from 1. */
export interface Stub {
  readonly declaration: LlvmFunction;
  /** With the arguments of its calls as parameters, which differs if it is variadic. */
  readonly called: LlvmFunction;
}

/** A function with all that it refers to, as it is compiled. */
export interface Runnable {
  readonly name: string;
  readonly module: LlvmModule;
  /** What the harness calls: that function, or one that forwards to it. */
  readonly fn: LlvmFunction;
  readonly stubs: readonly Stub[];
}

export interface Machine {
  readonly vscale: number;
  /** How many bits of a register `signext` and `zeroext` settle. */
  readonly extendsTo: number;
  /** The registers that the harness watches. */
  readonly preserved: readonly string[];
}

/** The harness goes through all steps of a trial at each call. */
const MOST_CALLS = 200;

/** As a call of `exit` is. The source is defined only if its callee does not return. */
const isBeforeUnreachable = ({ context, instruction }: Operation): boolean =>
  context.fn.blocks.some(
    ({ instructions }) => instructions.at(-2) === instruction && instructions.at(-1)!.opcode === 'unreachable',
  );

export function parametersOf(sizing: Sizing, { parameters, attributes }: LlvmFunction): Passed[] {
  const types = parameters.map(({ type }) => type);
  return layOut(sizing, types, attributes.parameters);
}

export function resultOf(sizing: Sizing, { result, attributes }: LlvmFunction): Passed {
  return layOut(sizing, [result], [attributes.result])[0];
}

export class NativeComparison implements Comparison {
  readonly name: string;
  readonly runnable: Runnable;
  readonly survey: Survey;
  /** The variables that have an initialiser, and may have been changed since. */
  readonly initialised: readonly GlobalVariable[];
  readonly #machine: Machine;
  readonly #addresses: ReadonlyMap<string, number>;
  /** What each event is called in a counterexample. */
  readonly #events: readonly string[];

  /** `addresses` are those of the variables. */
  constructor(runnable: Runnable, machine: Machine, addresses: ReadonlyMap<string, number>) {
    this.name = runnable.name;
    this.runnable = runnable;
    this.survey = new Survey(runnable.module, runnable.fn);
    this.initialised = [...this.survey.globals]
      .flatMap(({ name }) => runnable.module.globals.get(name) ?? [])
      .filter(hasInitialContents);
    this.#machine = machine;
    this.#addresses = addresses;
    this.#events = ['returns', ...runnable.stubs.map(({ declaration }) => `calls @${printName(declaration.name)}`)];
  }

  get size(): number {
    return [...this.survey.functions].flatMap(({ blocks }) => blocks).reduce((sum, block) => sum + block.instructions.length, 0);
  }

  /** A stub reads its arguments and all memory that it can reach, may fill that memory anew, and gives any answer. */
  #callStub(operation: Operation, position: number, observer: Observer, leave: Leave): Lanes {
    const { b, side, context, operands } = operation;
    const { called } = this.runnable.stubs[position];
    const boundary = new Boundary({ ...context, b }, observer, this.#machine.extendsTo);
    boundary.arriveAt(position + 1, this.#events);
    const { time } = boundary;
    undecidedIf(b, b.ugt(time, MOST_CALLS), 'there are too many calls');
    parametersOf(context, called).forEach((passed, index) => {
      boundary.expect('argument', passed, operands[index], `argument ${index + 1} of @${printName(called.name)}`);
      if (passed.type.kind === 'pointer' && context.hasLocals) boundary.expectLocalBehind(passed, operands[index][0]);
    });
    boundary.expectMemory('memory at a call');
    if (isBeforeUnreachable(operation)) stopIf(operation, FALSE, TRUE, leave);
    b.when(input(b, side.setting, 'callee writes', 1, rare(2), time), () => {
      if (explains(side.setting)) explain(b, 'source', 'callee', [time], ([number]) => `writes memory (call ${number})`);
      overwriteReachable(b, side, time);
    });
    const answer = inputValue(context, 'answer', called.result, (lane) => anonymousObject(b, b.add(time, lane)), 'inputs', time);
    boundary.provide(resultOf(context, called), answer, 'answer', `the answer of @${printName(called.name)}`);
    return answer;
  }

  #hostFor(observer: Observer): Host {
    return {
      globalAddress: (name) => BigInt(this.#addresses.get(name)!),
      external: (name, operation, leave) => {
        const position = this.runnable.stubs.findIndex(({ declaration }) => declaration.name === name);
        if (position >= 0) return this.#callStub(operation, position, observer, leave);
        if (!isTrapOrBreakpoint(intrinsicNamed(name))) return undefined;
        impossibleIf(operation.b, TRUE, 'The source traps');
        return [];
      },
    };
  }

  build(b: Builder, setting: Setting): Remarks {
    const { survey } = this;
    const { fn } = this.runnable;
    const { vscale, extendsTo, preserved } = this.#machine;
    const side = setting.source;
    const observer = setting.policy.samples ? RECORDER : observationJudge(preserved);
    const [pair, host] = [new Pair(survey, survey), this.#hostFor(observer)];
    const unit = new Unit({ pair, globals: new Globals(pair, side, host), side, host, vscale });
    const context = unit.context(b);
    const boundary = new Boundary(context, observer, extendsTo);
    unit.prepare(b);
    unit.initialiseGlobals(b);
    if (setting.policy.samples && this.initialised.length > 0) presetInitialImage(context, this.initialised, this.#addresses);

    const isUsed = (index: number): boolean =>
      survey.usedInEntry.has(fn.parameters[index].name) || fn.attributes.parameters[index]?.length > 0;
    const values = makeArguments(context, 'argument', isUsed);
    parametersOf(context, fn).forEach((passed, index) => {
      if (isUsed(index)) boundary.provide(passed, values[index], `argument ${index}`, `%${printName(fn.parameters[index].name)}`);
    });
    const result = unit.run(b, values);

    if (survey.scalable && explains(setting)) explain(b, 'input', 'vscale', [], () => String(vscale));
    explainArguments(context, values);
    requireDisjointObjects(b, side);
    const hasExited = pair.mayStop ? b.eq(b.get(ending.source), Ending.exited) : FALSE;
    b.when(b.not(hasExited), () => {
      boundary.arriveAt(RETURN, this.#events);
      boundary.expect('result', resultOf(context, fn), result, 'result');
      if (survey.writes) boundary.expectMemory('memory');
    });
    observer.finish(b, side, boundary.time, hasExited);
    return {};
  }
}
