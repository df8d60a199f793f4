// Fences and atomic updates. They run on one thread.
import { FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { choose } from '../../../model/values/choice.ts';
import { datum, isUndefOrPoison, selectDatum, use } from '../../../model/values/datum.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import { rowNamed } from '../../catalogue/index.ts';
import { draftInstruction } from '../../instructions.ts';
import { Flag, type Opcode } from '../../ir.ts';
import { cellOf } from './accesses.ts';
import { FLOAT_RULES } from './floats.ts';
import { integerRule } from './integers.ts';
import { type Lanes, lanewise, type Operation, type Rule } from './operation.ts';
import { noteFenceOf, noteUpdate } from './threads.ts';

export const fenceRule: Rule = (operation) => {
  approximatedIf(operation.b, operation.side, TRUE, 'a fence');
  noteFenceOf(operation);
  return [];
};

function changes({ b }: Operation, old: Lanes, now: Lanes): Value {
  const isOpen = b.any(...[...old, ...now].map((lane) => isUndefOrPoison(b, lane)));
  return b.andNot(b.any(...old.map((lane, index) => b.ne(lane.bits, now[index].bits))), isOpen);
}

export const compareExchangeRule: Rule = (operation) => {
  const {
    b,
    side,
    instruction,
    operands: [, [expected], [replacement]],
  } = operation;
  const place = cellOf(operation, 0, instruction.operands[1].type);
  const [old] = place.load();
  undecidedIf(b, b.or(old.poison, expected.poison), 'cmpxchg compares poison');
  const spurious = instruction.flags & Flag.weak ? choose(b, side, 1) : FALSE;
  const success = b.andNot(b.eq(use(b, side, old), use(b, side, expected)), spurious);
  place.store([selectDatum(b, success, replacement, old)]);
  noteUpdate(operation, place.pointer, changes(operation, [old], [replacement]), success);
  return [old, datum(success)];
};

const UPDATE_OPCODES = new Set(['add', 'sub', 'and', 'or', 'xor', 'fadd', 'fsub']);
const UPDATE_INTRINSICS: Record<string, string | undefined> = {
  max: 'smax',
  min: 'smin',
  umax: 'umax',
  umin: 'umin',
  usub_sat: 'usub.sat',
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
  fmaximumnum: 'maximumnum',
  fminimumnum: 'minimumnum',
};

function updated(operation: Operation, old: Lanes, operand: Lanes): Lanes {
  const {
    b,
    side,
    instruction: {
      predicate,
      operands: [, value],
    },
  } = operation;
  const kind = predicate!;
  if (kind === 'xchg') return operand;
  const intrinsic = UPDATE_INTRINSICS[kind];
  if (intrinsic || UPDATE_OPCODES.has(kind)) {
    const instruction = draftInstruction(intrinsic ? 'call' : (kind as Opcode), value.type, [value, value], 0);
    const rule = intrinsic ? rowNamed(intrinsic)!.rule! : (FLOAT_RULES[instruction.opcode] ?? integerRule);
    return rule({ ...operation, instruction, operands: [old, operand] });
  }
  return lanewise({ b, side, operands: [old, operand] }, ([x, y]) => {
    switch (kind) {
      case 'nand':
        return b.not(b.and(x, y));
      case 'uinc_wrap':
        return b.select(b.ult(x, y), b.add(x, 1), 0);
      case 'udec_wrap':
        return b.select(b.or(b.eq(x, 0), b.ugt(x, y)), y, b.sub(x, 1));
      case 'usub_cond':
        return b.select(b.uge(x, y), b.sub(x, y), x);
      default:
        throw new Unsupported(`atomicrmw ${kind}`);
    }
  });
}

export const atomicUpdateRule: Rule = (operation) => {
  const place = cellOf(operation, 0, operation.instruction.type);
  const old = place.load();
  const now = updated(operation, old, operation.operands[1]);
  place.store(now);
  noteUpdate(operation, place.pointer, changes(operation, old, now));
  return old;
};
