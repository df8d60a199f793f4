// Many programs as one input of `opt`, and its output as an outcome for each.
import { keepDebugText } from '../../compare/program.ts';
import { computeInTime } from '../../support/deadline.ts';
import { type MergedModule, sameModule, withFunctions } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import type { PassOutcome } from '../pass.ts';

const UNCHANGED: PassOutcome = { kind: 'unchanged' };
/** `mergeModules` begins each name with the position of its member. */
const DEFINITION = /^define [^@\n]*@"?m(\d+)\$.*\n(?:[^}\n].*\n|\n)*\}\n/gm;
const MEMBER = /\bm(\d+)\$/g;
const MEMBER_ATTRIBUTE = '"refute-member"';

/** Without a layout in its output, `opt` used the default one, whatever the triple. */
export function readOutput(text: string): LlvmModule {
  const module = computeInTime(() => parseModule(text, '<output of opt>', { isValid: true }));
  return module.dataLayout === undefined && module.triple !== undefined
    ? { ...module, dataLayout: 'e' }
    : keepDebugText(module, text);
}

export function outcomeOf(before: LlvmModule, after: LlvmModule): PassOutcome {
  return computeInTime(() => sameModule(before, after)) ? UNCHANGED : { kind: 'changed', after };
}

/** `-mcpu` and `-mattr` become attributes of every function, which is not the pass's doing. */
export function withoutTargetAttributes(output: string, input: string): string {
  return ['cpu', 'features'].reduce(
    (text, name) =>
      input.includes(`"target-${name}"`) ? text : text.replace(new RegExp(` "target-${name}"="[^"\\n]*"`, 'g'), ''),
    output,
  );
}

/** Makes a function's text independent of who printed it. */
function normaliserFor(text: string): (definition: string) => string {
  const groups = new Map(
    Array.from(text.matchAll(/^attributes (#\d+) = \{(.*) \}$/gm), ([, name, attributes]) => [name, attributes]),
  );
  return (definition) => definition.replace(/ +; .*$| (#\d+)\b|"/gm, (_, group) => groups.get(group) ?? '');
}

/** Whether the text of its one function says all about it. */
function isSimple({ functions, globals, aliases, metadata }: LlvmModule): boolean {
  let definitions = 0;
  for (const fn of functions.values()) definitions += Math.min(fn.blocks.length, 1);
  return definitions === 1 && globals.size + aliases.size + metadata.size === 0;
}

/** `mergefunc` joins only functions with equal attributes, so one that names the member keeps members apart. */
function withMemberAttributes({ module, memberOf }: MergedModule): LlvmModule {
  const marked = [...module.functions.values()]
    .filter(({ blocks }) => blocks.length > 0)
    .map((fn) => {
      const mark = { name: MEMBER_ATTRIBUTE, argument: String(memberOf(fn.name)) };
      return { ...fn, attributes: { ...fn.attributes, function: [...fn.attributes.function, mark] } };
    });
  return withFunctions(module, ...marked);
}

const withoutMemberAttributes = (text: string): string => text.replace(new RegExp(` ${MEMBER_ATTRIBUTE}="\\d+"`, 'g'), '');

export class OptBatch {
  readonly text: string;
  readonly #modules: readonly LlvmModule[];
  readonly #merged: MergedModule;

  constructor(modules: readonly LlvmModule[], merged: MergedModule, mergesFunctions = false) {
    this.#modules = modules;
    this.#merged = merged;
    this.text = printModule(mergesFunctions ? withMemberAttributes(merged) : merged.module);
  }

  /** Most functions come back as they went, and those are not parsed. */
  outcomes(output: string): PassOutcome[] {
    const [normalBefore, normalAfter] = [this.text, output].map(normaliserFor);
    const before: string[] = [];
    for (const [definition, member] of this.text.matchAll(DEFINITION)) before[Number(member)] = definition;
    const unchanged = new Set<number>();
    const rest = output.replace(DEFINITION, (definition, digits) => {
      const member = Number(digits);
      if (!isSimple(this.#modules[member]) || normalAfter(definition) !== normalBefore(before[member])) return definition;
      unchanged.add(member);
      return '';
    });
    if (unchanged.size === this.#modules.length) return this.#modules.map(() => UNCHANGED);
    const parts = this.#merged.split(readOutput(withoutMemberAttributes(rest)));
    return this.#modules.map((module, member) => (unchanged.has(member) ? UNCHANGED : outcomeOf(module, parts[member])));
  }

  /** Whether the pass made a member use what belongs to another, as `constmerge` does. Alone, it would fare otherwise. */
  isEntangled(outcome: PassOutcome): boolean {
    if (outcome.kind !== 'changed' || outcome.after.language !== 'llvm') return false;
    const { functions, globals, aliases } = outcome.after;
    return [...functions.keys(), ...globals.keys(), ...aliases.keys()].some((name) => this.#merged.memberOf(name) !== undefined);
  }

  /** The member that a message of `opt` points at, by a line number or as the last that it names. */
  suspectIn(log: string): number | undefined {
    const line = /<stdin>:(\d+):\d+: error/.exec(log)?.[1];
    const evidence = line === undefined ? log : this.text.split('\n', Number(line)).join('\n');
    const member = [...evidence.matchAll(MEMBER)].at(-1)?.[1];
    return member === undefined ? undefined : Number(member);
  }
}
