// Reads one line of a machine function's body as an instruction.
import { InputError } from '../../support/errors.ts';
import {
  type MemoryOperand,
  type MirInstruction,
  type MirOperand,
  RegisterFlag,
  type RegisterOperand,
  type VirtualRegister,
} from '../mir.ts';
import { OperandError, readMemoryOperand, readOperand, type Spelling } from './operands.ts';

const NONE: readonly never[] = [];
const HAS_DEFS = /^(?:[%$_]|(?:implicit-def|def|dead|undef|early-clobber|renamable|internal|killed)\s)/;
const WORD = /\s*([A-Za-z][\w-]*)(?=\s|$|::)/y;
const TRAILER =
  /^(?:debug-location|debug-instr-number|pre-instr-symbol|post-instr-symbol|heap-alloc-marker|pcsections|mmra|cfi-type|deactivation-symbol) /;

/** Flags and trailers do, and opcodes do not. */
const startsInLowerCase = (word: string): boolean => word[0] >= 'a';
/** The first test spares registers and numbers the second. */
const isTrailer = (part: string): boolean => startsInLowerCase(part) && TRAILER.test(part);

/** The line without its comments. The columns of the rest stay as they were. */
export function withoutComments(line: string): string {
  if (!line.includes(';') && !line.includes('/*')) return line;
  return line.replace(/"[^"]*"?|;.*|\/\*.*?(?:\*\/|$)/g, (part) => (part[0] === '"' ? part : ' '.repeat(part.length)));
}

/** Reads the instructions of a file, and gathers the classes of the present function's registers. */
export class InstructionReader {
  registers = new Map<string, VirtualRegister>();
  readonly #file: string;
  // A file spells the same few operands again and again, and they can be shared.
  readonly #uses = new Map<string, Spelling>();
  readonly #defs = new Map<string, Spelling>();
  readonly #accesses = new Map<string, MemoryOperand>();
  #line = 0;
  #text = '';
  /** Where the part being read begins. */
  #position = 0;

  constructor(file: string) {
    this.#file = file;
  }

  /** `text` has no comments and no space at its end, and the instruction begins at `start`. */
  read(text: string, start: number, line: number): MirInstruction {
    this.#text = text;
    this.#line = line;
    this.#position = start;
    try {
      return this.#instruction(start);
    } catch (error) {
      if (!(error instanceof OperandError)) throw error;
      const column = this.#position + Math.max(0, text.slice(this.#position).search(/\S/)) + 1;
      throw new InputError(error.message, { file: this.#file, line, column });
    }
  }

  #instruction(start: number): MirInstruction {
    const text = this.#text;
    const defs: RegisterOperand[] = [];
    if (HAS_DEFS.test(text.slice(start, start + 16))) {
      const equals = text.indexOf('=', start);
      if (equals < 0) throw new OperandError('expected `=` after the registers that the instruction writes');
      this.#eachPart(equals, (part) => defs.push(this.#operand(part, this.#defs, RegisterFlag.def) as RegisterOperand));
      this.#position = equals + 1;
    }
    let flags: readonly string[] = NONE;
    let opcode = this.#word();
    for (; startsInLowerCase(opcode); opcode = this.#word()) flags = [...flags.slice(0, 32), opcode];

    const operands: MirOperand[] = [];
    let trailers: string[] | undefined;
    let memory: MemoryOperand[] | undefined;
    if (opcode === 'CFI_INSTRUCTION') operands.push({ kind: 'other', text: text.slice(this.#position).trim() });
    else {
      const hasMemory = this.#eachPart(text.length, (part) => {
        if (isTrailer(part)) {
          trailers ??= [];
          trailers.push(part);
        } else if (opcode === 'INLINEASM' && /^\$\d/.test(part)) operands.push({ kind: 'other', text: part });
        else operands.push(this.#operand(part, this.#uses, 0));
      });
      if (hasMemory) memory = this.#memoryOperands();
    }
    let explicit = operands.length;
    while (explicit > 0 && ((operands[explicit - 1] as Partial<RegisterOperand>).flags ?? 0) & RegisterFlag.implicit) explicit--;
    const implicit = operands.splice(explicit) as RegisterOperand[];
    const instruction = { opcode, defs, operands, implicit, flags, memory: memory ?? NONE, line: this.#line, column: start + 1 };
    return trailers ? { ...instruction, trailers } : instruction;
  }

  #memoryOperands(): MemoryOperand[] {
    const memory: MemoryOperand[] = [];
    this.#eachPart(this.#text.length, (part) => memory.push(this.#access(part)));
    return memory;
  }

  #word(): string {
    WORD.lastIndex = this.#position;
    const match = WORD.exec(this.#text);
    if (!match) throw new OperandError('expected an opcode, such as `V_ADD_U32_e32`');
    this.#position = WORD.lastIndex;
    return match[1];
  }

  /** Visits what the outer commas separate. It stops after a `::`, and says whether there was one. */
  #eachPart(end: number, visit: (part: string) => void): boolean {
    const text = this.#text;
    let depth = 0;
    let isFirst = true;
    let index = this.#position;
    for (; index < end; index++) {
      const character = text[index];
      if (character === '(') depth++;
      else if (character === ')') depth--;
      else if (character === '"' || character === '`') {
        index = text.indexOf(character, index + 1);
        if (index < 0) throw new OperandError('a quotation does not end');
      } else if (depth === 0 && character === ':' && text[index + 1] === ':') break;
      else if (depth === 0 && character === ',') {
        visit(text.slice(this.#position, index).trim());
        this.#position = index + 1;
        isFirst = false;
      }
    }
    if (depth !== 0) throw new OperandError('the parentheses do not match');
    const last = text.slice(this.#position, Math.min(index, end)).trim();
    if (last !== '' || !isFirst) visit(last);
    this.#position = index + 2;
    return index < end;
  }

  #operand(text: string, known: Map<string, Spelling>, flags: number): MirOperand {
    let spelling = known.get(text);
    if (!spelling) {
      spelling = readOperand(text, flags);
      known.set(text, spelling);
    }
    if (spelling.class ?? spelling.type) this.#declare((spelling.operand as RegisterOperand).name, spelling);
    return spelling.operand;
  }

  #declare(name: string, { class: given, type }: Spelling): void {
    const earlier = this.registers.get(name);
    if (earlier && given && earlier.class !== given && earlier.class !== '_') {
      throw new OperandError(`${name} has the class ${given} here, but ${earlier.class} before`);
    }
    if (earlier && earlier.class === (given ?? earlier.class) && earlier.type === (type ?? earlier.type)) return;
    this.registers.set(name, { ...earlier, class: given ?? earlier?.class ?? '_', ...(type !== undefined && { type }) });
  }

  #access(text: string): MemoryOperand {
    let access = this.#accesses.get(text);
    if (!access) {
      access = readMemoryOperand(text);
      this.#accesses.set(text, access);
    }
    return access;
  }
}
