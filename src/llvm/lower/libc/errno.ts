// What the maths library does to `errno`. Only domain errors and poles count: C leaves underflow open, and LLVM drops overflow.
import { type Builder, globalVariable } from '../../../core/builder/builder.ts';
import { FALSE, TRUE } from '../../../core/language/constant.ts';
import { isFloatFinite, isInfinite, isNan } from '../../../core/float/bits.ts';
import type { Value } from '../../../core/language/program.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { mismatch, Reason } from '../../../model/outcomes.ts';
import type { Side } from '../../../model/setting.ts';
import { FAST_MATH, type LlvmFunction } from '../../ir.ts';
import { effectsOf, WRITES } from '../calls/attributes.ts';
import type { Pair } from '../function/pair.ts';
import type { Lanes, Operation, Rule } from '../instructions/operation.ts';
import { effectiveFlags } from '../values/float/environment.ts';
import { formatOf, toCore } from '../values/float/formats.ts';
import { libraryTraits } from './known.ts';

const surelySet = { source: globalVariable(1), target: globalVariable(1) };
const maybeSet = { source: globalVariable(1), target: globalVariable(1) };

/** An infinity from finite operands is a pole only for these. That of `pow` is left out, since LLVM makes a quotient of it. */
const HAS_POLE = /^(?:log|atanh)/;

const isCompared = ({ policy }: Side): boolean => policy.samples || policy.scrutinises;

function noteErrors(operation: Operation, callee: LlvmFunction, [result]: Lanes): void {
  const { b, side, context, instruction, operands } = operation;
  const promises = [instruction.call!, callee, context.fn, context.unit.survey.entry].flatMap(
    ({ attributes }) => attributes.function,
  );
  if (!(effectsOf(promises).errno & WRITES)) return;
  const format = formatOf(instruction.type)!;
  const floats = operands.flat().filter((_, index) => formatOf(instruction.operands[index].type) === format);
  const [made, ...given] = [result, ...floats].map(({ bits }) => toCore(b, bits));
  const isOutsideDomain = b.andNot(isNan(b, format, made), b.any(...given.map((x) => isNan(b, format, x))));
  const isPole = HAS_POLE.test(callee.name) ? b.and(isInfinite(b, format, made), isFloatFinite(b, format, given[0])) : FALSE;
  const errs = b.or(isOutsideDomain, isPole);
  const isInDoubt = effectiveFlags(context, instruction) & FAST_MATH ? TRUE : isUndefOrPoison(b, result);
  const note = (variables: typeof surelySet, condition: Value): void =>
    b.set(variables[side.role], b.or(b.get(variables[side.role]), condition));
  note(surelySet, b.andNot(errs, b.or(isInDoubt, b.any(...floats.map((x) => isUndefOrPoison(b, x))))));
  note(maybeSet, side.role === 'source' ? TRUE : b.any(errs, isInDoubt, ...floats.map((x) => isUndefOrPoison(b, x))));
}

/** The rule of a function that reports errors in `errno`, unless its attributes say that it writes nothing there. */
export function settingErrno(rule: Rule, callee: LlvmFunction): Rule {
  return (operation) => {
    const result = rule(operation);
    if (isCompared(operation.side)) noteErrors(operation, callee, result);
    return result;
  };
}

/** Call this when both sides have returned. */
export function requireSameErrno(b: Builder, { source, target }: Pair, side: Side): void {
  const callees = [...source.calls.keys(), ...target.calls.keys()];
  // With the address of `errno`, a side may overwrite it.
  if (
    !isCompared(side) ||
    !callees.some((name) => libraryTraits(name)?.pure) ||
    callees.some((name) => /errno|^__error$/.test(name))
  )
    return;
  const differsFrom = (sure: Side['role'], other: Side['role']): Value =>
    b.andNot(b.get(surelySet[sure]), b.get(maybeSet[other]));
  b.trapIf(differsFrom('source', 'target'), mismatch(Reason.memory, 'does not set errno where the source does'));
  if (!source.events) b.trapIf(differsFrom('target', 'source'), mismatch(Reason.memory, 'sets errno where the source does not'));
}
