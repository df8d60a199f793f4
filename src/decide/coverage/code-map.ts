// The blocks of the two functions that are compared, and which of them defined inputs have reached.
import type { Coverage, SideCoverage } from '../../compare/comparison.ts';
import type { CodeBlock } from '../../model/probes.ts';
import type { Side } from '../../model/setting.ts';

type Role = Side['role'];

export interface MappedBlock {
  readonly role: Role;
  readonly code: CodeBlock;
  /** Its position in the map. */
  readonly number: number;
  isReached: boolean;
  /** No defined input can reach it, so that no test is asked to. */
  isDead: boolean;
  /** How many guided trials ran it, and then found the source undefined. */
  undefinedVisits: number;
}

export class CodeMap {
  readonly blocks: MappedBlock[] = [];
  /** How many different defined inputs there were, up to `MOST_DISTINCT`. */
  distinctInputs = 0;
  /** The sides differed on some input, and whether the source's locals could lie so as to explain it is not known. */
  hasOpenDifference = false;
  readonly #known = { source: new Map<object, MappedBlock>(), target: new Map<object, MappedBlock>() };
  #changed: Set<MappedBlock> | undefined;

  /** A block may be lowered many times, and for several programs. */
  add(role: Role, code: CodeBlock): MappedBlock {
    let block = this.#known[role].get(code.identity);
    if (!block) {
      block = { role, code, number: this.blocks.length, isReached: false, isDead: code.isDeadEnd, undefinedVisits: 0 };
      this.#known[role].set(code.identity, block);
      this.blocks.push(block);
    }
    return block;
  }

  /** Those that a defined input may yet reach. */
  get unreached(): MappedBlock[] {
    return this.blocks.filter(({ isReached, isDead }) => !isReached && !isDead);
  }

  get instructions(): number {
    return instructionsIn(this.blocks);
  }

  /** Whether the block has an instruction of which the other side has fewer. Ask only when all blocks have been added. */
  isChanged(block: MappedBlock): boolean {
    this.#changed ??= changedBlocks(this.blocks);
    return this.#changed.has(block);
  }

  #coverageOf(role: Role): SideCoverage {
    const own = this.blocks.filter((block) => block.role === role);
    const [reached, unreached] = [own.filter(({ isReached }) => isReached), own.filter(({ isReached }) => !isReached)];
    return {
      instructions: { reached: instructionsIn(reached), unreached: instructionsIn(unreached) },
      blocks: { reached: labelsOf(reached), unreached: labelsOf(unreached) },
    };
  }

  get coverage(): Coverage {
    return { source: this.#coverageOf('source'), target: this.#coverageOf('target'), distinctInputs: this.distinctInputs };
  }
}

export function instructionsIn(blocks: readonly MappedBlock[]): number {
  return blocks.reduce((sum, { code }) => sum + code.instructions, 0);
}

function labelsOf(blocks: readonly MappedBlock[]): string[] {
  return blocks.filter(({ code }) => !code.followsCall).map(({ code }) => code.label);
}

function changedBlocks(blocks: readonly MappedBlock[]): Set<MappedBlock> {
  const fingerprints = blocks.map(({ code }) => code.fingerprints());
  const direction = ({ role }: MappedBlock): number => (role === 'source' ? 1 : -1);
  const surplus = new Map<string, number>();
  for (const block of blocks)
    for (const text of fingerprints[block.number]) surplus.set(text, (surplus.get(text) ?? 0) + direction(block));
  return new Set(blocks.filter((block) => fingerprints[block.number].some((text) => direction(block) * surplus.get(text)! > 0)));
}
