// Whole functions out of the parts of a test that a patch shows.
import type { Language } from '../../compare/program.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { declaration, withFunctions } from '../../llvm/module.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import type { PatchLine } from './patch.ts';

export interface Fragment {
  readonly name: string;
  readonly text: string;
  readonly touched: boolean;
}

const GLOBAL_NAME = /@([\w.$-]+|"[^"]*")/g;

const BOUNDS = {
  llvm: { opens: /^\s*define\s[^@]*@"?((?<=")[^"]*|[\w.$-]+)/, closes: /^\s*\}\s*(?:;.*)?$/ },
  mir: { opens: /^name:\s*['"]?([^\s'"]+)/, closes: /^(?:\.\.\.|---)\s*$/ },
};

/** The functions that begin and end within the lines. */
export function functionsIn(lines: readonly PatchLine[], language: Language): Fragment[] {
  const { opens, closes } = BOUNDS[language];
  const fragments: Fragment[] = [];
  let open: { name: string; lines: PatchLine[] } | undefined;
  const close = ({ name, lines: taken }: NonNullable<typeof open>): void => {
    fragments.push({ name, text: taken.map(({ text }) => `${text}\n`).join(''), touched: taken.some(({ touched }) => touched) });
    open = undefined;
  };
  for (const line of lines) {
    const name = opens.exec(line.text)?.[1];
    if (name !== undefined) open = { name, lines: [] };
    if (!open) continue;
    const isLast = closes.test(line.text);
    if (!isLast || language === 'llvm') open.lines.push(line);
    if (isLast) close(open);
  }
  // The last document of a file needs no end marker.
  if (open && language === 'mir' && lines.at(-1)!.touched) close(open);
  return fragments;
}

/** What stands outside functions in IR. */
export function topLevelOf(lines: readonly PatchLine[]): string {
  return lines
    .filter(({ text }) => /^(?:declare\s|target\s|attributes\s|[@!$]\S+\s*=|%\S+\s*=\s*type\s)/.test(text))
    .map(({ text }) => `${text}\n`)
    .join('');
}

function withCalledTypes(module: LlvmModule, placeholders: ReadonlySet<string>): LlvmModule {
  const calls = [...module.functions.values()].flatMap(({ blocks }) => blocks).flatMap(({ instructions }) => instructions);
  return withFunctions(
    module,
    ...calls.flatMap(({ call }) =>
      call?.callee.kind === 'global' && placeholders.has(call.callee.name) ? declaration(call.callee.name, call.type) : [],
    ),
  );
}

/** A module for one function of IR. What it names but the patch does not show is declared. */
export function completed(fragment: Fragment, topLevel: string, file: string): string {
  const code = fragment.text.replace(/;.*/g, '');
  const declared = new Set(Array.from(topLevel.matchAll(/^(?:declare[^@\n]*)?@([\w.$-]+|"[^"]*")/gm), ([, name]) => name));
  const missing = new Set(
    Array.from(code.matchAll(GLOBAL_NAME), ([, name]) => name)
      .slice(1)
      .filter((name) => !declared.has(name) && !name.startsWith('llvm.') && name.replaceAll('"', '') !== fragment.name),
  );
  const called = [...missing].filter((name) => code.includes(`@${name}(`));
  const declarations = [...missing].map((name) =>
    called.includes(name) ? `declare void @${name}()\n` : `@${name} = external global [0 x i8]\n`,
  );
  const module = parseModule(topLevel + declarations.join('') + fragment.text, file);
  return printModule(withCalledTypes(module, new Set(called.map((name) => name.replaceAll('"', '')))));
}
