// The releases of LLVM at which its text changed in more than one place.

/** The first with the `f0x` family of literals, byte types, `denormal_fpenv` and triples that name a GPU. */
export const NEW_SYNTAX_SINCE = 23;

/** The first with `addrspacecast nonnull`, and with alias domains that say whether their scopes are disjoint. */
export const LATEST_SYNTAX_SINCE = 24;
