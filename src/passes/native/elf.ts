// The little that is read from an object file, which is little-endian ELF of 64 bits.

const FLAGS = 48;
const SECTION = { tableAt: 40, countAt: 60, bytes: 64, type: 4, start: 24, size: 32, link: 40 };
const SYMBOL = { bytes: 24, section: 6 };
const SYMBOL_TABLE = 2;

export const flagsOf = (object: Buffer): number => object.readUInt32LE(FLAGS);

export function setFlags(object: Buffer, flags: number): void {
  object.writeUInt32LE(flags, FLAGS);
}

/** The names that it refers to and does not define. */
export function undefinedSymbols(object: Buffer): string[] {
  const number = (offset: number): number => Number(object.readBigUInt64LE(offset));
  const sectionAt = (index: number): number => number(SECTION.tableAt) + index * SECTION.bytes;
  // A count that is too large for the header stands in the first section.
  const count = object.readUInt16LE(SECTION.countAt) || number(sectionAt(0) + SECTION.size);
  const sections = Array.from({ length: count }, (_, index) => sectionAt(index));
  const table = sections.find((section) => object.readUInt32LE(section + SECTION.type) === SYMBOL_TABLE);
  if (table === undefined) return [];
  const strings = number(sectionAt(object.readUInt32LE(table + SECTION.link)) + SECTION.start);
  const [start, size] = [number(table + SECTION.start), number(table + SECTION.size)];
  const names: string[] = [];
  for (let symbol = start + SYMBOL.bytes; symbol < start + size; symbol += SYMBOL.bytes) {
    if (object.readUInt16LE(symbol + SYMBOL.section) !== 0) continue;
    const name = strings + object.readUInt32LE(symbol);
    names.push(object.toString('latin1', name, object.indexOf(0, name)));
  }
  return names;
}
