// What real code did on one input, as part of that input, so that the judge can hold it against every choice of the source.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { Trap, Value } from '../../core/language/program.ts';
import { explain } from '../../model/explain.ts';
import { hex } from '../../model/memory/display.ts';
import { forEachPlaced } from '../../model/memory/objects.ts';
import { wasWritten, writtenCount } from '../../model/memory/words.ts';
import { mismatch, Reason, undecidedIf } from '../../model/outcomes.ts';
import type { Side } from '../../model/setting.ts';
import { inputPort, UNIFORM } from '../../model/values/inputs.ts';
import type { Expectation, Observer, Subject } from './observer.ts';
import { Ending } from './script.ts';

/** By the time and the place of a step. */
export const OBSERVED = inputPort('observed', 64, UNIFORM);
export const IS_OBSERVED = inputPort('is observed', 1, UNIFORM);
export const ENDING = inputPort('ending', 8, UNIFORM);
export const ENDING_DETAIL = inputPort('detail of the ending', 64, UNIFORM);

const FAULTS: Record<Subject, Trap> = {
  event: mismatch(Reason.moreDefined, 'does not make the calls that the source makes'),
  argument: mismatch(Reason.moreDefined, 'passes a call an argument that does not refine the one in the source'),
  'memory at a call': mismatch(Reason.memory, 'differs in what a callee can read'),
  result: mismatch(Reason.value),
  memory: mismatch(Reason.memory),
};
const SUBJECTS = Object.keys(FAULTS) as Subject[];

/** Undefined behaviour excuses all that came before it, so no fault counts until the source has returned. */
const differs = new Map(SUBJECTS.map((subject) => [subject, globalVariable(1)]));
const wasNotObserved = globalVariable(1);

export function observedWord(b: Builder, time: Value, place: Value): Value {
  return b.input(OBSERVED, time, place);
}

export function isObserved(b: Builder, time: Value, place: Value): Value {
  return b.input(IS_OBSERVED, time, place);
}

/** The bits that the code got wrong. */
export function wrongBits(b: Builder, { time, place, bits, mask }: Expectation): Value {
  return b.and(b.and(b.xor(observedWord(b, time, place), bits), mask), b.sext(isObserved(b, time, place), 64));
}

function judgeEnding(b: Builder, side: Side, preserved: readonly string[]): void {
  const [ending, detail] = [b.input(ENDING), b.input(ENDING_DETAIL)];
  const fault = (trap: Trap, show: (detail: bigint) => string): void => {
    explain(b, 'difference', 'target', [detail], ([value]) => show(value));
    b.trap(trap);
  };
  const stray = mismatch(Reason.memory, 'writes memory that the source does not');
  b.when(b.eq(ending, Ending.crashed), () => {
    forEachPlaced(b, side, (object) =>
      undecidedIf(b, object.covers(detail, b.add(detail, 1)), 'it accesses a part of an object that was not mapped'),
    );
    fault(mismatch(Reason.moreDefined, 'crashes'), (address) => `crashes, on the address ${hex(address)}`);
  });
  b.trapIf(b.eq(ending, Ending.trapped), mismatch(Reason.moreDefined, 'traps'));
  b.trapIf(b.eq(ending, Ending.outOfTime), mismatch(Reason.returnDomain, 'does not end'));
  b.when(b.eq(ending, Ending.clobbered), () =>
    fault(mismatch(Reason.moreDefined, 'does not preserve a callee-saved register'), (at) => `changes ${preserved[Number(at)]}`),
  );
  b.when(b.eq(ending, Ending.strayed), () =>
    b.when(b.not(wasWritten(b, side, b.lshr(detail, 3), b.get(writtenCount.source))), () =>
      fault(stray, (address) => `changes the eight bytes at ${hex(address)}`),
    ),
  );
}

/** `preserved` names the registers whose positions an ending gives. */
export function observationJudge(preserved: readonly string[]): Observer {
  return {
    provide() {},
    expect(b, subject, expectation) {
      const flag = differs.get(subject)!;
      b.set(flag, b.or(b.get(flag), b.ne(wrongBits(b, expectation), 0)));
      const isMissed = b.andNot(b.ne(expectation.mask, constant(64, 0)), isObserved(b, expectation.time, expectation.place));
      b.set(wasNotObserved, b.or(b.get(wasNotObserved), isMissed));
    },
    finish(b, side) {
      for (const [subject, flag] of differs) b.trapIf(b.get(flag), FAULTS[subject]);
      judgeEnding(b, side, preserved);
      undecidedIf(b, b.get(wasNotObserved), 'the code made another choice than the one that was tried');
    },
  };
}
