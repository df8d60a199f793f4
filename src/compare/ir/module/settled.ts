// A constructor may give a variable its value and then freeze it with `llvm.invariant.start`, as for a `const` object of C++.
// A pass that evaluates the constructor makes such a variable constant, although other modules see it.
import { isExposed } from '../../../llvm/analysis/exposure.ts';
import { sizeOfSymbol } from '../../../llvm/analysis/linkage.ts';
import { CONSTRUCTORS, reachedFrom } from '../../../llvm/analysis/symbol-graph.ts';
import { intrinsicNamed } from '../../../llvm/catalogue/index.ts';
import { intConstant, makeInstruction } from '../../../llvm/edit.ts';
import type { Instruction, LlvmModule, Opcode, Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { MOST_FROZEN_BYTES } from '../../../llvm/lower/intrinsics/memory.ts';
import { intType } from '../../../llvm/types.ts';
import { addressOf, AUXILIARY, type Driver } from './driver.ts';
import type { Modules } from './matching.ts';

const BYTE = intType(8);
const NUMBER = intType(32);

const freezable = new WeakMap<LlvmModule, ReadonlySet<string>>();

/** What the constructors can name, if they freeze anything. */
function freezableAtStartup(module: LlvmModule): ReadonlySet<string> {
  if (!freezable.has(module)) {
    const reached = reachedFrom(module, [CONSTRUCTORS]);
    const freezes = [...reached].some((name) => intrinsicNamed(name)?.effect === 'freezes memory');
    freezable.set(module, freezes ? reached : new Set());
  }
  return freezable.get(module)!;
}

/** Whether the target takes an exposed variable for constant, and the constructors may have made it so. Running them tells. */
export function isSettled({ source, target }: Modules, name: string): boolean {
  return (
    target.globals.get(name)?.constant === true &&
    source.globals.get(name)?.constant === false &&
    freezableAtStartup(source).has(name) &&
    [source, target].every((module) => isExposed(module, name))
  );
}

/**
 * Another module changes a byte of one of them, or does not. If the source has not frozen that byte, only the target is undefined.
 * There are no branches, since a block that is rightly undefined would count as code that was not tested.
 */
export function tryWriting(driver: Driver, source: LlvmModule, settled: readonly string[]): void {
  if (settled.length === 0) return;
  const number = (value: number): Operand => intConstant(NUMBER, value);
  const [pick, place] = ['variable', 'place'].map((name) => driver.input(`${AUXILIARY}${name} to write`, NUMBER));
  const picked = driver.add(makeInstruction('urem', `${AUXILIARY}picked`, [pick, number(2 * settled.length)]));
  settled.forEach((name, index) => {
    const variable = source.globals.get(name)!;
    const size = Math.min(sizeOfSymbol(dataLayoutOf(source), variable), MOST_FROZEN_BYTES);
    if (size === 0) return;
    const steer = (opcode: Opcode, operands: Operand[], details?: Partial<Instruction>): Operand =>
      driver.add(makeInstruction(opcode, `${AUXILIARY}${opcode} for ${name}`, operands, details));
    const byte = steer('getelementptr', [addressOf(variable), steer('urem', [place, number(size)])], { elementType: BYTE });
    const elsewhere = driver.variable(`${AUXILIARY}in place of ${name}`, BYTE, variable.space);
    const pointer = steer('select', [steer('icmp', [picked, number(index)], { predicate: 'eq' }), byte, elsewhere]);
    const changed = steer('xor', [steer('load', [pointer], { type: BYTE }), intConstant(BYTE, 1)]);
    driver.add(makeInstruction('store', undefined, [changed, pointer]));
  });
}
