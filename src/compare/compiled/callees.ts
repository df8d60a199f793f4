// The functions that compiled code calls. Each is held to its own IR in a check of its own, so here it may be any function.
import { calleeNamedBy } from '../../amdgpu/calls/site.ts';
import { type Prototype, prototypeOf } from '../../amdgpu/convention/signature.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { SEGMENT_OFFSETS } from '../../amdgpu/wave/address-spaces.ts';
import { Segments } from '../../amdgpu/wave/segments.ts';
import type { Value } from '../../core/language/program.ts';
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import {
  type Attribute,
  type AttributeList,
  type CallSite,
  findAttribute,
  type LlvmFunction,
  type LlvmModule,
} from '../../llvm/ir.ts';
import { effectsOf, WRITES } from '../../llvm/lower/calls/attributes.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
import { Survey } from '../../llvm/lower/function/survey.ts';
import { Unsupported } from '../../support/errors.ts';
import { namedGlobals } from '../mir/common.ts';

export interface Callee extends Prototype {
  readonly convention: string | undefined;
  /** Of the function and of all calls to it. */
  readonly attributes: AttributeList;
  /** It writes nothing, so llc may drop, merge or move calls to it. Its answer then depends on its arguments alone. */
  readonly isPure: boolean;
}

/** The module without the bodies of the functions that the machine code still calls. The others were inlined. */
export function withoutCalleeBodies(module: LlvmModule, machine: Machine): LlvmModule {
  const called = namedGlobals([machine]).flatMap((name) => module.functions.get(name) ?? []);
  if (called.every(({ blocks }) => blocks.length === 0)) return module;
  const functions = new Map(module.functions);
  for (const callee of called) functions.set(callee.name, { ...callee, blocks: [] });
  return { ...module, functions };
}

function passingOf({ type, convention, attributes }: CallSite): string {
  const marks = type.parameters.map((_, index) =>
    ['zeroext', 'signext', 'inreg', 'byval'].filter((name) => findAttribute(attributes.parameters[index], name)),
  );
  return `${type.text} ${convention} ${marks.join(';')}`;
}

function joined(lists: readonly AttributeList[], count: number): AttributeList {
  return {
    function: lists.flatMap((list) => list.function),
    result: lists.flatMap((list) => list.result),
    parameters: Array.from({ length: count }, (_, index) => lists.flatMap((list) => list.parameters[index] ?? [])),
  };
}

export function writesNothing(attributes: readonly Attribute[]): boolean {
  return Object.values(effectsOf(attributes)).every((mode) => !(mode & WRITES));
}

const hasNoEffects = (module: LlvmModule, fn: LlvmFunction): boolean => {
  const { reads, writes, events } = new Survey(module, fn);
  return !reads && !writes && !events;
};

export class Callees {
  readonly #byName = new Map<string, Callee>();
  readonly #names: readonly string[];

  /** `survey` is of the module without the callees' bodies, which `original` has. */
  constructor(original: LlvmModule, survey: Survey, machine: Machine) {
    const named = namedGlobals([machine]);
    const isCalled = (name: string): boolean => {
      const fn = survey.module.functions.get(name);
      return !fn || named.includes(name) || (!isIntrinsicName(name) && calleeKind(fn) === 'unknown');
    };
    for (const [name, all] of survey.calls) {
      // Inline assembly has no name either.
      const sites = all.filter(({ callee }) => callee.kind !== 'other');
      if (sites.length > 0 && isCalled(name)) this.#byName.set(name, this.#describe(original, survey, machine, name, sites));
    }
    const targets = machine.survey.all.flatMap((call) => (rowOf(call.opcode).calls && calleeNamedBy(call)) || []);
    const taken = [...survey.globals].map(({ name }) => name);
    const functions = [...this.#byName.keys(), ...targets, ...named.filter((name) => original.functions.has(name))];
    this.#names = [...new Set(functions)].filter((name) => !taken.includes(name));
  }

  #describe(original: LlvmModule, survey: Survey, machine: Machine, name: string, sites: readonly CallSite[]): Callee {
    const [{ type, convention }] = sites;
    const fn = original.functions.get(name);
    if (!fn && new Set(sites.map(passingOf)).size > 1) throw new Unsupported('indirect calls of several types');
    if (sites.some((site) => findAttribute(site.attributes.function, 'alwaysinline'))) {
      throw new Unsupported(`a call to @${name} that is inlined while another is not`);
    }
    const attributes = joined([...sites.map((site) => site.attributes), ...(fn ? [fn.attributes] : [])], type.parameters.length);
    const header = { ...type, parameters: type.parameters.map((parameter) => ({ type: parameter })), convention, attributes };
    const isNamedOnly = fn !== undefined && ![...survey.globals].some((global) => global.name === name);
    const isPure = isNamedOnly && (writesNothing(attributes.function) || (fn.blocks.length > 0 && hasNoEffects(original, fn)));
    return { ...prototypeOf(machine, header), convention, attributes, isPure };
  }

  get isEmpty(): boolean {
    return this.#byName.size === 0;
  }

  /** The empty name stands for the callee of an indirect call, which a function whose address is taken may be. */
  get(name: string): Callee | undefined {
    return this.#byName.get(name);
  }

  /** For a call of machine code. One that does not name its callee, as `S_SWAPPC_B64` does not, has the only one that fits. */
  calledAs(name: string | undefined): Callee | undefined {
    if (name !== undefined) return this.get(name) ?? this.get('');
    if (!this.get('') && this.#byName.size > 1) throw new Unsupported('a call that does not say which of several callees it has');
    return this.get('') ?? [...this.#byName.values()][0];
  }

  /** Of a function whose address the IR never takes. */
  addressOf(name: string): Value | undefined {
    const index = this.#names.indexOf(name);
    return index < 0 ? undefined : Segments.addressAt(SEGMENT_OFFSETS.code + 256 * index);
  }
}
