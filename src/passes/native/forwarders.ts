// The harness can neither make nor find the copy of a `byval` argument, and it keeps to C's convention. So any other call is made
// between two functions of the module, one of which only forwards its arguments, and is plain on its outer side.
import {
  changeInstruction,
  declaration,
  findGlobal,
  makeCall,
  makeInstruction,
  signatureOf,
  valueOf,
  withFunctions,
} from '../../llvm/edit.ts';
import { type AttributeList, findAttribute, type LlvmFunction, type LlvmModule, NONE } from '../../llvm/ir.ts';
import { isInnerConvention, passingAmong } from './attributes.ts';

const needsForwarder = ({ attributes, convention, variadic }: LlvmFunction): boolean =>
  !variadic && (isInnerConvention(convention) || attributes.parameters.some((list) => findAttribute(list, 'byval')));

/** Each function of a large module asks. */
const found = new WeakMap<LlvmModule, readonly LlvmFunction[]>();

function declarationsToForward(module: LlvmModule): readonly LlvmFunction[] {
  if (!found.has(module))
    found.set(
      module,
      [...module.functions.values()].filter((fn) => fn.blocks.length === 0 && needsForwarder(fn)),
    );
  return found.get(module)!;
}

/** Under a name that is free, and with plain pointers and a plain convention. */
function plainTwinOf(module: LlvmModule, fn: LlvmFunction): LlvmFunction {
  let name = `${fn.name}.plain`;
  while (findGlobal(module, name)) name += '.';
  const { function: own, result, parameters } = fn.attributes;
  const attributes = { function: own, result: passingAmong(result), parameters: parameters.map((list) => passingAmong(list)) };
  const convention = isInnerConvention(fn.convention) ? undefined : fn.convention;
  return { ...declaration(name, signatureOf(fn)), convention, attributes };
}

function forwarding(from: LlvmFunction, to: LlvmFunction, features: AttributeList['function']): LlvmFunction {
  const parameters = from.parameters.map(({ type }, index) => ({ type, name: `argument${index + 1}` }));
  const bare = makeCall('result', to, parameters.map(valueOf));
  const call = changeInstruction(bare, {
    call: { ...bare.call!, convention: to.convention, attributes: { ...to.attributes, function: NONE } },
  });
  const end = makeInstruction('ret', undefined, call.name === undefined ? [] : [valueOf(call)]);
  const attributes = { ...from.attributes, function: features };
  return { ...from, parameters, attributes, blocks: [{ name: 'entry', instructions: [call, end] }] };
}

/** With the name of the function to call in place of `entry`. */
export function withForwarders(module: LlvmModule, entry: LlvmFunction): { module: LlvmModule; name: string } {
  const features = entry.attributes.function;
  const added = declarationsToForward(module).flatMap((fn) => {
    const twin = plainTwinOf(module, fn);
    return [twin, forwarding(fn, twin, features)];
  });
  const caller = needsForwarder(entry) ? forwarding(plainTwinOf(module, entry), entry, features) : undefined;
  if (caller) added.push(caller);
  return { module: added.length === 0 ? module : withFunctions(module, ...added), name: (caller ?? entry).name };
}
