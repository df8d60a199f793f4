// `refute check --cost`.
import { definedFunctions } from '../../compare/program.ts';
import { InputError } from '../../support/errors.ts';
import { extractFunction } from '../../llvm/edit.ts';
import type { LlvmModule } from '../../llvm/ir.ts';
import { costMeter, type CostSpec, type Measurement } from '../../passes/cost.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { inWords, isDearer } from '../../findings/subjects/cost.ts';
import { filesBelow, isFolder, readProgram } from '../../passes/input-files.ts';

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

function verdictOn(measurement: Measurement): CostRecord['verdict'] {
  if (!measurement.price) return 'unsupported';
  return isDearer(measurement) ? 'dearer' : 'not dearer';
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
    verdict: verdictOn(measurement),
    reason: inWords(meter, measurement),
    changed: measurement.outcome.kind === 'changed',
    cost: measurement.price?.count,
    baseline: measurement.baseline?.count,
  }));
}
