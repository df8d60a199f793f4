// What `opt -print-changed` says became of each function, step by step.
import type { PassRun } from '../../pass.ts';
import { bareName, type PrintedFunction, PrintedModule } from './printed.ts';
import type { Moment } from './sketch.ts';

const HEADING = /^(?:BISECT: running pass \((\d+)\).*|(?:; )?\*\*\* IR (.*) \*\*\*)$/gm;

export interface Event extends PassRun {
  readonly onLoop?: boolean;
}

/**
 * Mostly one event. The runs of one pass on the loops of a function are one change. A pass that deletes its loop prints
 * nothing, so what it did shows with the next event. In a long function, bringing loops into form is part of the change before.
 */
export interface Change {
  /** For `momentAfter`. */
  readonly times: readonly [before: number, after: number];
  readonly events: readonly Event[];
}

interface Dated<T> {
  readonly time: number;
  readonly value: T;
}

const latest = <T>(list: readonly Dated<T>[] | undefined, time: number): Dated<T> | undefined =>
  list?.findLast((entry) => entry.time <= time);

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** These keep every behaviour of a function, so they cannot hide a fault of the pass before them. */
const FORMS_LOOPS = ['LoopSimplifyPass', 'LCSSAPass'];
/** In characters. A shorter function is quick to test, and a step of one pass can be proved. */
const LONG_BODY = 4000;

function continues(earlier: readonly Event[], events: readonly Event[], { body }: PrintedFunction): boolean {
  const onlyForms = events.every(({ pass }) => FORMS_LOOPS.includes(pass));
  if (onlyForms) return body.length > LONG_BODY && earlier.every(({ perFunction }) => perFunction);
  return [...earlier, ...events].every(({ pass, onLoop }) => onLoop && pass === events[0].pass);
}

export class Timeline {
  /** By the function's name as it is printed. A step on the whole module is listed for every function. */
  readonly changes = new Map<string, Change[]>();
  /** The characters of all bodies that passes on functions have made. */
  size = 0;
  readonly #modules: Dated<PrintedModule>[] = [];
  readonly #versions = new Map<string, Dated<PrintedFunction>[]>();
  /** By the function's bare name, as headings have it. */
  readonly #unprinted = new Map<string, Event[]>();
  #time = 0;

  /** `output` is the module at the end. */
  constructor(log: string, output: string) {
    const headings = [...log.matchAll(HEADING)];
    let [number, unit] = [0, ''];
    for (const [index, { 0: line, 1: counted, 2: heading, index: start }] of headings.entries()) {
      if (counted) number = Number(counted);
      const text = log.slice(start + line.length + 1, headings[index + 1]?.index);
      const [, pass, on] = /^Dump After (.*?) on (.*?)(?: omitted because no change)?$/.exec(heading ?? '') ?? [];
      // Loop passes follow those that bring their function's loops into form.
      if (pass === 'LCSSAPass') unit = on;
      const deleter = /^Pass (\w+) invalidated$/.exec(heading ?? '')?.[1];
      if (heading === 'Dump At Start') this.#addModule(text);
      else if (deleter?.endsWith('Pass')) append(this.#unprinted, unit, { pass: deleter, perFunction: true, number });
      else if (pass && !heading.endsWith(' omitted because no change')) {
        // The other units are `[module]` and a `(cycle, of, functions)`.
        const event = { pass, perFunction: !'[('.includes(on[0]), onLoop: on.startsWith('loop '), number };
        if (on === '[module]') this.#addModule(text, event);
        else if (!this.#addFunctions(text, event) && event.perFunction) append(this.#unprinted, unit, event);
      }
    }
    this.#addModule(output);
  }

  #addChange(fn: PrintedFunction, event: Event | undefined): void {
    const { name } = fn;
    const events = [...(this.#unprinted.get(bareName(name))?.splice(0) ?? []), ...(event ? [event] : [])];
    if (events.length === 0) return;
    const last = this.changes.get(name)?.at(-1);
    const joins = last?.times[1] === this.#time - 1 && continues(last.events, events, fn);
    const earlier = joins ? this.changes.get(name)!.pop() : undefined;
    append(this.changes, name, {
      times: [earlier?.times[0] ?? this.#time - 1, this.#time],
      events: [...(earlier?.events ?? []), ...events],
    });
  }

  #addModule(text: string, event?: Event): void {
    const module = new PrintedModule(text);
    this.#modules.push({ time: ++this.#time, value: module });
    for (const fn of module.functions.values()) if (fn.body) this.#addChange(fn, event);
  }

  /** False if the dump has only a loop. */
  #addFunctions(text: string, event: Event): boolean {
    const { functionNamed } = this.momentAfter(this.#time++);
    const functions = [...this.#modules.at(-1)!.value.functionsIn(text, functionNamed)];
    for (const fn of functions) {
      append(this.#versions, fn.name, { time: this.#time, value: fn });
      this.#addChange(fn, event);
      this.size += fn.body.length;
    }
    return functions.length > 0;
  }

  /** What a pass on a function declares is not printed until the next dump of the whole module, and is taken from there. */
  momentAfter(time: number): Moment {
    const current = latest(this.#modules, time)!;
    const next = this.#modules.find((module) => module.time > time)?.value;
    const { prelude, functions, lines } = current.value;
    return {
      prelude,
      functionNamed: (name) => {
        const version = latest(this.#versions.get(name), time);
        return version && version.time > current.time ? version.value : (functions.get(name) ?? next?.functions.get(name));
      },
      lineOf: (name) => lines.get(name) ?? (name[0] === '!' ? undefined : next?.lines.get(name)),
    };
  }
}
