// The blocks of one function: branches, phis and returns.
import { noteStep } from './steps.ts';
import { FALSE, isZero, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import { reversePostorder } from '../../../core/language/order.ts';
import { Block, type Value, type Variable } from '../../../core/language/program.ts';
import { isUndefOrPoison } from '../../../model/values/datum.ts';
import { Ending, ending } from '../../../model/calls/events.ts';
import { explain, explains } from '../../../model/explain.ts';
import { isKind, Kind } from '../../../model/memory/provenance.ts';
import { spendSteps, undecidedIf, undefinedBehaviour, undefinedIf } from '../../../model/outcomes.ts';
import { type BasicBlock, FAST_MATH, findAttribute, type Instruction, type Operand } from '../../ir.ts';
import { printName } from '../../syntax/names.ts';
import { printInstruction } from '../../syntax/print.ts';
import { applyAttributes, isExtent } from '../calls/attributes.ts';
import { catches } from '../calls/clauses.ts';
import { resume } from '../calls/exceptions.ts';
import { lowerCall } from '../calls/calls.ts';
import { lowerConstant } from '../values/constants.ts';
import { explainValue } from '../values/display.ts';
import { drawn, drawsUndef } from './drawn-undef.ts';
import { EndlessLoops } from './endless.ts';
import { type LocalVariables, localVariablesIn } from './local-variables.ts';
import { probeBlock, probeComparison } from './probing.ts';
import { applyFastMath } from '../instructions/floats.ts';
import { addressOfLabel } from '../values/labels.ts';
import { Carrier } from '../values/lanes.ts';
import type { Context, Lanes, Operation } from '../instructions/operation.ts';
import { ruleFor } from '../instructions/rules.ts';

interface Phi {
  readonly instruction: Instruction;
  readonly carrier: Carrier;
  readonly variables: readonly Variable[];
  readonly incoming: ReadonlyMap<string, Operand>;
}

interface Target {
  readonly source: BasicBlock;
  readonly block: Block;
  readonly position: number;
  readonly phis: readonly Phi[];
}

export class Body {
  readonly #context: Context;
  readonly #values = new Map<string, Lanes>();
  readonly #targets = new Map<string, Target>();
  readonly #traced: boolean;
  readonly #locals: LocalVariables | undefined;
  readonly #drawsUndef: (instruction: Instruction) => boolean;
  /** Instructions before each block, in the order of lowering, which prices a trip round a loop. */
  readonly #before: number[] = [0];
  #endless: EndlessLoops | undefined;
  #current!: Target;
  #after!: Block;
  #result!: { carrier: Carrier; variables: Variable[] };

  constructor(context: Context, parameters: readonly Lanes[]) {
    this.#context = context;
    this.#drawsUndef = drawsUndef(context);
    this.#traced = explains(context.side.setting) || context.host.traced === true;
    context.fn.parameters.forEach(({ name }, index) => this.#values.set(name, parameters[index]));
    this.#locals = localVariablesIn(context);
    context.host.enter?.(context, parameters);
  }

  operand(operand: Operand): Lanes {
    return (operand.kind === 'local' && this.#values.get(operand.name)) || lowerConstant(this.#context, operand);
  }

  #operandsOf(instruction: Instruction): Lanes[] {
    const operands = instruction.operands.map((operand) => this.operand(operand));
    return this.#drawsUndef(instruction) ? operands.map((lanes) => lanes.map((lane) => drawn(this.#context, lane))) : operands;
  }

  #announce(instruction: Instruction): void {
    const { b, side, host, fn } = this.#context;
    host.before?.(b, instruction, fn);
    if (this.#traced) explain(b, side.role, printInstruction(instruction), [], () => '');
  }

  #announceTerminator(instruction: Instruction): void {
    this.#announce(instruction);
    if (explains(this.#context.side.setting)) noteStep(this.#context, instruction, 'start');
  }

  #define(instruction: Instruction, result: Lanes, operands: readonly Lanes[]): void {
    if (instruction.name === undefined) return;
    this.#values.set(instruction.name, result);
    if (this.#traced) this.#explain(instruction, result, operands);
  }

  #explain(instruction: Instruction, result: Lanes, operands: readonly Lanes[]): void {
    const { b, side } = this.#context;
    const inherited = instruction.opcode === 'phi' ? TRUE : operands.flat().reduce((any, lane) => b.or(any, lane.poison), FALSE);
    explainValue(this.#context, side.role, printInstruction(instruction), instruction.type, result, inherited);
    if (explains(side.setting)) noteStep(this.#context, instruction, 'value');
  }

  #compute(instruction: Instruction): void {
    const context = this.#context;
    this.#announce(instruction);
    const operands = this.#operandsOf(instruction);
    if (explains(context.side.setting)) noteStep(context, instruction, 'start', operands);
    if (instruction.opcode === 'icmp') probeComparison(context, operands[0], operands[1]);
    const operation = { b: context.b, side: context.side, context, instruction, operands };
    const result = this.#locals?.run(operation) ?? (instruction.call ? this.#call(operation) : ruleFor(instruction)(operation));
    this.#define(instruction, result, operands);
  }

  #call(operation: Operation): Lanes {
    return lowerCall(
      operation,
      (operand) => this.operand(operand),
      (stopped) => this.#leaveIf(stopped, operation.instruction),
    );
  }

  /** A callee has exited or is unwinding. */
  #leaveIf(stopped: Value, call?: Instruction): void {
    const { b, side, fn } = this.#context;
    b.when(stopped, () => {
      const unwinding = b.eq(b.get(ending[side.role]), Ending.unwinding);
      if (call?.opcode === 'invoke') {
        const { source, phis } = this.#targets.get(call.labels![1])!;
        b.when(b.and(unwinding, catches(this.#context, source.instructions[phis.length])), () => {
          b.set(ending[side.role], Ending.returned);
          this.#goTo(call.labels![1]);
        });
      }
      if (findAttribute(fn.attributes.function, 'nounwind')) undefinedIf(b, side, unwinding, 'unwinds although it is nounwind');
      if (findAttribute(fn.attributes.function, 'willreturn'))
        undefinedIf(b, side, b.not(unwinding), 'does not return although it is willreturn');
      b.jump(this.#after);
    });
  }

  #goTo(label: string): void {
    const context = this.#context;
    const { b, side } = context;
    const [from, to] = [this.#current, this.#targets.get(label)!];
    if (to.position <= from.position) spendSteps(b, side, this.#before[from.position + 1] - this.#before[to.position]);
    const values = to.phis.map(({ carrier, incoming }) => carrier.pack(b, this.operand(incoming.get(from.source.name)!), side));
    if (to.position <= from.position) this.#endless?.goBack(from.position, to.position, values.flat(), () => b.jump(this.#after));
    to.phis.forEach(({ variables }, phi) => values[phi].forEach((value, index) => b.set(variables[index], value)));
    b.jump(to.block);
  }

  #goToIf(condition: Value, label: string): void {
    const { b } = this.#context;
    const to = this.#targets.get(label)!;
    if (to.phis.length === 0 && to.position > this.#current.position) b.jumpIf(condition, to.block);
    else if (!isZero(condition)) b.when(condition, () => this.#goTo(label));
  }

  #condition(operand: Operand): Value {
    const { b, side } = this.#context;
    const [value] = this.operand(operand);
    undefinedIf(b, side, isUndefOrPoison(b, value), 'branches on poison or undef');
    return value.bits;
  }

  #returned(instruction: Instruction): Lanes {
    const operands = this.#operandsOf(instruction);
    const context = this.#context;
    const { b, side, fn } = context;
    if (findAttribute(fn.attributes.function, 'noreturn')) undefinedIf(b, side, TRUE, 'returns although it is noreturn');
    if (operands.length === 0) return [];
    const result = applyAttributes(context, fn.result, operands[0], fn.attributes.result);
    if (fn === context.unit.survey.entry && result[0]?.object && fn.attributes.result.some(isExtent)) {
      undefinedIf(b, side, isKind(b, result[0].object, Kind.stack), 'returns its own stack as dereferenceable');
    }
    return result;
  }

  #terminate(instruction: Instruction): void {
    const { b, side } = this.#context;
    const { opcode, operands, labels } = instruction;
    if (opcode === 'invoke') this.#compute(instruction);
    else this.#announceTerminator(instruction);
    switch (opcode) {
      case 'br':
      case 'invoke':
        if (opcode === 'br' && operands.length > 0) this.#goToIf(this.#condition(operands[0]), labels![0]);
        return this.#goTo(labels![opcode === 'br' ? labels!.length - 1 : 0]);
      case 'switch': {
        const value = this.#condition(operands[0]);
        for (let index = 1; index < operands.length; index++) {
          probeComparison(this.#context, this.operand(operands[0]), this.operand(operands[index]));
          this.#goToIf(b.eq(value, this.operand(operands[index])[0].bits), labels![index]);
        }
        return this.#goTo(labels![0]);
      }
      case 'indirectbr': {
        const address = this.#condition(operands[0]);
        for (const label of new Set(labels)) {
          const known = addressOfLabel(this.#context, printName(label), address.width);
          if (known) this.#goToIf(b.eq(address, known.bits), label);
        }
        // Other code may have taken the address of a block too.
        undecidedIf(b, operands[0].kind === 'local' && side.role === 'source' ? TRUE : FALSE, 'a jump to an unknown address');
        return b.trap(undefinedBehaviour(side, 'jumps to none of the blocks that it lists'));
      }
      case 'ret':
        this.#result.carrier
          .pack(b, this.#returned(instruction), side)
          .forEach((value, index) => b.set(this.#result.variables[index], value));
        return b.jump(this.#after);
      case 'resume':
        resume(this.#context, operands[0].type, this.operand(operands[0]));
        return this.#leaveIf(TRUE);
      case 'unreachable':
        return b.trap(undefinedBehaviour(side, 'reaches unreachable'));
      default:
        throw new Unsupported(`instruction ${opcode === 'other' ? /\w+/.exec(instruction.text ?? '')?.[0] : opcode}`);
    }
  }

  #plan(): Target[] {
    const context = this.#context;
    const byName = new Map(context.fn.blocks.map((block) => [block.name, block]));
    const order = reversePostorder(
      context.fn.blocks[0],
      (block) => block.instructions.at(-1)!.labels?.map((label) => byName.get(label)!) ?? [],
    );
    return order.map((source, position) => {
      const phis = source.instructions
        .filter(({ opcode }) => opcode === 'phi')
        .map((instruction) => {
          const carrier = new Carrier(context, [instruction.type]);
          const incoming = new Map(instruction.labels!.map((label, index) => [label, instruction.operands[index]]));
          return { instruction, carrier, variables: carrier.variables(context.b), incoming };
        });
      const target = { source, block: new Block(), position, phis };
      this.#targets.set(source.name, target);
      this.#before.push(this.#before[position] + source.instructions.length);
      return target;
    });
  }

  #lowerBlock(target: Target): void {
    const context = this.#context;
    const { b, side } = context;
    this.#current = target;
    if (target.position > 0) b.enter(target.block);
    for (const { instruction, carrier, variables } of target.phis) {
      const value = carrier.unpack(variables.map((variable) => b.get(variable)));
      this.#define(
        instruction,
        instruction.flags & FAST_MATH ? applyFastMath({ b, side, context, instruction, operands: [value] }, value) : value,
        [],
      );
    }
    probeBlock(context, target.source);
    context.unit.aliasMetadata?.enterBlock(context, target.source);
    this.#computeAll(target.source, target.phis.length);
    this.#terminate(target.source.instructions.at(-1)!);
  }

  /** Up to the terminator. */
  #computeAll(block: BasicBlock, start: number): void {
    const { instructions } = block;
    for (let index = start; index < instructions.length - 1; index++) {
      this.#compute(instructions[index]);
      if (instructions[index].call) probeBlock(this.#context, block, index + 1);
    }
  }

  /** Returns the function's result, which means nothing unless `ending` says that it returned. */
  lower(): Lanes {
    const context = this.#context;
    const { b, side, fn } = context;
    const { instructions } = fn.blocks[0];
    const last = instructions.at(-1)!;
    if (last.opcode === 'ret' && !context.unit.pair.mayStop) {
      probeBlock(context, fn.blocks[0]);
      this.#computeAll(fn.blocks[0], 0);
      this.#announceTerminator(last);
      return this.#returned(last);
    }
    const carrier = new Carrier(context, [fn.result]);
    this.#result = { carrier, variables: carrier.variables(b) };
    this.#after = new Block();
    const targets = this.#plan();
    const { pair, survey } = context.unit;
    if (survey.loops && pair.source !== pair.target && !side.policy.coversAll)
      this.#endless = new EndlessLoops(
        context,
        targets.map(({ source }) => source),
      );
    b.region(this.#after, () => targets.forEach((target) => this.#lowerBlock(target)));
    return carrier.unpack(this.#result.variables.map((variable) => b.get(variable)));
  }
}
