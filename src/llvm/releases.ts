// The releases of LLVM at which its text changed in more than one place.

/** The first with the `f0x` family of literals, byte types, `denormal_fpenv` and triples that name a GPU. */
export const NEW_SYNTAX_SINCE = 23;

export const NONNULL_CAST_SINCE = 24;
