/** How the first access reads a word, so that a search can fill it with values of that sort. */
export const Hint = { none: 0, i8: 1, i16: 2, i32: 3, i64: 4, half: 5, float: 6, double: 7, pointer32: 8, pointer64: 9 } as const;
export type Hint = (typeof Hint)[keyof typeof Hint];
