// Whether code can tell how many lanes there are. It cannot as long as each bit of a mask of lanes stays in its place.
import { isDef, isVirtual, type MirFunction, type MirInstruction, type MirOperand, type RegisterOperand } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { findPhysical, type RegisterPlace } from '../registers.ts';
import { successorsOf } from '../syntax/flow.ts';

/** What a scalar holds: nothing of the lanes, which of them are on, or something of each lane's own. */
const Content = { plain: 0, exec: 1, lanewise: 2 } as const;
type Contents = Map<string, number>;

const isRegister = (operand: MirOperand): operand is RegisterOperand => operand.kind === 'register';
const isCondition = ({ name }: RegisterOperand): boolean => name === '$scc' || name.startsWith('$vcc');
const isZeroOperand = (operand: MirOperand): boolean => operand.kind === 'immediate' && operand.value === 0n;

class MaskFlow {
  /** The first opcode that was found to use a mask as a whole. */
  found: string | undefined;
  readonly #placeOf: (register: string) => RegisterPlace;
  #contents: Contents = new Map();

  constructor(placeOf: (register: string) => RegisterPlace) {
    this.#placeOf = placeOf;
  }

  #isVector({ name }: RegisterOperand): boolean {
    return (isVirtual(name) ? this.#placeOf(name) : findPhysical(name))?.vector ?? false;
  }

  #keysOf(operand: MirOperand): string[] {
    if (operand.kind === 'stack') return [`%stack.${operand.id}`];
    if (!isRegister(operand) || this.#isVector(operand)) return [];
    const place = findPhysical(operand.name);
    if (!place) return [operand.name];
    return Array.from({ length: Math.ceil(place.width / 32) }, (_, dword) => `${place.file} ${(place.offset >> 5) + dword}`);
  }

  #read(operands: readonly MirOperand[]): number {
    const of = (key: string): number => (key.startsWith('$exec') ? Content.exec : (this.#contents.get(key) ?? Content.plain));
    return Math.max(Content.plain, ...operands.flatMap((operand) => this.#keysOf(operand)).map(of));
  }

  #write(operands: readonly MirOperand[], content: number): void {
    for (const operand of operands) {
      const isPartial = isRegister(operand) && operand.subregister !== undefined;
      for (const key of this.#keysOf(operand)) {
        if (content > (isPartial ? (this.#contents.get(key) ?? 0) : 0)) this.#contents.set(key, content);
        else if (!isPartial) this.#contents.delete(key);
      }
    }
  }

  /** Scalars that are spilled to a lane come back as they were. */
  #spill({ operands: [value, lane], defs }: MirInstruction, access: 'reads' | 'writes'): void {
    const key = `lane ${lane?.kind === 'immediate' ? lane.value : ''}`;
    const held = this.#contents.get(key) ?? Content.plain;
    if (access === 'reads') this.#write(defs, held);
    else if (value) this.#contents.set(key, Math.max(held, this.#read([value])));
  }

  /** Returns whether the instruction uses a mask as a whole. */
  #pass(instruction: MirInstruction): boolean {
    const { opcode, operands, implicit, defs } = instruction;
    const row = rowOf(opcode);
    if (row.ends || row.pauses || row.isDebug || opcode === 'BUNDLE') return false;
    if (row.namedLane) return this.#spill(instruction, row.namedLane) ?? false;
    const results = [...defs, ...implicit.filter((operand) => isDef(operand) && isCondition(operand))];
    if (row.unit === 'vector') {
      const last = operands.findLast(isRegister);
      const data = row.readsMask && opcode.includes('_e64') ? operands.slice(0, operands.lastIndexOf(last!)) : operands;
      const isData = this.#read(data) !== Content.plain;
      const isMoveToScalar = row.tellsLanesApart || opcode.startsWith('V_S_');
      this.#write(results, isMoveToScalar ? Content.plain : Content.lanewise);
      return isData;
    }
    const content = this.#read(operands);
    const conditions = implicit.filter((operand) => !isDef(operand) && isCondition(operand));
    const testsAnyLane = this.#read(conditions) === Content.lanewise;
    const comparesWithZero = /^S_CMP_(EQ|LG)_U/.test(opcode) && operands.some(isZeroOperand);
    const keepsPlaces = row.unit ? row.keepsBitsInPlace || comparesWithZero : !defs.some((def) => this.#isVector(def));
    const spilledTo = defs.length === 0 && !row.loads && !row.stores ? operands.filter(({ kind }) => kind === 'stack') : [];
    this.#write([...results, ...spilledTo], row.writesExec ? Math.max(content, Content.exec) : content);
    return testsAnyLane || (content !== Content.plain && (!keepsPlaces || row.loads === true || row.stores === true));
  }

  /** Returns the contents at the end of the block. */
  through(block: readonly MirInstruction[], before: Contents): Contents {
    this.#contents = new Map(before);
    for (const instruction of block) {
      if (this.#pass(instruction) || rowOf(instruction.opcode).tellsLanesApart) this.found ??= instruction.opcode;
    }
    return this.#contents;
  }
}

/** Returns whether anything was added. */
function merge(into: Contents, from: Contents): boolean {
  const added = [...from].filter(([key, content]) => content > (into.get(key) ?? Content.plain));
  for (const [key, content] of added) into.set(key, content);
  return added.length > 0;
}

/** An opcode whose result may depend on more lanes than any fixed number, if there is one. */
export function tellsLanesApart(
  fn: MirFunction,
  blocks: readonly (readonly MirInstruction[])[],
  placeOf: (register: string) => RegisterPlace,
): string | undefined {
  const flow = new MaskFlow(placeOf);
  const entries = blocks.map((): Contents => new Map());
  const indices = new Map(fn.blocks.map(({ number }, index) => [number, index]));
  const pending = new Set(blocks.keys());
  for (const index of pending) {
    pending.delete(index);
    const after = flow.through(blocks[index], entries[index]);
    if (flow.found) break;
    for (const number of successorsOf(fn, index)) {
      const next = indices.get(number);
      if (next !== undefined && merge(entries[next], after)) pending.add(next);
    }
  }
  return flow.found;
}
