// The second kind of property: a pass makes no program dearer.
import type { LlvmModule } from '../../llvm/ir.ts';
import { costMeter, type CostMeter, type CostSpec, type Measurement } from '../../passes/cost.ts';
import type { PassSpec } from '../../passes/spec.ts';
import type { Examination, Subject } from './soundness.ts';

export const isDearer = ({ price, baseline }: Measurement): boolean => price !== undefined && price.count > baseline!.count;

export function inWords({ unit, against }: CostMeter, { outcome, price, baseline }: Measurement): string {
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
