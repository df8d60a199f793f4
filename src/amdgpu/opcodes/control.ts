// Branches, returns, and the pseudos of structured control flow.
import { Unsupported } from '../../support/errors.ts';
import { TRUE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import type { MirInstruction } from '../mir.ts';
import type { Wave } from '../wave/wave.ts';
import { LOGIC } from './arithmetic.ts';
import type { Lower, Semantics } from './semantics.ts';
import { malformed, OperandReader } from './vector-encoding.ts';

const noLanes = (wave: Wave): Value => wave.b.eq(wave.exec, 0);
const someLanes = (wave: Wave): Value => wave.b.ne(wave.exec, 0);
const maskOperand = (wave: Wave, instruction: MirInstruction): Value => wave.readMask(new OperandReader(instruction).operand());

function setExec(wave: Wave, mask: Value): void {
  wave.exec = mask;
  wave.scc = someLanes(wave);
}

export function resultOf(instruction: MirInstruction): MirInstruction['defs'][number] {
  if (instruction.defs.length === 0) throw malformed(instruction);
  return instruction.defs[0];
}

const rejoin: Lower = (wave, instruction) => setExec(wave, wave.b.or(wave.exec, maskOperand(wave, instruction)));

/** Keeps the lanes of the operand on, and saves the others. */
const narrow: Lower = (wave, instruction) => {
  const [exec, kept] = [wave.exec, maskOperand(wave, instruction)];
  wave.writeScalar(resultOf(instruction), wave.b.andNot(exec, kept));
  setExec(wave, wave.b.and(exec, kept));
};

/** `S_AND_SAVEEXEC` and its kin: the result is the old exec, or for `WREXEC` the new one. */
function combiningWithExec(name: string, savesOld: boolean): Semantics {
  const lower: Lower = (wave, instruction) => {
    const old = wave.exec;
    const combined = LOGIC[name](wave.b, maskOperand(wave, instruction), old);
    wave.writeScalar(resultOf(instruction), savesOld ? old : combined);
    setExec(wave, combined);
  };
  return { lower, writesExec: true };
}

const execUpdates = (): Record<string, Semantics> =>
  Object.fromEntries(
    Object.keys(LOGIC).flatMap((name) =>
      [32, 64].flatMap((width) => [
        [`S_${name}_SAVEEXEC_B${width}`, combiningWithExec(name, true)],
        ...(name.startsWith('ANDN') ? [[`S_${name}_WREXEC_B${width}`, combiningWithExec(name, false)]] : []),
      ]),
    ),
  );

const branch = (branchIf: Semantics['branchIf'], more?: Semantics): Semantics => ({
  terminator: 'conditional',
  branchIf,
  ...more,
});
const RETURN: Semantics = { terminator: 'barrier', ends: 'return' };
const requireReturn: Lower = (_, { operands: [address] }) => {
  if (address?.kind !== 'register' || address.name !== '$sgpr30_sgpr31') throw new Unsupported('a jump with S_SETPC_B64');
};
const CALL: Semantics = {
  calls: true,
  approximation: 'a call, for which only some callees are tried',
  lower: (wave, instruction) => wave.options.call!(wave, instruction),
};

export const controlOpcodes = (): Record<string, Semantics> => ({
  ...execUpdates(),
  S_BRANCH: { terminator: 'barrier', branchIf: () => TRUE },
  S_CBRANCH_SCC0: branch((wave) => wave.b.not(wave.scc)),
  S_CBRANCH_SCC1: branch((wave) => wave.scc),
  S_CBRANCH_VCCZ: branch((wave) => wave.b.eq(wave.vcc, 0), { namesWholeVcc: true }),
  S_CBRANCH_VCCNZ: branch((wave) => wave.b.ne(wave.vcc, 0), { namesWholeVcc: true }),
  S_CBRANCH_EXECZ: branch(noLanes, { parks: 'taken' }),
  S_CBRANCH_EXECNZ: branch(someLanes, { parks: 'not taken' }),
  SI_WATERFALL_LOOP: branch(someLanes, { parks: 'not taken' }),
  SI_IF: branch(noLanes, { structured: 'opens', clobbersScc: true, lower: narrow, writesExec: true, parks: 'taken' }),
  SI_ELSE: branch(noLanes, {
    structured: 'continues',
    clobbersScc: true,
    atBlockStart: rejoin,
    lower: narrow,
    writesExec: true,
    parks: 'taken',
  }),
  SI_END_CF: { structured: 'continues', clobbersScc: true, atBlockStart: rejoin, writesExec: true },
  SI_IF_BREAK: {
    structured: 'breaks',
    clobbersScc: true,
    pure: true,
    lower(wave, instruction) {
      const reader = new OperandReader(instruction);
      const leaving = wave.b.and(wave.readMask(reader.operand()), wave.exec);
      wave.writeScalar(resultOf(instruction), wave.b.or(leaving, wave.readMask(reader.operand())));
    },
  },
  SI_LOOP: branch(someLanes, {
    structured: 'loops',
    clobbersScc: true,
    lower: (wave, instruction) => setExec(wave, wave.b.andNot(wave.exec, maskOperand(wave, instruction))),
    writesExec: true,
    parks: 'not taken',
  }),
  ENTER_STRICT_WWM: { ...combiningWithExec('OR', true), lanes: 'all' },
  EXIT_STRICT_WWM: {
    lower(wave, instruction) {
      wave.exec = maskOperand(wave, instruction);
    },
    writesExec: true,
  },
  S_ENDPGM: { terminator: 'barrier', ends: 'program' },
  SI_CALL: CALL,
  S_SWAPPC_B64: CALL,
  SI_TCRETURN: { ...CALL, ...RETURN },
  SI_TCRETURN_GFX: { ...CALL, ...RETURN },
  // llc keeps room for the arguments of all calls in the frame, so these move the stack pointer by nothing.
  ADJCALLSTACKUP: { clobbersScc: true },
  ADJCALLSTACKDOWN: { clobbersScc: true },
  SI_RETURN: RETURN,
  SI_RETURN_TO_EPILOG: { ...RETURN, returnsOperands: true },
  S_SETPC_B64: { ...RETURN, lower: requireReturn },
  S_SETPC_B64_return: RETURN,
  S_SETPC_B64_return_gfx: RETURN,
});
