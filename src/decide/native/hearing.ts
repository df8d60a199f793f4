// Weighs what the code of one function did. Only the judge can make a difference a miscompile.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import type { NativeComparison } from '../../compare/native/pair.ts';
import { Block, Ending } from '../../compare/native/script.ts';
import type { Trap } from '../../core/language/program.ts';
import type { Instruction } from '../../llvm/ir.ts';
import { dataLayoutOf } from '../../llvm/layout.ts';
import { Judge } from '../confirm/judge.ts';
import type { CodeMap } from '../coverage/code-map.ts';
import { shortfallOfSource } from '../coverage/rule.ts';
import { traceFailure } from '../explain/counterexample.ts';
import { cachedRig } from '../search/rig.ts';
import { type Entries, Half, Word } from './entries.ts';
import { Rehearsal } from './rehearsal.ts';
import { hadChoices, intricacyOf, ObservedWitness, type Suspect, trialOf } from './suspects.ts';

/** A function in a linked program. */
export interface Linked {
  readonly comparison: NativeComparison;
  /** In the harness's table. */
  readonly position: number;
}

/** What the details of some endings mean in one linked program. */
export interface Legend {
  readonly missingRoutines: readonly string[];
  /** Whether it is the instruction that a compiler uses for a trap, and not one that the processor lacks. */
  isTrap(instruction: bigint): boolean;
}

/** The judge is slow, and where the source has choices most suspects are none. */
const MOST_JUDGED = { withoutChoices: 4, withChoices: 6 };
/** For each suspect. The larger can rule out every result of `memcmp`, and is given until it has once been too little. */
const SPLITTING_STEPS = { usual: 5000, thorough: 200_000 };
/** Of the trials that agreed, so many are run again if it takes that to know what they reached. */
const MOST_REPEATED = 1024;
const LARGE_ALLOCATION = 1 << 16;

export class Hearing {
  readonly linked: Linked;
  readonly rehearsal: Rehearsal;
  /** The processor lacks an instruction of the code. */
  metUnknownInstruction = false;
  readonly #judge: Judge;
  /** The numbers of the trials of this portion on which the code did what the source may do. */
  #agreed: number[] = [];
  #defined = 0;
  #map: CodeMap | undefined;
  #undecided = 0;
  #splittingSteps: number;
  #obstacle: string | undefined;
  #failure: { readonly witness: ObservedWitness; readonly fault: Trap } | undefined;

  constructor(linked: Linked, options: CheckOptions, isThorough: boolean) {
    this.linked = linked;
    this.#splittingSteps = isThorough ? SPLITTING_STEPS.thorough : SPLITTING_STEPS.usual;
    // Registers and memory hold bits, so no input is undef.
    this.#judge = new Judge(linked.comparison, { ...options, undefInputs: false });
    this.rehearsal = new Rehearsal(this.#judge, isThorough, linked.comparison.initialised.length > 0);
  }

  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  #has(test: (instruction: Instruction) => boolean): boolean {
    const { functions } = this.linked.comparison.survey;
    return [...functions].some(({ blocks }) => blocks.some(({ instructions }) => instructions.some(test)));
  }

  /** The model knows more about the address of a local than holds of a real stack. */
  get #mayShowLocalAddress(): boolean {
    const { locals, storesPointers } = this.linked.comparison.survey;
    return locals && (storesPointers || this.#has(({ opcode }) => opcode.startsWith('ptrto')));
  }

  /** The model has more room than a real stack. Calls nest 200 deep at most. */
  get #mayOverflowStack(): boolean {
    const { module, functions } = this.linked.comparison.survey;
    const largest = functions.size > 1 ? LARGE_ALLOCATION / 16 : LARGE_ALLOCATION;
    return this.#has(({ opcode, operands: [count], elementType }) => {
      if (opcode !== 'alloca') return false;
      const size = dataLayoutOf(module).allocSize(elementType!, 16);
      return count !== undefined && count.kind !== 'int' ? true : size * Number(count?.bits ?? 1) > largest;
    });
  }

  /** Why the trial shows nothing, if so. */
  #obstacleIn(suspect: Suspect, { missingRoutines }: Legend, executor: string): string | undefined {
    const { ending, detail } = suspect;
    if (ending === Ending.missingRoutine) return `the code calls ${missingRoutines[Number(detail)]}, which the runtime lacks`;
    if (ending === Ending.illegalInstruction) return `${executor} lacks an instruction of the code`;
    if (ending === Ending.lost) return 'the code passes a pointer that the harness cannot follow';
    if (ending === Ending.crashed && this.#mayOverflowStack) return 'the code crashed, but may have run out of stack';
    return hadChoices(suspect) && this.#mayShowLocalAddress ? 'the result may depend on the address of a local' : undefined;
  }

  #hear(suspects: readonly Suspect[], most: number): void {
    const weighed = suspects.map((suspect) => ({ suspect, intricacy: intricacyOf(suspect) }));
    const chosen = weighed.sort((a, b) => a.intricacy - b.intricacy).slice(0, most);
    this.#undecided += suspects.length - chosen.length;
    for (const { suspect } of chosen) {
      if (this.#failure) return;
      const trial = trialOf(suspect.block, 0);
      const witness = new ObservedWitness(this.rehearsal.inputOf(trial), suspect);
      const judgement = this.#judge.judge(witness, this.#splittingSteps);
      if (judgement.kind === 'confirmed' && !witness.readsUnknownMemory) this.#failure = { witness, fault: judgement.fault };
      if (this.#failure || (judgement.kind === 'cleared' && judgement.defined)) this.#agreed.push(trial);
      else if (judgement.kind !== 'cleared') {
        this.#undecided++;
        this.#splittingSteps = SPLITTING_STEPS.usual;
        const limit = judgement.kind === 'undecided' ? judgement.limit : undefined;
        this.#obstacle = limit?.reason ?? "the source's choices could not all be ruled out";
      }
    }
  }

  /** `script` has the function's blocks as the harness left them. A sweep that found something speaks for the trial before it. */
  weigh(script: Entries, legend: Legend, executor: string): void {
    const suspects: Suspect[] = [];
    for (let header = 0; header < script.length; header = script.after(header)) {
      if (script.half(header, Half.kind) !== Block.trial) continue;
      const next = script.after(header);
      const isSwept = next < script.length && script.half(next, Half.ending) === Ending.strayed;
      const telling = isSwept && script.half(header, Half.ending) === Ending.agreed ? next : header;
      let ending = script.half(telling, Half.ending) as Ending;
      if (ending === Ending.agreed) this.#agreed.push(trialOf(script, header));
      if (ending === Ending.agreed || ending === Ending.notRun) continue;
      const detail = script.bits(telling, Word.detail);
      if (ending === Ending.illegalInstruction && legend.isTrap(detail)) ending = Ending.trapped;
      this.metUnknownInstruction ||= ending === Ending.illegalInstruction;
      const suspect = { block: script.part(header, next), ending, detail };
      const obstacle = this.#obstacleIn(suspect, legend, executor);
      if (obstacle === undefined) suspects.push(suspect);
      else [this.#undecided, this.#obstacle] = [this.#undecided + 1, obstacle];
    }
    if (suspects.length > 0) this.rehearsal.reload();
    this.#hear(
      suspects.filter((suspect) => !hadChoices(suspect)),
      MOST_JUDGED.withoutChoices,
    );
    this.#hear(suspects.filter(hadChoices), MOST_JUDGED.withChoices);
    this.#measure();
    this.#defined += this.#agreed.length;
    this.#agreed = [];
  }

  /** Adds what this portion reached to the map of the code. Only trials on which the code ran and was right count. */
  #measure(): void {
    const { rehearsal } = this;
    const defined = this.#agreed.length;
    if (!rehearsal.marks) return;
    const isOneBlock = rehearsal.measured !== undefined && rehearsal.marks.map.blocks.length === 1 && defined > 0;
    if (rehearsal.measured !== defined && !isOneBlock) {
      rehearsal.reload();
      const stride = Math.ceil(defined / MOST_REPEATED);
      for (let index = 0; index < defined; index += stride) rehearsal.repeat(this.#agreed[index]);
      rehearsal.marks.record(cachedRig().engine.storage, { defined });
    }
    const { map } = rehearsal.marks;
    for (const block of map.blocks) block.isReached ||= this.#map?.blocks[block.number].isReached ?? false;
    map.distinctInputs = Math.max(Math.min(map.distinctInputs, defined), this.#map?.distinctInputs ?? 0);
    this.#map = map;
  }

  #whyNothingAgreed(): string {
    const { lastLimit, lastDiscard, defined } = this.rehearsal;
    const obstacle =
      this.#obstacle ?? (defined === 0 ? lastLimit?.reason : 'the judge found the source undefined on every input');
    if (obstacle !== undefined) return obstacle;
    if (lastDiscard?.detail) return `the source was undefined on every input (it ${lastDiscard.detail})`;
    return `no input could be run${lastDiscard ? ` (${lastDiscard.reason.toLowerCase()})` : ''}`;
  }

  conclude(executor: string): Result {
    const { rehearsal } = this;
    const map = this.#map;
    const counts = {
      function: this.linked.comparison.name,
      inputs: rehearsal.drawn,
      defined: this.#defined,
      undecided: this.#undecided + rehearsal.limited,
      coverage: map?.coverage,
      ranOn: executor,
    };
    if (this.#failure) {
      const { witness, fault } = this.#failure;
      const counterexample = this.#judge.options.explain === false ? undefined : traceFailure(this.#judge, witness, fault);
      return { ...counts, verdict: 'incorrect', reason: fault.reason, detail: fault.detail, counterexample };
    }
    const shortfall = counts.defined === 0 ? this.#whyNothingAgreed() : map && shortfallOfSource(map);
    if (shortfall === undefined) return { ...counts, verdict: 'tested' };
    const cause = counts.defined > 0 && this.#obstacle ? `, and ${this.#obstacle}` : '';
    return { ...counts, verdict: 'inconclusive', reason: shortfall + cause };
  }
}
