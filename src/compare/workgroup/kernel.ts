// The arguments and the LDS of a kernel's IR, when it runs as a whole workgroup.
import { KernelArguments } from '../../amdgpu/convention/kernel-arguments.ts';
import { Space } from '../../amdgpu/wave/address-spaces.ts';
import type { Lanes as WaveLanes } from '../../amdgpu/wave/lanes.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE } from '../../core/language/constant.ts';
import { scalarOf, type Type } from '../../llvm/types.ts';
import { findAttribute, type Instruction } from '../../llvm/ir.ts';
import type { Globals } from '../../llvm/lower/function/globals.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import type { Context, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { scalarTypes, widthOf } from '../../llvm/lower/values/lanes.ts';
import { ObjectRecord, Trait } from '../../model/memory/objects.ts';
import { Fill } from '../../model/memory/words.ts';
import type { Side } from '../../model/setting.ts';
import { datum } from '../../model/values/datum.ts';
import type { Contents } from '../../model/workgroup/contents.ts';
import { Unsupported } from '../../support/errors.ts';

/** gfx950 has the most. */
export const MOST_LDS = 160 << 10;

const isFloat = (type: Type): boolean => scalarOf(type).kind === 'float';

export function kernelArgumentsOf(context: Context, lanes: WaveLanes, ldsSize: number): Lanes[] {
  const { b, side, fn } = context;
  if (fn.attributes.parameters.some((list) => findAttribute(list, 'byref')))
    throw new Unsupported('a byref argument of a workgroup');
  const scalars = fn.parameters.map(({ type }) =>
    scalarTypes(context, type).map((scalar) => ({ type: scalar, width: widthOf(context, scalar) })),
  );
  const drawn = new KernelArguments(b, side.setting, fn, scalars, ldsSize);
  lanes.once(() => drawn.declareBuffers());
  return drawn.values.map((parts) => parts.map(({ bits, object }) => datum(bits, FALSE, undefined, object)));
}

/** LDS is undefined when a kernel starts, and gone when it ends. An external variable is as large as the launch makes it. */
export function prepareLds(b: Builder, side: Side, globals: Globals, survey: Survey): void {
  const takesLds = survey.entry.parameters.some(({ type }) => type.kind === 'pointer' && type.space === Space.lds);
  for (const { name, space } of survey.globals) {
    if (space !== Space.lds) continue;
    const object = new ObjectRecord(b, side, globals.objectOf(side, name));
    if (!takesLds) object.set('high', b.select(object.has(Trait.sized), object.get('high'), b.add(object.get('low'), MOST_LDS)));
    object.add(Trait.hidden | (takesLds ? 0 : Trait.sized));
    object.set(side.role, Fill.undef);
  }
}

const everyInstruction = ({ functions }: Survey): Instruction[] =>
  [...functions].flatMap(({ blocks }) => blocks.flatMap(({ instructions }) => instructions));

export const instructionsIn = (survey: Survey): number => everyInstruction(survey).length;

export function contentsFor(survey: Survey): Contents {
  const instructions = everyInstruction(survey);
  return {
    hasFloats: instructions.some(({ type, operands }) => [type, ...operands.map((operand) => operand.type)].some(isFloat)),
    hasAddresses: instructions.some(({ opcode, operands }) => opcode === 'inttoptr' && scalarOf(operands[0].type).text === 'i64'),
  };
}
