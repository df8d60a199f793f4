// `!tbaa`, scoped `!noalias` and `!invariant.load` say that certain accesses never touch the same bytes. An input on which
// the source breaks such a claim is thrown out when it is confirmed. Seeing too many claims is safe; seeing too few is not.
import { constant } from '../../../core/language/constant.ts';
import type { Table, Value } from '../../../core/language/program.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { undefinedIf } from '../../../model/outcomes.ts';
import { sideRoutine } from '../../../model/setting.ts';
import type { Instruction, LlvmModule, Metadata } from '../../ir.ts';
import { elementsOf } from '../../metadata.ts';
import type { Operation } from '../instructions/operation.ts';

export const ALIAS_METADATA = ['tbaa', 'alias.scope', 'noalias', 'invariant.load', 'invariant.group'];

const nameOf = (node: Metadata | undefined): string => (node?.kind === 'reference' ? node.name : '');

interface Claim {
  readonly tag: string;
  /** The accessed type and its ancestors. */
  readonly types: readonly string[];
  readonly isField: boolean;
  readonly scopes: readonly string[];
  readonly apartFrom: readonly string[];
  readonly invariant: boolean;
}

function claimOf(module: LlvmModule, { metadata }: Instruction): Claim {
  const [base, accessed, , immutable] = elementsOf(module, metadata?.get('tbaa'));
  const types: string[] = [];
  for (let type = accessed; type?.kind === 'reference' && !types.includes(type.name); type = elementsOf(module, type)[1])
    types.push(type.name);
  const names = (kind: string): string[] => elementsOf(module, metadata?.get(kind)).map(nameOf);
  return {
    tag: nameOf(metadata?.get('tbaa')),
    types,
    isField: nameOf(base) !== nameOf(accessed),
    scopes: names('alias.scope'),
    apartFrom: names('noalias'),
    invariant:
      (immutable?.kind === 'value' && immutable.value.kind === 'int' && immutable.value.bits === 1n) ||
      metadata?.has('invariant.load') === true ||
      metadata?.has('invariant.group') === true,
  };
}

function conflict(x: Claim, y: Claim): boolean {
  const typed = x.types.length > 0 && y.types.length > 0 && x.tag !== y.tag;
  const related = x.types.includes(y.types[0]) || y.types.includes(x.types[0]);
  const scoped = x.apartFrom.some((scope) => y.scopes.includes(scope)) || y.apartFrom.some((scope) => x.scopes.includes(scope));
  return x.invariant || y.invariant || scoped || (typed && (!related || (x.isField && y.isField)));
}

/** Claims beyond the 63rd share a bit, and conflict if any of them does. */
export class AliasClaims {
  readonly #module: LlvmModule;
  readonly #claims = new Map<string, { claim: Claim; bit: bigint }>();

  constructor(module: LlvmModule, accesses: readonly Instruction[]) {
    this.#module = module;
    for (const access of accesses) this.#find(access);
  }

  #find(access: Instruction): { claim: Claim; bit: bigint } {
    const claim = claimOf(this.#module, access);
    const key = JSON.stringify(claim);
    if (!this.#claims.has(key)) this.#claims.set(key, { claim, bit: 1n << BigInt(Math.min(this.#claims.size, 63)) });
    return this.#claims.get(key)!;
  }

  /** The access's own bit, and the bits of those that it may not meet. */
  bitsOf(access: Instruction): [bigint, bigint] {
    const { claim, bit } = this.#find(access);
    return [
      bit,
      [...this.#claims.values()].reduce((bits, other) => (conflict(claim, other.claim) ? bits | other.bit : bits), 0n),
    ];
  }
}

const TOUCHED: Table = { name: 'claims on each byte', fields: 2 };
const LONGEST_CHECKED = 256;

const check = sideRoutine(
  { name: 'checkAliasClaims', parameters: [64, 64, 64, 64, 1] },
  (b, side, address, size, own, others, writes) => {
    b.forRange(0, b.umin(size, LONGEST_CHECKED), (offset) => {
      const byte = b.add(address, offset);
      const [read, written] = [b.read(TOUCHED, byte, 0), b.read(TOUCHED, byte, 1)];
      const met = b.or(written, b.select(writes, read, 0));
      undefinedIf(b, side, b.ne(b.and(met, others), 0), 'accesses memory that its metadata says it cannot');
      b.write(TOUCHED, byte, 0, b.or(read, own));
      b.write(TOUCHED, byte, 1, b.or(written, b.select(writes, own, 0)));
    });
  },
);

export function checkAliasClaims(
  { b, side, context, instruction }: Operation,
  pointer: FlatPointer,
  size: Value,
  writes: boolean,
): void {
  const claims = side.role === 'source' && side.policy.scrutinises ? context.unit.survey.aliasClaims : undefined;
  if (claims) b.call(check(side), pointer.address, size, ...claims.bitsOf(instruction), constant(1, writes ? 1 : 0));
}
