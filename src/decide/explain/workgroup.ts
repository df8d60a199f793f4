// The counterexample of a workgroup, on one screen: the launch, one work-item, its store that differs and what fed that.
import { BUFFER } from '../../amdgpu/convention/kernel-arguments.ts';
import { feedingSteps, isMachineStep, orderingSteps, printBriefly, type Ran } from '../../amdgpu/function/steps.ts';
import { APERTURES } from '../../amdgpu/wave/address-spaces.ts';
import type { Counterexample, Line } from '../../compare/comparison.ts';
import type { Note, Trap } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { interpret } from '../../engines/bigint/interpret.ts';
import { differingAddresses, hex, showDifferingWord } from '../../model/memory/display.ts';
import { STORES, TARGET_RACES } from '../../model/workgroup/races.ts';
import { RESUMES } from '../../model/workgroup/schedule.ts';
import type { Judge } from '../confirm/judge.ts';
import { Transcript, withNames } from './lines.ts';
import { relevantLines } from './relevant.ts';

const LINES_OF_A_SIDE = 8;
const WIDTH = { label: 72, text: 48 };
const REARRANGES = / = (shufflevector|(insert|extract)(element|value)|bitcast) /;
const ROLES = ['source', 'target'] as const;
type Role = (typeof ROLES)[number];

interface Buffer {
  readonly name: string;
  readonly low: bigint;
  readonly high: bigint;
  readonly pointer: bigint;
}

const hasByte = ([word, bytes]: readonly bigint[], address: bigint): boolean =>
  word === (address & ~7n) && ((bytes >> (8n * (address & 7n))) & 1n) === 1n;

/** What a first run finds out about all work-items. */
class Overview {
  readonly buffers = new Map<string, Buffer>();
  /** The first byte that differs. */
  address: bigint | undefined;
  race: { item: bigint; address: bigint } | undefined;
  /** The work-item that ran last. */
  item = 0n;
  /** By word. */
  readonly #stores = { source: new Map<bigint, bigint[][]>(), target: new Map<bigint, bigint[][]>() };

  hear(note: Note, values: readonly bigint[]): void {
    const [first, second] = values;
    if (note === RESUMES) this.item = first;
    else if (note === STORES.source || note === STORES.target) {
      const stores = this.#stores[note.section as Role];
      if (!stores.has(first)) stores.set(first, []);
      stores.get(first)!.push([first, second, this.item]);
    } else if (note === TARGET_RACES)
      this.race ??= { item: this.item, address: differingAddresses([0n, first >> 3n, 0n, second])[0] };
    else if (note.show === BUFFER)
      this.buffers.set(note.label, { name: note.label, low: first, high: second, pointer: values[2] });
    else if (note.show === showDifferingWord) this.address = differingAddresses(values)[0];
  }

  /** The work-item whose store to the differing byte came last. */
  writerIn(role: Role): bigint | undefined {
    const { address } = this;
    return address === undefined
      ? undefined
      : this.#stores[role].get(address & ~7n)?.findLast((store) => hasByte(store, address))?.[2];
  }

  /** As the kernel's author would name it, if that is known. */
  describe(address: bigint): string | undefined {
    const buffer = [...this.buffers.values()].find(({ low, high }) => low <= address && address < high);
    if (buffer)
      return `${buffer.name} ${address < buffer.pointer ? `- ${buffer.pointer - address}` : `+ ${address - buffer.pointer}`}`;
    return address >> 32n === APERTURES.lds >> 32n ? `LDS + ${address - APERTURES.lds}` : undefined;
  }
}

/** One side of one work-item, up to its last store to the byte that differs. */
class Story {
  readonly ran: Ran[] = [];
  readonly transcript = new Transcript();
  #end: { steps: number; entries: number } | undefined;
  readonly #role: Role;
  readonly #address: bigint | undefined;

  constructor(role: Role, address: bigint | undefined) {
    this.#role = role;
    this.#address = address;
  }

  get #entries() {
    return this.transcript.sections[this.#role];
  }

  hear(note: Note, values: readonly bigint[]): void {
    if (note === STORES[this.#role] && this.#address !== undefined && hasByte(values, this.#address)) {
      this.#end = { steps: this.ran.length, entries: this.#entries.length };
    } else if (isMachineStep(note)) this.ran.push({ instruction: note.machineInstruction, values: [] });
    else if (this.ran.length === 0) this.transcript.hear(note, values);
    else {
      const text = note.label === 'note' ? undefined : note.show(values);
      if (text) this.ran.at(-1)!.values.push(text.replace(/ in lane \d+/, ''));
    }
  }

  get length(): number {
    return this.ran.length || this.#entries.length;
  }

  /** `isAboutValue` if the other side stores there too, so that the address is not in doubt. */
  lines(showsAll: boolean, isAboutValue: boolean): Line[] {
    const isMachineCode = this.ran.length > 0;
    if (showsAll) return isMachineCode ? this.ran.map(lineOf) : this.#entries.map(({ line }) => line);
    if (this.#address !== undefined && !this.#end) return [{ label: 'stores nothing there', text: '' }];
    if (isMachineCode) {
      const ran = this.ran.slice(0, this.#end?.steps);
      const feeding = feedingSteps(ran, true);
      const shown = feeding.length > 1 ? feeding : orderingSteps(ran);
      return fewOf(shown, isAboutValue ? feedingSteps(ran, false) : []).map(lineOf);
    }
    const entries = this.#entries.slice(0, this.#end?.entries);
    const feeding = (skipsAddresses: boolean): Line[] =>
      relevantLines(entries, { bytes: [], calls: false, ending: true, skipsAddresses }).filter(
        ({ label }) => !REARRANGES.test(label),
      );
    return fewOf(feeding(false), isAboutValue ? feeding(true) : []).map((line) => ({ ...line, label: briefly(line.label) }));
  }
}

const lineOf = ({ instruction, values }: Ran): Line => ({ label: printBriefly(instruction), text: values.join(', ') });

/** The last of the preferred steps, and the last of the others as far as there is room. */
function fewOf<T>(steps: readonly T[], preferred: readonly T[]): T[] {
  const shown = new Set(preferred.slice(-LINES_OF_A_SIDE));
  for (const step of steps.toReversed()) if (shown.size < LINES_OF_A_SIDE) shown.add(step);
  return steps.filter((step) => shown.has(step));
}

/** Leaves out what an instruction of the IR says only to the optimiser. */
const briefly = (label: string): string =>
  label.replace(/, (!.*|align \d+.*)$| #\d+$|\btail | addrspace\(\d\)|\bllvm\.amdgcn\./g, '');

const cut = (text: string, width: number): string => (text.length > width ? `${text.slice(0, width - 3)}...` : text);

export function traceWorkgroup(judge: Judge, witness: Witness, fault: Trap): Counterexample {
  const overview = new Overview();
  interpret(judge.program, witness, [], (note, values) => overview.hear(note, values));
  const [inSource, inTarget] = ROLES.map((role) => overview.writerIn(role));
  const items = { source: inSource ?? inTarget ?? overview.item, target: inTarget ?? inSource ?? overview.item };
  const stories = { source: new Story('source', overview.address), target: new Story('target', overview.address) };
  const common = new Transcript();
  let running: bigint | undefined;
  interpret(judge.program, witness, [], (note, values) => {
    const role = ROLES.find((each) => each === note.section);
    if (note === RESUMES) [running] = values;
    else if (role && running === items[role]) stories[role].hear(note, values);
    else if (!role && (note.section !== 'input' || running === undefined || running === items.source)) common.hear(note, values);
  });

  const showsAll = judge.options.allValues === true;
  const placed = (text: string): string =>
    text.replace(/(0x[\da-f]+) \(object [^)]*\)/g, (whole, address: string) => overview.describe(BigInt(address)) ?? whole);
  const [source, target] = ROLES.map((role) =>
    stories[role].lines(showsAll, inSource !== undefined && inTarget !== undefined).map(({ label, text, ...rest }) => ({
      ...rest,
      label: showsAll ? label : cut(label, WIDTH.label),
      text: showsAll ? placed(text) : cut(placed(text), WIDTH.text),
    })),
  );
  // A kernel returns nothing, so its source has no part in a fault that is not about memory.
  if (!showsAll && overview.address === undefined && source.at(-1)?.label === 'ret void') source.length = 0;
  const omitted = stories.source.length + stories.target.length - source.length - target.length;
  if (items.target !== items.source) target.unshift({ label: 'work-item', text: `number ${items.target} stores there` });

  const place = overview.address === undefined ? undefined : overview.describe(overview.address);
  const difference = withNames(common.linesOf('difference'), common.linesOf('names')).map((line) =>
    place ? { ...line, text: line.text.replace(/^at [^:]*/, `at ${place}`) } : line,
  );
  if (fault.detail && difference.length === 0) difference.push({ label: 'target', text: fault.detail });
  if (overview.race) {
    const { item, address } = overview.race;
    const text = `nothing in the target orders work-item ${item} and another at ${overview.describe(address) ?? hex(address)}`;
    difference.push({ label: 'race', text });
  }
  return { input: common.linesOf('input'), source, target, difference, ...(omitted > 0 && { omitted }) };
}
