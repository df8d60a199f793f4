// Changes to the attributes, metadata and linkage of a module, which leave its instructions as they are.
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import { withFunctions } from '../../../llvm/edit.ts';
import { type Attribute, type AttributeList, type Instruction, type LlvmModule, NONE } from '../../../llvm/ir.ts';
import type { Type } from '../../../llvm/types.ts';
import type { Weighted } from '../../../core/random.ts';
import { DRAWN_ATTRIBUTES } from '../modules/attributes.ts';
import { changed, definitionsOf, instructionsOf } from '../surgery.ts';
import type { Mutation, Site } from './site.ts';

/** A function or a call. */
interface Carrier {
  readonly attributes: AttributeList;
  readonly result: Type;
  readonly parameters: readonly Type[];
}

const LINKAGES = ['internal', 'internal', 'external', 'linkonce_odr', 'weak_odr', 'weak'];

const isPlainCall = ({ call }: Instruction): boolean =>
  call !== undefined && !(call.callee.kind === 'global' && isIntrinsicName(call.callee.name));

const carrierOf = ({ call, type, operands }: Instruction): Carrier => ({
  attributes: call!.attributes,
  result: type,
  parameters: operands.map((operand) => operand.type),
});

function carriersIn(module: LlvmModule): Carrier[] {
  return definitionsOf(module).flatMap((fn) => [
    { ...fn, parameters: fn.parameters.map(({ type }) => type) },
    ...instructionsOf(fn).filter(isPlainCall).map(carrierOf),
  ]);
}

/** One place gets the attributes that a place of the same type has elsewhere. How a value is passed stays. */
function borrowed({ random, donors, module, dialect }: Site, { attributes, result, parameters }: Carrier): AttributeList {
  const donor = random.pick(carriersIn(donors.length > 0 ? random.pick(donors) : module));
  const isPortable = ({ name }: Attribute): boolean => DRAWN_ATTRIBUTES.has(name) && dialect.knows(name);
  const exchange = (own: readonly Attribute[] = NONE, theirs: readonly Attribute[] = NONE): readonly Attribute[] =>
    own.some(({ type }) => type) ? own : [...own.filter((old) => !DRAWN_ATTRIBUTES.has(old.name)), ...theirs.filter(isPortable)];
  const place = random.below(parameters.length + 2);
  if (place > parameters.length) return { ...attributes, function: exchange(attributes.function, donor.attributes.function) };
  if (place === parameters.length)
    return {
      ...attributes,
      result: exchange(attributes.result, donor.result.text === result.text ? donor.attributes.result : NONE),
    };
  const theirs = donor.attributes.parameters[donor.parameters.findIndex(({ text }) => text === parameters[place].text)];
  const lists = parameters.map((_, position) => attributes.parameters[position] ?? NONE);
  return { ...attributes, parameters: lists.with(place, exchange(lists[place], theirs)) };
}

const borrowForFunction: Mutation = (site) => {
  const { fn } = site;
  return { ...fn, attributes: borrowed(site, { ...fn, parameters: fn.parameters.map(({ type }) => type) }) };
};

const borrowForCall: Mutation = (site) => {
  const call = site.random.pick(instructionsOf(site.fn).filter(isPlainCall));
  return call && changed(site.fn, call, { call: { ...call.call!, attributes: borrowed(site, carrierOf(call)) } });
};

/** An access takes one kind of alias metadata from another, or loses it if the other has none. */
const copyAliasMetadata: Mutation = ({ random, module, fn, instruction }) => {
  const isAccess = ({ opcode }: Instruction): boolean => opcode === 'load' || opcode === 'store';
  if (!isAccess(instruction)) return undefined;
  const kind = random.pick(['tbaa', 'alias.scope', 'noalias']);
  const node = random.pick(definitionsOf(module).flatMap(instructionsOf).filter(isAccess)).metadata?.get(kind);
  const metadata = new Map(instruction.metadata);
  if (metadata.get(kind) === node) return undefined;
  if (node) metadata.set(kind, node);
  else metadata.delete(kind);
  return changed(fn, instruction, { metadata });
};

const changeLinkage: Mutation = ({ random, module, fn }) => {
  const hasOtherExport = definitionsOf(module).some((other) => other !== fn && other.linkage === 'external');
  const isPlain = fn.qualifiers === undefined && fn.comdat === undefined;
  return hasOtherExport && isPlain ? withFunctions(module, { ...fn, linkage: random.pick(LINKAGES) }) : undefined;
};

/** For modules with several functions or with metadata. */
export const PROMISE_MUTATIONS: Weighted<Mutation> = [
  [12, borrowForFunction],
  [12, borrowForCall],
  [10, copyAliasMetadata],
  [3, changeLinkage],
];
