// The routines of libatomic that llc calls where a processor has no atomic instruction. The harness has one thread.

const SIZES = [1, 2, 4, 8, 16];
const UPDATES = ['add', 'sub', 'and', 'or', 'xor'];

export const atomicRoutine = (name: string): string => `refute.atomic.${name}`;

/** Each leaves out the orderings, which are its last parameters. */
function routinesFor(size: number): [string, string][] {
  const type = `i${8 * size}`;
  const define = (operation: string, result: string, parameters: string, body: string): [string, string] => {
    const name = `__atomic_${operation}_${size}`;
    return [name, `define ${result} @${atomicRoutine(name)}(ptr %at${parameters}) {\n${body}\n}`];
  };
  const load = `%old = load ${type}, ptr %at, align 1`;
  const store = (value: string): string => `store ${type} ${value}, ptr %at, align 1`;
  const update = (operation: string, body: string, value = '%new'): [string, string] =>
    define(operation, type, `, ${type} %x`, [load, body, store(value), `ret ${type} %old`].join('\n'));
  return [
    define('load', type, '', `${load}\nret ${type} %old`),
    define('store', 'void', `, ${type} %x`, `${store('%x')}\nret void`),
    update('exchange', '', '%x'),
    ...UPDATES.map((opcode) => update(`fetch_${opcode}`, `%new = ${opcode} ${type} %old, %x`)),
    update('fetch_nand', `%both = and ${type} %old, %x\n%new = xor ${type} %both, -1`),
    define(
      'compare_exchange',
      'zeroext i1',
      `, ptr %expectedAt, ${type} %x`,
      `${load}
  %expected = load ${type}, ptr %expectedAt, align 1
  %isSame = icmp eq ${type} %old, %expected
  br i1 %isSame, label %same, label %differs
same:
  ${store('%x')}
  ret i1 true
differs:
  store ${type} %old, ptr %expectedAt, align 1
  ret i1 false`,
    ),
  ];
}

/** Their definitions, by libatomic's names. */
export const ATOMICS: ReadonlyMap<string, string> = new Map(SIZES.flatMap(routinesFor));
