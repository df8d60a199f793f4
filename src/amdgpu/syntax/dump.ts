// Reads what llc prints for `-print-after-all`, `-print-changed` and their like. It is not YAML.
import { InputError } from '../../support/errors.ts';
import type { MirFunction, StackObject, YamlValue } from '../mir.ts';
import { readBody } from './body.ts';
import { InstructionReader } from './instruction.ts';
import { verifyReferences } from './verify.ts';
import type { MirText, Span } from './yaml.ts';

export interface Dump {
  /** The pass in the banner, by the name that `-run-pass` takes. Undefined without a banner. */
  readonly pass: string | undefined;
  /** The banner says `Before`. */
  readonly precedesPass: boolean;
  readonly name: string;
  /** Equal for two dumps that show the same code. */
  readonly code: string;
  /** Most dumps repeat the one before, so each is read only on demand. A dump has no `machineFunctionInfo`. */
  read(): MirFunction;
}

const OPENING = '# Machine code for function ';
const CLOSING = '# End machine code for function ';
const BANNER = /^(?:# )?\*\*\* IR Dump (Before|After) (?:.*\(([\w-]+)\)|(\S+))(?: on .*| )?\*\*\*:?$/;
const FRAME_OBJECT =
  /^\s*fi#(-?\d+): (?:id=(\d+) )?(?:size=(\d+)|(variable sized)), align=(\d+)(?:, fixed)?(?:, at location \[SP([+-]\d+)?\])?/;
const PROPERTY_KEYS = {
  TracksLiveness: 'tracksRegLiveness',
  Legalized: 'legalized',
  RegBankSelected: 'regBankSelected',
  Selected: 'selected',
};

export const holdsDumps = ({ lines }: MirText): boolean => lines.some((line) => line.startsWith(OPENING));

function stackOf(header: readonly string[]): StackObject[] {
  // Fixed objects have negative indices, and operands count them from the lowest. Dead objects keep their places.
  const lowest = Number(header.map((line) => /^\s*fi#(-?\d+):/.exec(line)?.[1]).find((index) => index !== undefined));
  return header
    .map((line) => FRAME_OBJECT.exec(line))
    .filter((match) => match !== null)
    .map((match) => {
      const [index, stackId, size, , alignment, offset] = match.slice(1).map((part) => Number(part ?? 0));
      const type = match[4] ? 'variable-sized' : 'default';
      const properties = stackId === 1 ? { 'stack-id': 'sgpr-spill' } : {};
      return { id: index < 0 ? index - lowest : index, fixed: index < 0, name: '', type, size, alignment, offset, properties };
    });
}

function readDump(
  source: MirText,
  name: string,
  { start, end }: Span,
  reader: InstructionReader,
  hasPrologue: boolean,
): MirFunction {
  const { lines } = source;
  let first = start;
  while (first < end && !/^\s*(?:\d+B\s+)?bb\./.test(lines[first])) first++;
  if (first === end) throw new InputError(`the dump of ${name} has no blocks`, { file: source.file, line: start + 1 });
  const header = lines.slice(start, first);
  const marks = lines[start]
    .slice(lines[start].lastIndexOf(':') + 1)
    .trim()
    .split(', ');
  const properties: Record<string, YamlValue> = Object.fromEntries(
    Object.entries(PROPERTY_KEYS)
      .filter(([mark]) => marks.includes(mark))
      .map(([, key]) => [key, true]),
  );
  if (hasPrologue) properties.frameInfo = { isCalleeSavedInfoValid: true };
  const listed = header.find((line) => line.startsWith('Function Live Ins:')) ?? '';
  reader.registers = new Map();
  const blocks = readBody(source, { start: first, end }, reader);
  const { registers } = reader;
  const liveIns = [...listed.matchAll(/(\$\w+)(?: in (%\w+))?/g)].map(([, register, virtual]) =>
    registers.has(virtual) ? { name: register, virtual } : { name: register },
  );
  const fn = { name, registers, liveIns, stack: stackOf(header), info: {}, properties, blocks, line: start + 1 };
  verifyReferences(fn, source.file);
  return fn;
}

/** Every dump of a machine function, in order. Whatever stands between them, such as dumps of IR, is passed over. */
export function findDumps(source: MirText): Dump[] {
  const { file, lines } = source;
  const reader = new InstructionReader(file);
  const dumps: Dump[] = [];
  const withPrologue = new Set<string>();
  for (let index = 0; index < lines.length; index++) {
    if (!lines[index].startsWith(OPENING)) continue;
    const start = index;
    const name = lines[start].slice(OPENING.length).replace(/:[^:]*$/, '');
    do index++;
    while (index < lines.length && !lines[index].startsWith(CLOSING) && !lines[index].startsWith(OPENING));
    if (!lines[index]?.startsWith(CLOSING)) {
      throw new InputError(`the dump of ${name} is cut short: it has no \`${CLOSING}\` line`, { file, line: start + 1 });
    }
    const span = { start, end: index };
    const banner = BANNER.exec((lines[start - 1] ?? '').slice(0, 1000).trimEnd());
    const code = lines
      .slice(start + 1, index)
      .join('\n')
      .replace(/^\d*B?\t/gm, '');
    if (banner?.[1] === 'After' && /^prolog-?epilog$/.test(banner[2] ?? '')) withPrologue.add(name);
    const hasPrologue = withPrologue.has(name);
    let fn: MirFunction | undefined;
    const read = (): MirFunction => {
      fn ??= readDump(source, name, span, reader, hasPrologue);
      return fn;
    };
    dumps.push({ pass: banner?.[2] ?? banner?.[3], precedesPass: banner?.[1] === 'Before', name, code, read });
  }
  return dumps;
}

export interface Change {
  readonly pass: string;
  readonly before: Dump;
  readonly after: Dump;
}

/** Until the last of these has run, the code holds pseudos that have no meaning of their own. */
const SELECTING = /^(?:amdgpu-isel|instruction-select|si-fix-sgpr-copies|si-i1-copies|finalize-isel)$/;

/** Each step after instruction selection that changed a function, by function and then in order. */
export function changesIn(dumps: readonly Dump[]): Change[] {
  const histories = new Map<string, Dump[]>();
  for (const dump of dumps) {
    const history = SELECTING.test(dump.pass ?? '') ? undefined : histories.get(dump.name);
    if (history) history.push(dump);
    else histories.set(dump.name, [dump]);
  }
  return [...histories.values()].flatMap((history) => {
    const changes: Change[] = [];
    let before = history[0];
    for (const [index, after] of history.entries()) {
      if (after.code === before.code) continue;
      // A dump that precedes its pass shows the work of the pass before, which is named only if its dump precedes it too.
      const named = after.precedesPass ? history[index - 1] : after;
      changes.push({ pass: (named.precedesPass === after.precedesPass && named.pass) || 'llc', before, after });
      before = after;
    }
    return changes;
  });
}
