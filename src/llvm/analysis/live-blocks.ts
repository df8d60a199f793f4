// The blocks that a run can reach, as far as the constants that flow through phis into branches, and bounds on floats, tell.
import type { BasicBlock, Instruction, LlvmFunction, LlvmModule, Operand } from '../ir.ts';
import { Magnitudes } from './magnitudes.ts';

/** The integers that a value may be, or undefined for any. */
type Values = ReadonlySet<bigint> | undefined;

/** The integers that send a `br` or `switch` to each of its labels. The default of a `switch`, which comes first, has none. */
function casesOf({ opcode, operands }: Instruction): (bigint | undefined)[] | undefined {
  if (opcode === 'br' && operands.length > 0) return [1n, 0n];
  const cases = operands.slice(1).map(integerIn);
  return opcode === 'switch' && !cases.includes(undefined) ? [undefined, ...cases] : undefined;
}

function integerIn(operand: Operand): bigint | undefined {
  if (operand.kind === 'zero' && operand.type.kind === 'int') return 0n;
  return operand.kind === 'int' ? operand.bits : undefined;
}

class Propagation {
  readonly live: Set<BasicBlock>;
  readonly #blocks: ReadonlyMap<string, BasicBlock>;
  /** Of each phi, and each condition that is decided. They only ever grow, and hold only constants of the function, so the propagation ends. */
  readonly #values = new Map<string, Values>();
  #hasChanged = true;

  constructor({ blocks }: LlvmFunction, decided: ReadonlyMap<string, boolean>) {
    for (const [name, holds] of decided) this.#values.set(name, new Set([BigInt(holds)]));
    this.#blocks = new Map(blocks.map((block) => [block.name, block]));
    this.live = new Set([blocks[0]]);
    for (const { opcode, name } of blocks.flatMap(({ instructions }) => instructions))
      if (opcode === 'phi') this.#values.set(name!, new Set());
    while (this.#hasChanged) {
      this.#hasChanged = false;
      for (const block of this.live) this.#leave(block);
    }
  }

  #valuesOf(operand: Operand): Values {
    if (operand.kind === 'local') return this.#values.get(operand.name);
    const integer = integerIn(operand);
    return integer === undefined ? undefined : new Set([integer]);
  }

  #leave(block: BasicBlock): void {
    const terminator = block.instructions.at(-1)!;
    const cases = casesOf(terminator);
    const [condition] = terminator.operands;
    terminator.labels?.forEach((label, index) => {
      if (!cases) return this.#enter(label, block, (operand) => this.#valuesOf(operand));
      const [possible, own] = [this.#valuesOf(condition), cases[index]];
      const taken =
        own === undefined
          ? possible && new Set([...possible].filter((value) => !cases.includes(value)))
          : new Set(!possible || possible.has(own) ? [own] : []);
      const isCondition = (operand: Operand): boolean =>
        operand.kind === 'local' && condition.kind === 'local' && operand.name === condition.name;
      if (taken?.size !== 0) this.#enter(label, block, (operand) => (isCondition(operand) ? taken : this.#valuesOf(operand)));
    });
  }

  #enter(label: string, from: BasicBlock, valuesOf: (operand: Operand) => Values): void {
    const block = this.#blocks.get(label)!;
    this.live.add(block);
    for (const { opcode, name, operands, labels } of block.instructions) {
      if (opcode !== 'phi') break;
      const before = this.#values.get(name!);
      if (!before) continue;
      const incoming = valuesOf(operands[labels!.indexOf(from.name)]);
      const after = incoming && new Set([...before, ...incoming]);
      this.#values.set(name!, after);
      if (after?.size !== before.size) this.#hasChanged = true;
    }
  }
}

/** The conditions of branches that are always the same. */
function decidedConditions(fn: LlvmFunction, module: LlvmModule): Map<string, boolean> {
  const decided = new Map<string, boolean>();
  if (!fn.blocks.some(({ instructions }) => instructions.some(({ opcode }) => opcode === 'fcmp'))) return decided;
  const magnitudes = new Magnitudes(fn, module);
  for (const { instructions } of fn.blocks) {
    const { opcode, operands } = instructions.at(-1)!;
    if (opcode !== 'br' || operands[0]?.kind !== 'local') continue;
    const holds = magnitudes.decide(operands[0]);
    if (holds !== undefined) decided.set(operands[0].name, holds);
  }
  return decided;
}

function branchesOnPhi({ blocks }: LlvmFunction): boolean {
  const phis = new Set(
    blocks.flatMap(({ instructions }) => instructions.flatMap(({ opcode, name }) => (opcode === 'phi' ? [name] : []))),
  );
  return blocks.some(({ instructions }) => {
    const { labels, operands } = instructions.at(-1)!;
    return labels !== undefined && operands[0]?.kind === 'local' && phis.has(operands[0].name);
  });
}

const known = new WeakMap<LlvmFunction, ReadonlySet<BasicBlock> | undefined>();

/** False only if no run reaches the block. */
export function mayBeReached(fn: LlvmFunction, block: BasicBlock, module: LlvmModule): boolean {
  if (block === fn.blocks[0]) return true;
  if (!known.has(fn)) {
    const decided = decidedConditions(fn, module);
    known.set(fn, decided.size > 0 || branchesOnPhi(fn) ? new Propagation(fn, decided).live : undefined);
  }
  return known.get(fn)?.has(block) ?? true;
}
