// From a confirmed input to the result that a user reads.
import type { Trap } from '../../core/language/program.ts';
import type { Witness, WitnessEntry } from '../../core/language/witness.ts';
import { interpret, Interpreter } from '../../engines/bigint/interpret.ts';
import type { Section } from '../../model/explain.ts';
import { hex, showBytes } from '../../model/memory/display.ts';
import { WORD_BITS, WORD_POISON, WORD_PROVENANCE, WORD_UNDEF } from '../../model/memory/initial.ts';
import { OBJECT_IS_CONSTANT, OBJECT_LOW, OBJECT_SIZE } from '../../model/memory/objects.ts';
import { describeObject } from '../../model/memory/provenance.ts';
import { describeWordKey } from '../../model/memory/words.ts';
import type { Counterexample, Line, Result } from '../../compare/comparison.ts';
import type { Judge } from '../confirm/judge.ts';
import { classify } from '../confirm/known-class.ts';
import { inputsRead, shrinkInput } from './shrink-input.ts';

/** A long trace keeps its start and its end. */
const LINES_AT_EACH_END = 100;

function abridge(lines: Line[]): Line[] {
  const omitted = lines.length - 2 * LINES_AT_EACH_END;
  if (omitted > 1) lines.splice(LINES_AT_EACH_END, omitted, { label: '...', text: `${omitted} more` });
  return lines;
}

function memoryLines(read: readonly WitnessEntry[], witness: Witness): Line[] {
  const objects = read
    .filter(({ port, value }) => port === OBJECT_LOW && value !== 0n)
    .map(({ keys: [number], value }) => {
      const size = witness.get(OBJECT_SIZE, number);
      const constant = witness.get(OBJECT_IS_CONSTANT, number) === 0n ? '' : ', constant';
      return { label: describeObject(number), text: `${size} ${size === 1n ? 'byte' : 'bytes'} at ${hex(value)}${constant}` };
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
    ...abridge(words),
    ...(zeros ? [{ label: words.length > 0 ? 'other memory' : 'memory', text: 'zero' }] : []),
  ];
}

/** The memory model is shared by all programs, so it knows objects only by number. */
function withNames(lines: readonly Line[], names: readonly Line[]): Line[] {
  const byNumber = new Map(names.map(({ label, text }) => [label, text]));
  const named = (text: string): string =>
    text.replace(/(?:stack |heap )?(?:global|object) \d+/g, (number) => byNumber.get(number) ?? number);
  return lines.map(({ label, text }) => ({ label: named(label), text: named(text) }));
}

function trace(judge: Judge, witness: Witness, fault: Trap): Counterexample {
  const sections: Record<Section, Line[]> = { input: [], source: [], target: [], difference: [], names: [] };
  const read = inputsRead(judge.program, witness, (note, values) => {
    const text = note.show(values);
    if (text === undefined) return;
    const lines = sections[note.section as Section];
    // An instruction is announced with no text before it runs, in case it never finishes.
    if (text !== '' && lines.at(-1)?.label === note.label && lines.at(-1)!.text === '') lines.pop();
    lines.push({ label: note.label, text });
  });
  Object.assign(sections, judge.comparison.tidy?.(sections));
  const { difference, target } = sections;
  if (fault.detail && difference.length === 0) {
    difference.push({ label: 'target', text: fault.detail });
    if (target.at(-1)?.text === '') target.push({ label: target.pop()!.label, text: `goes wrong here: it ${fault.detail}` });
  }
  return {
    input: [...sections.input, ...withNames(memoryLines(read, witness), sections.names)],
    source: abridge(sections.source),
    target: abridge(sections.target),
    difference: difference.flatMap((line) => (line.label === 'memory' ? withNames([line], sections.names) : line)),
  };
}

export type Failure = Pick<Result, 'verdict' | 'reason' | 'detail' | 'counterexample' | 'knownClass' | 'witness'>;

/** For an input that faults whatever the source chooses, be it the judge or a solver that found so. */
export function describeFailure(first: Judge, witness: Witness): Failure {
  const { judge, knownClass } = classify(first, witness);
  const interpreter = new Interpreter(witness);
  const fault = interpreter.run(judge.program);
  if (fault.kind !== 'fault') throw new Error('the input does not fault when it is replayed');
  const excuse = judge.comparison.excuse?.(judge.options);
  const failure: Failure = excuse
    ? { verdict: 'inconclusive', reason: excuse }
    : { verdict: 'incorrect', reason: fault.reason, detail: fault.detail, knownClass };
  if (judge.options.explain === false)
    return { ...failure, counterexample: undefined, ...(judge.options.keepsWitness && { witness }) };
  const small = shrinkInput(judge, witness, fault, interpreter.steps);
  // A pardon changes values, so the trace does without one unless a known fault would then come first.
  const plain = judge === first ? fault : interpret(first.program, small);
  const isSame = plain.kind === 'fault' && plain.reason === fault.reason && plain.detail === fault.detail;
  return { ...failure, counterexample: trace(isSame ? first : judge, small, fault) };
}
