// The second kind of property: a pass makes no program dearer.
import { definedFunctions } from '../check/program.ts';
import { InputError } from '../core/errors.ts';
import { extractFunction } from '../llvm/edit.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { costMeter, type CostMeter, type CostSpec, type Measurement } from '../passes/cost.ts';
import type { PassSpec } from '../passes/spec.ts';
import type { Examination, Subject } from './examine.ts';
import { filesBelow, isFolder, readProgram } from './files.ts';

export interface CostRecord {
  readonly file: string;
  readonly function: string;
  readonly verdict: 'dearer' | 'not dearer' | 'unsupported';
  /** The two figures in words, or why there are none. */
  readonly reason: string;
  readonly changed: boolean;
  readonly cost?: number;
  readonly baseline?: number;
}

const isDearer = ({ price, baseline }: Measurement): boolean => price !== undefined && price.count > baseline!.count;

function inWords({ unit, against }: CostMeter, { outcome, price, baseline }: Measurement): string {
  if (!price) return 'message' in outcome ? outcome.message : '';
  return `${price.count} ${unit}${price.count === 1 ? '' : 's'}, against ${baseline!.count} ${against}`;
}

function examinationOf(meter: CostMeter, before: LlvmModule, measurement: Measurement): Examination {
  const { outcome, price, baseline } = measurement;
  // A fault of the pass is a matter for the other property.
  if ('message' in outcome) return { outcome: { kind: 'rejected', message: outcome.message } };
  if (!isDearer(measurement)) return { outcome };
  const after = outcome.kind === 'changed' && outcome.after !== before ? outcome.after : undefined;
  const detail = price!.assembly && `\n${price!.assembly}\n${meter.against}:\n${baseline!.assembly}`;
  return { outcome, failure: { before, after, kind: 'cost', reason: inWords(meter, measurement), detail } };
}

export async function costOf(spec: PassSpec, cost: CostSpec): Promise<Subject> {
  const meter = await costMeter(spec, cost);
  return {
    pass: meter.pass,
    command: ['refute', 'check', '--cost'],
    async examine(programs) {
      const modules = programs as readonly LlvmModule[];
      return (await meter.measure(modules)).map((measurement, index) => examinationOf(meter, modules[index], measurement));
    },
  };
}

/** A record for each function of the files, which counts the functions that it calls too. */
export async function checkCosts(
  paths: readonly string[],
  spec: PassSpec,
  cost: CostSpec,
  only?: readonly string[],
): Promise<CostRecord[]> {
  const meter = await costMeter(spec, cost);
  const parts: { name: string; module: LlvmModule }[] = [];
  for (const path of paths.flatMap((given) => (isFolder(given) ? filesBelow(given) : given))) {
    const program = await readProgram(path, spec);
    if (program.language !== 'llvm') throw new InputError('--cost takes LLVM IR, not MIR', { file: program.file });
    const names = definedFunctions(program).filter((name) => only?.includes(name) ?? true);
    for (const name of names) parts.push({ name, module: extractFunction(program, name) });
  }
  if (parts.length === 0) throw new InputError('there is no function to measure');
  return (await meter.measure(parts.map(({ module }) => module))).map((measurement, index) => ({
    file: parts[index].module.file,
    function: parts[index].name,
    verdict: !measurement.price ? 'unsupported' : isDearer(measurement) ? 'dearer' : 'not dearer',
    reason: inWords(meter, measurement),
    changed: measurement.outcome.kind === 'changed',
    cost: measurement.price?.count,
    baseline: measurement.baseline?.count,
  }));
}
