// Shell completion: yargs knows the commands and the options, and this adds their values.

type Done = (completions: string[]) => void;
type Defaults = (receive: (error: Error | null, completions: string[] | undefined) => void) => void;

const VALUES: Partial<Record<string, () => Promise<readonly { name: string }[]>>> = {
  '--pass': async () => (await import('../passes/reference/index.ts')).REFERENCE_PASSES,
  '--mcpu': async () => (await import('../amdgpu/gpus.ts')).GPUS,
};

/** When nothing is offered, the shell completes a file's name. */
export function completer(words: readonly string[]) {
  return (current: string, _given: unknown, defaults: Defaults, done: Done): void => {
    const values = words.at(-2)?.startsWith('--') && VALUES[words.at(-2)!];
    // The first two words are the flag that asks for completions, and the program.
    const wantsName = current.startsWith('-') || words.length <= 3;
    if (values) void values().then((found) => done(found.map(({ name }) => name)));
    else if (wantsName) defaults((_error, completions) => done(completions ?? []));
    else done([]);
  };
}
