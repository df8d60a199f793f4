// What a function needs in order to be checked against llc's code for a GPU.
import { findGpu } from '../../../amdgpu/gpus.ts';
import { isIntrinsicName } from '../../../llvm/catalogue/names.ts';
import type { Attribute, Instruction, LlvmModule, Parameter } from '../../../llvm/ir.ts';
import { scalarOf, type Type, widthOf } from '../../../llvm/types.ts';
import type { Random } from '../../../core/random.ts';
import type { Audience } from '../../space.ts';
import type { Mix } from '../mix.ts';
import { operationOf } from '../operations.ts';
import { suitableModules } from '../suitable.ts';

/**
 * llc builds the first three from instructions whose results the manuals bound but do not fix. It has no code for the
 * others, or makes loops that take the simulator far longer than the rest of a function.
 */
const LEFT_OUT = /^(?:fdiv|frem|sqrt|masked\..*|memmove)$/;
const WIDEST_DIVISION = 64;
const LANE_WIDTHS = new Set([1, 8, 16, 32, 64]);

export const isGpuCompiler = ({ name, featureSets }: Audience): boolean => name === 'llc' && !featureSets;

/** Before gfx7 there are no flat pointers. Before gfx8, llc is known to keep `half` values in `float` precision. */
function suitsGeneration(type: Type, generation: number): boolean {
  const scalar = scalarOf(type);
  if (scalar.kind === 'pointer') return scalar.space !== 0 || generation >= 7;
  if (scalar.kind === 'int') return type.kind !== 'vector' || LANE_WIDTHS.has(scalar.width);
  return scalar.text !== 'half' || generation >= 8;
}

function suitsInstruction(instruction: Instruction, generation: number): boolean {
  const { opcode, type, operands } = instruction;
  if (/^[su](?:div|rem)$/.test(opcode) && widthOf(type) > WIDEST_DIVISION) return false;
  return (
    !LEFT_OUT.test(operationOf(instruction)) &&
    [instruction, ...operands].every((value) => suitsGeneration(value.type, generation))
  );
}

/** The simulator runs one function, without the data of a module. */
export function suitsGpu({ functions, globals }: LlvmModule, { gpu = '' }: Audience): boolean {
  const [fn, another] = [...functions.values()].filter(({ name }) => !isIntrinsicName(name));
  const generation = findGpu(gpu)?.generation ?? Infinity;
  if (globals.size > 0 || another) return false;
  return fn.blocks.every(({ instructions }) => instructions.every((instruction) => suitsInstruction(instruction, generation)));
}

function passing({ type }: Parameter, uniformRate: number, random: Random): Attribute[] {
  if (type.kind === 'int' && type.width < 32 && random.chance(0.15)) return [{ name: random.pick(['zeroext', 'signext']) }];
  return scalarOf(type).text !== 'i1' && random.chance(uniformRate) ? [{ name: 'inreg' }] : [];
}

/** An `inreg` argument is the same in all lanes, and so leads to scalar instructions and uniform branches. */
function withGpuArguments(module: LlvmModule, uniformRate: number, random: Random): LlvmModule {
  const functions = new Map(
    [...module.functions].map(([name, fn]) => {
      if (fn.blocks.length === 0) return [name, fn];
      const parameters = fn.parameters.map((parameter, index) => [
        ...(fn.attributes.parameters[index] ?? []),
        ...passing(parameter, uniformRate, random),
      ]);
      return [name, { ...fn, attributes: { ...fn.attributes, parameters } }];
    }),
  );
  return { ...module, functions };
}

export function gpuGenerator(drawMix: () => Mix, audience: Audience, random: Random): (random: Random) => LlvmModule {
  const uniformRate = random.pick([0, 0, 0, 0.4, 1]);
  const draw = suitableModules(drawMix, (module) => suitsGpu(module, audience), random);
  return (source) => withGpuArguments(draw(source), uniformRate, source);
}
