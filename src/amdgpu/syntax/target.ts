// Where MIR gets its GPU, triple and features from.
import { findAttribute, type LlvmModule } from '../../llvm/ir.ts';
import type { MirTarget } from '../mir.ts';
import { gpuOfTriple } from '../../llvm/triple.ts';

/** What llc's options say about the target. Both `-mcpu=gfx900` and `--mcpu gfx900` count, and the last of several. */
export function targetOfOptions(words: readonly string[]): MirTarget {
  const valuesOf = (option: string): string[] =>
    words.flatMap((word, index) => {
      const [, name, value] = /^--?([\w-]+)(?:=(.*))?$/.exec(word) ?? [];
      return name === option ? (value ?? words[index + 1] ?? []) : [];
    });
  const features = valuesOf('mattr')
    .flatMap((list) => list.split(','))
    .filter((feature) => feature !== '');
  const triple = valuesOf('mtriple').at(-1) ?? valuesOf('march').at(-1);
  return definedOnly({
    gpu: valuesOf('mcpu').at(-1) ?? gpuOfTriple(triple),
    triple,
    features: features.length > 0 ? features : undefined,
  });
}

export function optionsOfTarget({ gpu, triple, features = [] }: MirTarget): string[] {
  const values = { mtriple: triple, mcpu: gpu, mattr: features.join(',') };
  return Object.entries(values)
    .filter(([, value]) => value)
    .map(([option, value]) => `-${option}=${value}`);
}

/** From the `# Target:` line that `printMir` writes, or else from the first `RUN:` line, preferring one that names a GPU. */
export function targetOfComments(lines: readonly string[]): MirTarget {
  const commands = lines
    .filter((line) => /^\s*[#;]\s*Target:|RUN:/.test(line))
    .map((line) => line.replace(/^.*?(?:RUN|Target):/, '').trim())
    .join('\n')
    .replaceAll('\\\n', ' ')
    .split('\n');
  const targets = commands.map((command) => targetOfOptions(command.replace(/["']/g, '').split(/\s+/)));
  return targets.find(({ gpu }) => gpu) ?? targets[0] ?? {};
}

/** From the attributes of the named function, or else of the first that has any. */
export function targetOfIr(ir: LlvmModule | undefined, name?: string): MirTarget {
  const functions = name === undefined ? [...(ir?.functions.values() ?? [])] : [ir?.functions.get(name)];
  const valueOf = (attribute: string): string | undefined =>
    functions.map((fn) => findAttribute(fn?.attributes.function, attribute)?.argument).find((value) => value);
  // Features belong to one function, so those of the first say nothing about the module.
  const features = name === undefined ? undefined : valueOf('"target-features"')?.split(',');
  return definedOnly({ gpu: valueOf('"target-cpu"') ?? gpuOfTriple(ir?.triple), triple: ir?.triple, features });
}

export function definedOnly({ gpu, triple, features, llvmVersion }: MirTarget): MirTarget {
  return Object.fromEntries(Object.entries({ gpu, triple, features, llvmVersion }).filter(([, value]) => value !== undefined));
}
