// The values worth trying for a program: its constants, and what its inputs must be for its comparisons to flip.
import { toSigned, wrap } from '../../core/integer/bits.ts';
import { multiplicativeInverse } from '../../core/integer/arithmetic.ts';
import type { CoreFunction, Value } from '../../core/language/program.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { Control, CONTROLS, POOL } from './dice.ts';

/** How many operations are undone for one comparison. */
const INVERSION_STEPS = 24;
/** What a call to a routine costs, in core operations. */
const CALL_COST = 40;

/** What `a` must be, or might as well be, for `a op known` to give `wanted`. */
function invertWithConstant({ op, width }: Value, known: bigint, wanted: bigint): bigint | undefined {
  switch (op) {
    case 'add':
      return wanted - known;
    case 'xor':
      return wanted ^ known;
    case 'and':
    case 'or':
    case 'urem':
    case 'srem':
      return wanted;
    case 'shl':
      return known < width ? wanted >> known : undefined;
    case 'lshr':
    case 'ashr':
      return known < width ? wanted << known : undefined;
    case 'udiv':
    case 'sdiv':
      return wanted * known;
    case 'mul': {
      const power = known & -known;
      return wanted % known === 0n || power === known
        ? wanted / known
        : (wanted / power) * multiplicativeInverse(width, known / power);
    }
    default:
      return undefined;
  }
}

class Inversion {
  readonly found = new Set<bigint>();
  steps = 0;

  /** An operand that is not constant is taken to be neutral, which the search often makes it. */
  solve(value: Value, unwrapped: bigint): void {
    if (value.bits !== undefined || this.steps-- <= 0) return;
    const { op, a, b, width } = value;
    const wanted = wrap(width, unwrapped);
    if (op === 'zext' || op === 'sext') return this.solve(a!, wanted);
    if (op === 'extract' && a!.op !== 'result') return this.solve(a!, wanted << BigInt(value.index));
    const inverse = op !== 'select' && b?.bits !== undefined ? invertWithConstant(value, b.bits, wanted) : undefined;
    if (inverse !== undefined) return this.solve(a!, inverse);
    if (op === 'select') {
      this.solve(b!, wanted);
      this.solve(value.c!, wanted);
    } else if (op === 'add' || op === 'sub' || op === 'or' || op === 'xor' || op === 'and' || op === 'mul') {
      this.solve(a!, wanted);
      this.solve(b!, op === 'sub' ? (a!.bits ?? 0n) - wanted : wanted);
    } else this.found.add(toSigned(width, wanted));
  }
}

function firstConstantOperand({ a, b, c }: Value): Value | undefined {
  if (a?.bits !== undefined) return a;
  if (b?.bits !== undefined) return b;
  return c?.bits !== undefined ? c : undefined;
}

export interface Profile {
  /** Those that make a comparison flip come twice. */
  readonly constants: readonly bigint[];
  /** About what one trial costs outside loops, in core operations. */
  readonly size: number;
  readonly calls: number;
  /** The program and all that it calls, but for shared routines. */
  readonly functions: readonly CoreFunction[];
}

export function profileOf(program: CoreFunction): Profile {
  const plain = new Set<bigint>();
  const inversion = new Inversion();
  let [size, calls] = [0, 0];
  const functions = new Set([program]);
  for (const fn of functions) {
    size += fn.valueCount;
    for (const { instructions } of fn.blocks) {
      for (const value of instructions) {
        const { op, a, b } = value;
        if (op === 'call') {
          calls++;
          if (!(value.detail as CoreFunction).shared) functions.add(value.detail as CoreFunction);
        }
        if (a === undefined || op === 'read' || op === 'write' || op === 'shl' || op === 'lshr' || op === 'ashr') continue;
        const known = firstConstantOperand(value);
        if (known?.bits === undefined || known.width === 1) continue;
        plain.add(toSigned(known.width, known.bits));
        if (op !== 'eq' && op !== 'ult' && op !== 'slt') continue;
        inversion.steps = INVERSION_STEPS;
        inversion.solve(known === a ? b! : a, known.bits);
      }
    }
  }
  const solved = [...inversion.found].filter((value) => value > 2n || value < -2n);
  return { constants: [1n, ...plain, ...solved, ...solved], size: size + CALL_COST * calls, calls, functions: [...functions] };
}

/** Writes every limb, so that a wide input never draws on what another program left. */
export function fillPool(storage: Storage, constants: readonly bigint[]): void {
  const size = Math.min(constants.length, POOL.capacity!);
  const limbs = storage.words(POOL);
  for (let place = 0; place < size; place++) {
    let rest = constants[Math.floor((place * constants.length) / size)];
    for (let limb = 0; limb < POOL.fields; limb++) {
      limbs[place * POOL.fields + limb] = rest;
      rest >>= 64n;
    }
  }
  storage.write(CONTROLS, Control.poolSize, 0, BigInt(size));
}
