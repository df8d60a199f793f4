// A broker is a function with `!callback`. It does not look at the arguments that it hands on to its callback, and need not
// call that at all. So a pass may drop such an argument, or give it the attributes of the callback's parameter.
import { TRUE } from '../../../core/language/constant.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { findAttribute, type Instruction, type LlvmFunction, type LlvmModule, NONE, type Operand } from '../../ir.ts';
import { elementsOf, integerOf } from '../../metadata.ts';
import { directCallee } from '../../module.ts';
import type { Survey } from '../function/survey.ts';
import type { Operation } from '../instructions/operation.ts';
import { lowerConstant } from '../values/constants.ts';

const LIMITS_USE = ['captures', 'nocapture', 'readonly', 'readnone', 'writeonly', 'nofree', 'noalias'];

/** An encoding has the callback's position, those of its arguments, and whether it also gets the variable ones. */
function handsOn(module: LlvmModule, broker: LlvmFunction, index: number): boolean {
  return elementsOf(module, broker.metadata?.get('callback')).some((encoding) => {
    const numbers = elementsOf(module, encoding).map(integerOf);
    return index < broker.parameters.length ? numbers.slice(1, -1).includes(BigInt(index)) : numbers.at(-1) === 1n;
  });
}

function callsOf({ module, functions }: Survey, name: string): Instruction[] {
  return [...functions]
    .flatMap(({ blocks }) => blocks.flatMap(({ instructions }) => instructions))
    .filter(({ call }) => call && directCallee(module, call)?.name === name);
}

/** Whether a pass has plainly looked through the call to the callback. Until then, the argument is compared like any other. */
function isSeenThrough({ call, operands }: Instruction, index: number): boolean {
  const kind = operands.at(index)?.kind;
  return (
    kind === 'undef' || kind === 'poison' || LIMITS_USE.some((name) => findAttribute(call!.attributes.parameters[index], name))
  );
}

/** The call with zero for the arguments that only the callback would get, as to a broker that does not call it. */
export function asBrokerSees(operation: Operation, callee: LlvmFunction): Operation {
  const { b, side, context, instruction } = operation;
  const { source, target } = context.unit.pair;
  const broker = source.module.functions.get(callee.name);
  if (!broker?.metadata?.has('callback')) return operation;
  const calls = [source, target].flatMap((survey) => callsOf(survey, callee.name));
  const isUnseen = instruction.operands.map(
    (_, index) => handsOn(source.module, broker, index) && calls.some((call) => isSeenThrough(call, index)),
  );
  if (!isUnseen.includes(true)) return operation;
  approximatedIf(b, side, TRUE, '!callback');
  const call = instruction.call!;
  const operands = instruction.operands.map((each, index): Operand =>
    isUnseen[index] ? { kind: 'zero', type: each.type } : each,
  );
  const parameters = call.attributes.parameters.map((list, index) => (isUnseen[index] ? NONE : list));
  return {
    ...operation,
    instruction: { ...instruction, operands, call: { ...call, attributes: { ...call.attributes, parameters } } },
    operands: operation.operands.map((lanes, index) => (isUnseen[index] ? lowerConstant(context, operands[index]) : lanes)),
  };
}
