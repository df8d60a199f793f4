// Collects the changes of a rewrite. Until `finish`, every question is answered about the function as it was.
import { Dominators } from '../llvm/analysis/dominators.ts';
import { controlFlowOf, type ControlFlow } from '../llvm/analysis/flow.ts';
import { KnownBitsAnalysis } from '../llvm/analysis/known-bits.ts';
import { innermostLoops, type Loop } from '../llvm/analysis/loops.ts';
import { Uses } from '../llvm/analysis/uses.ts';
import { hasEffects, makeInstruction, mapInstructions, nameSupply, removeDeadCode, replaceUses, valueOf } from '../llvm/edit.ts';
import { NONE, type Instruction, type LlvmFunction, type LlvmModule, type Opcode, type Operand } from '../llvm/ir.ts';
import { dataLayoutOf, type DataLayout } from '../llvm/layout.ts';

export class Editor {
  readonly function: LlvmFunction;
  readonly module: LlvmModule;
  readonly layout: DataLayout;
  readonly uses: Uses;
  readonly knownBits: KnownBitsAnalysis;
  /** New instructions go before this one. `visit` moves it along. */
  cursor: Instruction;
  private readonly inserted = new Map<Instruction, Instruction[]>();
  private readonly replaced = new Map<Instruction, Instruction>();
  private readonly substitutes = new Map<string, Operand>();
  private readonly created = new Map<string, Instruction>();
  private graph: { readonly flow: ControlFlow; readonly dominators: Dominators } | undefined;
  private loops: readonly (Loop | undefined)[] | undefined;
  private freshName: ((hint: string) => string) | undefined;

  constructor(fn: LlvmFunction, module: LlvmModule) {
    this.function = fn;
    this.module = module;
    this.layout = dataLayoutOf(module);
    this.uses = new Uses(fn);
    this.knownBits = new KnownBitsAnalysis(fn, module, (operand) => this.definitionOf(operand));
    this.cursor = fn.blocks[0].instructions[0];
  }

  /** Each reachable instruction, after those that dominate it. */
  visit(action: (instruction: Instruction) => void): void {
    const { blocks } = this.function;
    for (const block of blocks.length === 1 ? [0] : this.analyse().dominators.order) {
      for (const instruction of blocks[block].instructions) {
        this.cursor = instruction;
        action(instruction);
      }
    }
  }

  /** Also knows the instructions that `emit` has made. */
  definitionOf(operand: Operand): Instruction | undefined {
    return operand.kind === 'local' ? (this.uses.definitionOf(operand) ?? this.created.get(operand.name)) : undefined;
  }

  usersOf({ name }: Instruction): readonly Instruction[] {
    return name === undefined ? NONE : this.uses.usersOf(name);
  }

  /** Of two instructions with results. */
  dominates(first: Instruction, second: Instruction): boolean {
    const [a, b] = [first, second].map(({ name }) => this.uses.placeOf(name!)!);
    return a.block === b.block ? a.position < b.position : this.analyse().dominators.dominates(a.block, b.block);
  }

  /** The innermost loop around the definition of a value. */
  loopOf(operand: Operand): Loop | undefined {
    const place = operand.kind === 'local' ? this.uses.placeOf(operand.name) : undefined;
    if (!place || this.function.blocks.length === 1) return undefined;
    const { flow, dominators } = this.analyse();
    this.loops ??= innermostLoops(flow, dominators);
    return this.loops[place.block];
  }

  /** Adds an instruction before the cursor, and gives its result. The arguments are those of `makeInstruction`. */
  emit(opcode: Opcode, operands: readonly Operand[], details?: Partial<Instruction>): Operand {
    this.freshName ??= nameSupply(this.function);
    const name = this.freshName(details?.name ?? this.cursor.name ?? 'v');
    const instruction = makeInstruction(opcode, name, operands, details);
    this.created.set(name, instruction);
    if (!this.inserted.has(this.cursor)) this.inserted.set(this.cursor, []);
    this.inserted.get(this.cursor)!.push(instruction);
    return valueOf(instruction);
  }

  /** Computes the result of `old` in another way, in the same place and under the same name. */
  redefine(old: Instruction, opcode: Opcode, operands: readonly Operand[], details?: Partial<Instruction>): Operand {
    const instruction = makeInstruction(opcode, old.name, operands, details);
    this.replaced.set(old, instruction);
    return valueOf(instruction);
  }

  isRedefined(instruction: Instruction): boolean {
    return this.replaced.has(instruction);
  }

  replaceUses(old: Instruction, value: Operand): void {
    this.substitutes.set(old.name!, (value.kind === 'local' && this.substitutes.get(value.name)) || value);
  }

  /** The function with the changes, less the instructions that they left without a use. */
  finish(): LlvmFunction {
    if (this.replaced.size + this.substitutes.size === 0) return this.function;
    const edited = mapInstructions(this.function, (instruction) => {
      const own = this.replaced.get(instruction) ?? instruction;
      return this.inserted.has(instruction) ? [...this.inserted.get(instruction)!, own] : own;
    });
    const wasUnused = ({ name }: Instruction): boolean =>
      !this.created.has(name!) && !this.substitutes.has(name!) && this.uses.usersOf(name!).length === 0;
    const substituted = this.substitutes.size > 0 ? replaceUses(edited, this.substitutes) : edited;
    return removeDeadCode(substituted, (instruction) => hasEffects(instruction) || wasUnused(instruction));
  }

  private analyse(): { readonly flow: ControlFlow; readonly dominators: Dominators } {
    if (!this.graph) {
      const flow = controlFlowOf(this.function);
      this.graph = { flow, dominators: new Dominators(flow) };
    }
    return this.graph;
  }
}
