// V8 keeps a part of a string as a view of the whole. A table that lasts must copy a name that it takes from parsed text,
// or it would keep every output of a tool in which a new name appeared.

export const detached = (text: string): string => structuredClone(text);

/** Computes once for each text, and keeps the results for good. */
export function memoByText<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  return (given) => {
    const known = results.get(given);
    if (known !== undefined || results.has(given)) return known as Result;
    const text = detached(given);
    const result = compute(text);
    results.set(text, result);
    return result;
  };
}

/** Computes once for each object, and keeps a result for as long as its object lives. */
export function memoByObject<Key extends object, Result>(compute: (key: Key) => Result): (key: Key) => Result {
  const results = new WeakMap<Key, Result>();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key)!;
  };
}

/** Keeps the results for the last `count` different keys. */
export function memoOfRecent<Key, Result>(count: number, compute: (key: Key) => Result): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    const result = results.get(key) ?? compute(key);
    results.delete(key);
    if (results.size === count) results.delete(results.keys().next().value!);
    results.set(key, result);
    return result;
  };
}
