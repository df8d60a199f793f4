// Functions and constants with the same contents, which may be merged if nobody relies on the address of one of them.
import { hasInsignificantAddress, isDefinition, mayBeReplaced } from '../../analysis/linkage.ts';
import { sameContents } from '../../edit/equality.ts';
import { type Definition, isFunction } from '../../edit/references.ts';
import type { GlobalVariable, LlvmModule } from '../../ir.ts';
import { directCallee } from '../../module.ts';

export interface Version {
  readonly module: LlvmModule;
  readonly symbol: Definition;
}

/** A function that only hands its arguments to another is what `mergefunc` leaves of one that it has merged. */
function throughThunk(version: Version): Version {
  const { module, symbol } = version;
  if (!isFunction(symbol) || symbol.blocks.length !== 1 || symbol.blocks[0].instructions.length !== 2) return version;
  const [{ call, operands, name }, last] = symbol.blocks[0].instructions;
  const callee = call && directCallee(module, call);
  const are = (values: typeof operands, names: readonly (string | undefined)[]): boolean =>
    values.length === names.length && values.every((value, index) => value.kind === 'local' && value.name === names[index]);
  const parameters = symbol.parameters.map((parameter) => parameter.name);
  const forwards = are(operands, parameters) && last.opcode === 'ret' && are(last.operands, name === undefined ? [] : [name]);
  return callee?.blocks.length && forwards ? { module, symbol: callee } : version;
}

const canMerge = ({ symbol }: Version): boolean =>
  isDefinition(symbol) && !mayBeReplaced(symbol) && (isFunction(symbol) || (symbol as GlobalVariable).constant);

function areTwins(one: Version, other: Version): boolean {
  return one.symbol === other.symbol || sameContents(one.symbol, other.symbol, [one.module, other.module]);
}

/** Each object is given as its versions on the two sides. Returns, for each that has a twin, the position of its class's first. */
export function twinClassesOf(objects: readonly (readonly Version[])[]): Map<number, number> {
  const classes = new Map<number, number>();
  if (!objects.some((versions) => versions.some(({ symbol }) => hasInsignificantAddress(symbol)))) return classes;
  const candidates = objects.map((versions) => versions.filter(canMerge).map(throughThunk));
  candidates.forEach((versions, position) => {
    const first = candidates.findIndex((others) => versions.some((one) => others.some((other) => areTwins(one, other))));
    if (first < 0 || first === position) return;
    const twinClass = classes.get(first) ?? first;
    classes.set(first, twinClass).set(position, twinClass);
  });
  return classes;
}
