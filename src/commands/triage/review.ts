// Where a new fold does not fire, or makes the code longer. These are notes for a review, not findings.
import type { Program } from '../../compare/program.ts';
import { agree } from '../../findings/subjects/regression.ts';
import { isCommutative, operationOf } from '../../generate/llvm/operations.ts';
import { changed, definitionsOf, instructionsOf, usedNames } from '../../generate/llvm/surgery.ts';
import { declaration, isTerminator, makeCall, valueOf, withFunctions } from '../../llvm/edit.ts';
import { referencedByOthers } from '../../llvm/edit/references.ts';
import type { Instruction } from '../../llvm/ir.ts';
import { printFunction, printValue } from '../../llvm/syntax/print.ts';
import { functionType, VOID } from '../../llvm/types.ts';
import type { Pass, PassOutcome } from '../../passes/pass.ts';
import { withLength } from '../check/all-types/families.ts';
import { retyped } from '../check/all-types/readings.ts';
import { TypeSurvey } from '../check/all-types/survey.ts';
import { functionOf, isValid, type Side, withFunction } from '../check/fold.ts';
import { insertedAfter } from '../check/suggest/edits.ts';

export interface ReviewNote {
  readonly function: string;
  readonly kind: 'commuted' | 'another use' | 'vectors' | 'longer';
  readonly text: string;
  /** The changed test that shows it. */
  readonly example: string;
}

interface Variation {
  readonly kind: Exclude<ReviewNote['kind'], 'longer'>;
  readonly words: string;
  readonly side: Side;
}

const MOST = { tests: 32, ofOneKind: 12 };
const OTHER_USER = 'another.use';

const nameOf = (instruction: Instruction): string => printValue(valueOf(instruction));

/** `slt` for `sgt`, and so on. Those that name no direction stay. */
const mirrored = (predicate: string): string => predicate.replace(/[gl](?=[te]$)/, (letter) => (letter === 'g' ? 'l' : 'g'));

/** LLVM moves a constant to the right before any fold sees it, so only two values are swapped. */
function commutations(side: Side): Variation[] {
  const fn = functionOf(side);
  return instructionsOf(fn).flatMap((instruction): Variation | [] => {
    const { opcode, operands, predicate } = instruction;
    const [x, y] = operands;
    const commutes = opcode === 'icmp' || opcode === 'fcmp' || isCommutative(operationOf(instruction));
    if (!commutes || x?.kind !== 'local' || y?.kind !== 'local' || x.name === y.name) return [];
    const swapped = changed(fn, instruction, {
      operands: [y, x, ...operands.slice(2)],
      predicate: predicate && mirrored(predicate),
    });
    return { kind: 'commuted', words: `with the operands of ${nameOf(instruction)} commuted`, side: withFunction(side, swapped) };
  });
}

function extraUses(side: Side): Variation[] {
  const fn = functionOf(side);
  const computing = instructionsOf(fn).filter((each) => each.name !== undefined && !isTerminator(each));
  const inner = usedNames({ ...fn, blocks: [{ name: '', instructions: computing }] });
  return computing
    .filter(({ name }) => name !== undefined && inner.has(name))
    .map((instruction) => {
      const value = valueOf(instruction);
      const use = declaration(OTHER_USER, functionType(VOID, [value.type]));
      const program = withFunctions(side.program, use, insertedAfter(fn, [value], [makeCall(undefined, use, [value])]));
      return { kind: 'another use', words: `with another use of ${nameOf(instruction)}`, side: { ...side, program } };
    });
}

function onVectors(given: Side): Variation[] {
  const { canReshape, lengths } = new TypeSurvey([given.program]);
  const side = canReshape && lengths.size === 0 ? retyped(given, withLength(2)) : undefined;
  return side ? [{ kind: 'vectors', words: 'on vectors', side }] : [];
}

function variationsOf(test: Side): Variation[] {
  return [commutations, extraUses, onVectors]
    .flatMap((vary) => vary(test).slice(0, MOST.ofOneKind))
    .filter(({ side }) => isValid(side));
}

/** What the two builds made of one program. */
interface Outcomes {
  readonly side: Side;
  readonly bad: PassOutcome;
  readonly good: PassOutcome;
}

/** Undefined if the build failed. */
function programAfter(outcome: PassOutcome, { program }: Side): Program | undefined {
  if (outcome.kind === 'unchanged') return program;
  return outcome.kind === 'changed' ? outcome.after : undefined;
}

function lengthAfter(outcome: PassOutcome, side: Side): number | undefined {
  return programAfter(outcome, side)
    ?.functions.get(side.name)
    ?.blocks.map(({ instructions }) => instructions.length)
    .reduce((sum, count) => sum + count, 0);
}

/** What a build made, whatever the types, flags and order, and without the added use. Undefined unless it is IR. */
function operationsAfter(outcome: PassOutcome, side: Side): string | undefined {
  const after = programAfter(outcome, side);
  const fn = after?.language === 'llvm' ? after.functions.get(side.name) : undefined;
  const isOwn = ({ call }: Instruction): boolean => call?.callee.kind !== 'global' || call.callee.name !== OTHER_USER;
  const operationIn = (each: Instruction): string => (each.opcode.endsWith('cmp') ? each.opcode : operationOf(each));
  return fn && instructionsOf(fn).filter(isOwn).map(operationIn).sort().join();
}

/** Builds also differ in what is not the fold, such as a flag that one of them infers. So operations decide, if the fold changes them. */
function isMissed(varied: Outcomes, given: Outcomes): boolean {
  const [folded, unfolded] = [given.bad, given.good].map((outcome) => operationsAfter(outcome, given.side));
  const [withPatch, without] = [varied.bad, varied.good].map((outcome) => operationsAfter(outcome, varied.side));
  // Both builds may reach the fold's result from this form already.
  if (folded === unfolded) return agree(varied.bad, varied.good) && !agree(varied.bad, given.bad);
  return withPatch === without && withPatch !== folded;
}

/** How many more instructions the patch leaves. Undefined if a build failed. */
function growthOf({ side, bad, good }: Outcomes): number | undefined {
  const [withPatch, without] = [lengthAfter(bad, side), lengthAfter(good, side)];
  return withPatch === undefined || without === undefined ? undefined : withPatch - without;
}

function noteOn({ kind, words, side }: Variation, varied: Outcomes, given: Outcomes): ReviewNote[] {
  const [growth, usualGrowth] = [growthOf(varied), growthOf(given)];
  if (growth === undefined || usualGrowth === undefined) return [];
  const about = { function: side.name, example: printFunction(functionOf(side)) };
  if (isMissed(varied, given)) return [{ ...about, kind, text: `the change does not fire ${words}` }];
  if (kind !== 'another use' || growth <= Math.max(0, usualGrowth)) return [];
  const amount = `${growth} ${growth === 1 ? 'instruction' : 'instructions'}`;
  return [{ ...about, kind: 'longer', text: `${words}, the change makes the code ${amount} longer` }];
}

/** The function that the others of the piece are callees of. */
function testIn(program: Program): Side[] {
  if (program.language !== 'llvm') return [];
  const root = definitionsOf(program).find(({ name }) => !referencedByOthers(program).has(name));
  return root ? [{ program, name: root.name }] : [];
}

/** `differing` are tests on which the builds differ, which is taken to mean that the new fold fires. */
export async function reviewNotes(differing: readonly Program[], bad: Pass, good: Pass): Promise<ReviewNote[]> {
  const tests = differing
    .slice(0, MOST.tests)
    .flatMap(testIn)
    .map((side) => ({ side, variations: variationsOf(side) }));
  if (tests.length === 0) return [];
  const sides = tests.flatMap(({ side, variations }) => [side, ...variations.map((variation) => variation.side)]);
  const [ofBad, ofGood] = await Promise.all([bad, good].map((pass) => pass.run(sides.map(({ program }) => program))));
  const outcomesOf = (side: Side): Outcomes => ({ side, bad: ofBad[sides.indexOf(side)], good: ofGood[sides.indexOf(side)] });
  return tests
    .filter(({ side }) => outcomesOf(side).bad.kind === 'changed')
    .flatMap(({ side, variations }) =>
      variations.flatMap((variation) => noteOn(variation, outcomesOf(variation.side), outcomesOf(side))),
    );
}
