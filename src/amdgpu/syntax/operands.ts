// Reads one operand of a machine instruction.
import { unescapeText } from '../../llvm/syntax/names.ts';
import { type MemoryOperand, type MirOperand, RegisterFlag, type RegisterOperand } from '../mir.ts';

/** The text is no operand. The caller knows where it stands. */
export class OperandError extends Error {}

/** An operand, and what its spelling says about its virtual register. */
export interface Spelling {
  readonly operand: MirOperand;
  readonly class?: string;
  readonly type?: string;
}

/** In the order that llc prints them. */
export const REGISTER_FLAG_WORDS: ReadonlyMap<string, number> = new Map([
  ['implicit-def', RegisterFlag.implicit | RegisterFlag.def],
  ['implicit', RegisterFlag.implicit],
  ['def', RegisterFlag.def],
  ['internal', RegisterFlag.internal],
  ['dead', RegisterFlag.dead],
  ['killed', RegisterFlag.killed],
  ['undef', RegisterFlag.undef],
  ['early-clobber', RegisterFlag.earlyClobber],
  ['renamable', RegisterFlag.renamable],
  ['debug-use', RegisterFlag.debugUse],
]);

const REGISTER =
  /^(%[\w$-]+|\$\w+|_)(?:\.(\w+))?(?:\s*:\s*(\w+))?(?:\s*\(tied-def (\d+)\))?(?:\s*\(([spif]\d+|bf16|<[\w ]+>)\))?$/;
const GLOBAL = /^(?:target-flags\(([^()]*)\)\s*)?@(?:([\w.$-]+)|"([^"]*)")(?:\s*([+-])\s*(\d{1,19}))?$/;
/** Operands that mean nothing to the simulator: symbols, metadata, typed constants, register masks, named immediates. */
const OPAQUE =
  /^(?:[&!<]|\.\w+$|%(?:ir|ir-block|const|jump-table)\.|[a-zA-Z][\w-]*\(|(?:[isp]\d+|half|bfloat|float|double) \S|(?:csr|amdgpu)_\w+$)/;

function readRegister(text: string, flags: number): Spelling | undefined {
  const match = REGISTER.exec(text);
  if (!match) return undefined;
  const [, name, subregister, registerClass, tiedDef, type] = match;
  const operand: RegisterOperand = {
    kind: 'register',
    name: name === '_' ? '$noreg' : name.replace(/^%0+(?=\d+$)/, '%'),
    flags,
    ...(subregister !== undefined && { subregister }),
    ...(tiedDef !== undefined && { tiedDef: Number(tiedDef) }),
  };
  if (name[0] !== '%' && (subregister ?? registerClass)) {
    throw new OperandError('only a virtual register takes a class or a subregister');
  }
  return { operand, class: registerClass, type };
}

function readImmediate(text: string): MirOperand {
  const value = text.length <= 21 ? BigInt(text) : undefined;
  if (value === undefined || value < -(2n ** 63n) || value >= 2n ** 64n) {
    throw new OperandError('this immediate does not fit in 64 bits');
  }
  return { kind: 'immediate', value };
}

function readOther(text: string): MirOperand | undefined {
  if (/^-?\d+$/.test(text)) return readImmediate(text);
  const numbered = /^%(bb|stack|fixed-stack)\.(\d{1,9})(?:\..*)?$/.exec(text);
  if (numbered?.[1] === 'bb') return { kind: 'block', number: Number(numbered[2]) };
  if (numbered) return { kind: 'stack', fixed: numbered[1] !== 'stack', id: Number(numbered[2]) };
  if (/^%subreg\.\w+$/.test(text)) return { kind: 'subregister', name: text.slice('%subreg.'.length) };
  const global = GLOBAL.exec(text);
  if (global) {
    const [, targetFlags, plain, quoted, sign, distance = '0'] = global;
    const offset = sign === '-' ? -BigInt(distance) : BigInt(distance);
    return { kind: 'global', name: plain ?? unescapeText(quoted), offset, ...(targetFlags !== undefined && { targetFlags }) };
  }
  return OPAQUE.test(text) ? { kind: 'other', text } : undefined;
}

const FIRST_WORD = /^([a-z-]+)\s+/;

/** `text` is trimmed. `flags` are those that the operand's place implies. */
export function readOperand(text: string, flags = 0): Spelling {
  let rest = text;
  for (let word = FIRST_WORD.exec(rest); word && REGISTER_FLAG_WORDS.has(word[1]); word = FIRST_WORD.exec(rest)) {
    flags |= REGISTER_FLAG_WORDS.get(word[1])!;
    rest = rest.slice(word[0].length);
  }
  const operand = flags === 0 ? readOther(rest) : undefined;
  if (operand) return { operand };
  const spelling = /^%(?:bb|stack|subreg)\./.test(rest) ? undefined : readRegister(rest, flags);
  if (spelling) return spelling;
  const found = rest === '' ? 'nothing' : `\`${rest.slice(0, 40)}\``;
  const hint = /^-?0x/i.test(rest) ? '; llc reads immediates in decimal only' : '';
  throw new OperandError(`expected ${flags === 0 ? 'an operand' : 'a register'}, found ${found}${hint}`);
}

const NARROW_POINTERS = new Set(['2', '3', '5', '6']);

function sizeOf(access: string): number | undefined {
  const bytes = /\b(?:load|store) (?:[a-z_]+ ){0,2}(\d+)/.exec(access);
  if (bytes) return Number(bytes[1]);
  const type = /\((?:<(\d+) x )?([spif])(\d+)>?\)/.exec(access);
  if (!type) return undefined;
  const pointerBits = NARROW_POINTERS.has(type[3]) ? 32 : 64;
  const bits = type[2] === 'p' ? pointerBits : Number(type[3]);
  return Math.ceil((Number(type[1] ?? 1) * bits) / 8);
}

export function readMemoryOperand(spelling: string): MemoryOperand {
  const text = spelling.slice(1, -1);
  const [access] = text.split(/ (?:from|into|on) /, 1);
  const [load, store] = [/\bload\b/.test(access), /\bstore\b/.test(access)];
  if (spelling[0] !== '(' || !spelling.endsWith(')') || !(load || store)) {
    throw new OperandError('expected a memory operand, such as `(load (s32), addrspace 1)`');
  }
  const [space, align] = [/, addrspace (\d+)/, /, align (\d+)/].map((pattern) => pattern.exec(text)?.[1]);
  const size = sizeOf(access);
  return {
    text,
    load,
    store,
    volatile: /\bvolatile\b/.test(access),
    ...(space !== undefined && { space: Number(space) }),
    ...(size !== undefined && { size }),
    ...(align !== undefined && { align: Number(align) }),
  };
}
