// Inputs for a function that has no signature, such as a hand-written test: whatever its registers hold on entry.
import type { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { DOUBLE, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { input, INTEGER, UNIFORM } from '../../model/values/inputs.ts';
import type { Setting } from '../../model/setting.ts';
import type { Machine } from '../machine.ts';
import { isDef, registersOf } from '../mir.ts';
import { dwordNames, findPhysical } from '../registers.ts';
import type { Lane, Lanes } from '../wave/lanes.ts';
import type { Entry } from './entry.ts';

const HOLDS_INPUT = /^\$(sgpr\d|vgpr|agpr|ttmp|vcc|scc|m0)/;

/** The 32-bit physical registers that are declared live on entry. */
export function declaredLiveIns({ fn }: Pick<Machine, 'fn'>): Set<string> {
  return new Set(
    [...fn.liveIns, ...fn.blocks[0].liveIns].flatMap(({ name }) => {
      const place = findPhysical(name);
      return place ? dwordNames(place) : [];
    }),
  );
}

/** Where liveness is not tracked, any register that is read may hold an input. So may M0, which is never declared. */
function inputRegisters(machine: Machine): string[] {
  const tracked = machine.compiled || machine.fn.properties.tracksRegLiveness === true;
  const read = machine.survey.all
    .flatMap(registersOf)
    .filter((operand) => !isDef(operand) && (!tracked || operand.name === '$m0'))
    .flatMap(({ name }) => findPhysical(name) ?? [])
    .flatMap(dwordNames);
  return [...new Set([...declaredLiveIns(machine), ...read])].filter((name) => HOLDS_INPUT.test(name));
}

function floatFormats({ survey }: Machine): FloatFormat[] {
  return [FLOAT, HALF, DOUBLE].filter(({ width }) => survey.floatWidths.has(width));
}

/** Any 32 bits, which a search draws as an integer or as floats of one of the formats. */
function drawDword(b: Builder, setting: Setting, name: string, formats: readonly FloatFormat[], keys: Value[]): Value {
  const integer = input(b, setting, name, 32, INTEGER, ...keys);
  if (formats.length === 0) return integer;
  const pick = b.urem(b.zext(input(b, setting, `${name} kind`, 4, UNIFORM, ...keys), 32), 2 * formats.length + 1);
  return formats.reduce((otherwise, format, index) => {
    const draw = (part: string): Value => input(b, setting, name + part, format.width, { kind: 'float', format }, ...keys);
    const bits = format === HALF ? b.concat(draw(' high'), draw('')) : b.extract(draw(''), format.width - 32, 32);
    return b.select(b.ugt(pick, constant(32, 2 * index)), bits, otherwise);
  }, integer);
}

/** Leaves alone the registers that a signature has filled. */
export function passLiveIns(b: Builder, setting: Setting, lanes: Lanes, machine: Machine, entry: Entry): void {
  const formats = floatFormats(machine);
  inputRegisters(machine).forEach((name, index) => {
    if (entry.has(name)) return;
    if (name === '$scc') return entry.setInput(name, [input(b, setting, 'scc', 1, UNIFORM)]);
    const draw = (lane?: Lane): Value =>
      drawDword(b, setting, `register ${index} of lane ${lane?.index ?? 0}`, formats, lanes.keysOf(lane));
    entry.setInput(name, findPhysical(name)!.vector ? lanes.all.map(draw) : [draw()]);
  });
}
