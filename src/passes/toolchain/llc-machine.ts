// `llc` on MIR: the passes of `-run-pass`, or the pipeline from `-start-before` on.
import { onlyFunction } from '../../amdgpu/assembly/edit.ts';
import { findForm } from '../../amdgpu/assembly/forms.ts';
import { isSameCode } from '../../amdgpu/assembly/same.ts';
import { isAllocator } from '../../amdgpu/late-passes.ts';
import {
  allRegistersOf,
  instructionsOf,
  isVirtual,
  type MirFunction,
  type MirInstruction,
  type MirModule,
  type MirOperand,
} from '../../amdgpu/mir.ts';
import { printMir } from '../../amdgpu/syntax/print.ts';
import { optionsOfTarget } from '../../amdgpu/syntax/target.ts';
import type { LlvmFunction } from '../../llvm/ir.ts';
import type { Pass, PassOutcome, Stage } from '../pass.ts';
import type { BatchFailure } from './batch.ts';
import { runGrouped, suspectOf } from './llc-batch.ts';
import type { Llc } from './llc-run.ts';

/** A release build of llc lets these see virtual registers, and what they then do is no fault of theirs. */
const AFTER_ALLOCATION = /^(?:machine-(?:cp|latecleanup)|post.*|shrink-wrap|gcn-create-vopd|si-insert-waitcnts)$/;
/** It would move a PHI like any other instruction. */
const SCHEDULER = 'machine-scheduler';
const LOWERED_BEFORE_ALLOCATION = /^(?:PHI|REG_SEQUENCE|INSERT_SUBREG|SI_(?:IF|ELSE|LOOP|IF_BREAK|END_CF))$/;

const hasVirtualRegisters = (fn: MirFunction): boolean => allRegistersOf(fn).some(({ name }) => isVirtual(name));

function needsLowering({ opcode, defs, operands }: MirInstruction): boolean {
  const isResult = (operand: MirOperand): boolean => operand.kind === 'register' && operand.name === defs[0]?.name;
  return LOWERED_BEFORE_ALLOCATION.test(opcode) || (findForm(opcode)?.tied === true && !operands.some(isResult));
}

/** Why the code is no input for the pass, although llc's verifier accepts it. */
function unfitness(pass: string, module: MirModule): string | undefined {
  const functions = [...module.functions.values()];
  if (AFTER_ALLOCATION.test(pass) && functions.some(hasVirtualRegisters)) {
    return `${pass} runs after register allocation, and the input has virtual registers`;
  }
  const isEarly = (instruction: MirInstruction): boolean =>
    pass === SCHEDULER ? instruction.opcode === 'PHI' : needsLowering(instruction);
  const early = pass === SCHEDULER || isAllocator(pass) ? functions.flatMap(instructionsOf).find(isEarly) : undefined;
  return early && `${pass} runs on code that has left SSA form, and the input has ${early.opcode} in that form`;
}

const batchName = (position: number): string => `batch.${position}`;

/** One module with the only function of each, under new names. They all have the same IR, or none. */
function merged(modules: readonly MirModule[]): MirModule {
  const [{ ir }] = modules;
  const originals = modules.map(onlyFunction);
  const functions = new Map(originals.map((fn, position) => [batchName(position), { ...fn, name: batchName(position) }]));
  if (!ir) return { ...modules[0], functions };
  const definitions = new Map<string, LlvmFunction>(ir.functions);
  originals.forEach(({ name }, position) => {
    const definition = ir.functions.get(name);
    definitions.delete(name);
    if (definition) definitions.set(batchName(position), { ...definition, name: batchName(position) });
  });
  return { ...modules[0], ir: { ...ir, functions: definitions }, functions };
}

export function machinePass(llc: Llc, passes: string | undefined): Pick<Pass, 'run' | 'stages'> {
  const steps = passes?.split(',').map((step) => step.trim()) ?? [];
  const optionsFor = (prefix: readonly string[]): string[] => [
    '-x=mir',
    ...(prefix.length > 0 ? [`-run-pass=${prefix.join(',')}`] : []),
    ...(llc.has(/^verify-machineinstrs$/) ? [] : ['-verify-machineinstrs']),
  ];

  async function attempt(modules: readonly MirModule[], prefix = steps): Promise<PassOutcome[] | BatchFailure> {
    const target = llc.targetFor(modules[0]);
    const input = modules.length === 1 ? modules[0] : merged(modules);
    const written = await llc.functions(target, optionsFor(prefix), printMir(input));
    if (!(written instanceof Map)) {
      return modules.length === 1 ? written : { ...written, suspect: suspectOf(written, [...input.functions.keys()]) };
    }
    return modules.map((before, position): PassOutcome => {
      const pairs = [...before.functions.values()].map(
        (fn) => [fn, written.get(modules.length === 1 ? fn.name : batchName(position))] as const,
      );
      const lost = pairs.find(([, after]) => !after);
      if (lost) return { kind: 'rejected', message: `llc wrote no machine code for ${lost[0].name}` };
      if (pairs.every(([fn, after]) => isSameCode(fn, after!))) return { kind: 'unchanged' };
      return {
        kind: 'changed',
        after: {
          ...before,
          ...target,
          passes: prefix.length > 0 ? prefix : llc.lastPasses(),
          functions: new Map(pairs.map(([{ name }, after]) => [name, { ...after!, name }])),
        },
      };
    });
  }

  return {
    run(programs) {
      const irs = new Map<unknown, number>();
      const keyOf = (module: MirModule): unknown => {
        const message = unfitness(steps[0] ?? '', module);
        if (message) return message;
        if (module.functions.size !== 1 || module.irText !== undefined) return Symbol();
        if (!irs.has(module.ir)) irs.set(module.ir, irs.size);
        return `${irs.get(module.ir)} ${optionsOfTarget(llc.targetFor(module))}`;
      };
      return runGrouped(programs as readonly MirModule[], keyOf, async (modules) => {
        const message = unfitness(steps[0] ?? '', modules[0]);
        return message ? modules.map((): PassOutcome => ({ kind: 'rejected', message })) : attempt(modules);
      });
    },

    async stages(program) {
      const module = program as MirModule;
      let before = { ...module, ...llc.targetFor(module) };
      if (steps.length === 0) return llc.stagesAfter(before, optionsFor([]), printMir(module));
      const stages: Stage[] = [];
      for (const [index, pass] of steps.entries()) {
        const outcomes = await attempt([module], steps.slice(0, index + 1));
        if (!Array.isArray(outcomes)) break;
        const after = outcomes[0].kind === 'changed' ? (outcomes[0].after as MirModule) : module;
        if ([...after.functions.values()].some((fn) => !isSameCode(fn, before.functions.get(fn.name)!))) {
          stages.push({ pass, before, after: { ...after, passes: [pass] } });
        }
        before = after;
      }
      return stages;
    },
  };
}
