// What the parser refuses. docs/limits.md lists these.
export const MAX_FILE_BYTES = 128 * 2 ** 20;
export const MAX_INTEGER_WIDTH = 65_536;
export const MAX_VECTOR_LENGTH = 65_536;
/** Of types, constants and metadata. */
export const MAX_NESTING = 256;
/** Of the text of a named type that is not a struct. Each use stands for all of that text. */
export const MAX_TYPE_ALIAS_LENGTH = 1024;
export const MAX_ADDRESS_SPACE = 2 ** 24 - 1;
export const MAX_ALIGNMENT = 2 ** 32;
