// Where the calling convention puts each argument and the result.
import { declaredLiveIns } from './live-ins.ts';
import { CALLABLE } from './preserved.ts';
import { Unsupported } from '../../support/errors.ts';
import { findAttribute, type LlvmFunction, type LlvmModule } from '../../llvm/ir.ts';
import { type DataLayout, dataLayoutOf } from '../../llvm/layout.ts';
import { type Machine, type Role, roleOf } from '../machine.ts';
import { dwordNames, findPhysical, physical } from '../registers.ts';
import { Space } from '../wave/address-spaces.ts';
import { type Spread, spreadOf } from './values.ts';
import { holdsBytes, type Type } from '../../llvm/types.ts';

/** A register, or an offset from the stack pointer. A pixel shader's unused input has neither. */
export type Location = string | number | undefined;

export interface Argument {
  readonly spread: Spread;
  /** The same in every lane. */
  readonly uniform: boolean;
  readonly locations: readonly Location[];
  /** For a kernel: the bytes that it takes in the argument segment. */
  readonly segment?: { readonly offset: number; readonly size: number };
  /** For `byval`: the bytes that it takes on the stack. `spread` is then of what lies there. */
  readonly copy?: { readonly offset: number; readonly size: number };
}

/** What a caller knows of its callee. */
export type Header = Pick<LlvmFunction, 'result' | 'variadic' | 'convention' | 'attributes'> & {
  readonly parameters: readonly { readonly type: Type }[];
};

export interface Prototype {
  readonly arguments: readonly Argument[];
  readonly result: Spread;
}

export interface Signature extends Prototype {
  readonly role: Role;
  /** For a kernel: where the implicit arguments start in the segment. */
  readonly implicitOffset: number;
  /** The grid's sizes precede the arguments. */
  readonly sizesFirst: boolean;
}

const GRID_SIZES_BYTES = 36;
const RESULT_REGISTERS = 32;

const numbered = (family: string, first: number, end: number): string[] =>
  Array.from({ length: end - first }, (_, index) => `$${family}${first + index}`);

const roundUp = (value: number, step: number): number => Math.ceil(value / step) * step;
const gpuLayout = (): DataLayout => dataLayoutOf({ triple: 'amdgcn' });

/** What is passed in place of a pointer. For a function, `byref` passes the pointer itself. */
export function copiedTypeOf(header: Header, index: number): Type | undefined {
  return findAttribute(header.attributes.parameters[index], roleOf(header) === 'kernel' ? 'byref' : 'byval')?.type;
}

function alignmentOf(header: Header, index: number): number {
  const copied = copiedTypeOf(header, index);
  const written = copied && findAttribute(header.attributes.parameters[index], 'align')?.argument;
  return written ? Number(written) : gpuLayout().alignOf(copied ?? header.parameters[index].type);
}

function specialRegisters({ fn }: Machine, except: readonly string[] = []): Set<string> {
  return new Set(
    Object.entries(fn.info.argumentInfo ?? {}).flatMap(([name, location]) =>
      location?.reg && !except.includes(name) ? dwordNames(physical(location.reg)) : [],
    ),
  );
}

const MOST_USER_SGPRS = 16;
const USER_INPUTS = ['privateSegmentBuffer', 'dispatchPtr', 'queuePtr', 'kernargSegmentPtr', 'dispatchID', 'flatScratchInit'];

/** The registers that the hardware fills with the first dwords of a kernel's arguments. Older releases do not name them. */
export function preloadedRegisters({ fn, ir, gpu }: Machine): string[] {
  const { argumentInfo = {}, numKernargPreloadSGPRs: count } = fn.info;
  const preloads =
    /^gfx9(0a|[45])/.test(gpu.name) && roleOf(ir) === 'kernel' && findAttribute(ir!.attributes.parameters[0], 'inreg');
  if (!preloads) return [];
  const placeOf = (name: string) => findPhysical(argumentInfo[name]?.reg ?? '');
  const ends = USER_INPUTS.flatMap((name) => placeOf(name) ?? []).map(({ offset, width }) => offset + width);
  const first = (placeOf('firstKernArgPreloadReg')?.offset ?? Math.max(0, ...ends)) / 32;
  const taken = [...'XYZ'].flatMap((axis) => placeOf(`workGroupID${axis}`) ?? []).map(({ offset }) => offset / 32);
  return numbered('sgpr', first, typeof count === 'number' ? first + count : Math.min(MOST_USER_SGPRS, ...taken));
}

function isUsed({ parameters, blocks }: LlvmFunction, parameter: number): boolean {
  const { name } = parameters[parameter];
  return blocks.some(({ instructions }) =>
    instructions.some(({ operands }) => operands.some((operand) => operand.kind === 'local' && operand.name === name)),
  );
}

function requireAllSpecialInputs({ attributes }: Header): void {
  if (attributes.function.some(({ name }) => name.startsWith('"amdgpu-no-'))) {
    throw new Unsupported('inreg arguments together with "amdgpu-no-" attributes');
  }
}

/**
 * The scalar registers that `inreg` arguments take, in order. They go around the special inputs, of which LLVM 19 has
 * fewer, and LLVM 18 may have none. `isWanted` says for each of their dwords whether the function uses it.
 */
function scalarArgumentRegisters(machine: Machine, fn: LlvmFunction, isWanted: readonly boolean[]): string[] {
  const version = machine.module.llvmVersion;
  if (roleOf(fn) === 'shader') return numbered('sgpr', 0, 44);
  if (fn.convention === 'amdgpu_gfx') return numbered('sgpr', 4, 30);
  if (version !== undefined && version < 18) return [];
  requireAllSpecialInputs(fn);
  const all = numbered('sgpr', machine.stackScale === 1 ? 0 : 4, 30);
  const around = (...absent: string[]): string[] => {
    const taken = specialRegisters(machine, ['privateSegmentBuffer', ...absent]);
    return all.filter((name) => !taken.has(name));
  };
  const [latest, older] = [around(), around('queuePtr')];
  if (version !== undefined && version > 18) return version === 19 ? older : latest;
  const listed = machine.fn.liveIns.map(({ name }) => name).filter((name) => all.includes(name));
  const live = listed.length > 0 || version === 18 ? listed : all.filter((name) => declaredLiveIns(machine).has(name));
  const fitting = (version === 18 ? [older, all] : [latest, older, all]).find((order) =>
    live.every((name) => isWanted[order.indexOf(name)]),
  );
  if (!fitting && version === 18) throw new Unsupported('inreg arguments beside special inputs, in LLVM 18');
  return fitting ?? latest;
}

function isSkippedPixelInput(fn: LlvmFunction, parameter: number, input: number): boolean {
  if (fn.convention !== 'amdgpu_ps' || input > 15) return false;
  const reserved = Number(findAttribute(fn.attributes.function, '"InitialPSInputAddr"')?.argument ?? 0);
  return ((reserved >> input) & 1) === 0 && !isUsed(fn, parameter);
}

const isUniform = ({ attributes }: Header, index: number): boolean =>
  findAttribute(attributes.parameters[index], 'inreg') !== undefined;

/** Arguments fill the registers in order, and then the stack. `scalars` is used up. */
function placeArguments(
  header: Header,
  spreads: readonly Spread[],
  scalars: string[],
  isSkipped: (index: number) => boolean = () => false,
): Argument[] {
  const ofFunction = header.convention === 'amdgpu_gfx' ? 32 : 31;
  const vectors = numbered('vgpr', 0, roleOf(header) === 'shader' ? 136 : ofFunction);
  let stackBytes = 0;
  const onStack = (size: number, alignment: number): number => {
    const offset = roundUp(stackBytes, Math.max(alignment, 4));
    stackBytes = offset + roundUp(Math.max(size, 4), 4);
    return offset;
  };
  return spreads.map((spread, index) => {
    const copied = copiedTypeOf(header, index);
    if (copied) {
      const { type } = header.parameters[index];
      if (type.kind !== 'pointer' || type.space !== Space.private)
        throw new Unsupported('a byval argument outside private memory');
      const size = gpuLayout().allocSize(copied);
      return { spread, uniform: false, locations: [], copy: { offset: onStack(size, alignmentOf(header, index)), size } };
    }
    const uniform = isUniform(header, index);
    const skipped = !uniform && isSkipped(index);
    const next = (): Location => (uniform ? scalars.shift() : undefined) ?? vectors.shift() ?? onStack(4, 4);
    return { spread, uniform, locations: Array.from({ length: spread.registers }, () => (skipped ? undefined : next())) };
  });
}

function inRegisters(machine: Machine, fn: LlvmFunction, spreads: readonly Spread[]): Argument[] {
  const isWanted = spreads.flatMap(({ registers }, index) =>
    isUniform(fn, index) ? new Array<boolean>(registers).fill(isUsed(fn, index)) : [],
  );
  const scalars = isWanted.length > 0 ? scalarArgumentRegisters(machine, fn, isWanted) : [];
  let pixelInputs = 0;
  return placeArguments(fn, spreads, scalars, (index) => isSkippedPixelInput(fn, index, pixelInputs++));
}

/** Whether every register that is live on entry is one that the convention accounts for. */
function requireKnownLiveIns(machine: Machine, all: readonly Argument[]): void {
  const known = new Set([
    ...specialRegisters(machine),
    ...preloadedRegisters(machine),
    ...all.flatMap(({ locations }) => locations),
    '$ttmp7',
    '$ttmp8',
    '$ttmp9',
  ]);
  // The function's list also has padding, and the first block's has the registers that a callee must save.
  const used = new Set(machine.fn.blocks[0].liveIns.flatMap(({ name }) => findPhysical(name) ?? []).flatMap(dwordNames));
  for (const { name } of machine.fn.liveIns) {
    const place = findPhysical(name);
    // Old releases pass the return address and the scratch descriptor as live registers.
    if (!place || name === '$sgpr30_sgpr31' || name === machine.fn.info.scratchRSrcReg) continue;
    if (!dwordNames(place).every((dword) => known.has(dword) || !used.has(dword))) {
      throw new Unsupported(`${name} is live on entry, and is no known argument`);
    }
  }
}

function spreadsOf(machine: Machine, header: Header): { spreads: Spread[]; result: Spread } {
  const role = roleOf(header);
  const types = header.parameters.map(({ type }, index) => copiedTypeOf(header, index) ?? type);
  if ([header.result, ...types].some(holdsBytes)) throw new Unsupported('passing a byte type');
  if (header.variadic) throw new Unsupported('a variadic function');
  if (role === 'function' && !CALLABLE.has(header.convention)) throw new Unsupported(`calling convention ${header.convention}`);
  const spreads = types.map((type, index) => spreadOf(machine.gpu, gpuLayout(), type, header.attributes.parameters[index]));
  const result = spreadOf(machine.gpu, gpuLayout(), header.result, header.attributes.result);
  const passesBfloat = [result, ...spreads].some(({ leaves }) => leaves.some(({ type }) => type.text === 'bfloat'));
  if (passesBfloat && (machine.module.llvmVersion ?? Infinity) < 18) throw new Unsupported('passing bfloat before LLVM 18');
  if (role === 'function' && result.registers > RESULT_REGISTERS) {
    throw new Unsupported('a result that is returned through memory');
  }
  return { spreads, result };
}

/** A callee's `inreg` arguments go around the registers of all the special inputs. */
function scalarsOfCallee(caller: Machine, callee: Header): string[] {
  if (!callee.parameters.some((_, index) => isUniform(callee, index))) return [];
  if (callee.convention === 'amdgpu_gfx') return numbered('sgpr', 4, 30);
  if ((caller.module.llvmVersion ?? Infinity) < 20) throw new Unsupported('a call with inreg arguments before LLVM 20');
  requireAllSpecialInputs(callee);
  return [...numbered('sgpr', 0, caller.stackScale === 1 ? 4 : 0), ...numbered('sgpr', 16, 30)];
}

export function prototypeOf(caller: Machine, callee: Header): Prototype {
  if (roleOf(callee) !== 'function') throw new Unsupported(`a call of convention ${callee.convention}`);
  const { spreads, result } = spreadsOf(caller, callee);
  return { arguments: placeArguments(callee, spreads, scalarsOfCallee(caller, callee)), result };
}

export function signatureOf(machine: Machine, module: LlvmModule, fn: LlvmFunction): Signature {
  const [role, layout] = [roleOf(fn), gpuLayout()];
  const { spreads, result } = spreadsOf(machine, fn);
  const sizesFirst = !/amdhsa|amdpal|mesa3d/.test(machine.module.triple ?? module.triple ?? '');
  const start = sizesFirst ? GRID_SIZES_BYTES : 0;
  let used = 0;
  const all =
    role !== 'kernel'
      ? inRegisters(machine, fn, spreads)
      : fn.parameters.map((parameter, index) => {
          const type = copiedTypeOf(fn, index) ?? parameter.type;
          const offset = roundUp(used, alignmentOf(fn, index));
          used = offset + layout.allocSize(type);
          return {
            spread: spreads[index],
            uniform: true,
            locations: [],
            segment: { offset: start + offset, size: layout.storeSize(type) },
          };
        });
  requireKnownLiveIns(machine, all);
  const implicitAlign = sizesFirst ? 4 : 8;
  return { role, arguments: all, result, implicitOffset: start + roundUp(used, implicitAlign), sizesFirst };
}
