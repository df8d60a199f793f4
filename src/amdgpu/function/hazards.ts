// Pairs of instructions that the hardware does not keep in order by itself. The simulator does, so it can only point them out.
import type { Gpu } from '../gpus.ts';
import type { Machine } from '../machine.ts';
import { isDef, type MirInstruction, type MirOperand, registersOf } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { flowOf } from '../syntax/flow.ts';
import { unitsOf } from './liveness.ts';

/** The registers through which an instruction takes part in a hazard. */
type Part = (instruction: MirInstruction) => readonly string[];

interface Rule {
  readonly on: (gpu: Gpu, waveSize: number) => boolean;
  readonly first: Part;
  readonly second: Part;
  /** How many wait states must lie between the two. Without it, an `S_WAITCNT_DEPCTR` must. */
  readonly states?: number;
  /** It takes in more pairs than the manuals do. */
  readonly isRough?: boolean;
}

const VECTOR_ALU = /^V_/;
const SCALAR_ALU = /^S_(?!LOAD|BUFFER|STORE|WAIT|NOP|C?BRANCH|ENDPGM|DELAY)/;
const VECTOR_MEMORY = /^(T?BUFFER|GLOBAL|FLAT|SCRATCH|IMAGE)_/;
const SCALAR_MEMORY = /^S_(BUFFER_)?LOAD/;
const TRANSCENDENTAL = /^V_(S_)?(RCP|RSQ|SQRT|EXP|LOG|SIN|COS)_/;
const MATRIX = /^V_(S?MFMA|S?WMMA|DOT)/;
const ANY = /^/;

const [SCALARS, VECTORS, EXEC] = [/^\$(sgpr\d|vcc|ttmp|m0)/, /^\$[va]gpr/, /^\$exec/];

const unitsIn = (operands: readonly (MirOperand | undefined)[], which: RegExp): string[] =>
  operands.flatMap((operand) => (operand?.kind === 'register' ? unitsOf(operand.name) : [])).filter((unit) => which.test(unit));

const part =
  (pick: (instruction: MirInstruction) => readonly (MirOperand | undefined)[]) =>
  (opcodes: RegExp, which: RegExp): Part =>
  (instruction) =>
    opcodes.test(instruction.opcode) ? unitsIn(pick(instruction), which) : [];

const writes = part((instruction) => [
  ...instruction.defs,
  ...instruction.implicit.filter((operand) => isDef(operand) && !/gpr/.test(operand.name)),
]);
const reads = part((instruction) => [
  ...instruction.operands,
  ...instruction.implicit.filter((operand) => !isDef(operand) && !/gpr/.test(operand.name)),
]);
const touches = part(registersOf);
const selectsLane = part(({ operands }) => [operands[1]]);
const storesWide = part(({ operands }) =>
  operands.filter((operand) => operand.kind === 'register' && unitsOf(operand.name).length > 2),
);

const hardwareRegister =
  (opcodes: RegExp): Part =>
  ({ opcode, operands }) => {
    const field = operands.at(-1);
    return opcodes.test(opcode) && field?.kind === 'immediate' ? [String(field.value & 63n)] : [];
  };

const upToGfx9 = ({ generation }: Gpu): boolean => generation <= 9;
const gfx940 = ({ name }: Gpu): boolean => /^gfx9[45]/.test(name);
const gfx1010 = ({ name }: Gpu): boolean => name.startsWith('gfx101');
const gfx11 = ({ generation }: Gpu): boolean => generation === 11;
const gfx11Wide = (gpu: Gpu, waveSize: number): boolean => gfx11(gpu) && waveSize === 64;
const gfx12 = ({ generation }: Gpu): boolean => generation === 12;

/** Up to gfx9 these are the manuals' tables of wait states. The later ones are errata that llc works around. */
const RULES: readonly Rule[] = [
  {
    on: ({ generation }) => generation === 6,
    first: writes(VECTOR_ALU, SCALARS),
    second: reads(SCALAR_MEMORY, SCALARS),
    states: 4,
  },
  {
    on: ({ generation }) => generation === 8 || generation === 9,
    first: writes(VECTOR_ALU, SCALARS),
    second: reads(VECTOR_MEMORY, SCALARS),
    states: 5,
  },
  { on: upToGfx9, first: writes(VECTOR_ALU, SCALARS), second: selectsLane(/^V_(READ|WRITE)LANE/, SCALARS), states: 4 },
  { on: upToGfx9, first: writes(VECTOR_ALU, /^\$vcc/), second: reads(/^V_DIV_FMAS/, /^\$vcc/), states: 4 },
  { on: upToGfx9, first: writes(VECTOR_ALU, VECTORS), second: reads(/_dpp$/, VECTORS), states: 2 },
  { on: upToGfx9, first: writes(VECTOR_ALU, EXEC), second: reads(/_dpp$/, EXEC), states: 5 },
  { on: upToGfx9, first: hardwareRegister(/^S_SETREG/), second: hardwareRegister(/^S_GETREG/), states: 2 },
  { on: upToGfx9, first: hardwareRegister(/^S_SETREG/), second: hardwareRegister(/^S_SETREG/), states: 2, isRough: true },
  {
    on: upToGfx9,
    first: writes(SCALAR_ALU, /^\$m0/),
    second: reads(/^S_(MOVREL|SENDMSG)|_LDS|ADDTID/, /^\$m0/),
    states: 1,
    isRough: true,
  },
  {
    on: upToGfx9,
    first: storesWide(/^[A-Z]+_(STORE|ATOMIC)/, VECTORS),
    second: writes(VECTOR_ALU, VECTORS),
    states: 2,
    isRough: true,
  },
  { on: gfx940, first: writes(VECTOR_ALU, SCALARS), second: reads(VECTOR_ALU, SCALARS), states: 2, isRough: true },
  { on: gfx940, first: writes(VECTOR_ALU, VECTORS), second: reads(/^V_READ(FIRST)?LANE/, VECTORS), states: 1 },
  {
    on: gfx940,
    first: writes(VECTOR_ALU, EXEC),
    second: ({ opcode }) => (/^V_(READ|READFIRST|WRITE)LANE/.test(opcode) ? ['$exec_lo'] : []),
    states: 4,
  },
  { on: gfx940, first: writes(TRANSCENDENTAL, VECTORS), second: reads(VECTOR_ALU, VECTORS), states: 1, isRough: true },
  {
    on: gfx940,
    first: writes(/_sdwa$|_opsel|MIX(HI|LO)|^V_(?!PK).*16.*_e64$/, VECTORS),
    second: touches(VECTOR_ALU, VECTORS),
    states: 1,
    isRough: true,
  },
  { on: () => true, first: touches(MATRIX, VECTORS), second: touches(ANY, VECTORS), states: 20, isRough: true },
  {
    on: () => true,
    first: writes(VECTOR_ALU, /^\$([va]gpr|exec)/),
    second: reads(/^V_(S?MFMA|PERMLANE)/, ANY),
    states: 4,
    isRough: true,
  },
  { on: gfx1010, first: reads(/^(T?BUFFER|GLOBAL|FLAT|SCRATCH|DS)_/, /^\$(?![va]gpr)/), second: writes(/^S_/, ANY) },
  { on: gfx1010, first: reads(SCALAR_MEMORY, SCALARS), second: writes(VECTOR_ALU, SCALARS) },
  { on: gfx1010, first: reads(/^S_/, EXEC), second: writes(VECTOR_ALU, EXEC) },
  { on: gfx11, first: writes(TRANSCENDENTAL, VECTORS), second: reads(VECTOR_ALU, VECTORS) },
  { on: gfx11Wide, first: reads(/^V_(CNDMASK|ADDC|SUBB|DIV_FMAS)/, SCALARS), second: writes(ANY, SCALARS) },
  { on: gfx11Wide, first: writes(SCALAR_ALU, EXEC), second: reads(VECTOR_ALU, EXEC), states: 8, isRough: true },
  { on: gfx12, first: writes(/^[SV]_(?!(BUFFER_)?LOAD)/, SCALARS), second: reads(VECTOR_ALU, SCALARS) },
];

export interface Hazard {
  readonly first: MirInstruction;
  readonly second: MirInstruction;
  /** The manual has just this pair, with a number of wait states. */
  readonly isCertain: boolean;
}

function waitStates({ opcode, operands: [count], bundled }: MirInstruction, countsNops: boolean): number {
  if (bundled || rowOf(opcode).isDebug || /^(KILL|IMPLICIT_DEF|CFI_|SCHED_|WAVE_BARRIER|SI_MASKED)/.test(opcode)) return 0;
  if (opcode !== 'S_NOP') return 1;
  return countsNops && count?.kind === 'immediate' ? Number(count.value & 15n) + 1 : 0;
}

/** Those that nothing in the code guards against. Without `countsNops`, also those that only an `S_NOP` does. */
export function hazardsIn(machine: Machine, countsNops = true): Hazard[] {
  if (machine.stage === 'virtual') return [];
  const blocks = machine.survey.instructions;
  const { successors } = flowOf(machine.fn);
  const found: Hazard[] = [];

  function follow(rule: Rule, first: MirInstruction, units: readonly string[], block: number, position: number): void {
    const mostLeft = new Map<number, number>();
    const pending = [{ block, from: position + 1, left: rule.states ?? Infinity }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      let { left } = next;
      for (let at = next.from; at < blocks[next.block].length && left > 0; at++) {
        const second = blocks[next.block][at];
        if (!second.bundled && rule.second(second).some((unit) => units.includes(unit))) {
          found.push({ first, second, isCertain: rule.states !== undefined && !rule.isRough });
          return;
        }
        left = !rule.states && second.opcode === 'S_WAITCNT_DEPCTR' ? 0 : left - waitStates(second, countsNops);
      }
      for (const successor of successors[next.block].filter((index) => left > (mostLeft.get(index) ?? 0))) {
        mostLeft.set(successor, left);
        pending.push({ block: successor, from: 0, left });
      }
    }
  }

  for (const rule of RULES.filter(({ on }) => on(machine.gpu, machine.waveSize))) {
    blocks.forEach((instructions, block) =>
      instructions.forEach((first, position) => {
        const units = first.bundled ? [] : rule.first(first);
        if (units.length > 0) follow(rule, first, units, block, position);
      }),
    );
  }
  return found;
}

/** The hazards that a pass has laid open in code whose `S_NOP`s guarded against all. No later pass will mend those. */
export function reopenedHazards(source: Machine, target: Machine): Hazard[] {
  const certain = (hazards: Hazard[]): Hazard[] => hazards.filter(({ isCertain }) => isCertain);
  if (!source.survey.all.some(({ opcode, implicit }) => opcode === 'S_NOP' && implicit.length === 0)) return [];
  const isGuarded = certain(hazardsIn(source)).length === 0 && certain(hazardsIn(source, false)).length > 0;
  return isGuarded ? certain(hazardsIn(target)) : [];
}
