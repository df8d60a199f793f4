// Asks the solver for inputs that reach the blocks which no test did. The interpreter then runs each, like any other test.
import { Builder, globalVariable } from '../../core/builder/builder.ts';
import type { CoreFunction, Note } from '../../core/language/program.ts';
import { interpret } from '../../engines/bigint/interpret.ts';
import { findFault } from '../../engines/smt/search.ts';
import { Budget } from '../../engines/smt/solver.ts';
import type { Probes } from '../../model/probes.ts';
import type { InputSource } from '../../model/setting.ts';
import { CHOICES } from '../../model/values/choice.ts';
import { computeInTime, OutOfTime } from '../../support/deadline.ts';
import { Unsupported } from '../../support/errors.ts';
import type { Judge } from '../confirm/judge.ts';
import type { CodeMap, MappedBlock } from '../coverage/code-map.ts';
import { describeFailure } from '../explain/counterexample.ts';
import { fallsShort, type Tested } from '../search/tested.ts';
import { PLAIN_INPUTS, settingFor } from '../settings.ts';
import { solverFor } from './prove.ts';

const DEFAULT_SECONDS = 0.5;
const WATCHED_INPUTS: InputSource & { probes?: Probes | undefined } = { ...PLAIN_INPUTS };
const gotThere = globalVariable(1);

interface Arrival extends Note {
  readonly block: MappedBlock;
}

/** The judge's program, which also faults at its end if it has been to an unreached block. */
function aimingProgram({ comparison, options }: Judge, map: CodeMap): CoreFunction {
  const b = new Builder({ name: comparison.name });
  WATCHED_INPUTS.probes = {
    block(inner, { role }, code) {
      const block = code.isOwn ? map.add(role, code) : undefined;
      if (!block || block.isReached) return;
      const arrival: Arrival = { section: 'arrival', label: code.label, show: () => undefined, block };
      inner.set(gotThere, 1);
      inner.note(arrival, []);
    },
  };
  try {
    comparison.build(b, settingFor('confirm', options, WATCHED_INPUTS));
  } finally {
    WATCHED_INPUTS.probes = undefined;
  }
  b.trapIf(b.get(gotThere), { kind: 'fault', reason: 'it reaches new code' });
  return b.finish();
}

/** With one more input, if the solver finds one. */
async function reachFurther(tested: Tested, map: CodeMap, budget: Budget): Promise<Tested | undefined> {
  const { judge, result } = tested;
  const program = computeInTime(() => aimingProgram(judge, map));
  const finding = await findFault(program, { solver: solverFor(judge.options), budget, targetChoices: CHOICES });
  // Every input that goes there is undefined.
  if (finding.kind === 'clean') for (const block of map.unreached) block.isDead = true;
  if (finding.kind !== 'fault') return undefined;
  return computeInTime(() => {
    const judgement = judge.judge(finding.witness);
    if (judgement.kind === 'undecided' || (judgement.kind === 'cleared' && !judgement.defined)) return undefined;
    const before = map.unreached.length;
    interpret(program, finding.witness, [], (note) => {
      if (note.section === 'arrival') (note as Arrival).block.isReached = true;
    });
    const counted = { ...result, inputs: result.inputs + 1, defined: result.defined + 1, coverage: map.coverage };
    if (judgement.kind === 'confirmed') return { ...tested, result: { ...counted, ...describeFailure(judge, finding.witness) } };
    return map.unreached.length < before ? { ...tested, result: counted } : undefined;
  });
}

/** Goes on until enough is reached, a fault is found, or the solver has nothing more. */
export async function reachBySolver(first: Tested): Promise<Tested> {
  const budget = new Budget(first.judge.options.proofSeconds ?? DEFAULT_SECONDS);
  let tested = first;
  try {
    while (tested.map?.unreached.length && fallsShort(tested) && budget.seconds > 0) {
      const further = await reachFurther(tested, tested.map, budget);
      if (!further) break;
      tested = further;
    }
  } catch (error) {
    if (!(error instanceof OutOfTime || error instanceof Unsupported)) throw error;
  }
  return tested;
}
