// Turns what the builder made into a finished function: blocks in order, dead values dropped, values numbered.
import { orderBlocks } from '../language/order.ts';
import type { Block, CoreFunction, Value, Variable } from '../language/program.ts';

function hasEffect(value: Value): boolean {
  const op = value.op;
  if (op === 'set') return (value.detail as Variable).global;
  return op === 'trap' || op === 'call' || op === 'write' || op === 'note';
}

function markLive(blocks: readonly Block[]): void {
  const pending: Value[] = [];
  const assignments = new Map<Variable, Value[]>();
  const use = (value: Value | undefined): void => {
    if (value === undefined || value.bits !== undefined) return;
    value.uses++;
    if (value.id === -1) keep(value);
  };
  const keep = (value: Value): void => {
    value.id = 0;
    pending.push(value);
  };

  for (const { instructions, exit } of blocks) {
    for (const value of instructions) {
      if (hasEffect(value)) keep(value);
      else if (value.op === 'set' && value.block) {
        const variable = value.detail as Variable;
        const earlier = assignments.get(variable);
        if (earlier) earlier.push(value);
        else assignments.set(variable, [value]);
      }
    }
    if (exit!.kind === 'branch') use(exit!.condition);
    else if (exit!.kind === 'return') exit!.values.forEach(use);
  }

  for (let value = pending.pop(); value; value = pending.pop()) {
    use(value.a);
    use(value.b);
    use(value.c);
    value.list?.forEach(use);
    if (value.op !== 'get') continue;
    const variable = value.detail as Variable;
    if (variable.global || variable.live) continue;
    variable.live = true;
    assignments.get(variable)?.forEach(keep);
  }
}

export function finishFunction(fn: CoreFunction, entry: Block): void {
  const blocks = orderBlocks(entry);
  markLive(blocks);
  let count = 0;
  for (const parameter of fn.parameters) parameter.id = count++;
  for (const block of blocks) {
    const { instructions } = block;
    let kept = 0;
    for (const value of instructions) {
      if (value.id === -1) continue;
      value.id = count++;
      // These chains lead to dead values too.
      value.firstUser = undefined;
      value.nextUser = undefined;
      instructions[kept++] = value;
    }
    // An array that has grown keeps room for 16 more, which in a large program is as much as its values take.
    block.instructions = instructions.slice(0, kept);
  }
  fn.blocks = blocks;
  fn.valueCount = count;
}
