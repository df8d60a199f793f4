// What a function needs in order to be checked against llc's code for a GPU.
import type { Attribute, LlvmModule, Parameter } from '../../../llvm/ir.ts';
import { scalarOf } from '../../../llvm/types.ts';
import type { Random } from '../../random.ts';
import type { Audience } from '../../space.ts';
import { generateModule } from '../generate.ts';
import type { Mix } from '../mix.ts';
import { operationOf } from '../operations.ts';

/**
 * llc builds the first three from instructions whose results the manuals bound but do not fix. It has no code for the
 * others, or makes loops that take the simulator far longer than the rest of a function.
 */
const LEFT_OUT = /^(?:fdiv|frem|sqrt|masked\..*|memmove)$/;
const WIDEST_DIVISION = 64;
const DRAWS = 20;

export const isGpuCompiler = ({ name }: Audience): boolean => name === 'llc';

/** The simulator runs one function, without the data of a module. */
export function suitsGpu({ functions, globals }: LlvmModule): boolean {
  if (globals.size > 0 || [...functions.keys()].filter((name) => !name.startsWith('llvm.')).length > 1) return false;
  return [...functions.values()].every(({ blocks }) =>
    blocks.every(({ instructions }) =>
      instructions.every((instruction) => {
        const scalar = scalarOf(instruction.type);
        const isWideDivision =
          /^[su](?:div|rem)$/.test(instruction.opcode) && scalar.kind === 'int' && scalar.width > WIDEST_DIVISION;
        return !isWideDivision && !LEFT_OUT.test(operationOf(instruction));
      }),
    ),
  );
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

export function gpuGenerator(mix: Mix, random: Random): (random: Random) => LlvmModule {
  const uniformRate = random.pick([0, 0, 0, 0.4, 1]);
  return (source) => {
    let module = generateModule(source, mix);
    for (let drawn = 1; drawn < DRAWS && !suitsGpu(module); drawn++) module = generateModule(source, mix);
    return withGpuArguments(module, uniformRate, source);
  };
}
