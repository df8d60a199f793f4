// The lanes of a wave run as coroutines, but the hardware finishes an access in all of them before it starts the next.
import { meet } from '../../model/workgroup/exchange.ts';
import { type Atomicity, COMMUTING_UPDATES, setAtomicity } from '../../model/workgroup/races.ts';
import type { MirInstruction } from '../mir.ts';
import type { Semantics } from '../opcodes/semantics.ts';
import { Space } from '../wave/address-spaces.ts';
import type { Wave } from '../wave/wave.ts';

const UPDATE = /_(ADD|SUB|AND|OR|XOR|[SU]?MIN|[SU]?MAX)(?:_([IU])(?:32|64))?(?!_F\d)(_|$)/;

const SIGNS: Readonly<Record<string, string>> = { I: 's', U: 'u' };

function atomicityOf({ opcode, defs, memory }: MirInstruction, { loads, stores }: Semantics): Atomicity {
  const isUpdate = loads && stores && !opcode.includes('_LOAD_');
  if (!isUpdate)
    return memory.some(({ text }) => /\b(monotonic|acquire|release|seq_cst)\b/.test(text)) ? 'depends on the order' : 'plain';
  const [, name = '', kind] = UPDATE.exec(opcode) ?? [];
  const signed = name.startsWith('M') ? SIGNS[kind] : '';
  const update = COMMUTING_UPDATES.find((commuting) => commuting === signed + name.toLowerCase().replace('sub', 'add'));
  return update && defs.length === 0 ? update : 'depends on the order';
}

/** Lowers an instruction of a whole wave. */
export function lowerInStep(wave: Wave, instruction: MirInstruction, row: Semantics): void {
  const { b } = wave;
  if (!row.loads && !row.stores) return row.lower?.(wave, instruction);
  const isShared = row.stores && instruction.memory[0]?.space !== Space.private;
  const atomicity = atomicityOf(instruction, row);
  if (isShared) meet(b);
  if (atomicity !== 'plain') setAtomicity(b, atomicity);
  row.lower?.(wave, instruction);
  if (atomicity !== 'plain') setAtomicity(b, 'plain');
  if (isShared) meet(b);
}
