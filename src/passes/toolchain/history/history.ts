// A large module's way through a pipeline of `opt`. To print the whole module after each step would take gigabytes, so the
// steps are sketched from dumps of single functions, and `opt` runs again for a step whose exact modules are needed.
import type { LlvmModule } from '../../../llvm/ir.ts';
import { InputError } from '../../../support/errors.ts';
import { memoOfRecent } from '../../../support/memo.ts';
import type { History, HistoryStep, Sketch, Stage } from '../../pass.ts';
import type { Llvm } from '../llvm.ts';
import { readOutput, withoutTargetAttributes } from '../opt-batch.ts';
import { timeLimit, type ToolOptions, type ToolOutcome } from '../tool.ts';
import { withPins } from './pins.ts';
import { bareName } from './printed.ts';
import { sketchesOf } from './sketch.ts';
import { type Change, type Event, Timeline } from './timeline.ts';

/** The first releases known to have `-opt-bisect-print-ir-path`, `-print-loop-func-scope` and `-opt-bisect-verbose`. */
const SINCE = { history: 16, loopsInFunctions: 20, quietBisecting: 20 };
/** `opt` prints each function before and after each pass, to see whether it has changed. */
const SLOWDOWN = 20;
/** Each function meets the same few steps on the whole module. A text takes far less memory than its module. */
const KEPT = { modules: 4, texts: 16 };

type RunOpt = (options: readonly string[], text: string, limits?: ToolOptions) => Promise<ToolOutcome>;

const nameOf = (events: readonly Event[]): string => [...new Set(events.map(({ pass }) => pass))].join(' and ');

class OptHistory implements History {
  readonly #timeline: Timeline;
  readonly #printedNames: ReadonlyMap<string, string>;
  readonly #run: (options: readonly string[]) => Promise<ToolOutcome>;

  constructor(timeline: Timeline, run: (options: readonly string[]) => Promise<ToolOutcome>) {
    this.#timeline = timeline;
    this.#printedNames = new Map(Array.from(timeline.changes.keys(), (printed) => [bareName(printed), printed]));
    this.#run = run;
  }

  get functions(): string[] {
    return [...this.#printedNames.keys()];
  }

  readonly #textBefore = memoOfRecent(KEPT.texts, async (number: number) => {
    const outcome = await this.#run(['-S', `-opt-bisect-limit=${number - 1}`, '-opt-bisect-print-ir-path=-']);
    // The module at the limit comes first, unless the pipeline ends before it, and then the one at the end.
    return outcome.kind === 'done' ? outcome.stdout.split(/^(?=; ModuleID = )/m)[0] : undefined;
  });

  /** The module that the pass with this number gets. */
  readonly #before = memoOfRecent(KEPT.modules, async (number: number) => {
    const text = await this.#textBefore(number);
    return text === undefined ? undefined : readOutput(text);
  });

  async #stageOf(events: readonly Event[]): Promise<Stage | undefined> {
    const [before, after] = [await this.#before(events[0].number), await this.#before(events.at(-1)!.number + 1)];
    return (
      before && after && { pass: nameOf(events), perFunction: events.every(({ perFunction }) => perFunction), before, after }
    );
  }

  *stepsOf(name: string): Generator<HistoryStep> {
    const printed = this.#printedNames.get(name) ?? '';
    let last: { text: string; module: LlvmModule } | undefined;
    // What one step made is mostly what the next one gets.
    const read = (text: string): LlvmModule => {
      if (last?.text !== text) last = { text, module: readOutput(text) };
      return last.module;
    };

    const sketch = ({ times, events }: Change): Sketch | 'unchanged' | undefined => {
      const moments = [this.#timeline.momentAfter(times[0]), this.#timeline.momentAfter(times[1])] as const;
      if (!moments.every((moment) => moment.functionNamed(printed)?.body)) return 'unchanged';
      const [before, after] = sketchesOf(printed, moments, events.at(-1)!.perFunction);
      if (before.text === after.text) return 'unchanged';
      try {
        return {
          before: read(before.text),
          after: read(after.text),
          isExact: before.isExact && after.isExact && events.length === 1,
        };
      } catch (error) {
        // It names something that came and went between two dumps of the whole module.
        if (error instanceof InputError) return undefined;
        throw error;
      }
    };
    for (const change of this.#timeline.changes.get(printed) ?? []) {
      const { events } = change;
      const sketched = sketch(change);
      if (sketched === 'unchanged') continue;
      const parts = events.length > 1 ? events.map((event) => () => this.#stageOf([event])) : [];
      yield { pass: nameOf(events), sketch: sketched, exactly: () => this.#stageOf(events), parts };
    }
  }
}

/** Undefined if this release, or this run, does not tell enough. */
export async function historyOf(llvm: Llvm, text: string, opt: RunOpt): Promise<History | undefined> {
  if (llvm.version < SINCE.history) return undefined;
  const loops = llvm.version >= SINCE.loopsInFunctions ? ['-print-loop-func-scope'] : [];
  const options = ['-S', '-print-changed', '-opt-bisect-limit=-1', ...loops];
  const outcome = await opt(options, withPins(text), { seconds: SLOWDOWN * timeLimit(text) });
  if (outcome.kind !== 'done' || !outcome.stderr.includes('IR Dump At Start')) return undefined;
  const timeline = new Timeline(withoutTargetAttributes(outcome.stderr, text), outcome.stdout);
  const quiet = llvm.version >= SINCE.quietBisecting ? ['-opt-bisect-verbose=false'] : [];
  return new OptHistory(timeline, (more) => opt([...more, ...quiet], text));
}
