// How likely the MIR generator is to do each thing. They are judgements, not measurements. Even odds stand where they are used.
export const ODDS = {
  // The shape of a function.
  /** A mix has each of its theme's extra families. With few families, the opcodes of one fold meet often. */
  extraFamily: 0.3,
  /** A construct holds another. Nesting makes checking slow, and few faults need it. */
  nestedConstruct: 0.15,
  /** What a loop holds is another loop, not a branch. */
  innerLoop: 0.3,
  /** Lanes leave a loop at different times, which is what passes forget. */
  divergentLoop: 0.75,
  /** A branch is the same for all lanes. Such code has no masks to get wrong. */
  uniformBranch: 0.3,
  /** A divergent branch has an `SI_ELSE`. */
  elseArm: 0.35,
  /** An unread mask is turned into data. Otherwise it is dead, and folds of unused carries apply. */
  maskObserved: 0.6,
  /** A value that has a reader is observed too. It is rare because many folds need a single use. */
  readValueObserved: 0.04,

  // Control flow.
  /** A PHI starts from a constant, which passes fold through it. */
  constantIntoPhi: 0.4,
  /** A branch gets a compare of its own. Otherwise it reads the SCC that arithmetic left. */
  compareBeforeBranch: 0.7,

  // Operands.
  /** A reader of SCC gets a new compare. Mostly it does not, so that a fold which loses an SCC is seen. */
  compareBeforeSelect: 0.2,
  /** A constant is an immediate already. Mostly it is in a register, which leaves the pass something to fold. */
  foldedConstant: 0.25,
  /** A constant is one that the function has, since many folds look for equal ones. */
  repeatedConstant: 0.2,
  /** A 32-bit source is half of a wide value. Folds confuse the halves. */
  halfOfWide: 0.25,
  /** A vector's detour starts at a scalar, whose copy a pass may fold within the limit of the constant bus. */
  detourFromScalar: 0.4,
  /** A source is the newest unread value, so that instructions form chains. */
  newestValue: 0.7,

  // Idioms.
  /** The SDWA family gives shifts and masks, not an SDWA opcode: the pass under test is what makes those. */
  sdwaIdiom: 0.8,
  /** Any other family gives an idiom, not a single instruction. */
  idiom: 0.4,
  /** Plain logic is scalar. The vector unit has more encodings to fold into. */
  scalarLogic: 0.3,
  /** A field that was shifted up is merged with a low half, which SDWA's preserve mode replaces. */
  fieldMerged: 0.6,
  /** A 64-bit sum has a constant addend, whose halves are folded one by one. */
  constantAddend: 0.6,
  /** A mask is combined with another, not with all lanes or none. */
  secondMask: 0.7,
  /** Another access follows one of a pair, and may forbid merging them. */
  accessBetween: 0.3,

  // Constants.
  /** A float needs no literal, so that it can be folded into any source. */
  inlineFloat: 0.75,
  /** A float has its sign set, which folds trade against the neg modifier. */
  negativeFloat: 0.3,
  /** A pair is zero in its low half, which a truncation takes for zero. */
  onlyHighHalf: 0.15,
  /** A source gets a constant of its own type. The rest test how integers are read there. */
  singleForSingle: 0.9,
  /** The same for a 16-bit float. */
  halfForHalf: 0.8,
  /** The same for two packed halves. */
  pairForPacked: 0.7,

  // Mutations.
  /** A changed modifier is set. Most are clear in a seed. */
  modifierSet: 0.7,
  /** A changed immediate is next to the old one, and so just past the edge that the seed tests. */
  nearbyImmediate: 0.25,
  /** A changed opcode stays in its family, where the seed's fold is likely to apply still. */
  sameFamily: 0.7,
  /** A rerouted constant becomes an immediate, in place of taking a longer way. */
  shortcut: 0.2,
  /** A rerouted value passes through a REG_SEQUENCE, which has more folds than a copy. */
  throughSequence: 0.7,
  /** What is observed in addition is newly computed, not a value that was there. */
  newObservation: 0.7,

  // Register allocation.
  /** Registers are marked `renamable`, without which copy propagation leaves them alone. */
  renamable: 0.7,
  /** A result takes a register that a source has just left, as llc's allocator prefers. */
  reusedRegister: 0.7,
} as const;
