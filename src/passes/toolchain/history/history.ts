// A large module's way through a pipeline of `opt`. To print the whole module after each step would take gigabytes, so the
// steps are sketched from dumps of single functions, and `opt` runs again for a step whose exact modules are needed.
import { memoOfRecent } from '../../../support/memo.ts';
import type { History, PrintedStep } from '../../pass.ts';
import type { Llvm } from '../llvm.ts';
import { withoutTargetAttributes } from '../opt-batch.ts';
import { timeLimit, type ToolOptions, type ToolOutcome } from '../tool.ts';
import { withPins } from './pins.ts';
import { bareName } from './printed.ts';
import { sketchesOf } from './sketch.ts';
import { Timeline } from './timeline.ts';

/** The first releases known to have `-opt-bisect-print-ir-path`, `-print-loop-func-scope` and `-opt-bisect-verbose`. */
const SINCE = { history: 16, loopsInFunctions: 20, quietBisecting: 20 };
/** `opt` prints each function before and after each pass, to see whether it has changed. */
const SLOWDOWN = 20;
/** Each function meets the same few steps on the whole module. A text takes far less memory than its module. */
const KEPT_TEXTS = 16;

type RunOpt = (options: readonly string[], text: string, limits?: ToolOptions) => Promise<ToolOutcome>;

class OptHistory implements History {
  readonly #timeline: Timeline;
  readonly #printedNames: ReadonlyMap<string, string>;
  readonly #run: (options: readonly string[]) => Promise<ToolOutcome>;

  constructor(timeline: Timeline, run: (options: readonly string[]) => Promise<ToolOutcome>) {
    this.#timeline = timeline;
    this.#printedNames = new Map(Array.from(timeline.changes.keys(), (printed) => [bareName(printed), printed]));
    this.#run = run;
  }

  get size(): number {
    return this.#timeline.size;
  }

  get functions(): string[] {
    return [...this.#printedNames.keys()];
  }

  readonly textBefore = memoOfRecent(KEPT_TEXTS, async (number: number) => {
    const outcome = await this.#run(['-S', `-opt-bisect-limit=${number - 1}`, '-opt-bisect-print-ir-path=-']);
    // The module at the limit comes first, unless the pipeline ends before it, and then the one at the end.
    return outcome.kind === 'done' ? outcome.stdout.split(/^(?=; ModuleID = )/m)[0] : undefined;
  });

  *stepsOf(name: string): Generator<PrintedStep> {
    const printed = this.#printedNames.get(name) ?? '';
    for (const { times, events } of this.#timeline.changes.get(printed) ?? []) {
      const moments = [this.#timeline.momentAfter(times[0]), this.#timeline.momentAfter(times[1])] as const;
      if (!moments.every((moment) => moment.functionNamed(printed)?.body)) continue;
      const [before, after] = sketchesOf(printed, moments, events.at(-1)!.perFunction);
      const isExact = before.isExact && after.isExact && events.length === 1;
      if (before.text !== after.text) yield { runs: events, before: before.text, after: after.text, isExact };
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
