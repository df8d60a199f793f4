// Branches, assumptions and loops.
import { intConstant, localValue, makeInstruction, valueOf } from '../../../llvm/edit.ts';
import type { Instruction, Operand } from '../../../llvm/ir.ts';
import { intType, type Type, widthOf } from '../../../llvm/types.ts';
import { Idiom } from '../idiom.ts';
import type { Production, Statement } from '../mix.ts';
import { CLASSES, intrinsic } from '../operations.ts';
import { BOOL, kindOf, type Sketch } from '../sketch.ts';
import { step } from './addresses.ts';
import { load, store } from './memory.ts';

export const jump = (label: string): Instruction => makeInstruction('br', undefined, [], { labels: [label] });

/** Goes to `wanted` on one outcome of the condition, either one. */
function branch(sketch: Sketch, condition: Operand, wanted: string, other: string, flipRate = 0.4): Instruction {
  return makeInstruction('br', undefined, [condition], {
    labels: sketch.random.chance(flipRate) ? [other, wanted] : [wanted, other],
  });
}

export function returning(value: Operand | undefined): Instruction {
  return makeInstruction('ret', undefined, value ? [value] : []);
}

/** One of the mix's small idioms that gives `type`, with `subject` as its first variable. */
export function involving(sketch: Sketch, subject: Operand, type: Type): Operand | undefined {
  const role = ({ int: 'x', bool: 'c', float: 'f', pointer: undefined } as const)[kindOf(subject.type)!];
  if (!role) return kindOf(type) === 'pointer' ? step(sketch, subject, sketch.value(sketch.int)) : undefined;
  const templates = sketch.mix.laneTemplates[kindOf(type)!].filter(({ nodes }) => nodes.some(({ name }) => name === role));
  const idiom = templates.length > 0 ? Idiom.of(sketch, sketch.random.pick(templates), subject.type, role) : undefined;
  return idiom?.build(({ name }) => (name === role ? subject : undefined));
}

export function conditionOn(sketch: Sketch, subject: Operand): Operand {
  if (subject.type.kind === 'vector') return sketch.condition();
  if (subject.type.kind === 'pointer')
    return sketch.apply(sketch.random.pick(CLASSES.EQUAL), [subject, sketch.leaf(subject.type, [subject])]);
  return involving(sketch, subject, BOOL) ?? sketch.condition();
}

export function assume(sketch: Sketch, condition: Operand): void {
  sketch.call(intrinsic('assume', [condition]), [condition]);
}

function guard(sketch: Sketch, condition: Operand): void {
  const [exit, rest] = [sketch.name('exit'), sketch.name('rest')];
  sketch.leave(branch(sketch, condition, rest, exit), exit);
  const result = sketch.result.kind === 'void' ? undefined : sketch.leaf(sketch.result);
  sketch.leave(sketch.random.chance(0.1) ? makeInstruction('unreachable', undefined, []) : returning(result), rest);
}

const constrained =
  (constrain: (sketch: Sketch, condition: Operand) => void): Production =>
  (sketch, type) => {
    if (type.kind === 'vector') return undefined;
    sketch.fuel--;
    const value = sketch.value(type);
    constrain(sketch, conditionOn(sketch, value));
    return sketch.random.chance(0.6) ? (involving(sketch, value, type) ?? value) : value;
  };

export const assumed = constrained(assume);
export const guarded = constrained(guard);

interface Arrival {
  readonly label: string;
  readonly values: readonly Operand[];
}

/** Opens the arms of a branch or a switch. An arm that is `join` itself is an edge with no block. */
function fork(sketch: Sketch, join: string): { terminator: Instruction; subject: Operand } {
  const { random } = sketch;
  const subject = sketch.value(sketch.int);
  if (random.chance(0.75)) {
    const condition = random.chance(0.6) ? conditionOn(sketch, subject) : sketch.condition();
    return {
      subject,
      terminator: branch(sketch, condition, sketch.name('then'), random.chance(0.4) ? join : sketch.name('else')),
    };
  }
  const [first, stride] = [random.chance(0.5) ? 0n : sketch.drawBits(sketch.int), random.pick([1n, 1n, 1n, 2n, 4n, -1n])];
  const drawn = Array.from({ length: random.between(2, 5) }, (_, position) =>
    intConstant(sketch.int, random.chance(0.85) ? first + stride * BigInt(position) : sketch.drawBits(sketch.int)),
  );
  const cases = [...new Map(drawn.map((value) => [(value as { bits: bigint }).bits, value])).values()];
  const labels = [random.chance(0.4) ? join : sketch.name('default')];
  while (labels.length <= cases.length) labels.push(random.chance(0.2) ? random.pick(labels) : sketch.name('case'));
  return { subject, terminator: makeInstruction('switch', undefined, [subject, ...cases], { labels }) };
}

/** A branch or a switch whose arms meet in one phi for each type. */
function merged(sketch: Sketch, types: readonly Type[]): Operand[] {
  const { random } = sketch;
  const join = sketch.name('join');
  sketch.fuel -= 2;
  const { terminator, subject } = fork(sketch, join);
  const labels = terminator.labels!;
  const arms = [...new Set(labels)].filter((label) => label !== join);
  const constantRate = labels.length > 2 ? random.pick([0.3, 1]) : 0.2;
  const direct = {
    label: sketch.block.name,
    values: types.map((type) => (random.chance(constantRate) ? sketch.constant(type) : sketch.leaf(type))),
  };
  const arrivals: Arrival[] = labels.filter((label) => label === join).map(() => direct);
  // Arms that do alike invite hoisting and sinking.
  const templates = types.length > 0 && random.chance(0.35) ? sketch.mix.laneTemplates[kindOf(types[0])!] : [];
  const alike = templates.length > 0 ? Idiom.of(sketch, random.pick(templates), types[0]) : undefined;
  const armValue = (type: Type, position: number): Operand => {
    if (alike && position === 0)
      return alike.build((_, wanted) =>
        wanted.text === subject.type.text && random.chance(0.6) ? subject : sketch.leaf(wanted),
      );
    if (random.chance(constantRate)) return sketch.constant(type);
    return (
      (type.kind !== 'vector' &&
        (type.text === subject.type.text || kindOf(type) === 'bool') &&
        random.chance(0.4) &&
        involving(sketch, subject, type)) ||
      sketch.value(type)
    );
  };
  sketch.leave(terminator, arms[0] ?? join);
  arms.forEach((_, position) =>
    sketch.scoped(() => {
      if (random.chance(types.length === 0 ? 0.8 : 0.15)) sketch.statement();
      const values = types.map(armValue);
      arrivals.push({ label: sketch.block.name, values });
      sketch.leave(jump(join), arms[position + 1] ?? join);
    }),
  );
  return types.map((type, position) =>
    sketch.emit(
      'phi',
      arrivals.map(({ values }) => values[position]),
      { type, labels: arrivals.map(({ label }) => label) },
    ),
  );
}

export const phi: Production = (sketch, type) => {
  const { random } = sketch;
  const others = Array.from({ length: random.pick([0, 0, 1, 1, 2]) }, () => (random.chance(0.7) ? type : sketch.someType()));
  const [first, second] = merged(sketch, [type, ...others]);
  const combines = second?.type.text === type.text && kindOf(type) !== 'pointer' && random.chance(0.3);
  return combines
    ? sketch.apply(random.pick(kindOf(type) === 'float' ? CLASSES.FARITH : CLASSES.BINARY), [first, second])
    : first;
};

export const conditionally: Statement = (sketch) => void merged(sketch, []);

/** Most are small, so that the loop ends within the step budget. */
function loopBound(sketch: Sketch, type: Type): Operand {
  const { random } = sketch;
  if (widthOf(type) <= 8 && random.chance(0.6)) return random.chance(0.6) ? sketch.leaf(type) : sketch.constant(type);
  if (random.chance(0.45)) return intConstant(type, random.between(1, 20));
  if (widthOf(type) > 8 && random.chance(0.3)) return sketch.resize(sketch.leaf(intType(random.pick([4, 8]))), type);
  return random.chance(0.15)
    ? sketch.leaf(type)
    : sketch.apply('and', [sketch.leaf(type), intConstant(type, random.pick([7, 15, 31]))]);
}

/** One trip's new value of what the loop carries. */
function carry(sketch: Sketch, carried: Operand, counter: Operand): Operand {
  const { random } = sketch;
  const { type } = carried;
  if (type.kind === 'int' && random.chance(0.5)) {
    const term = random.pick([
      () => sketch.resize(counter, type),
      () => sketch.value(type, [carried]),
      () => sketch.constant(type),
      () => load(sketch, type, step(sketch, sketch.leaf(sketch.pointer), counter, type)),
    ])();
    return sketch.apply(random.pick(random.chance(0.7) ? CLASSES.BINARY : CLASSES.MINMAX), [carried, term]);
  }
  if (type.kind === 'pointer' && random.chance(0.5)) {
    return step(sketch, step(sketch, sketch.leaf(type), counter), sketch.value(counter.type, [counter]));
  }
  return (random.chance(0.6) && involving(sketch, carried, type)) || sketch.compute(type);
}

function loopBody(sketch: Sketch, counter: Operand): void {
  const { random } = sketch;
  if (random.chance(0.15)) guard(sketch, conditionOn(sketch, counter));
  if (random.chance(0.35)) {
    const type = widthOf(sketch.int) % 8 === 0 ? sketch.int : intType(8);
    const index = (random.chance(0.3) && involving(sketch, counter, counter.type)) || counter;
    const at = (): Operand =>
      step(sketch, sketch.leaf(sketch.pointer), random.chance(0.5) ? index : sketch.resize(index, intType(64)), type);
    store(sketch, random.chance(0.3) ? load(sketch, type, at()) : sketch.value(type), at());
  }
  if (random.chance(0.3)) sketch.statement();
}

/** A counted loop that carries a value, and gives that value or the counter. */
export const loop: Production = (sketch, type) => {
  const { random } = sketch;
  sketch.fuel -= 3;
  const counterType = widthOf(sketch.int) < 4 || widthOf(sketch.int) > 64 ? intType(8) : sketch.int;
  const plain = random.chance(0.55);
  const stride = plain ? 1 : random.pick([1, -1, -1, 2, 3, 4, -2]);
  const ends = [
    plain || random.chance(0.5) ? intConstant(counterType, random.pick([0, 0, 1])) : loopBound(sketch, counterType),
    loopBound(sketch, counterType),
  ];
  const [start, bound] = stride > 0 ? ends : ends.reverse();
  const towardsBound = stride > 0 ? ['ult', 'slt', 'slt', 'ule', 'sle', 'ne'] : ['ugt', 'sgt', 'sge', 'ne'];
  const predicate = random.pick(random.chance(0.1) ? CLASSES.COMPARE : towardsBound);
  const initial = sketch.leaf(type);
  const [header, exit] = [sketch.name('loop'), sketch.name('done')];
  const labels = [sketch.block.name];
  const phis = [start, initial].map((value) => makeInstruction('phi', sketch.name('v'), [value], { type: value.type, labels }));
  sketch.leave(jump(header), header);
  const [counter, carried] = phis.map((instruction) => sketch.add(instruction));
  const next = localValue(counterType, sketch.name('next'));
  const trip = (): Operand => {
    loopBody(sketch, counter);
    const updated = carry(sketch, carried, counter);
    sketch.flagged(makeInstruction('add', (next as { name: string }).name, [counter, intConstant(counterType, stride)]));
    labels.push(sketch.block.name);
    [next, updated].forEach((value, position) => (phis[position].operands as Operand[]).push(value));
    return updated;
  };
  let result = valueOf(phis[1]);
  if (random.chance(0.3)) {
    const body = sketch.name('body');
    sketch.leave(branch(sketch, sketch.apply(predicate, [counter, bound]), body, exit, 0), body);
    sketch.scoped(trip);
    sketch.leave(jump(header), exit);
  } else {
    const updated = trip();
    if (random.chance(0.8)) result = updated;
    sketch.leave(branch(sketch, sketch.apply(predicate, [random.chance(0.75) ? next : counter, bound]), header, exit, 0), exit);
  }
  return type.kind === 'int' && random.chance(0.15) ? sketch.resize(counter, type) : result;
};
