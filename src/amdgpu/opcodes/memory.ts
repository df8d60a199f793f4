// Loads, stores and atomics. An opcode's name gives its addressing mode and what it transfers.
import { from, fuzzed, plain } from './fuzzed.ts';
import { loadingToLds, transposing } from './memory/across-lanes.ts';
import { type Addressing, bufferAddressing, flatAddressing, ldsAddressing, scratchAddressing } from './memory/addressing.ts';
import { loading, scalarLoading, storing, type Transfer, updating } from './memory/transfers.ts';
import { parseUpdate } from './memory/updates.ts';
import type { Semantics } from './semantics.ts';

const SIZES = new Map(
  Object.entries({
    BYTE: 1,
    UBYTE: 1,
    SBYTE: 1,
    SHORT: 2,
    USHORT: 2,
    SSHORT: 2,
    DWORD: 4,
    DWORDX2: 8,
    DWORDX3: 12,
    DWORDX4: 16,
    DWORDX8: 32,
    DWORDX16: 64,
    B8: 1,
    U8: 1,
    I8: 1,
    B16: 2,
    U16: 2,
    I16: 2,
    B32: 4,
    B64: 8,
    B96: 12,
    B128: 16,
  }),
);

function transferOf(name: string): Transfer | undefined {
  const [, size, d16, high] = /^([A-Z\d]+)(_D16(_HI)?)?$/.exec(name) ?? [];
  const bytes = SIZES.get(size);
  const half = high ? 'high' : 'low';
  return bytes ? { bytes, signed: /^(I|SB|SS)/.test(size), half: d16 ? half : undefined } : undefined;
}

/** How many registers each mode adds up, where that is not one. */
const SCRATCH_TERMS: Readonly<Record<string, number | undefined>> = { ST: 0, SVS: 2 };

function vectorAddressing(family: string, mode: string): Addressing {
  if (family === 'BUFFER') return bufferAddressing(mode);
  if (family === 'SCRATCH') return scratchAddressing(SCRATCH_TERMS[mode] ?? 1);
  return flatAddressing(family === 'FLAT' ? 'flat' : 'global', mode === 'SADDR');
}

function vectorAccess(addressing: Addressing, kind: string, name: string): Semantics | undefined {
  if (kind === 'ATOMIC') return updating(addressing, parseUpdate(name));
  const transfer = transferOf(name.replace(/^LDS_|_LDS$/, ''));
  if (name.includes('LDS')) return kind === 'LOAD' ? transfer && loadingToLds(addressing, transfer) : undefined;
  return transfer && (kind === 'LOAD' ? loading(addressing, transfer) : storing(addressing, transfer));
}

function vectorMemory(opcode: string): Semantics | undefined {
  const match =
    /^(GLOBAL|FLAT|SCRATCH|BUFFER)_(LOAD|STORE|ATOMIC)_(.+?)(?:_VBUFFER)?(?:_(SADDR|SVS|ST|OFFSET|OFFEN|ADDR64))?(?:_RTN)?$/.exec(
      opcode,
    );
  if (!match) return undefined;
  const [, family, kind, name, mode = ''] = match;
  if (family === 'BUFFER' && !mode) return undefined;
  const semantics = vectorAccess(vectorAddressing(family, mode), kind, name);
  return semantics && family === 'BUFFER' ? { ...semantics, approximation: 'a buffer, whose format is not checked' } : semantics;
}

function ldsMemory(opcode: string): Semantics | undefined {
  const transposedBits = /^DS_READ_B64_TR_B(4|8|16)$/.exec(opcode)?.[1];
  if (transposedBits) return transposing(ldsAddressing(), Number(transposedBits));
  const plain = /^DS_(READ|WRITE)(2(ST64)?)?_(.+)$/.exec(opcode);
  if (plain) {
    const [, kind, two, wide, name] = plain;
    const transfer = transferOf(name);
    const addressing = transfer && ldsAddressing(two ? transfer.bytes * (wide ? 64 : 1) : undefined);
    return addressing && (kind === 'READ' ? loading(addressing, transfer) : storing(addressing, transfer, two ? 2 : 1));
  }
  if (!/_(B?F16|[BUIF](32|64))$/.test(opcode)) return undefined;
  const atomic = parseUpdate(opcode.slice('DS_'.length).replace('_RTN', ''));
  const operands = atomic.name === 'CMPSWAP' || atomic.name === 'MSKOR' ? 2 : 1;
  return updating(ldsAddressing(), { ...atomic, operands, comparedFirst: opcode.startsWith('DS_CMPST_') });
}

function scalarMemory(opcode: string, hasLiteral: boolean): Semantics | undefined {
  const [, name = '', mode] = /^S_LOAD_([A-Z\d]+)_(IMM|SGPR|SGPR_IMM)$/.exec(opcode) ?? [];
  const transfer = transferOf(name);
  const offset = hasLiteral ? 'literal' : 'field';
  return transfer && scalarLoading({ addsRegister: mode !== 'IMM', offset: mode === 'SGPR' ? undefined : offset }, transfer);
}

export function memorySemantics(spelling: string): Semantics | undefined {
  const opcode = spelling.replace(/(_gfx9|_agpr|_t16|_exact|_ec|_ci)+$/, '');
  if (opcode.startsWith('DS_')) return ldsMemory(opcode);
  return opcode.startsWith('S_') ? scalarMemory(opcode, spelling.includes('_ci')) : vectorMemory(opcode);
}

function fuzzedAccess(opcode: string, accessBits: number, signature: string): [string, Semantics] {
  const form = { ...plain('memory', `${signature} offset zero`, from(9)), accessBits };
  return [opcode, fuzzed({ ...memorySemantics(opcode) }, form)];
}

/** Of the thousands of spellings, the few that refute also writes. */
export const fuzzedAccesses = (): Record<string, Semantics> =>
  Object.fromEntries([
    fuzzedAccess('GLOBAL_LOAD_DWORD', 32, 'v32 = global'),
    fuzzedAccess('GLOBAL_LOAD_UBYTE', 8, 'v32 = global'),
    fuzzedAccess('GLOBAL_LOAD_SSHORT', 16, 'v32 = global'),
    fuzzedAccess('GLOBAL_LOAD_DWORDX2', 64, 'v64 = global'),
    fuzzedAccess('GLOBAL_STORE_DWORD', 32, '= global v32'),
    fuzzedAccess('GLOBAL_STORE_SHORT', 16, '= global v32'),
    fuzzedAccess('GLOBAL_STORE_DWORDX2', 64, '= global v64'),
    fuzzedAccess('DS_READ_B32_gfx9', 32, 'v32 = local'),
    fuzzedAccess('DS_READ_B64_gfx9', 64, 'v64 = local'),
    fuzzedAccess('DS_WRITE_B32_gfx9', 32, '= local v32'),
    fuzzedAccess('DS_WRITE_B64_gfx9', 64, '= local v64'),
  ]);
