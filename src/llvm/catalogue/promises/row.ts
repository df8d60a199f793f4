// A promise is whatever IR says beside its instructions and types: an attribute, a kind of metadata, a linkage and so on.

/**
 * Where a promise stands.
 *
 * - `value`: an attribute of a parameter, an argument or a result.
 * - `function`: an attribute of a function or a call. A string attribute keeps its quotes.
 * - `metadata`: an attachment of an instruction or a global, without the `!`.
 * - `loop`: a property in `!llvm.loop`.
 * - `bundle`: the tag of an operand bundle.
 * - `marker`: `tail` and its kin, `inrange`, and `inalloca` or `swifterror` on an `alloca`.
 * - `convention`, `linkage`: of a function, a call or a global.
 * - `global`: the keyword of any other property of a function or a global, such as `thread_local` or `section`.
 */
export type PromiseKind = 'value' | 'function' | 'metadata' | 'loop' | 'bundle' | 'marker' | 'convention' | 'linkage' | 'global';

/**
 * When a promise rules out a proof.
 *
 * - `if added`: the target has it, and the source does not have the same in the same place.
 * - `if changed`: that, or the reverse.
 * - `in the target`, `anywhere`: whatever the other side has.
 */
export type ProofStop = 'if added' | 'if changed' | 'in the target' | 'anywhere';

/** What the side that makes a promise does. */
export interface Conduct {
  /** It calls something other than a computed intrinsic, or has other events. */
  readonly calls: boolean;
  readonly loops: boolean;
  readonly reads: boolean;
  readonly writes: boolean;
  /** It compares pointers, turns one into an integer or stores one. */
  readonly revealsAddresses: boolean;
}

export interface ProofLimit {
  readonly stopsProof?: ProofStop;
  /** Whether the promise holds, or is checked in full, on a side that behaves so. Then it stops no proof, except on a callee's value or a result. */
  readonly unless?: (conduct: Conduct) => boolean;
}

export interface PromiseRow extends ProofLimit {
  readonly meaning: 'rule' | 'none' | 'not modelled';
  /** What the rule is, or why there is none. */
  readonly note: string;
}

/** A key is one name, or several with spaces between them. A name that ends in `*` stands for all that begin so. */
export type PromiseTable = Partial<Record<PromiseKind, Readonly<Record<string, PromiseRow>>>>;

/**
 * It is assumed of the source and enforced on the target, and the corpus has a case for each of the two uses. Give a limit
 * if a proof does not follow the rule in full.
 */
export function rule(note: string, limit: ProofLimit = {}): PromiseRow {
  return { meaning: 'rule', note, ...limit };
}

/** It changes no behaviour that is compared. */
export function noMeaning(note: string): PromiseRow {
  return { meaning: 'none', note };
}

export function notModelled(note: string, limit: ProofLimit = {}): PromiseRow {
  return { meaning: 'not modelled', note, stopsProof: 'anywhere', ...limit };
}
