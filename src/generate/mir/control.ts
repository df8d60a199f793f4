// Branches and loops in the shapes that StructurizeCFG and SIAnnotateControlFlow leave.
import { definition, immediate, implicitDef, implicitUse, instruction, use } from '../../amdgpu/assembly/edit.ts';
import type { DataKind } from '../../amdgpu/assembly/encoding.ts';
import { findForm, type ValueKind } from '../../amdgpu/assembly/forms.ts';
import type { MirBlock, MirInstruction, MirOperand, RegisterOperand } from '../../amdgpu/mir.ts';
import type { Draft, Value } from './draft.ts';
import { ODDS } from './odds.ts';

const CHANGES_EXEC = [implicitDef('$exec'), implicitDef('$scc'), implicitUse('$exec')];
const label = (number: number): MirOperand => ({ kind: 'block', number });

/** A value for a PHI, with the block that it comes from. */
type Incoming = readonly [value: RegisterOperand, block: number];

/** Lays out the blocks that a draft writes. `body` fills the inside of a construct. */
export class Layout {
  readonly blocks: MirBlock[] = [];
  readonly #draft: Draft;
  #labels = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#start(this.#labels++);
  }

  get #current(): number {
    return this.blocks.at(-1)!.number;
  }

  #start(number: number): void {
    this.#draft.code = [];
    this.#draft.conditions.clear();
    this.blocks.push({ number, suffix: '', liveIns: [], instructions: this.#draft.code });
  }

  #continueIn(number: number): void {
    this.#draft.emit('S_BRANCH', [], [label(number)]);
    this.#start(number);
  }

  /** Runs the body in a block of its own, and keeps only one value of each of the kinds. */
  #arm(body: () => void, kinds: readonly DataKind[]): Incoming[] {
    const draft = this.#draft;
    const outer = draft.values.length;
    this.#continueIn(this.#labels++);
    body();
    const results = kinds.map((kind) => draft.value(kind));
    draft.values.length = outer;
    return results.map((result) => [result, this.#current]);
  }

  #phi(kind: ValueKind, ...incoming: Incoming[]): RegisterOperand {
    return this.#draft.emit(
      'PHI',
      [kind],
      incoming.flatMap(([value, block]) => [value, label(block)]),
    );
  }

  #initial(kind: DataKind): RegisterOperand {
    const draft = this.#draft;
    return draft.shop.random.chance(ODDS.constantIntoPhi)
      ? draft.materialize(kind, immediate(draft.drawConstant(kind)))
      : draft.value(kind);
  }

  /** The mask that a control-flow pseudo saves is nobody else's to read. */
  #saveMask(opcode: string, operands: readonly MirOperand[], implicit = CHANGES_EXEC): RegisterOperand {
    const saved = this.#draft.emit(opcode, ['mask'], operands, implicit);
    this.#draft.values.pop();
    return saved;
  }

  #kinds(choices: readonly DataKind[]): DataKind[] {
    const { random } = this.#draft.shop;
    return Array.from({ length: random.between(1, 2) }, () => random.pick(choices));
  }

  divergentIf(body: () => void, hasElse: boolean): void {
    const draft = this.#draft;
    const kinds = this.#kinds(['v32', 'v32', 'v32', 'v64']);
    const initial = kinds.map((kind) => this.#initial(kind));
    const side = (
      opcode: string,
      mask: RegisterOperand,
      before: readonly RegisterOperand[],
    ): [RegisterOperand, RegisterOperand[]] => {
      const [head, join] = [this.#current, this.#labels++];
      const saved = this.#saveMask(opcode, [mask, label(join)]);
      const results = this.#arm(body, kinds);
      this.#start(join);
      return [saved, kinds.map((kind, index) => this.#phi(kind, [before[index], head], results[index]))];
    };
    const first = side('SI_IF', draft.value('mask'), initial);
    const [saved] = hasElse ? side('SI_ELSE', ...first) : first;
    draft.emit('SI_END_CF', [], [saved], CHANGES_EXEC);
  }

  uniformIf(body: () => void): void {
    const draft = this.#draft;
    const kinds = this.#kinds(['v32', 's32', 's32', 's64', 'v64']);
    const initial = kinds.map((kind) => this.#initial(kind));
    const [head, join] = [this.#current, this.#labels++];
    if (!draft.conditions.has('$scc') || draft.shop.random.chance(ODDS.compareBeforeBranch)) draft.compareScalars();
    draft.emit(`S_CBRANCH_SCC${draft.shop.random.below(2)}`, [], [label(join)], [implicitUse('$scc')]);
    const results = this.#arm(body, kinds);
    this.#start(join);
    kinds.forEach((kind, index) => this.#phi(kind, [initial[index], head], results[index]));
  }

  /** A scalar counter ends it within four trips. In a divergent loop, each lane has its own count. */
  loop(body: () => void, isDivergent: boolean): void {
    const draft = this.#draft;
    const { random, gpu } = draft.shop;
    const apply = (opcode: string, ...operands: MirOperand[]): RegisterOperand => draft.apply(findForm(opcode)!, operands);
    const limit = isDivergent ? apply('V_AND_B32_e32', immediate(3), draft.value('v32')) : immediate(random.between(1, 3));
    const carried = this.#kinds(['v32', 'v32', 's32']);
    const initial = [draft.materialize('s32', immediate(0)), ...carried.map((kind) => this.#initial(kind))];
    if (isDivergent) initial.push(this.#saveMask(`S_MOV_B${gpu.waveSize}`, [immediate(0)], []));
    const [entry, header, exit] = [this.#current, this.#labels++, this.#labels++];
    this.#start(header);
    const headerCode: MirInstruction[] = draft.code;
    const phis = (['s32', ...carried, 'mask'] as const)
      .slice(0, initial.length)
      .map((kind): Value => ({ name: draft.fresh(kind), kind }));
    const outer = draft.values.length;
    draft.values.push(...phis.filter(({ kind }) => kind !== 'mask'));
    for (const { name } of phis) draft.unread.add(name);

    const next = [apply('S_ADD_I32', use(phis[0].name), immediate(1))];
    body();
    next.push(...carried.map((kind) => draft.value(kind)));
    if (isDivergent) {
      const isDone = apply('V_CMP_GT_U32_e64', next[0], limit);
      next.push(this.#saveMask('SI_IF_BREAK', [isDone, use(phis.at(-1)!.name)], [implicitDef('$scc')]));
      draft.emit('SI_LOOP', [], [next.at(-1)!, label(header)], CHANGES_EXEC);
    } else {
      apply('S_CMP_LE_U32', next[0], limit);
      draft.emit('S_CBRANCH_SCC1', [], [label(header)], [implicitUse('$scc')]);
    }
    headerCode.unshift(
      ...phis.map(({ name }, index) =>
        instruction('PHI', [definition(name)], [initial[index], label(entry), next[index], label(this.#current)]),
      ),
    );
    this.#continueIn(exit);
    if (isDivergent) draft.emit('SI_END_CF', [], [next.at(-1)!], CHANGES_EXEC);
    // A mask from the last trip has no bits for the lanes that left earlier.
    draft.values = draft.values.filter(({ kind }, index) => index < outer || kind !== 'mask');
    for (const result of next.slice(1)) draft.unread.add(result.name);
  }
}
