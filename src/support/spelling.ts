import { distance as editDistance } from 'fastest-levenshtein';

const LONGEST_NAME = 100;

/** A sentence to append to a message, with its leading space, or nothing if no name is close. */
export function didYouMean(word: string, names: Iterable<string>): string {
  if (word.length > LONGEST_NAME) return '';
  const allowed = Math.max(2, word.length / 3);
  const ranked = [...new Set(names)]
    .filter((name) => name.length <= LONGEST_NAME)
    .map((name) => {
      const distance = editDistance(word.toLowerCase(), name.toLowerCase());
      return { name, distance: word.length > 2 && name.includes(word) ? Math.min(distance, allowed) : distance };
    })
    .filter(({ distance }) => distance <= allowed)
    .sort((a, b) => a.distance - b.distance);
  const best = ranked
    .filter(({ distance }) => distance === ranked[0].distance)
    .slice(0, 4)
    .map(({ name }) => name);
  return best.length === 0 ? '' : ` Did you mean ${best.join(' or ')}?`;
}
