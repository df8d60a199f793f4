// What AMD's and LLVM's conventions for names say about any opcode, modelled or not. No row has to repeat it.
import type { Semantics } from './semantics.ts';

const BITWISE = /^S_(N?AND|N?OR|XN?OR|(AND|OR)N[12]|NOT|MOV|CMOV|CSELECT|INVERSE_BALLOT)_/;

function ofVectorUnit(opcode: string): Semantics {
  const compares = opcode.startsWith('V_CMP');
  const hasImplicitCarry = /_(e32|sdwa|dpp)/.test(opcode) && !opcode.startsWith('V_DUAL');
  return {
    unit: 'vector',
    makesMask: compares,
    pure: !opcode.startsWith('V_CMPX'),
    namesWholeVcc: hasImplicitCarry || opcode.startsWith('V_DIV_FMAS'),
  };
}

const MEMORY_UNITS: readonly (readonly [spellings: RegExp, row: Semantics])[] = [
  [/^(BUFFER|GLOBAL)_(GL\d_|WB)?INV/, { memoryUnit: 'vector', cache: 'invalidates' }],
  [/^(BUFFER|GLOBAL)_WB/, { memoryUnit: 'vector', cache: 'writes back' }],
  [/^(T?BUFFER|GLOBAL|SCRATCH|IMAGE)_/, { memoryUnit: 'vector' }],
  [/^FLAT_/, { memoryUnit: 'flat' }],
  [/^DS_(?!NOP)/, { memoryUnit: 'lds' }],
  [/^S_((BUFFER_)?LOAD_|MEM(REAL)?TIME|SENDMSG_RTN)/, { memoryUnit: 'scalar' }],
];

export function impliedByName(opcode: string): Semantics {
  return {
    floatWidths: [16, 32, 64].filter((width) => opcode.includes(`_F${width}`)),
    ...MEMORY_UNITS.find(([spellings]) => spellings.test(opcode))?.[1],
    ...(opcode.startsWith('V_') && ofVectorUnit(opcode)),
    ...(opcode.startsWith('S_') && { unit: 'scalar', keepsBitsInPlace: BITWISE.test(opcode) }),
    ...(opcode.startsWith('SI_') && { makesMask: true }),
    ...(opcode.endsWith('_term') && { terminator: 'conditional' }),
  };
}
