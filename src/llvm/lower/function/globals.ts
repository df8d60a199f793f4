// The globals of both sides: which are one object, where they lie, and what they hold at first.
import type { Builder } from '../../../core/builder/builder.ts';
import { constant } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import type { Value } from '../../../core/language/program.ts';
import { explain, explains } from '../../../model/explain.ts';
import { input, UNIFORM } from '../../../model/values/inputs.ts';
import { firstGlobalAddress, flatAddress } from '../../../model/memory/addresses.ts';
import { declareObject, ObjectRecord, Trait } from '../../../model/memory/objects.ts';
import { describeObject, Kind, objectNumber } from '../../../model/memory/provenance.ts';
import { Fill } from '../../../model/memory/words.ts';
import { impossibleIf } from '../../../model/outcomes.ts';
import { otherSide, type Side } from '../../../model/setting.ts';
import type { GlobalValue, GlobalVariable } from '../../ir.ts';
import { printName, printOperand } from '../../syntax/print.ts';
import { storeInitialiser } from './initialisers.ts';
import type { Context, Host } from '../instructions/operation.ts';
import type { Pair } from './pair.ts';
import { hasReader } from './readers.ts';

type Role = Side['role'];

interface Placed {
  readonly object: Value;
  readonly space: number;
  readonly bits: Value;
  readonly size: number;
  readonly align: number;
  readonly traits: number;
  /** Whether it starts from its initialiser, rather than from whatever earlier calls left in it. */
  readonly initialised: boolean;
  readonly variables: Partial<Record<Role, GlobalVariable>>;
}

export const hasLocalLinkage = ({ linkage }: GlobalValue): boolean => linkage === 'internal' || linkage === 'private';
const mayBeReplaced = ({ linkage }: GlobalValue): boolean => /^(weak|linkonce|common|extern_weak)$/.test(linkage);

/** Keeps objects that the machine code placed apart from the arguments' objects. */
const FIRST_FIXED_INDEX = 256;
const MOST_DISJOINT_IN_PROOFS = 8;

export class Globals {
  /** By object number. */
  readonly names = new Map<bigint, string>();
  readonly functionNames: string[] = [];
  /** Why the two sides' globals rule out a proof. */
  incomplete: string | undefined;
  readonly #placed = { source: new Map<string, Placed>(), target: new Map<string, Placed>() };
  readonly #all: Placed[] = [];
  readonly #ends = new Map<number, bigint>();
  readonly #pair: Pair;
  readonly #host: Host;

  constructor(pair: Pair, { policy }: Side, host: Host) {
    this.#pair = pair;
    this.#host = host;
    const [source, target] = [pair.source.module, pair.target.module];
    for (const name of new Set([...pair.source.globals, ...pair.target.globals].map((global) => global.name))) {
      const fn = source.functions.get(name) ?? target.functions.get(name);
      if (fn) {
        this.functionNames.push(name);
        this.#place(fn, ['source', 'target'], 1, fn.align ?? 4, Trait.sized | Trait.constant | Trait.hidden, false, {});
        continue;
      }
      const [before, after] = [source.globals.get(name), target.globals.get(name)];
      const sizeOf = (variable: GlobalVariable): number => pair.layout.allocSize(variable.type);
      if (
        before &&
        after &&
        sizeOf(before) === sizeOf(after) &&
        (before.type.text === after.type.text || !hasLocalLinkage(before))
      ) {
        this.#placeVariable(
          { source: before, target: after },
          policy.objects === 'any',
          policy.objects === 'own' || (source !== target && hasLocalLinkage(before)),
        );
        continue;
      }
      for (const [role, variable] of [
        ['source', before],
        ['target', after],
      ] as const) {
        if (variable) this.#placeVariable({ [role]: variable }, policy.objects === 'any', hasLocalLinkage(variable));
      }
    }
  }

  /** `closed` says that no other module sees it, so that LLVM may know all that is ever stored in it. */
  #placeVariable(variables: Placed['variables'], proving: boolean, closed: boolean): void {
    const all = Object.values(variables);
    const [first] = all;
    const { layout } = this.#pair;
    const lone = all.length === 1;
    const contents = all.map(
      ({ initializer, constant: isConstant }) => `${isConstant} ${initializer && proving ? printOperand(initializer) : ''}`,
    );
    if ((lone && !first.constant) || contents[0] !== contents.at(-1) || all.some(mayBeReplaced))
      this.incomplete = `@${first.name} differs or may be replaced`;

    const size = first.type.kind === 'struct' && first.type.opaque ? 0 : layout.allocSize(first.type);
    const known = all.every((variable) => variable.initializer && !variable.externallyInitialized);
    const initialised = known && (first.constant || (closed && !proving));
    const traits =
      (size > 0 || first.initializer ? Trait.sized : 0) |
      (first.constant ? Trait.constant | Trait.hidden : 0) |
      (closed && !proving ? Trait.private : 0) |
      (closed && !proving && !hasReader(this.#pair.target.module, first.name) ? Trait.hidden : 0) |
      (lone && (closed || first.constant) ? Trait.static | Trait.hidden : 0);
    const implied = ({ type, initializer }: GlobalVariable): number => {
      if (size === 0) return 1;
      if (!initializer) return layout.alignOf(type);
      return Math.max(layout.preferredAlignOf(type), size > 16 ? 16 : 1);
    };
    const align = Math.max(...all.map((variable) => variable.align ?? implied(variable)));
    this.#place(first, Object.keys(variables) as Role[], size, align, traits, initialised, variables);
  }

  #place(
    { name, space }: GlobalValue,
    roles: Role[],
    size: number,
    align: number,
    traits: number,
    initialised: boolean,
    variables: Placed['variables'],
  ): void {
    const width = this.#pair.layout.pointerWidth(space);
    if (width > 64 || width < 16) throw new Unsupported(`a global with ${width}-bit pointers`);
    const fixed = this.#host.globalAddress?.(name);
    // No better aligned than it says, so that an access which claims more is caught.
    const step = BigInt(Math.max(2 * align, 32));
    const address = fixed ?? ((this.#ends.get(width) ?? firstGlobalAddress(width)) / step + 1n) * step + BigInt(align);
    this.#ends.set(
      width,
      fixed === undefined
        ? address + BigInt(traits & Trait.sized ? size : 2 ** Math.min(width - 8, 32))
        : (this.#ends.get(width) ?? firstGlobalAddress(width)),
    );
    if (address + BigInt(size) >= 1n << BigInt(width - 1))
      throw new Unsupported(`globals that fill half of address space ${space}`);
    const index = this.#all.length + 1;
    const object = fixed === undefined ? objectNumber(Kind.global, index) : objectNumber(Kind.input, FIRST_FIXED_INDEX + index);
    const placed = { object, space, bits: constant(width, address), size, align, traits, initialised, variables };
    this.#all.push(placed);
    this.names.set(object.bits!, `@${printName(name)}`);
    for (const role of roles) this.#placed[role].set(name, placed);
  }

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  objectOf(side: Side, name: string): Value {
    return this.#placed[side.role].get(name)!.object;
  }

  /** The start and size of a global whose place and size are settled, so that its bounds need no table. */
  extentOf(side: Side, object: Value): [Value, number] | undefined {
    const placed =
      object.bits === undefined || side.policy.objects === 'any' ? undefined : this.#all[Number(object.bits >> 2n) - 1];
    return placed?.object.bits === object.bits && placed && placed.traits & Trait.sized ? [placed.bits, placed.size] : undefined;
  }

  /** In the pointer's own width. A proof covers every address; anything else uses a fixed one. */
  addressOf(b: Builder, side: Side, name: string): Value {
    const { bits, object } = this.#placed[side.role].get(name)!;
    return side.policy.objects === 'any' ? b.zext(new ObjectRecord(b, side, object).get('low'), bits.width) : bits;
  }

  declare(b: Builder, side: Side): void {
    const extents: [Value, Value][] = [];
    this.#all.forEach(({ object, space, bits, size, align, traits, initialised }, index) => {
      const { policy, inputs } = side.setting;
      const free = policy.objects === 'any' && !inputs.replayable && b.extract(object, 0, 2).bits === BigInt(Kind.global);
      const low = flatAddress(
        b,
        space,
        free ? b.and(input(b, side.setting, `global ${index} address`, bits.width, UNIFORM), -align) : bits,
      );
      if (explains(side.setting)) explain(b, 'names', describeObject(object.bits!), [], () => this.names.get(object.bits!));
      declareObject(b, side, object, low, size, traits, initialised ? Fill.zero : Fill.input);
      if (!free || size === 0 || traits & Trait.constant || extents.length >= MOST_DISJOINT_IN_PROOFS) return;
      const high = b.add(low, size);
      for (const [otherLow, otherHigh] of extents)
        impossibleIf(b, b.and(b.ult(low, otherHigh), b.ult(otherLow, high)), 'Two objects overlap');
      extents.push([low, high]);
    });
  }

  /** Gives the globals their first contents on the context's side. */
  initialise(context: Context): void {
    const { b, side } = context;
    for (const { object, space, initialised, variables } of this.#all) {
      const variable = variables[side.role];
      const usedBy = (role: Role): boolean => this.#pair[role].globals.has(variables[role]!);
      if (!initialised || !variable || !usedBy(side.role)) continue;
      const start = { object, address: flatAddress(b, space, this.addressOf(b, side, variable.name)) };
      // A side that never names it may still reach it through a pointer, or have it compared.
      const other = otherSide(side);
      const sides = usedBy(other.role) ? [side] : [side, other];
      storeInitialiser(context, sides, start, variable.initializer!);
    }
  }
}
