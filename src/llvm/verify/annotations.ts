// The rules for attributes and metadata that have a meaning here.
import { wrap } from '../../core/integer/bits.ts';
import type { AttributeList, Attribute, Instruction, LlvmModule, Operand } from '../ir.ts';
import { sameType, scalarOf, type Type } from '../types.ts';
import { holds, holdsFloats, isSized, type Problem } from './typing.ts';

const ON_POINTERS = new Set(
  (
    'byref byval captures dead_on_return dead_on_unwind dereferenceable dereferenceable_or_null inalloca initializes ' +
    'noalias nocapture nonnull readnone readonly sret writable'
  ).split(' '),
);

/** Equal ends stand for the empty range, which is written with zeros. */
function isRangeOf(argument: string | undefined, type: Type): boolean {
  const [, written, ...ends] = /^(i\d+) (-?\d+), (-?\d+)$/.exec(argument ?? '') ?? [];
  if (type.kind !== 'int' || written !== type.text) return false;
  const [low, high] = ends.map((end) => wrap(type.width, BigInt(end)));
  return low !== high || low === 0n;
}

function attributeFits({ name, argument, type: pointee }: Attribute, type: Type): boolean {
  if (ON_POINTERS.has(name)) return type.kind === 'pointer' && (name !== 'byval' || (pointee !== undefined && isSized(pointee)));
  if (name === 'align' || name === 'writeonly') return holds(type, 'pointer');
  if (name === 'range') return isRangeOf(argument, scalarOf(type));
  if (name === 'zeroext' || name === 'signext') return type.kind === 'int';
  if (name === 'nofpclass') return holdsFloats(type);
  return name !== 'noundef' || type.kind !== 'void';
}

function listProblem(attributes: readonly Attribute[], type: Type | undefined): Problem {
  for (const attribute of attributes) {
    if (!type || !attributeFits(attribute, type))
      return `has the attribute '${attribute.name}', which does not fit ${type?.text}`;
  }
  return undefined;
}

export function attributesProblem(attributes: AttributeList, result: Type, values: readonly { readonly type: Type }[]): Problem {
  for (let index = 0; index < attributes.parameters.length; index++) {
    const problem = attributes.parameters[index].length > 0 && listProblem(attributes.parameters[index], values[index]?.type);
    if (problem) return problem;
  }
  return attributes.result.length > 0 ? listProblem(attributes.result, result) : undefined;
}

export function attachmentsProblem({ metadata, type }: Instruction, module: LlvmModule): Problem {
  for (const [name, attached] of metadata ?? []) {
    const node = attached.kind === 'reference' ? module.metadata.get(attached.name) : attached;
    if (!node) return `has !${name} with a node that is not defined`;
    const values =
      node.kind === 'tuple' ? node.elements.map((element) => (element.kind === 'value' ? element.value : undefined)) : [];
    if (!attachmentFits(name, values, type)) return `has !${name} metadata that is malformed or does not fit ${type.text}`;
  }
  return undefined;
}

function attachmentFits(name: string, values: readonly (Operand | undefined)[], type: Type): boolean {
  const [first] = values;
  switch (name) {
    case 'range': {
      const ends = values.map((end) => (end?.kind === 'int' && sameType(end.type, scalarOf(type)) ? end.bits : undefined));
      return ends.length > 0 && ends.length % 2 === 0 && ends.every((end, index) => end !== undefined && end !== ends[index ^ 1]);
    }
    case 'align':
      return type.kind === 'pointer' && first?.kind === 'int' && Number.isInteger(Math.log2(Number(first.bits)));
    case 'dereferenceable':
    case 'dereferenceable_or_null':
      return type.kind === 'pointer' && first?.kind === 'int';
    case 'nonnull':
      return type.kind === 'pointer';
    default:
      return true;
  }
}
