// A script tells the harness what to put into memory, which function to call, and what to expect. The harness fills in what
// it saw, and hands the script back. It is a list of entries of four 64-bit words, grouped into blocks that start with a header.
//
//   header:  kind | entries << 32,  function | trial << 32,  ending | time << 32,  detail of the ending
//   step:    kind | time << 32,     place,                   value,                mask
//
// Time is 0 before the function is called. It goes up by one each time that the code calls a stub, and when it returns.

export const ENTRY_BYTES = 32;
/** The harness has room for so many. */
export const MOST_ENTRIES = 1 << 21;

export const Block = {
  end: 0,
  /** The first block. Its steps are ranges to map, its detail is the time limit in microseconds, and its function is 1 under an emulator. */
  setup: 1,
  trial: 2,
  /** Its steps are ranges that must hold nothing but the filler. */
  sweep: 3,
} as const;

export const Step = {
  /** Stores the value at the place. */
  poke: 1,
  /** The value is the number of the stub that is called at this time, or `RETURN`. */
  event: 2,
  /** The word at the place must agree with the value under the mask. The harness leaves the word, and the bits that differ. */
  peek: 3,
  /** The same for a word that the source has only read. */
  peekUnchanged: 4,
  /** The same, at an offset (the low half of the place) from the pointer that lies at the high half. */
  peekThrough: 5,
  /** From the place up to the value. In a trial it is the extent of the object whose number is the mask. */
  range: 6,
  /** The stub that is called at this time does not return, and the trial is over. */
  exit: 7,
} as const;
export type Step = (typeof Step)[keyof typeof Step];

export const RETURN = 0;

/** How a block ended. */
export const Ending = {
  notRun: 0,
  agreed: 1,
  /** It ran to its end, and some peek saw another value. */
  differed: 2,
  /** Another event came than the script has. */
  diverged: 3,
  /** The detail is the position of a register that the function had to preserve. */
  clobbered: 4,
  /** The detail is the address that could not be accessed. */
  crashed: 5,
  /** The detail is the instruction. */
  illegalInstruction: 6,
  trapped: 7,
  outOfTime: 8,
  /** The detail is the number of a routine that the runtime lacks. */
  missingRoutine: 9,
  /** The harness crashed on a pointer that the code gave it. */
  lost: 10,
  /** Of a sweep. The detail is the address of a word that has changed. */
  strayed: 11,
} as const;
export type Ending = (typeof Ending)[keyof typeof Ending];
