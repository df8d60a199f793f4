// Links objects with the harness. The code may call the harness and libgcc's arithmetic, and nothing else.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONSTANTS, EXCHANGE } from '../../compare/native/memory-map.ts';
import { Unsupported } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { LIBRARY_FUNCTIONS } from './confine.ts';
import { flagsOf, setFlags, undefinedSymbols } from './elf.ts';
import type { FloatConvention } from './float-convention.ts';
import { missingRoutine, MOST_MISSING } from './harness.ts';
import { MATH, ownRoutine } from './harness-math.ts';
import { atomicRoutine, ATOMICS } from './harness-atomics.ts';
import { SOFT_FLOAT, softRoutine } from './harness-soft-float.ts';
import { isLinkedIn, type Placed, sectionOf } from './symbols.ts';
import type { Target } from './targets.ts';
import type { Tools } from './tools.ts';

export interface Linkage {
  readonly harness: Buffer;
  /** The code that is tested, and then the adapters. */
  readonly objects: readonly Buffer[];
  readonly functions: readonly Placed[];
  readonly floats: FloatConvention;
  /** Whether `half` is passed as libgcc expects, if other floats are. */
  readonly passesHalves: boolean;
}

/** Such as `__udivti3` and `__floattidf`, the atomics of AArch64, and RISC-V's shared prologues. */
const ARITHMETIC = /^__(?:[a-z]+(?:[qhsdt]i|[bhsdxt]f)\d?|aarch64_(?:cas|swp|ld[a-z]+)\d+_\w+|riscv_(?:save|restore)_\d+)$/;
const FLOAT_ROUTINES = /[bhsdxt]f(?:[sdt]i)?\d?$/;
const HALF_ROUTINES = /hf/;
const OTHER_THAN_QUAD = /[bhsdx]f(?:tf|[sdt]i)?\d?$/;
const OWN = /^(?:refute\.[\w.]+|(?:m\d+\$)?symbol\d+|_GLOBAL_OFFSET_TABLE_)$/;
/** What those routines call in turn, on paths that are never taken. */
const WANTED_BY_LIBGCC = ['abort', '__getauxval'];
const SECONDS = 60;

/** `symbolOf` gives the name that a symbol has in the objects. */
function scriptFor(
  { passesQuadsAsIntegers }: Target,
  { functions, floats, passesHalves }: Linkage,
  foreign: readonly string[],
  symbolOf: (symbol: string) => string,
): string {
  const globals = functions.flatMap(({ runnable, symbols, addresses }) =>
    [...addresses].map(([name, address]) => ({
      symbol: symbols.get(name)!,
      address,
      isDefined: isLinkedIn(runnable.module.globals.get(name)!),
    })),
  );
  const constants = globals.filter(({ isDefined }) => isDefined).sort((a, b) => a.address - b.address);
  const isMismatched = (name: string): boolean =>
    floats === 'libgcc'
      ? !passesHalves && HALF_ROUTINES.test(name)
      : (passesQuadsAsIntegers ? OTHER_THAN_QUAD : FLOAT_ROUTINES).test(name);
  const routines = foreign.map((name, number) => {
    if (ATOMICS.has(name)) return `${name} = ${atomicRoutine(name)};`;
    if (floats === 'libgcc' && MATH.has(name)) return `${name} = ${ownRoutine(name)};`;
    if (floats === 'soft' && SOFT_FLOAT.has(name)) return `${name} = ${softRoutine(name)};`;
    const assignment = `"${name}" = ${missingRoutine(Math.min(number, MOST_MISSING - 1))}`;
    return ARITHMETIC.test(name) && !isMismatched(name) ? `PROVIDE(${assignment});` : `${assignment};`;
  });
  return [
    ...globals.flatMap(({ symbol, address, isDefined }) => (isDefined ? [] : `"${symbolOf(symbol)}" = ${address};`)),
    ...routines,
    'SECTIONS {',
    '. = 0x200000;',
    '.text : { *(.text .text.* .ltext .ltext.*) }',
    // A section that is left to the linker may come to share a page with the code, and take away its right to run.
    '. = ALIGN(0x10000);',
    '.rodata : { *(.rodata .rodata.cst* .rodata.str* .srodata .srodata.* .lrodata .lrodata.*) }',
    '. = ALIGN(0x10000);',
    '.got : { *(.got .got.plt) }',
    '.data : { *(.data .data.* .sdata .sdata.*) }',
    '.bss : { *(.bss .bss.* .sbss .sbss.*) }',
    `.exchange ${EXCHANGE.start} (NOLOAD) : { *(.refute.exchange) }`,
    `.constants ${CONSTANTS.start} : {`,
    ...constants.map(({ symbol, address }) => `. = ABSOLUTE(${address}); *(${sectionOf(symbol)})`),
    // The code may read the rest of a word.
    '. = . + 64; }',
    '/DISCARD/ : { *(.eh_frame .init_array* .ctors* .riscv.attributes) }',
    '}',
  ].join('\n');
}

export interface Program {
  readonly path: string;
  /** By the number that the harness reports. */
  readonly missingRoutines: readonly string[];
}

export async function link(
  { linker, libgcc }: Tools,
  target: Target,
  linkage: Linkage,
  symbolOf: (symbol: string) => string,
  folder: string,
): Promise<Program> {
  const [{ floatFlags }, { harness, objects }] = [target, linkage];
  const called = new Set([...objects.flatMap(undefinedSymbols), ...WANTED_BY_LIBGCC]);
  const foreign = [...called].filter((name) => !OWN.test(name) && !LIBRARY_FUNCTIONS.includes(name));
  const odd = foreign.find((name) => !/^[\w.$]+$/.test(name));
  if (odd !== undefined) throw new Unsupported(`the code refers to \`${odd}\``);
  const files = [harness, ...objects].map((object, index) => {
    const copy = Buffer.from(object);
    // The linker would not join two conventions, but no float passes between them.
    if (floatFlags) setFlags(copy, (flagsOf(copy) & ~floatFlags.mask) | floatFlags.libgcc);
    writeFileSync(join(folder, `${index}.o`), copy);
    return `${index}.o`;
  });
  writeFileSync(join(folder, 'script'), scriptFor(target, linkage, foreign, symbolOf));
  const options = ['-static', '--threads=1', '--no-relax', '-z', 'norelro', '-z', 'noexecstack', '-T', 'script', '-o', 'program'];
  const { status, stderr } = await runProcess(linker, [...options, ...files, libgcc], { seconds: SECONDS, folder });
  if (status !== 'succeeded') throw new Unsupported(`the code cannot be linked: ${stderr.trim().split('\n')[0]}`);
  const names = foreign.slice(0, MOST_MISSING).map((name, number) => (number < MOST_MISSING - 1 ? name : 'a routine'));
  return { path: join(folder, 'program'), missingRoutines: names };
}
