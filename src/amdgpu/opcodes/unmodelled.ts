// Opcodes that refute cannot run, but whose place in the control flow the parser, the mutator and the shrinker must know.
import type { Semantics } from './semantics.ts';

const ROWS: readonly (readonly [spellings: RegExp, row: Semantics])[] = [
  [/^(S_ENDPGM|SI_RETURN)_/, { terminator: 'barrier' }],
  [/^(S_BRANCH_|S_SETPC_B64|S_SET_PC_I64|G_BR$)/, { terminator: 'barrier' }],
  [/^(SI_TCRETURN|SI_CS_CHAIN_TC)/, { terminator: 'barrier' }],
  [/^(S_CBRANCH_|G_BRCOND$)/, { terminator: 'conditional' }],
  [/^SI_KILL_.*_TERMINATOR$/, { terminator: 'conditional' }],
  [/^G_PHI$/, { isPhi: true }],
];

export function unmodelledRow(opcode: string): Semantics {
  return { unmodelled: true, ...ROWS.find(([spellings]) => spellings.test(opcode))?.[1] };
}
