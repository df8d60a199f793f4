// What `captures` and `!captures` let others have of a pointer.
import { Term } from '../../../model/memory/loans.ts';
import { Uses } from '../../analysis/uses.ts';
import { type Attribute, findAttribute, Flag, type Instruction, type LlvmFunction, type Operand } from '../../ir.ts';

const EVERYTHING = ['address', 'provenance'];

/** The components that may be captured anywhere, and those that may be through the result. */
export function capturesOf(attributes: readonly Attribute[] = []): { anywhere: string[]; returned: string[] } {
  if (findAttribute(attributes, 'nocapture')) return { anywhere: [], returned: [] };
  const text = findAttribute(attributes, 'captures')?.argument;
  if (text === undefined) return { anywhere: EVERYTHING, returned: EVERYTHING };
  const componentsIn = (part: string): string[] => (part.match(/\w+/g) ?? []).filter((word) => word !== 'none' && word !== 'ret');
  return { anywhere: componentsIn(text.split('ret:')[0]), returned: componentsIn(text) };
}

/** The `Term`s for a copy of which only these components are captured. */
export function termsAfter(components: readonly string[]): number {
  if (components.includes('provenance')) return 0;
  if (components.includes('read_provenance')) return Term.noWrite | Term.noFree;
  return Term.noRead | Term.noWrite | Term.noFree | (components.length === 0 ? Term.noAddress : 0);
}

/** With a constant for their other operands, these keep something of the first. */
const KEEPS_INFORMATION = new Set(['zext', 'sext', 'trunc', 'add', 'sub', 'xor', 'and', 'lshr', 'select', 'icmp']);
const MOST_HOPS = 16;

const isConstant = ({ kind }: Operand): boolean => kind === 'int' || kind === 'zero';

export interface Revelation {
  readonly parameter: number;
  readonly component: 'address' | 'address_is_null';
}

/**
 * What the function plainly gives away of its parameters' addresses whenever it returns. Merely looking at an address captures
 * nothing, and passes add such code for their run-time checks. So this follows only what is returned, or last stored to a global.
 */
export function addressesRevealedBy(fn: LlvmFunction): Revelation[] {
  const exits = fn.blocks.filter(({ instructions }) => instructions.at(-1)?.opcode === 'ret');
  if (exits.length !== 1) return [];
  const uses = new Uses(fn);
  const follow = (start: Operand, passes: (instruction: Instruction) => boolean): Operand => {
    let operand = start;
    for (let hops = 0, by = uses.definitionOf(operand); by && hops < MOST_HOPS && passes(by); hops++) {
      [operand] = by.operands;
      by = uses.definitionOf(operand);
    }
    return operand;
  };
  const baseOf = (pointer: Operand): Operand => follow(pointer, ({ opcode }) => opcode === 'getelementptr');
  const parameterOf = (pointer: Operand): number => {
    const base = baseOf(pointer);
    return fn.parameters.findIndex(({ name }) => base.kind === 'local' && name === base.name);
  };
  const revealedBy = (value: Operand): Revelation[] => {
    const passes = ({ opcode, operands }: Instruction): boolean =>
      KEEPS_INFORMATION.has(opcode) && operands[0].type.kind === 'int' && operands.slice(1).every(isConstant);
    const { opcode, operands: [left, right] = [] } = uses.definitionOf(follow(value, passes)) ?? {};
    if (opcode === 'ptrtoint' || opcode === 'ptrtoaddr') return [{ parameter: parameterOf(left), component: 'address' }];
    if (opcode !== 'icmp' || left.type.kind !== 'pointer' || parameterOf(left) === parameterOf(right)) return [];
    if (right.kind === 'zero') return [{ parameter: parameterOf(left), component: 'address_is_null' }];
    const areOutside = [left, right].every((pointer) => parameterOf(pointer) >= 0 || baseOf(pointer).kind === 'global');
    return areOutside ? [left, right].map((pointer) => ({ parameter: parameterOf(pointer), component: 'address' })) : [];
  };

  const { instructions } = exits[0];
  const lastWrite = instructions.findLast(({ opcode, call }) => opcode === 'store' || call);
  const stored = lastWrite?.opcode === 'store' && baseOf(lastWrite.operands[1]).kind === 'global' ? [lastWrite.operands[0]] : [];
  const volatile = instructions
    .filter(({ opcode, flags }) => flags & Flag.volatile && (opcode === 'load' || opcode === 'store'))
    .map(({ operands }): Revelation => ({ parameter: parameterOf(operands[operands.length - 1]), component: 'address' }));
  return [...[...stored, ...instructions[instructions.length - 1].operands].flatMap(revealedBy), ...volatile].filter(
    ({ parameter }) => parameter >= 0,
  );
}

/** Whether the parameter, and what is computed from it, serves only as the address of loads and stores. */
export function isOnlyAccessed(fn: LlvmFunction, parameter: number): boolean {
  const uses = new Uses(fn);
  const names = new Set([fn.parameters[parameter].name]);
  for (const name of names) {
    for (const { opcode, name: result, operands } of uses.usersOf(name)) {
      const isStored = operands[0]?.kind === 'local' && operands[0].name === name;
      if (opcode === 'getelementptr') names.add(result!);
      else if (opcode !== 'load' && (opcode !== 'store' || isStored)) return false;
    }
  }
  return true;
}

/** Some releases take a comparison with null for no capture if the pointer is known to be valid. */
export function allowsRevealing(attributes: readonly Attribute[] | undefined, { component }: Revelation): boolean {
  const { anywhere } = capturesOf(attributes);
  const isValid = attributes?.some(({ name }) => name === 'nonnull' || name.startsWith('dereferenceable')) ?? false;
  return anywhere.includes('address') || (component === 'address_is_null' && (isValid || anywhere.includes(component)));
}
