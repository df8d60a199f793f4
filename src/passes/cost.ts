// What a program costs after a pass, beside what it should cost at most.
import { InputError } from '../support/errors.ts';
import type { LlvmModule } from '../llvm/ir.ts';
import { machineCodeOf } from './machine-cost.ts';
import type { Pass, PassOutcome } from './pass.ts';
import { countAdditions } from './reference/carry-chains.ts';
import { resolvePass } from './resolve.ts';
import { optionsOf, type PassSpec } from './spec.ts';
import { findLlvm, type Llvm } from './toolchain/llvm.ts';

export interface CostSpec {
  /** The LLVM to compare with. Without one, a program is compared with itself before the pass. */
  readonly good?: string;
}

export interface Price {
  readonly count: number;
  readonly assembly?: string;
}

/** The prices are there if the outcome is `changed` or `unchanged`. */
export interface Measurement {
  readonly outcome: PassOutcome;
  readonly price?: Price;
  readonly baseline?: Price;
}

export interface CostMeter {
  readonly pass: Pass;
  /** What is counted, and what the baseline is, for messages. */
  readonly unit: string;
  readonly against: string;
  measure(programs: readonly LlvmModule[]): Promise<Measurement[]>;
}

type Pricing = (modules: readonly LlvmModule[]) => Promise<(Price | string)[]>;

/** A pass, and a way to price what it makes. A string says why there is no price. */
interface Side {
  readonly pass: Pass;
  readonly pricing: Pricing;
}

const NO_PASS: Pass = {
  name: 'llc',
  accepts: 'llvm',
  options: [],
  run: async (programs) => programs.map(() => ({ kind: 'unchanged' })),
};

async function runAndPrice({ pass, pricing }: Side, programs: readonly LlvmModule[]): Promise<Measurement[]> {
  const outcomes = await pass.run(programs);
  const outputs = outcomes.map((outcome, index) => {
    if (outcome.kind === 'changed') return outcome.after as LlvmModule;
    return outcome.kind === 'unchanged' ? programs[index] : undefined;
  });
  const prices = (await pricing(outputs.filter((output) => output !== undefined))).values();
  return outcomes.map((outcome, index) => {
    const price = outputs[index] && prices.next().value;
    return typeof price === 'string' ? { outcome: { kind: 'rejected', message: price } } : { outcome, price };
  });
}

async function compare(tested: Side, trusted: Side, programs: readonly LlvmModule[]): Promise<Measurement[]> {
  const [own, others] = await Promise.all([tested, trusted].map((side) => runAndPrice(side, programs)));
  return own.map(({ outcome, price }, index): Measurement => {
    const { outcome: other, price: baseline } = others[index];
    if (!price) return { outcome };
    if (!baseline) return { outcome: { kind: 'rejected', message: 'message' in other ? other.message : 'there is no baseline' } };
    // Where only the code generators differ, it is their output that tells whether anything happened.
    const differs = outcome.kind === 'unchanged' && price.assembly !== baseline.assembly;
    return { outcome: differs ? { kind: 'changed', after: programs[index] } : outcome, price, baseline };
  });
}

async function machineSide(llvm: Llvm, spec: PassSpec, runsPass: boolean): Promise<Side> {
  const pass = runsPass
    ? await resolvePass({ ...spec, llvm: llvm.name, tool: spec.passes ? 'opt' : undefined, language: 'llvm' })
    : NO_PASS;
  const target = Object.entries({ mtriple: spec.triple, mcpu: spec.gpu }).flatMap(([name, value]) =>
    value ? `-${name}=${value}` : [],
  );
  const toolOptions = [...target, ...(spec.passes ? [] : (spec.toolOptions ?? []))];
  return { pass, pricing: (modules) => machineCodeOf(llvm, toolOptions, modules) };
}

/** A reference pass is judged by its additions, and all else by the machine instructions that `llc` makes. */
export async function costMeter(given: PassSpec, { good }: CostSpec): Promise<CostMeter> {
  const spec = { ...given, triple: given.triple ?? (given.gpu?.startsWith('gfx') ? 'amdgcn-amd-amdhsa' : undefined) };
  const described = { triple: spec.triple, options: [...(good ? ['--good', good] : []), ...optionsOf(given)] };
  if (spec.pass !== undefined) {
    if (good !== undefined) throw new InputError('--good compares two releases of LLVM, and a reference pass belongs to neither');
    const pass = await resolvePass({ ...spec, language: 'llvm' });
    const pricing: Pricing = async (modules) => modules.map((module) => ({ count: countAdditions(module) }));
    const retargeted = (module: LlvmModule): LlvmModule => (spec.triple ? { ...module, triple: spec.triple } : module);
    return {
      pass: { ...pass, ...described },
      unit: 'addition',
      against: 'before',
      measure: (programs) => compare({ pass, pricing }, { pass: NO_PASS, pricing }, programs.map(retargeted)),
    };
  }
  const runsPass = (spec.passes ?? spec.command) !== undefined;
  if (!runsPass && good === undefined)
    throw new InputError('--cost needs a pass, or a second LLVM to compare with, given as --good');
  const [llvm, other] = await Promise.all([findLlvm(spec.llvm), findLlvm(good ?? spec.llvm)]);
  const tested = await machineSide(llvm, spec, runsPass);
  const trusted = await machineSide(other, spec, runsPass && good !== undefined);
  return {
    pass: { ...tested.pass, ...described, llvmVersion: Math.min(llvm.version, other.version) },
    unit: 'machine instruction',
    against: good === undefined ? 'before' : `with LLVM ${other.release}`,
    measure: (programs) => compare(tested, trusted, programs),
  };
}
