// Whether a pass changed a function. Merely reading and writing MIR renumbers its registers, blocks and stack objects.
import { instructionsOf, isVirtual, type MirFunction, type MirOperand, RegisterFlag } from '../mir.ts';
import { successorsOf } from '../syntax/flow.ts';
import { printMirOperand } from '../syntax/print.ts';

const MEANINGFUL_FLAGS = RegisterFlag.def | RegisterFlag.implicit | RegisterFlag.undef;

function normalText(fn: MirFunction): string {
  const places = new Map(fn.blocks.map(({ number }, index) => [number, index]));
  const names = new Map<string, string>();
  const spell = (operand: MirOperand): string => {
    if (operand.kind === 'block') return `bb${places.get(operand.number)}`;
    if (operand.kind === 'stack') {
      return `stack${fn.stack.findIndex(({ fixed, id }) => fixed === operand.fixed && id === operand.id)}`;
    }
    if (operand.kind !== 'register') return printMirOperand(operand);
    const { name, subregister = '', flags } = operand;
    if (isVirtual(name) && !names.has(name)) names.set(name, `%${names.size}:${fn.registers.get(name)?.class}`);
    const shown = names.get(name) ?? (name === '$vcc_lo' && flags & RegisterFlag.implicit ? '$vcc' : name);
    return `${shown}.${subregister}/${flags & MEANINGFUL_FLAGS}`;
  };
  const blocks = fn.blocks.map(
    ({ instructions }, index) =>
      `${instructions.length}>${successorsOf(fn, index)
        .map((number) => places.get(number))
        .sort()}`,
  );
  const code = instructionsOf(fn).map(
    ({ opcode, defs, operands, implicit, flags }) =>
      `${flags.toSorted()} ${opcode} ${[...defs, ...operands, ...implicit].map(spell)}`,
  );
  return [...fn.stack.map(({ fixed, size, offset }) => [fixed, size, offset]), ...blocks, ...code].join('\n');
}

export function isSameCode(a: MirFunction, b: MirFunction): boolean {
  const count = ({ blocks }: MirFunction): number => blocks.reduce((sum, { instructions }) => sum + instructions.length, 0);
  return a === b || (count(a) === count(b) && normalText(a) === normalText(b));
}
