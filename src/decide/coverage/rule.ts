// How much of two functions must have run before they are called `tested`.
import type { Result } from '../../compare/comparison.ts';
import { type CodeMap, instructionsIn, type MappedBlock } from './code-map.ts';

/** Of the instructions in the blocks that differ between the sides. */
const LEAST_SHARE_OF_CHANGED = 0.9;
/** Of all instructions. */
const LEAST_SHARE_OF_ALL = 0.5;
/** Where some inputs could not be decided. */
const LEAST_DISTINCT = 2;
const MOST_NAMED = 6;
/** In a larger function, a block may be undefined on every trial only because the inputs lack the right shape. */
const UNDEFINED_BLOCK = { leastVisits: 100, mostInstructions: 60 };

function named(blocks: readonly MappedBlock[]): string {
  const onSide = (role: MappedBlock['role']): string[] => {
    const firstParts = new Map<string, string>();
    for (const { code } of blocks.filter((block) => block.role === role).reverse())
      firstParts.set(code.label, code.followsCall ? `the end of ${code.label}` : code.label);
    const labels = [...firstParts.values()].reverse();
    const more = labels.length > MOST_NAMED ? ` and ${labels.length - MOST_NAMED} more` : '';
    return labels.length > 0 ? [`${labels.slice(0, MOST_NAMED).join(', ')}${more} of the ${role}`] : [];
  };
  return [...onSide('source'), ...onSide('target')].join(', or ');
}

/**
 * A pass may delete code that is undefined whenever it runs, and no defined input can reach that. It has been looked at if
 * many trials ran it, and all of the target was reached.
 */
function missingIn(map: CodeMap): MappedBlock[] {
  const { unreached } = map;
  const isTelling = map.instructions <= UNDEFINED_BLOCK.mostInstructions && unreached.every(({ role }) => role === 'source');
  return isTelling ? unreached.filter(({ undefinedVisits }) => undefinedVisits < UNDEFINED_BLOCK.leastVisits) : unreached;
}

/** Why the tests fall short of `tested`, if they do. */
export function shortfallOf(map: CodeMap, { undecided }: Pick<Result, 'undecided'>): string | undefined {
  const unreached = missingIn(map);
  if (unreached.length > 0) {
    const live = map.blocks.filter(({ isDead }) => !isDead);
    const changed = (blocks: readonly MappedBlock[]): MappedBlock[] => blocks.filter((block) => map.isChanged(block));
    if (instructionsIn(changed(unreached)) > (1 - LEAST_SHARE_OF_CHANGED) * instructionsIn(changed(live)))
      return `no defined input reached ${named(changed(unreached))}, where the two differ`;
    if (instructionsIn(unreached) > (1 - LEAST_SHARE_OF_ALL) * instructionsIn(live))
      return `no defined input reached ${named(unreached)}`;
  }
  if (map.hasOpenDifference) return 'the two differ on some input, unless the addresses of locals explain it';
  return undecided > 0 && map.distinctInputs < LEAST_DISTINCT ? 'only one input could be decided' : undefined;
}

/** The same where the target is real code, of which nothing is known. No solver tells which blocks are dead. */
export function shortfallOfSource({ unreached, blocks }: CodeMap): string | undefined {
  const live = blocks.filter(({ isDead }) => !isDead);
  const isEnough = instructionsIn(unreached) <= (1 - LEAST_SHARE_OF_ALL) * instructionsIn(live);
  return isEnough ? undefined : `no defined input reached ${named(unreached)}`;
}
