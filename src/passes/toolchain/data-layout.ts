// `-data-layout=` replaces a module's own layout before any pass runs, so the source must be read with it too.

const OWN_LAYOUT = /^[ \t]*target\s+datalayout\s*=\s*"[^"\n]*"/gm;

/** The last one counts. */
export function layoutOption(toolOptions: readonly string[] = []): string | undefined {
  const given = toolOptions.flatMap((option, index) => {
    if (/^--?data-layout$/.test(option)) return toolOptions[index + 1] ?? [];
    return /^--?data-layout=(.*)/.exec(option)?.[1] ?? [];
  });
  // An empty one leaves the module's own.
  return given.at(-1) || undefined;
}

/** The text as the tool reads it under these options. Its lines keep their numbers. */
export function underLayoutOption(text: string, toolOptions?: readonly string[]): string {
  const layout = layoutOption(toolOptions);
  return layout === undefined ? text : text.replace(OWN_LAYOUT, () => `target datalayout = "${layout}"`);
}
