// Puts actions into control flow.
import { type Action, assume, compute, declareScope, load, store, transfer } from './actions.ts';
import { type Body, typed, type Value } from './body.ts';
import { callKnown, callUnknown } from './calls.ts';
import type { ActionName, ShapeName } from './style.ts';

const ACTIONS: Record<ActionName, (body: Body) => Action | undefined> = {
  load,
  store,
  transfer,
  compute,
  assume,
  unknown: callUnknown,
  known: callKnown,
};

const drawAction = (body: Body): Action => ACTIONS[body.random.weighted(body.style.actions)](body) ?? compute(body);

function combine(body: Body, first: Value | undefined, second: Value | undefined): void {
  if (!first || !second || first.type === 'ptr' || body.random.chance(0.4)) return;
  body.define(first.type, `${first.type === 'float' ? 'fadd' : 'add'} ${typed(first)}, ${second.text}`);
}

/** Without `other`, the second arm is empty. */
function branch(body: Body, action: Action, other?: Action): void {
  const [yes, no, join] = ['yes', 'no', 'join'].map((stem) => body.name(stem));
  body.leave(`br ${typed(body.condition())}, label %${yes}, label %${no}`, yes);
  const [first, firstEnd] = [body.scoped(action), body.label];
  body.leave(`br label %${join}`, no);
  const second = other ? body.scoped(other) : first && body.value(first.type);
  const secondEnd = body.label;
  body.leave(`br label %${join}`, join);
  if (first && second)
    body.define(first.type, `phi ${first.type} [ ${first.text}, %${firstEnd} ], [ ${second.text}, %${secondEnd} ]`);
}

function loop(body: Body, action: Action): void {
  const { random, style, draft } = body;
  const [from, head, latch, exit] = [body.label, body.name('loop'), body.name('latch'), body.name('exit')];
  const next = `%${body.name('next')}`;
  body.leave(`br label %${head}`, head);
  const counter = body.define(style.int, `phi ${style.int} [ 0, %${from} ], [ ${next}, %${latch} ]`);
  declareScope(body);
  if (random.chance(0.4)) drawAction(body)();
  if (random.chance(0.3)) branch(body, action);
  else action();
  if (random.chance(0.5)) drawAction(body)();
  body.leave(`br label %${latch}`, latch);
  body.write(`${next} = add ${typed(counter)}, 1`);
  const again = body.define('i1', `icmp ult ${style.int} ${next}, ${random.between(2, 3)}`);
  const isParallel = style.hasAliasMetadata && style.has('llvm.access.group');
  body.leave(
    `br ${typed(again)}, label %${head}, label %${exit}${isParallel ? `, !llvm.loop ${draft.nodes.parallelLoop()}` : ''}`,
    exit,
  );
}

/** Gives a `ret`, and notes whether every one so far has returned the same parameter. */
export function returning(body: Body): string {
  const { fn } = body;
  if (fn.result === 'void') return 'ret void';
  const copies = fn.parameters.filter(({ passing }) => passing?.startsWith('byval'));
  const isDangling = ({ isLocal, uses }: Value): boolean => isLocal ?? copies.some((copy) => copy.uses === uses);
  const latest = body.scope.findLast((other) => other.type === fn.result && !isDangling(other));
  const value = latest && body.random.chance(0.7) ? latest : body.value(fn.result, 0.2);
  const position = body.scope.slice(0, fn.parameters.length).indexOf(value);
  const isSame = (fn.returned ?? position) === position && !fn.parameters[position]?.passing;
  fn.returned = isSame ? position : -1;
  body.note('capture', value);
  return `ret ${isDangling(value) ? 'ptr null' : typed(value)}`;
}

const SHAPES: Record<ShapeName, (body: Body, action: Action) => void> = {
  plain: (_, action) => action(),
  twice(body, action) {
    const first = action();
    if (body.random.chance(0.5)) drawAction(body)();
    combine(body, first, action());
  },
  twins: (body, action) => branch(body, action, action),
  guarded: (body, action) => branch(body, action),
  loop,
  exit(body, action) {
    const [out, onward] = [body.name('out'), body.name('onward')];
    const isBefore = body.random.chance(0.5);
    if (isBefore) action();
    body.leave(`br ${typed(body.condition())}, label %${out}, label %${onward}`, out);
    body.scoped(() => {
      if (!isBefore) action();
      body.leave(body.random.chance(0.15) ? 'unreachable' : returning(body), onward);
    });
  },
};

export function statement(body: Body, action = drawAction(body)): void {
  SHAPES[body.random.weighted(body.style.shapes)](body, action);
}
