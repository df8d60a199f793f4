// Reads the blocks of a machine function, from a YAML body or from a dump.
import { InputError } from '../../support/errors.ts';
import type { MirBlock, MirInstruction } from '../mir.ts';
import { type InstructionReader, withoutComments } from './instruction.ts';
import type { MirText, Span } from './yaml.ts';

interface OpenBlock extends MirBlock {
  successors?: { number: number; probability?: number }[];
  readonly liveIns: { name: string; laneMask?: bigint }[];
  readonly instructions: MirInstruction[];
}

/** A dump puts a slot index, such as `16B`, before each line. */
const CONTENT = /^\s*(?:\d+B\s+)?/;
const LABEL = /^bb\.(\d{1,9})(?!\d)([^:]*|.*?):\s*(?:;.*)?$/;
const SUCCESSOR = /^%bb\.(\d{1,9})(?:\.[^(\s]*)?(?:\s*\((0x[\da-fA-F]{1,8}|\d{1,10})\))?$/;
const LIVE_IN = /^(\$\w+)(?:\s*:\s*(0x[\da-fA-F]{1,16}|\d{1,20}))?$/;

export function readBody({ file, lines }: MirText, { start, end }: Span, reader: InstructionReader): MirBlock[] {
  const blocks: OpenBlock[] = [];
  let bundle: MirInstruction[] | undefined;
  let index = start;
  let indent = 0;

  function fail(problem: string): never {
    throw new InputError(problem, { file, line: index + 1, column: indent + 1 });
  }

  function list(content: string, pattern: RegExp, example: string): RegExpExecArray[] {
    const items = content.slice(content.indexOf(':') + 1).trim();
    if (items === '') return [];
    return items.split(',').map((item) => pattern.exec(item.trim()) ?? fail(`expected a list such as \`${example}\``));
  }

  function readLine(block: OpenBlock, text: string): void {
    if (text.startsWith('successors:', indent)) {
      block.successors ??= [];
      for (const [, number, probability] of list(text, SUCCESSOR, '%bb.1, %bb.2')) {
        block.successors.push({ number: Number(number), ...(probability !== undefined && { probability: Number(probability) }) });
      }
    } else if (text.startsWith('liveins:', indent)) {
      for (const [, name, mask] of list(text, LIVE_IN, '$vgpr0, $sgpr1')) {
        block.liveIns.push(mask === undefined ? { name } : { name, laneMask: BigInt(mask) });
      }
    } else if (text[indent] === '}' && text.length === indent + 1) {
      if (!bundle) fail('this `}` closes no bundle');
      bundle = undefined;
    } else if (text.endsWith('{')) {
      if (bundle) fail('a bundle cannot hold another');
      bundle = [];
      block.instructions.push({ ...reader.read(text.slice(0, -1).trimEnd(), indent, index + 1), bundled: bundle });
    } else (bundle ?? block.instructions).push(reader.read(text, indent, index + 1));
  }

  for (; index < end; index++) {
    const line = lines[index];
    indent = CONTENT.exec(line)![0].length;
    if (indent === line.length || line[indent] === '#') continue;
    if (line.startsWith('bb.', indent)) {
      if (bundle) fail('expected `}` to close the bundle');
      const [, number, suffix] = LABEL.exec(line.slice(indent)) ?? fail('expected a label such as `bb.0:`');
      blocks.push({ number: Number(number), suffix, liveIns: [], instructions: [], line: index + 1 });
      continue;
    }
    const text = withoutComments(line).trimEnd();
    if (text.length <= indent) continue;
    while (text[indent] === ' ') indent++;
    readLine(blocks.at(-1) ?? fail('expected a label such as `bb.0:` before the first instruction'), text);
  }
  index = end - 1;
  if (bundle) fail('expected `}` to close the bundle');
  return blocks;
}
