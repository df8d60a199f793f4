// Calls of the module's own functions, and of unknown ones.
import type { Random } from '../../../core/random.ts';
import { type Action, metadataFor, stackObject } from './actions.ts';
import { type Attributes, drawAttributes, drawPassing, needsWrites, type Signature, type Slot, type Use } from './attributes.ts';
import { type Body, type Callee, type Draft, typed, type Value, words } from './body.ts';

const POINTER_USES: readonly Use[] = ['read', 'write', 'capture'];
const MOST_UNKNOWNS = 2;
/** Passes merge or move a call only if it has few effects, and drawing each of these alone seldom gives them all. */
const TAME = ['nounwind', 'willreturn'];

/** What a declaration, a definition and a call have in common. */
export function heading(callee: Callee, { own, result, parameters }: Attributes, names: readonly string[], middle = ''): string {
  const list = callee.parameters.map(({ type }, position) => words(type, parameters[position], names[position]));
  return words(callee.convention, result, callee.result, `${callee.name}(${list.join(', ')})`, middle, own);
}

export function drawSignature({ style }: Draft, random: Random, least: number): Signature {
  const types = Array.from({ length: random.between(least, least + 1) }, () => random.pick(style.parameterTypes));
  return {
    result: random.chance(0.7) ? style.result : random.pick(['void', ...style.types]),
    parameters: types.map((type) => ({ type, passing: drawPassing(type, style, random) })),
  };
}

function declareUnknown(draft: Draft, random: Random): void {
  const { style, unknowns } = draft;
  const signature = drawSignature(draft, random, 1);
  const position = signature.parameters.findIndex(({ type, passing }) => type === signature.result && !passing);
  const callee = { ...signature, name: `@unknown${unknowns.length}`, returned: style.has('returned') ? position : undefined };
  const attributes = drawAttributes(callee, false, style, random);
  const own = new Set([...attributes.own, ...(random.chance(0.5) ? TAME : [])]);
  if (
    !attributes.parameters.flat().some(needsWrites) &&
    ![...own].some((name) => name.startsWith('memory')) &&
    random.chance(0.35)
  )
    own.add(style.dialect.knows('memory') ? random.pick(['memory(none)', 'memory(read)']) : 'readonly');
  draft.parts.add(`declare ${heading(callee, { ...attributes, own: [...own] }, [])}`);
  unknowns.push(callee);
}

export function declareUnknowns(draft: Draft, random: Random): void {
  for (let count = random.between(1, MOST_UNKNOWNS); count > 0; count--) declareUnknown(draft, random);
}

function argumentFor(body: Body, { type, passing }: Slot): Value {
  // Constant arguments are what IPSCCP and the inliner's folding live on.
  if (type !== 'ptr') return body.value(type, 0.35);
  return body.label === 'entry' && body.random.chance(0.3) ? stackObject(body, passing !== undefined) : body.value(type);
}

function call(body: Body, callee: Callee, operands: readonly Value[]): Action {
  const { random, style, fn } = body;
  for (const use of callee.uses ?? (['read', 'write', 'beyond'] as const)) fn.uses.add(use);
  for (const [position, operand] of operands.entries())
    for (const use of callee.parameters[position].uses ?? POINTER_USES) if (operand.type === 'ptr') body.note(use, operand);
  const standIn = callee.standIns?.length && random.chance(0.5) ? random.pick(callee.standIns) : callee.name;
  const isChosen = standIn !== callee.name && random.chance(0.4);
  const name = isChosen
    ? body.define('code', `select ${typed(body.condition())}, ptr ${callee.name}, ptr ${standIn}`).text
    : standIn;
  const mayBeTail =
    !body.scope.some(({ isLocal }) => isLocal) && !fn.parameters.some(({ passing }) => passing?.startsWith('byval'));
  return () => {
    const promises = body.promises();
    const marker = promises.chance(style.promiseRate) && style.has('tail') && mayBeTail ? 'tail' : '';
    const attributes = drawAttributes({ ...callee, returned: undefined }, false, style, promises);
    const names = operands.map(({ text }) => text);
    const text = [words(marker, 'call', heading({ ...callee, name }, attributes, names)), ...metadataFor(body, 'call')].join(
      ', ',
    );
    if (callee.result !== 'void') return body.define(callee.result, text);
    body.write(text);
    return undefined;
  };
}

const argumentsFor = (body: Body, { parameters }: Callee): Value[] => parameters.map((slot) => argumentFor(body, slot));

export function callUnknown(body: Body): Action {
  const callee = body.random.pick(body.draft.unknowns);
  return call(body, callee, argumentsFor(body, callee));
}

/** In a recursive module the first parameter is a counter, and every function passes its own on. */
export function callBelow(body: Body, callee: Callee): Action {
  const operands = argumentsFor(body, callee);
  return call(body, callee, body.style.theme.isRecursive ? operands.with(0, body.scope[0]) : operands);
}

/** It is skipped when the counter is zero, which it is after two such calls. */
function callAbove(body: Body, callee: Callee): Action {
  const [counter] = body.scope;
  const next = body.define(counter.type, `lshr ${typed(counter)}, ${Number(counter.type.slice(1)) / 2}`);
  const isOver = body.define('i1', `icmp eq ${typed(counter)}, 0`);
  const action = call(body, callee, argumentsFor(body, callee).with(0, next));
  body.fn.uses.add('recurse');
  return () => {
    const [from, deeper, join] = [body.label, body.name('deeper'), body.name('join')];
    const otherwise = callee.result === 'void' ? undefined : body.value(callee.result);
    body.leave(`br ${typed(isOver)}, label %${join}, label %${deeper}`, deeper);
    const result = body.scoped(action);
    body.leave(`br label %${join}`, join);
    return (
      result && body.define(result.type, `phi ${result.type} [ ${otherwise!.text}, %${from} ], [ ${result.text}, %${deeper} ]`)
    );
  };
}

export function callKnown(body: Body): Action | undefined {
  const { below, above } = body.callees;
  if (below.length + above.length === 0) return undefined;
  const callee = body.random.pick([...below, ...above]);
  return below.includes(callee) ? callBelow(body, callee) : callAbove(body, callee);
}
