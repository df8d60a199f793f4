export interface Position {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** Bad input or usage. The message is all that the user sees. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly problem: string;
  readonly position: Position | undefined;

  constructor(problem: string, position?: Position) {
    const place = position && [position.file, position.line, position.column].filter((part) => part !== undefined).join(':');
    super(place ? `${place}: ${problem}` : problem);
    this.problem = problem;
    this.position = position;
  }
}

/** This machine lacks a program or a library that it takes to run code. */
export class MissingTool extends InputError {}

/** Valid input that is not modelled. The message names the feature, and the verdict is `unsupported`. */
export class Unsupported extends Error {
  override readonly name = 'Unsupported';
}
