/** Insertions, deletions, substitutions and swaps of neighbours. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, column) => column)];
  for (let i = 1; i <= a.length; i++) {
    const row = (rows[i] = [i]);
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(row[j - 1] + 1, rows[i - 1][j] + 1, rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
  }
  return rows[a.length][b.length];
}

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
