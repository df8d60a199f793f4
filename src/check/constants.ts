// The values worth trying for a program: its constants, and what its inputs must be for its comparisons to flip.
import { modInv } from 'bigint-crypto-utils';
import { allOnes, toSigned, wrap } from '../core/bits.ts';
import type { CoreFunction, Value } from '../core/program.ts';
import type { Storage } from '../engines/wasm/storage.ts';
import { Control, CONTROLS, POOL } from './draw.ts';

const DEEPEST_INVERSION = 16;

/** What the one variable operand of `value` must be, or might as well be, for it to give `wanted`. */
function invert(value: Value, wanted: bigint): [Value, bigint] | undefined {
  const { a, b, width } = value;
  if (value.op === 'zext' || value.op === 'sext') return [a!, wrap(a!.width, wanted)];
  if (value.op === 'extract') return [a!, wanted << BigInt(value.index)];
  if (value.op === 'sub' && a!.bits !== undefined) return [b!, wrap(width, a!.bits - wanted)];
  const known = b?.bits;
  if (known === undefined) return undefined;
  switch (value.op) {
    case 'add': return [a!, wrap(width, wanted - known)];
    case 'xor': return [a!, wanted ^ known];
    case 'and': case 'or': case 'urem': case 'srem': return [a!, wanted];
    case 'shl': return known < width ? [a!, wanted >> known] : undefined;
    case 'lshr': case 'ashr': return known < width ? [a!, wrap(width, wanted << known)] : undefined;
    case 'udiv': case 'sdiv': return [a!, wrap(width, wanted * known)];
    case 'mul': {
      const power = known & -known;
      return [a!, wrap(width, (wanted / power) * modInv(known / power, allOnes(width) + 1n))];
    }
    default: return undefined;
  }
}

function collect(program: CoreFunction): Set<bigint> {
  const found = new Set([0n]);
  const functions = new Set([program]);
  for (const fn of functions) {
    for (const { instructions } of fn.blocks) {
      for (const value of instructions) {
        const { op, a, b, c } = value;
        if (op === 'call' && !(value.detail as CoreFunction).shared) functions.add(value.detail as CoreFunction);
        if (a === undefined || op === 'read' || op === 'write') continue;
        const known = a.bits !== undefined ? a : b?.bits !== undefined ? b : c;
        if (known?.bits === undefined || known.width === 1) continue;
        found.add(toSigned(known.width, known.bits));
        if (op !== 'eq' && op !== 'ult' && op !== 'slt') continue;
        let [operand, wanted] = [known === a ? b! : a, known.bits];
        for (let step, depth = 0; depth < DEEPEST_INVERSION && (step = invert(operand, wanted)); depth++) [operand, wanted] = step;
        found.add(toSigned(operand.width, wanted));
      }
    }
  }
  return found;
}

/** `hasWideInputs` is whether more than the lowest limb will be read. */
export function fillPool(storage: Storage, program: CoreFunction, hasWideInputs: boolean): void {
  const constants = [...collect(program)];
  const size = Math.min(constants.length, POOL.capacity!);
  for (let place = 0; place < size; place++) {
    const value = constants[Math.floor((place * constants.length) / size)];
    storage.write(POOL, place, 0, value);
    if (hasWideInputs) for (let limb = 1; limb < POOL.fields; limb++) storage.write(POOL, place, limb, value >> BigInt(64 * limb));
  }
  storage.write(CONTROLS, Control.poolSize, 0, BigInt(size));
}
