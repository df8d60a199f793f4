// Reads the YAML document of one machine function.
import { InputError, type Position } from '../../support/errors.ts';
import type { MachineFunctionInfo, MirBlock, MirFunction, StackObject, VirtualRegister, YamlMap, YamlValue } from '../mir.ts';
import { readBody } from './body.ts';
import type { InstructionReader } from './instruction.ts';
import { entriesOf, isMap, readEntry, type MirText, type Span } from './yaml.ts';

type Kind = 'string' | 'number' | 'boolean';

const INFO_KINDS: Readonly<Record<string, Kind>> = {
  isEntryFunction: 'boolean',
  explicitKernArgSize: 'number',
  ldsSize: 'number',
  highBitsOf32BitAddress: 'number',
  scratchRSrcReg: 'string',
  frameOffsetReg: 'string',
  stackPtrOffsetReg: 'string',
};
const STACK_KINDS: Readonly<Record<string, Kind>> = {
  id: 'number',
  size: 'number',
  alignment: 'number',
  offset: 'number',
  type: 'string',
};

/** The value as a map in which the given keys, where present, have the given kinds. */
function mapOf(value: YamlValue | undefined, kinds: Readonly<Record<string, Kind>>, place: Position): YamlMap {
  if (value === null || value === undefined) return {};
  if (!isMap(value)) throw new InputError('expected entries of the form `key: value`', place);
  for (const key in kinds) {
    const found = value[key];
    if (found === undefined || (typeof found === kinds[key] && (kinds[key] !== 'number' || Number.isSafeInteger(found)))) {
      continue;
    }
    throw new InputError(`\`${key}\` must be a ${kinds[key] === 'number' ? 'whole number' : kinds[key]}`, place);
  }
  return value;
}

function listOf(value: YamlValue, required: string, kinds: Readonly<Record<string, Kind>>, place: Position): YamlMap[] {
  if (value !== null && !Array.isArray(value)) throw new InputError('expected a list', place);
  return ((value ?? []) as YamlValue[]).map((item) => {
    const map = mapOf(item, kinds, place);
    if (map[required] === undefined) throw new InputError(`an item of this list has no \`${required}\``, place);
    return map;
  });
}

/** A key with nothing after it keeps its default. */
function withoutEmptyKeys(map: YamlMap): YamlMap {
  return Object.values(map).includes(null) ? Object.fromEntries(Object.entries(map).filter(([, value]) => value !== null)) : map;
}

function readInfo(value: YamlValue, place: Position): MachineFunctionInfo {
  const info = withoutEmptyKeys(mapOf(value, INFO_KINDS, place));
  for (const location of Object.values(mapOf(info.argumentInfo, {}, place))) {
    if (location === null) throw new InputError('an entry of `argumentInfo` needs a `reg` or an `offset`', place);
    mapOf(location, { reg: 'string', offset: 'number', mask: 'number' }, place);
  }
  mapOf(info.mode, Object.fromEntries(Object.keys(mapOf(info.mode, {}, place)).map((key) => [key, 'boolean'])), place);
  return info as MachineFunctionInfo;
}

function readRegisters(value: YamlValue, place: Position): [string, VirtualRegister][] {
  return listOf(value, 'id', { id: 'number', class: 'string' }, place).map(
    ({ id, class: given, 'preferred-register': preferred, flags }) => [
      `%${id}`,
      {
        class: (given ?? '_') as string,
        ...(preferred ? { preferred: String(preferred) } : {}),
        ...(Array.isArray(flags) && flags.length > 0 ? { flags: flags.map(String) } : {}),
      },
    ],
  );
}

function readStack(value: YamlValue, fixed: boolean, place: Position): StackObject[] {
  return listOf(value, 'id', STACK_KINDS, place).map(
    ({ id, name, type = 'default', size = 0, alignment = 1, offset = 0, ...properties }) => {
      if ((size as number) < 0 || (alignment as number) < 0) {
        throw new InputError('a stack object has a negative size or alignment', place);
      }
      return { id, fixed, name: String(name ?? ''), type, size, alignment: alignment || 1, offset, properties } as StackObject;
    },
  );
}

/** Undefined for an empty document, and for a function without a body, which is only a declaration. */
export function readFunction(source: MirText, document: Span, reader: InstructionReader): MirFunction | undefined {
  const { file, lines } = source;
  const entries = entriesOf(source, document);
  if (entries.length === 0) return undefined;
  const properties = new Map<string, YamlValue>();
  const seen = new Set<string>();
  const stack: StackObject[] = [];
  let name: string | undefined;
  let body: Span | undefined;
  let liveIns: MirFunction['liveIns'] = [];
  let info: MachineFunctionInfo = {};
  reader.registers = new Map();

  for (const entry of entries) {
    const line = lines[entry.start];
    const place = { file, line: entry.start + 1 };
    const [key, value] = /^\s*body\s*:\s*\|[-+\d]*\s*(?:#.*)?$/.test(line)
      ? ['body', null]
      : readEntry(source, entry, /^\s*name\s*:/.test(line));
    if (seen.has(key)) throw new InputError(`\`${key}\` is given twice; is a \`---\` missing between two functions?`, place);
    seen.add(key);
    if (key === 'body') {
      if (value) throw new InputError('expected `body: |`, with the blocks on the lines below', place);
      body = { start: entry.start + 1, end: entry.end };
    } else if (key === 'name') name = typeof value === 'string' ? value : undefined;
    else if (key === 'registers') reader.registers = new Map(readRegisters(value, place));
    else if (key === 'stack' || key === 'fixedStack') {
      for (const object of readStack(value, key !== 'stack', place)) stack.push(object);
    } else if (key === 'machineFunctionInfo') info = readInfo(value, place);
    else if (key === 'liveins') {
      liveIns = listOf(value, 'reg', { reg: 'string', 'virtual-reg': 'string' }, place).map(
        ({ reg, 'virtual-reg': virtual }) => ({ name: reg as string, ...(virtual ? { virtual: virtual as string } : {}) }),
      );
    } else properties.set(key, value);
  }
  const line = entries[0].start + 1;
  if (!name) throw new InputError('this machine function has no `name`', { file, line });
  const blocks: MirBlock[] = body ? readBody(source, body, reader) : [];
  if (blocks.length === 0) return undefined;
  return { name, registers: reader.registers, liveIns, stack, info, properties: Object.fromEntries(properties), blocks, line };
}
