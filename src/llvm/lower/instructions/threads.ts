// What an access or a fence means to other threads, and which of that a pair must keep.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { synchronise } from '../../../model/calls/deeds.ts';
import { Term, termsOf } from '../../../model/memory/loans.ts';
import { ObjectRecord, openObject, Trait } from '../../../model/memory/objects.ts';
import {
  BY_UPDATE,
  type Guarantee,
  noteAccess,
  noteFence,
  Plain,
  requireSameOrderings,
  storeSizeOf,
  strengthOf,
  WIDEST_SCOPE,
} from '../../../model/memory/orderings.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { hasAny, isKind, isLocal, Kind } from '../../../model/memory/provenance.ts';
import { compareStoresTo } from '../../../model/memory/words.ts';
import { hasLocalLinkage } from '../../analysis/linkage.ts';
import { CONSTRUCTORS, structorsOf } from '../../analysis/symbol-graph.ts';
import type { Instruction } from '../../ir.ts';
import type { Pair } from '../function/pair.ts';
import type { Survey } from '../function/survey.ts';
import type { Context, Operation } from './operation.ts';

const SCOPES = ['singlethread', 'wavefront', 'workgroup', 'cluster', 'agent'];

/** A scope that only its target knows is as narrow as may be in the source, and as wide in the target. */
function scopeOf({ side, instruction }: Operation): number {
  const name = /^syncscope\("(.*?)-?(one-as)?"\)/.exec(instruction.ordering!)?.[1];
  if (!name) return WIDEST_SCOPE;
  const unknown = side.role === 'source' ? 1 : WIDEST_SCOPE;
  return SCOPES.includes(name) ? SCOPES.indexOf(name) : unknown;
}

const orderingsOf = ({ instruction }: Operation): string[] => instruction.ordering!.replace(/^syncscope\(.*\) /, '').split(' ');

function guaranteesOf(ordering: string, loads: boolean, stores: boolean): Guarantee[] {
  const isOrdered = ordering !== 'unordered';
  const holds: Record<Guarantee, boolean> = {
    load: loads,
    orderedLoad: loads && isOrdered,
    store: stores,
    orderedStore: stores && isOrdered,
    update: loads && stores,
    acquire: loads && /^(acq|seq)/.test(ordering),
    release: stores && /rel|seq/.test(ordering),
    total: ordering === 'seq_cst',
  };
  return (Object.keys(holds) as Guarantee[]).filter((name) => holds[name]);
}

/** A pass that expands atomics for a processor puts in what that processor needs, which is not what LangRef would. */
function expandsAtomics({ source, target }: Pair): boolean {
  if (source.atomics === 0 || !source.module.triple) return false;
  const callsMore = [...target.calls.keys()].some((name) => !source.module.functions.has(name));
  return callsMore || target.fences > source.fences || target.exchanges > source.exchanges;
}

/** A constructor that a pass has run at compile time has no other thread to wait for. */
function evaluatesConstructor({ source, target }: Pair): boolean {
  const remaining = structorsOf(target.module, CONSTRUCTORS).map(({ name }) => name);
  return structorsOf(source.module, CONSTRUCTORS).some(({ name }) => source.calls.has(name) && !remaining.includes(name));
}

function comparesOrderings({ side, unit: { pair } }: Context): boolean {
  return (
    pair.source.atomics > 0 &&
    pair.source !== pair.target &&
    !side.policy.coversAll &&
    !expandsAtomics(pair) &&
    !evaluatesConstructor(pair)
  );
}

/** LLVM may know all that happens to an internal variable, and no other thread can name a thread's own. */
function hasOwnVariables({ globals, module }: Survey): boolean {
  return [...globals].some(({ name }) => {
    const variable = module.globals.get(name);
    return variable && !variable.constant && (hasLocalLinkage(variable) || variable.qualifiers?.includes('thread_local'));
  });
}

function isShared({ b, side, unit }: Context, { object }: FlatPointer): Value {
  const mayBeOwn = hasOwnVariables(unit.pair.source) ? isKind(b, object, Kind.global) : FALSE;
  const record = new ObjectRecord(b, side, object);
  // This may come before the first access, and both sides must find the object constant alike.
  openObject(b, side, record);
  return b.not(b.any(isLocal(b, object), mayBeOwn, record.has(Trait.constant)));
}

function noteAtomic(operation: Operation, pointer: FlatPointer, strength: Value): void {
  const { b, side, context } = operation;
  if (side.policy.runsAlone) return;
  const shared = isShared(context, pointer);
  if (scopeOf(operation) > 0) synchronise(b, side, b.and(shared, b.ne(b.and(strength, strengthOf(['acquire', 'release'])), 0)));
  if (!comparesOrderings(context)) return;
  // No other thread writes what a callee loads through a `noalias` parameter, and LLVM takes it for a constant.
  const isForgivenLoad = side.policy.isForgiven && operation.instruction.opcode === 'load';
  const isUnchanging = isForgivenLoad ? hasAny(b, termsOf(b, side, pointer.object), Term.exclusive) : FALSE;
  b.when(b.andNot(shared, isUnchanging), () => noteAccess(b, side, pointer.address, strength));
}

export function noteLoadOrStore(operation: Operation, pointer: FlatPointer, kind: 'load' | 'store'): void {
  const { b, side, context, instruction } = operation;
  context.host.access?.(operation, { kind, pointer, changes: TRUE, succeeds: TRUE });
  if (instruction.ordering) {
    const guarantees = guaranteesOf(orderingsOf(operation)[0], kind === 'load', kind === 'store');
    const bytes = guarantees.includes('orderedStore') ? context.layout.storeSize(instruction.operands[0].type) : 0;
    const size = bytes === 0 ? 0n : storeSizeOf(side, BigInt(bytes));
    noteAtomic(operation, pointer, constant(64, strengthOf(guarantees, scopeOf(operation)) | size));
  } else if (comparesOrderings(context))
    b.when(isShared(context, pointer), () => noteAccess(b, side, pointer.address, constant(64, Plain[kind])));
}

/** LLVM has made a store of any other update whose result is unused, where the operand decides what is stored. */
const NEEDS_OLD_VALUE = /^(add|sub|xor|nand|uinc_wrap|udec_wrap)$/;

/** For `cmpxchg` and `atomicrmw`. An update that changes nothing may become a load. */
export function noteUpdate(operation: Operation, pointer: FlatPointer, changes: Value, succeeds = TRUE): void {
  const { b, side, instruction } = operation;
  operation.context.host.access?.(operation, { kind: 'update', pointer, changes, succeeds });
  const [success, failure = success] = orderingsOf(operation);
  const strength = (guarantees: Guarantee[]): Value => constant(64, strengthOf(guarantees, scopeOf(operation)));
  let whole = strength(guaranteesOf(success, true, true));
  if (side.role === 'source') {
    if (instruction.predicate && !NEEDS_OLD_VALUE.test(instruction.predicate)) whole = b.and(whole, ~strengthOf(['update']));
    whole = b.select(changes, whole, b.and(whole, ~strengthOf(['update', 'store', 'orderedStore'])));
  }
  noteAtomic(operation, pointer, b.or(b.select(succeeds, whole, strength(guaranteesOf(failure, true, false))), BY_UPDATE));
}

export function noteFenceOf(operation: Operation): void {
  const { b, side, context } = operation;
  if (side.policy.runsAlone) return;
  if (scopeOf(operation) > 0) synchronise(b, side);
  const strength = strengthOf(guaranteesOf(orderingsOf(operation)[0], true, true), scopeOf(operation));
  if (comparesOrderings(context)) noteFence(b, side, strength);
}

export function hasParameterWith({ functions, calls }: Survey, pattern: RegExp): boolean {
  return [...functions, ...[...calls.values()].flat()].some(({ attributes }) =>
    attributes.parameters.some((list) => list.some(({ name }) => pattern.test(name))),
  );
}

export const mayGainStores = (survey: Survey): boolean => hasParameterWith(survey, /^(writable|sret|initializes|dead_on_.*)$/);

/** Call this before the source runs. A new store is a race, unless no other thread can reach the byte. */
export function beginThreadChecks({ b, side, unit: { pair } }: Context): void {
  const { source, target } = pair;
  if (!target.writes) return;
  if (side.policy.coversAll) return compareStoresTo(b, 'arguments and globals');
  if (source.module.triple?.startsWith('wasm') || expandsAtomics(pair) || mayGainStores(source)) return;
  compareStoresTo(b, hasOwnVariables(source) ? 'arguments' : 'arguments and globals');
}

/**
 * A needless atomic access may go, while a plain one comes to its place by being narrowed, speculated or made of a copy.
 * So an atomic access has been made plain only if the target's code has a plain one more, and the source has no copy or fill.
 */
function newPlainKinds({ source, target }: Pair): bigint {
  if (source.accessesInBulk || hasParameterWith(source, /^byval$/)) return 0n;
  const instructionsOf = ({ functions }: Survey): Instruction[] =>
    [...functions].flatMap(({ blocks }) => blocks.flatMap(({ instructions }) => instructions));
  const [before, after] = [instructionsOf(source), instructionsOf(target)];
  const gained = (kind: 'load' | 'store'): bigint => {
    const isPlain = ({ opcode, ordering }: Instruction): boolean => opcode === kind && !ordering;
    return after.filter(isPlain).length > before.filter(isPlain).length ? Plain[kind] : 0n;
  };
  return gained('load') | gained('store');
}

const CHOOSES = /^(br|switch|indirectbr|select)$/;

/** Call this when the target has run. */
export function finishThreadChecks(context: Context): void {
  if (!comparesOrderings(context)) return;
  const { source } = context.unit.pair;
  // LLVM moves accesses past calls and atomics where promises allow it, and the accesses of callees are not noted.
  const isPlain = source.calls.size === 0 && !source.hasAliasMetadata && !hasParameterWith(source, /^noalias$/);
  const runsStraight = source.entry.blocks.every(({ instructions }) => !instructions.some(({ opcode }) => CHOOSES.test(opcode)));
  requireSameOrderings(context.b, context.side, {
    allAccessesAreNoted: isPlain,
    runsStraight,
    newKinds: newPlainKinds(context.unit.pair),
  });
}
