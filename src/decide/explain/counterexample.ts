// From a confirmed input to the result that a user reads.
import { showAddress } from '../../model/memory/addresses.ts';
import { Transcript, withNames } from './lines.ts';
import { traceWorkgroup } from './workgroup.ts';
import type { Trap } from '../../core/language/program.ts';
import type { Witness, WitnessEntry } from '../../core/language/witness.ts';
import { interpret } from '../../engines/bigint/interpret.ts';
import type { Section } from '../../model/explain.ts';
import { showBytes } from '../../model/memory/display.ts';
import { WORD_BITS, WORD_POISON, WORD_PROVENANCE, WORD_UNDEF } from '../../model/memory/initial.ts';
import { OBJECT_IS_CONSTANT, OBJECT_LOW, OBJECT_SIZE } from '../../model/memory/objects.ts';
import { describeObject } from '../../model/memory/provenance.ts';
import { describeWordKey } from '../../model/memory/words.ts';
import { Reason } from '../../model/outcomes.ts';
import type { Counterexample, Line, Result, Trace } from '../../compare/comparison.ts';
import type { Judge } from '../confirm/judge.ts';
import { classify } from '../confirm/known-class.ts';
import { relevantLines } from './relevant.ts';
import { inputsRead, shrinkInput } from './shrink-input.ts';

/** A long trace keeps its start and its end. */
const LINES_AT_EACH_END = 100;
/** Of a very long trace, only the end is searched for what led to the difference. */
const LINES_FOLLOWED = 10_000;
/** If neither side has more lines, all are shown. */
const SHORT_TRACE = 30;
/** Of each side, so that the whole fits a screen. */
const LINES_OF_A_KERNEL = 12;

function abridge(lines: Line[]): Line[] {
  const omitted = lines.length - 2 * LINES_AT_EACH_END;
  if (omitted > 1) lines.splice(LINES_AT_EACH_END, omitted, { label: '...', text: `${omitted} more` });
  return lines;
}

function endsOf(source: readonly Line[], target: readonly Line[]): Pick<Trace, 'source' | 'target'> {
  return { source: source.slice(-LINES_OF_A_KERNEL), target: target.slice(-LINES_OF_A_KERNEL) };
}

function memoryLines(read: readonly WitnessEntry[], witness: Witness, shorten: typeof abridge): Line[] {
  const objects = read
    .filter(({ port, value }) => port === OBJECT_LOW && value !== 0n)
    .map(({ keys: [number], value }) => {
      const size = witness.get(OBJECT_SIZE, number);
      const constant = witness.get(OBJECT_IS_CONSTANT, number) === 0n ? '' : ', constant';
      return {
        label: describeObject(number),
        text: `${size} ${size === 1n ? 'byte' : 'bytes'} at ${showAddress(value)}${constant}`,
      };
    });
  const words = read
    .filter(({ port }) => port === WORD_BITS)
    .flatMap(({ keys, value }) => {
      const perByte = (flags: bigint): bigint =>
        [...Array(8).keys()].reduce((all, byte) => all | (((flags >> BigInt(byte)) & 1n) << BigInt(8 * byte)), 0n);
      const planes = [value, perByte(witness.get(WORD_UNDEF, ...keys)), perByte(witness.get(WORD_POISON, ...keys))];
      const provenance = witness.get(WORD_PROVENANCE, ...keys);
      if (planes.every((plane) => plane === 0n) && provenance === 0n) return [];
      const label = `memory at ${describeWordKey(keys[0])}${keys[1] === 0n ? '' : ` after call ${keys[1]}`}`;
      return [{ label, text: showBytes(planes) + (provenance === 0n ? '' : ` (points to ${describeObject(provenance)})`) }];
    });
  const zeros = read.some(({ port, value }) => port === WORD_BITS && value === 0n);
  return [
    ...objects,
    ...shorten(words),
    ...(zeros ? [{ label: words.length > 0 ? 'other memory' : 'memory', text: 'zero' }] : []),
  ];
}

/** For an input that is to be shown as it is. */
export function traceFailure(judge: Judge, witness: Witness, fault: Trap): Counterexample {
  if (judge.comparison.runsWorkgroup?.(judge.options)) return traceWorkgroup(judge, witness, fault);
  const transcript = new Transcript(judge.options.allValues ? Infinity : LINES_FOLLOWED);
  const read = inputsRead(judge.program, witness, (note, values) => transcript.hear(note, values));
  const { sections, bytes } = transcript;
  const linesOf = (section: Section): Line[] => transcript.linesOf(section);
  const tidied = (source: Line[], target: Line[]): Trace => {
    const lines = { input: linesOf('input'), source, target };
    return judge.comparison.tidy?.(lines) ?? lines;
  };
  const [difference, names] = [linesOf('difference'), linesOf('names')];
  const whole = tidied(linesOf('source'), linesOf('target'));
  const { allValues } = judge.options;
  const isLong = !allValues && Math.max(whole.source.length, whole.target.length) > SHORT_TRACE;
  // Memory is also compared at a call, and then the trace ends with that call.
  const last = sections.target.findLast(({ step }) => step)?.step?.instruction;
  const aboutCalls = fault.reason === Reason.moreDefined || fault.reason === Reason.returnDomain;
  const calls = aboutCalls && (last?.opcode === 'ret' || last?.call !== undefined);
  const goal = { bytes, calls, ending: bytes.length === 0 || last?.opcode !== 'ret' };
  const relevant = isLong ? tidied(relevantLines(sections.source, goal), relevantLines(sections.target, goal)) : whole;
  const isKernel = isLong && judge.comparison.isKernel?.();
  // A kernel returns nothing, so where no memory differs, what its source did last says the most.
  const shown = isKernel ? endsOf(bytes.length > 0 ? relevant.source : whole.source, relevant.target) : relevant;
  const omitted = transcript.forgotten + whole.source.length + whole.target.length - shown.source.length - shown.target.length;

  const target = [...shown.target];
  if (fault.detail && difference.length === 0) {
    difference.push({ label: 'target', text: fault.detail });
    if (target.at(-1)?.text === '') target.push({ ...target.pop()!, text: `goes wrong here: it ${fault.detail}` });
  }
  const shorten = allValues ? (lines: Line[]): Line[] => lines : abridge;
  return {
    input: [...whole.input, ...withNames(memoryLines(read, witness, shorten), names)],
    source: shorten([...shown.source]),
    target: shorten(target),
    difference: difference.flatMap((line) => (line.label === 'memory' ? withNames([line], names) : line)),
    ...(omitted > 0 ? { omitted } : {}),
  };
}

export type Failure = Pick<Result, 'verdict' | 'reason' | 'detail' | 'counterexample' | 'knownClass' | 'witness'>;

/** For an input that faults whatever the source chooses, be it the judge or a solver that found so. */
export function describeFailure(first: Judge, witness: Witness): Failure {
  const { judge, knownClass } = classify(first, witness);
  const { outcome: fault, steps } = judge.replay(witness);
  if (fault.kind !== 'fault') throw new Error('the input does not fault when it is replayed');
  const excuse = judge.comparison.excuse?.(judge.options);
  const failure: Failure = excuse
    ? { verdict: 'inconclusive', reason: excuse }
    : { verdict: 'incorrect', reason: fault.reason, detail: fault.detail, knownClass };
  if (judge.options.explain === false)
    return { ...failure, counterexample: undefined, ...(judge.options.keepsWitness && { witness }) };
  const small = shrinkInput(judge, witness, fault, steps);
  // A pardon changes values, so the trace does without one unless a known fault would then come first.
  const plain = judge === first ? fault : interpret(first.program, small);
  const isSame = plain.kind === 'fault' && plain.reason === fault.reason && plain.detail === fault.detail;
  return { ...failure, counterexample: traceFailure(isSame ? first : judge, small, fault) };
}
