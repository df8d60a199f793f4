// What AMD's and LLVM's conventions for names say about any opcode, modelled or not. No row has to repeat it.
import type { Semantics } from './semantics.ts';

function ofVectorUnit(opcode: string): Semantics {
  const compares = opcode.startsWith('V_CMP');
  const hasImplicitCarry = /_(e32|sdwa|dpp)/.test(opcode) && !opcode.startsWith('V_DUAL');
  return {
    unit: 'vector',
    comparesLanes: compares,
    makesMask: compares,
    pure: !opcode.startsWith('V_CMPX'),
    namesWholeVcc: hasImplicitCarry || opcode.startsWith('V_DIV_FMAS'),
  };
}

export function impliedByName(opcode: string): Semantics {
  return {
    floatWidths: [16, 32, 64].filter((width) => opcode.includes(`_F${width}`)),
    ...(opcode.startsWith('V_') && ofVectorUnit(opcode)),
    ...(opcode.startsWith('S_') && { unit: 'scalar' }),
    ...(opcode.startsWith('SI_') && { makesMask: true }),
    ...(opcode.endsWith('_term') && { terminator: 'conditional' }),
  };
}
