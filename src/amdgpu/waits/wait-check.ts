// What a comparison asks of its target's waits.
import { type Machine, roleOf } from '../machine.ts';
import { rowOf } from '../opcodes/index.ts';
import type { Monitor } from '../wave/monitor.ts';
import { findClashes } from './clashes.ts';
import { LdsMonitor } from './lds-monitor.ts';
import { compiledStage, countWaits, isWrittenByLlc, type WaitStage, transformedStage } from './stage.ts';
import { WaitMonitor } from './wait-monitor.ts';

export interface WaitCheck {
  readonly stage: WaitStage;
  /** For the target. There is none if no path lacks a wait. */
  readonly monitors: readonly Monitor[];
  readonly assumptions: readonly string[];
  readonly incomplete?: string;
}

const hasCaller = ({ fn, ir }: Machine): boolean => fn.info.isEntryFunction !== true && roleOf(ir) === 'function';

function checkAt(stage: WaitStage, target: Machine, afterCaller: boolean, checksLds = true): WaitCheck {
  const unchecked = { stage, monitors: [], assumptions: [] };
  if (stage === 'early' || stage === 'legalized') {
    return target.survey.loads ? { ...unchecked, assumptions: ['llc has yet to insert waits'] } : unchecked;
  }
  const clashes = findClashes(target, afterCaller);
  if (stage === 'unclear' && clashes.size === 0) return unchecked;
  if (stage === 'unclear') return { ...unchecked, incomplete: 'the code lacks waits, which llc may have yet to insert' };
  const loadsToLds = target.survey.all.some(({ opcode }) => rowOf(opcode).loadsToLds);
  const monitors = [
    ...(clashes.size > 0 ? [new WaitMonitor(target, clashes)] : []),
    ...(loadsToLds && checksLds ? [new LdsMonitor()] : []),
  ];
  return { ...unchecked, monitors };
}

/** Code that is written by hand may take it that its caller has waited. */
export function checkCompiledWaits(machine: Machine): WaitCheck {
  return checkAt(compiledStage(machine), machine, hasCaller(machine) && isWrittenByLlc(machine));
}

export function checkTransformedWaits(source: Machine, target: Machine): WaitCheck {
  const isFinal = (afterCaller: boolean): boolean => countWaits(source) > 0 && findClashes(source, afterCaller).size === 0;
  const sourceIsFinal = isFinal(false);
  const waitsForCaller = sourceIsFinal ? isFinal(true) : isWrittenByLlc(target);
  // What the source does about its loads to LDS is not known, so they count against a target only if it changes the waits.
  return checkAt(
    transformedStage(source, target, sourceIsFinal),
    target,
    hasCaller(target) && waitsForCaller,
    countWaits(target) !== countWaits(source),
  );
}
