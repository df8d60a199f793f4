// Where a register operand lies: which bits of which register file.
import { Unsupported } from '../support/errors.ts';
import { memoByText } from '../support/memo.ts';
import { isVirtual, type MirFunction } from './mir.ts';

export interface RegisterPlace {
  /** A virtual register, or a family of physical ones such as `$vgpr`, `$vcc` or `$m0`. */
  readonly file: string;
  /** Each lane has its own. */
  readonly vector: boolean;
  /** In bits. */
  readonly offset: number;
  readonly width: number;
}

const NUMBERED = /^\$(sgpr|vgpr|agpr|ttmp)(\d+)((?:_\1\d+)*)(?:_(lo|hi)16)?$/;
const PAIRED = /^\$(vcc|exec|flat_scr|src_shared_base|src_private_base)(?:_(lo|hi))?$/;

const scalar = (file: string, width: number): RegisterPlace => ({ file, vector: false, offset: 0, width });

/** Reads as zero, and what is written to it is lost. */
export const NULL_FILE = '$sgpr_null';

const SPECIAL_PLACES = new Map<string, RegisterPlace>([
  ['$scc', scalar('$scc', 1)],
  ['$src_scc', scalar('$scc', 32)],
  ['$m0', scalar('$m0', 32)],
  ['$sgpr_null', scalar(NULL_FILE, 32)],
  ['$sgpr_null64', scalar(NULL_FILE, 64)],
  // Stand-ins that llc replaces once it has laid out the frame.
  ['$sp_reg', scalar('$sp_reg', 32)],
  ['$fp_reg', scalar('$fp_reg', 32)],
  ['$private_rsrc_reg', scalar('$private_rsrc_reg', 128)],
]);

function parsePhysical(name: string): RegisterPlace | undefined {
  const numbered = NUMBERED.exec(name);
  if (numbered) {
    const [, family, first, others, half] = numbered;
    const offset = 32 * Number(first) + (half === 'hi' ? 16 : 0);
    return {
      file: `$${family}`,
      vector: family === 'vgpr' || family === 'agpr',
      offset,
      width: half ? 16 : 32 * others.split('_').length,
    };
  }
  const paired = PAIRED.exec(name);
  if (!paired) return undefined;
  return { file: `$${paired[1]}`, vector: false, offset: paired[2] === 'hi' ? 32 : 0, width: paired[2] ? 32 : 64 };
}

/** Undefined for a register that is not modelled, such as `$mode`. */
export const findPhysical = memoByText((name) => SPECIAL_PLACES.get(name) ?? parsePhysical(name));

export function physical(name: string): RegisterPlace {
  const place = findPhysical(name);
  if (!place) throw new Unsupported(`register ${name}`);
  return place;
}

const CLASS = /^(?:(vgpr|vreg|agpr|areg|av)|(?:gfx_)?(?:ccr_)?(?:sgpr|sreg|ttmp))_(?:lo)?(\d+)/;

function virtual(fn: MirFunction, waveSize: number, name: string): RegisterPlace {
  const registerClass = fn.registers.get(name)?.class ?? '_';
  const match = CLASS.exec(registerClass);
  if (!match || registerClass === 'vreg_1') throw new Unsupported(`register class ${registerClass}`);
  return { file: name, vector: match[1] !== undefined, offset: 0, width: match[2] === '1' ? waveSize : Number(match[2]) };
}

const SUBREGISTER = /^(?:sub(\d+)((?:_sub\d+)*))?_?(?:(lo|hi)16)?$/;

/** `index` is such as `sub1`, `sub2_sub3`, `hi16` or `sub1_lo16`. */
export function subregister(place: RegisterPlace, index: string): RegisterPlace {
  const match = SUBREGISTER.exec(index);
  if (!match) throw new Unsupported(`subregister ${index}`);
  const [, first = '0', others = '', half] = match;
  const offset = 32 * Number(first) + (half === 'hi' ? 16 : 0);
  const width = half ? 16 : 32 * others.split('_').length;
  if (offset + width > place.width) throw new Unsupported(`subregister ${index} of a register of ${place.width} bits`);
  return part(place, offset, width);
}

export function part(place: RegisterPlace, offset: number, width: number): RegisterPlace {
  return { file: place.file, vector: place.vector, offset: place.offset + offset, width };
}

export function placeOfRegister(fn: MirFunction, waveSize: number, name: string): RegisterPlace {
  return isVirtual(name) ? virtual(fn, waveSize, name) : physical(name);
}

const NUMBERED_FILES = new Set(['$sgpr', '$vgpr', '$agpr', '$ttmp']);

/** The names of the 32-bit registers that a physical place overlaps. */
export function dwordNames({ file, offset, width }: RegisterPlace): string[] {
  const names: string[] = [];
  for (let index = offset >> 5; index * 32 < offset + width; index++) {
    if (NUMBERED_FILES.has(file)) names.push(file + index);
    else if (PAIRED.test(file)) names.push(`${file}_${index === 0 ? 'lo' : 'hi'}`);
    else names.push(file);
  }
  return names;
}
