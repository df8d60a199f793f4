// Rewrites a core function so that WebAssembly has all of its operations: wide values become limbs, and what cannot
// be expanded calls the reference.
import { allOnes } from '../../core/integer/bits.ts';
import { Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import {
  Block,
  type CoreFunction,
  type Note,
  type Port,
  type Table,
  type Trap,
  type Value,
  type Variable,
} from '../../core/language/program.ts';
import { isNativeFloat } from './floats.ts';
import { expandWide, type Limbs, limbsOfConstant, limbWidths } from './limbs.ts';
import { expandFloat } from './small-floats.ts';
import type { Storage } from './storage.ts';

export interface Host {
  input?(port: Port, first: bigint, second: bigint): bigint;
  note?(note: Note, values: readonly bigint[]): void;
}

export type HostAction = (storage: Storage, host: Host) => void;

/** Runs the host action with the given number. */
export const CALL_HOST = new Builder({ name: 'host', parameters: [32], shared: true }).finish();
const HOST_OPERANDS: Table = { name: 'host operands', fields: 1, capacity: 1 << 18 };

const isWide = ({ width }: Value): boolean => width > 64;
const hasWideResult = ({ results }: CoreFunction): boolean => results.some((width) => width > 64);

export function isLegal(value: Value): boolean {
  const { op, a, list } = value;
  if (value.width > 64 || (a !== undefined && a.width > 64)) return false;
  // Its results may all be unused, and would still come as limbs.
  if (op === 'call' && hasWideResult(value.detail as CoreFunction)) return false;
  if (list !== undefined) for (let index = 0; index < list.length; index++) if (list[index].width > 64) return false;
  if (op === 'float') return isNativeFloat(value);
  return op !== 'input' && op !== 'note' && (value.width <= 32 || (op !== 'umulh' && op !== 'smulh'));
}

export const hasWideSignature = (fn: CoreFunction): boolean => fn.parameters.some(isWide) || hasWideResult(fn);

const globalLimbs = new WeakMap<Variable, Variable[]>();

export interface Legalizing {
  /** The legal form of a callee, which need not be finished yet. */
  callee(fn: CoreFunction): CoreFunction;
  register(action: HostAction): number;
}

export function legalBuilder(fn: CoreFunction): Builder {
  const parameters = fn.parameters.flatMap(({ width }) => limbWidths(width));
  return new Builder({ name: fn.name, parameters, results: fn.results.flatMap(limbWidths), shared: fn.shared });
}

/** Fills and finishes `b`, which `legalBuilder` made for `fn`. */
export function legalize(fn: CoreFunction, b: Builder, context: Legalizing): void {
  // Most values of a large function are narrow, and get no array of limbs.
  const translated = new Array<Value | Limbs>(fn.valueCount);
  const narrow = (value: Value): Value => (value.bits === undefined ? (translated[value.id] as Value) : value);
  const keep = (value: Value, limbs: Limbs): void => {
    translated[value.id] = isWide(value) ? limbs : limbs[0];
  };
  const of = (value: Value | undefined): Limbs => {
    if (value === undefined) return [];
    if (!isWide(value)) return [narrow(value)];
    return value.bits === undefined ? (translated[value.id] as Limbs) : limbsOfConstant(value);
  };
  const localLimbs = new Map<Variable, Variable[]>();
  const partsOf = (variable: Variable): Variable[] => {
    if (variable.global && variable.width <= 64) return [variable];
    const known = variable.global ? globalLimbs : localLimbs;
    let parts = known.get(variable);
    if (!parts) {
      parts = limbWidths(variable.width).map((width) =>
        variable.global ? globalVariable(width) : b[variable.transient ? 'edgeVariable' : 'variable'](width),
      );
      known.set(variable, parts);
    }
    return parts;
  };
  const group = (flat: readonly Value[], widths: readonly number[]): Limbs[] => {
    let next = 0;
    return widths.map((width) => {
      const first = next;
      next += Math.ceil(width / 64);
      return flat.slice(first, next);
    });
  };

  const onHost = (
    operands: readonly (Value | undefined)[],
    width: number,
    act: (values: bigint[], host: Host) => bigint | void,
  ): Limbs => {
    const sizes = operands.map((operand) => of(operand).length);
    operands.flatMap(of).forEach((limb, index) => b.write(HOST_OPERANDS, index, 0, b.zext(limb, 64)));
    b.call(
      CALL_HOST,
      context.register((storage, host) => {
        let next = 0;
        const values = sizes.map((size) => {
          let bits = 0n;
          for (let limb = 0; limb < size; limb++) bits |= storage.read(HOST_OPERANDS, next++) << BigInt(64 * limb);
          return bits;
        });
        const result = act(values, host) ?? 0n;
        for (let limb = 0; 64 * limb < width; limb++)
          storage.write(HOST_OPERANDS, limb, 0, (result >> BigInt(64 * limb)) & allOnes(64));
      }),
    );
    return limbWidths(width).map((size, index) => b.zext(b.read(HOST_OPERANDS, index), size));
  };

  let results: Limbs[] = [];
  const expand = (value: Value): Limbs => {
    const [x, y, z] = [of(value.a), of(value.b), of(value.c)];
    return (
      (value.op === 'float' ? expandFloat(b, value, x[0], y[0], z[0]) : expandWide(b, value, x, y, z)) ??
      onHost([value.a, value.b, value.c], value.width, ([first, second, third]) => evaluate(value, first, second, third))
    );
  };
  const call = (callee: CoreFunction, operands: readonly Value[]): void => {
    const flat = operands.some(isWide) ? operands.flatMap(of) : operands.map(narrow);
    results = group(b.call(context.callee(callee), ...flat), callee.results);
  };
  const translate = (value: Value): void => {
    const { a, detail } = value;
    switch (value.op) {
      case 'choose':
        return keep(value, of(constant(value.width, 0)));
      case 'get':
        return keep(
          value,
          partsOf(detail as Variable).map((part) => b.get(part)),
        );
      case 'set': {
        const limbs = of(a);
        return partsOf(detail as Variable).forEach((part, index) => b.set(part, limbs[index]));
      }
      case 'read':
        return keep(value, [b.read(detail as Table, narrow(a!), value.index)]);
      case 'write':
        return b.write(detail as Table, narrow(a!), value.index, narrow(value.b!));
      case 'trap':
        return b.trapIf(narrow(a!), detail as Trap);
      case 'result':
        return keep(value, results[value.index]);
      case 'call':
        return call(detail as CoreFunction, value.list!);
      case 'input':
        return keep(
          value,
          onHost([a, value.b], value.width, ([first, second], host) => host.input?.(detail as Port, first, second)),
        );
      case 'note':
        onHost(value.list!, 0, (values, host) => host.note?.(detail as Note, values));
        return;
      default:
        if (!isLegal(value)) return keep(value, expand(value));
        translated[value.id] = b.apply(value, narrow(a!), value.b && narrow(value.b), value.c && narrow(value.c));
    }
  };

  group(
    b.function.parameters,
    fn.parameters.map(({ width }) => width),
  ).forEach((limbs, index) => keep(fn.parameters[index], limbs));
  const blocks = fn.blocks.map(() => new Block());
  for (const { index, instructions, exit } of fn.blocks) {
    if (index > 0) b.enter(blocks[index]);
    for (const value of instructions) translate(value);
    if (exit!.kind === 'jump') b.jump(blocks[exit!.to.index]);
    else if (exit!.kind === 'branch')
      b.branch(narrow(exit!.condition), blocks[exit!.whenTrue.index], blocks[exit!.whenFalse.index]);
    else if (exit!.kind === 'return') b.return(...exit!.values.flatMap(of));
    else b.trap(instructions.at(-1)!.detail as Trap);
  }
  b.finish();
}
