// The kinds of fault that LLVM knowingly lives with. A setting may *pardon* a class, which takes its cause out of the model.
// A pardon only ever loosens the source or tightens the target, so a fault that is left is a real one, and of another kind.

/** A fault that more than one pardon would clear is of the first class here. */
export const PARDONABLE = ['undef to poison', 'provenance', 'copy spreads poison', 'NaN bits', 'signed zero'] as const;

export type Pardon = (typeof PARDONABLE)[number];
