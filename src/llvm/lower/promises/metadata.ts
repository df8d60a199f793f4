// The alias metadata of one side. An instruction's claims are in force while it runs, so a call's cover all that its callee does.
import { type Builder, globalVariable } from '../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Table, Value } from '../../../core/language/program.ts';
import { type Claim, claimCount, ClaimKind, INSIDE, makeClaim, OUTSIDE } from '../../../model/memory/claims.ts';
import { nextSerial } from '../../../model/memory/loans.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { claimRange } from '../../../model/memory/watch.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { sideRoutine } from '../../../model/setting.ts';
import { digest } from '../../../model/values/choice.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { input, rare } from '../../../model/values/inputs.ts';
import type { BasicBlock, Instruction, Metadata } from '../../ir.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { ScopedClaims } from './scoped-claims.ts';
import { taggedFields, type TypedClaim, TypedClaims } from './typed-claims.ts';

/** Without one of these, no scope and no parallel loop has an access. */
const SCOPED = ['alias.scope', 'llvm.access.group', 'llvm.mem.parallel_loop_access'];
const INVARIANT = ClaimKind.invariant | ClaimKind.typed;
/** Memory that never changes, and memory that does not for a while. The groups of scopes and loops come after them. */
const [CONSTANT_GROUP, FROZEN_GROUP] = [1, 2];

/** Types are on nearly every access, so a search of a program with loops follows them in some trials only. */
const followsTypes = globalVariable(1);

/** Tells the calls of a sequence apart, since each numbers its types and names its pointers in its own way. */
const currentRun = globalVariable(64);

function inThisRun(b: Builder, { group, own, others }: TypedClaim): Claim {
  return { group: b.add(b.get(currentRun), group), kind: ClaimKind.typed, own, others };
}

/** It is a routine because nearly every access of a real program has such a claim. */
const claimType = sideRoutine({ name: 'claimType', parameters: [64, 64, 64] }, (b, side, group, own, others) => {
  b.when(b.get(followsTypes), () => makeClaim(b, side, inThisRun(b, { group, own, others })));
});

const GROUP_VALUES: Table = { name: 'values of invariant groups', fields: 2 };

export class AliasMetadata {
  readonly #typed: TypedClaims;
  readonly #scoped = new WeakMap<Context, ScopedClaims>();
  #lastGroup = FROZEN_GROUP;

  /** Call this before the side runs. */
  constructor({ b, side, module, unit: { survey, pair } }: Context) {
    const annotated = [...survey.functions].flatMap(({ blocks }) =>
      blocks.flatMap(({ instructions }) => instructions.filter(({ metadata }) => metadata)),
    );
    this.#typed = new TypedClaims(module, annotated, side.policy.isForgiven && side.policy.scrutinises);
    b.set(currentRun, b.shl(nextSerial(b), 24));
    const samples = side.policy.samples && pair.source.loops;
    b.set(followsTypes, samples ? input(b, side.setting, 'follows types', 1, rare(4), constant(64, 0)) : TRUE);
    if (annotated.some((instruction) => this.readsConstant(instruction)))
      makeClaim(b, side, { group: CONSTANT_GROUP, kind: INVARIANT, own: INSIDE, others: OUTSIDE });
    if (survey.freezesMemory) makeClaim(b, side, { group: FROZEN_GROUP, kind: INVARIANT, others: OUTSIDE });
  }

  enterFunction(context: Context): void {
    if (!SCOPED.some((kind) => context.unit.survey.metadataKinds.has(kind))) return;
    this.#scoped.set(context, new ScopedClaims(context, () => ++this.#lastGroup));
  }

  enterBlock(context: Context, block: BasicBlock): void {
    this.#scoped.get(context)?.enterBlock(block);
  }

  declareScope(context: Context, list: Metadata): void {
    this.#scoped.get(context)?.declare(list);
  }

  readsConstant({ metadata }: Instruction): boolean {
    return metadata !== undefined && (metadata.has('invariant.load') || this.#typed.isConstant(metadata.get('tbaa')));
  }

  /** Returns what ends them. */
  beginClaims({ b, side, context, instruction }: Operation): (() => void) | undefined {
    if (!instruction.metadata) return undefined;
    const typed = this.#typed.claimsOf(instruction.metadata.get('tbaa'));
    const claims = this.#scoped.get(context)?.claimsOf(instruction) ?? [];
    if (this.readsConstant(instruction)) claims.push({ group: CONSTANT_GROUP, kind: INVARIANT, own: OUTSIDE, others: INSIDE });
    if (typed.length + claims.length === 0) return undefined;
    const before = b.get(claimCount);
    for (const claim of claims) makeClaim(b, side, claim);
    for (const { group, own, others } of typed) b.call(claimType(side), group, own, others);
    return () => b.set(claimCount, before);
  }

  /** The fields of `!tbaa.struct`, for a copy that has been made. */
  claimFields({ b, side, context, instruction }: Operation, to: FlatPointer, from: FlatPointer, length: Value): void {
    for (const { offset, size, tag } of taggedFields(context.module, instruction)) {
      const claims = this.#typed.claimsOf(tag).map((claim) => inThisRun(b, claim));
      if (claims.length === 0) continue;
      b.when(b.and(b.get(followsTypes), b.ugt(length, offset)), () => {
        const covered = b.umin(b.sub(length, offset), size);
        for (const pointer of [from, to])
          claimRange(b, side, claims, { ...pointer, address: b.add(pointer.address, offset) }, covered, pointer === to);
      });
    }
  }

  /** For `llvm.invariant.start` and `end`. */
  freeze({ b, side }: Context, pointer: FlatPointer, size: Value, starts: boolean): void {
    const claim: Claim = starts
      ? { group: FROZEN_GROUP, kind: INVARIANT, own: OUTSIDE }
      : { group: FROZEN_GROUP, kind: ClaimKind.plain, instance: b.not(nextSerial(b)), own: INSIDE };
    claimRange(b, side, [claim], pointer, size, false);
  }

  /**
   * `!invariant.group`: one pointer operand always has one value behind it. A pass may find two operands to be the same, so
   * that is taken of any two with one address when the source is forgiven. Otherwise it must be computed once, by the entry.
   */
  checkGroup({ b, side, context: { fn, unit }, instruction }: Operation, pointer: FlatPointer, [value]: Lanes): void {
    if (!value || !instruction.metadata?.has('invariant.group')) return;
    const operand = instruction.operands[instruction.operands.length - 1];
    const name = operand.kind === 'local' || operand.kind === 'global' ? operand.name : undefined;
    const isComputedOnce = [...fn.parameters, ...fn.blocks[0].instructions].some((definition) => definition.name === name);
    const anyOperand = side.policy.isForgiven && side.policy.scrutinises;
    if (!anyOperand && (name === undefined || fn !== unit.survey.entry || !(operand.kind === 'global' || isComputedOnce))) return;
    const identity = anyOperand ? '' : `${operand.kind} ${name}`;
    const key = digest(b, `${side.role} ${identity} ${value.bits.width}`, [pointer.address, b.get(currentRun)]);
    const bits = digest(b, '', [value.bits]);
    b.when(b.not(isUndefOrPoison(b, value)), () => {
      const differs = b.and(b.ne(b.read(GROUP_VALUES, key, 0), 0), b.ne(b.read(GROUP_VALUES, key, 1), bits));
      undefinedIf(b, side, differs, 'changes the value of an invariant group');
      b.write(GROUP_VALUES, key, 0, 1);
      b.write(GROUP_VALUES, key, 1, bits);
    });
  }
}
