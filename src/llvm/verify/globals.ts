// The checks that need the module but no function body: constants, calls and globals.
import { allOnes } from '../../core/integer/bits.ts';
import { InputError } from '../../support/errors.ts';
import { intrinsicNamed } from '../catalogue/index.ts';
import { isIntrinsicName } from '../catalogue/names.ts';
import type { GlobalValue, Instruction, LlvmModule, Operand } from '../ir.ts';
import { dataLayoutOf } from '../layout.ts';
import { findGlobal } from '../module.ts';
import { printName } from '../syntax/names.ts';
import { memberOf, sameType, scalarOf, widthOf, type Type } from '../types.ts';
import { attachmentsProblem, attributesProblem } from './annotations.ts';
import { intrinsicProblem } from './intrinsics.ts';
import { expectType, holds, isSized, typeProblem, type Problem } from './typing.ts';

export function constantProblem(constant: Operand, module: LlvmModule): Problem {
  const { type } = constant;
  switch (constant.kind) {
    case 'int':
    case 'float':
      if (
        'width' in type &&
        (type.kind === 'float') === (constant.kind === 'float') &&
        constant.bits >= 0n &&
        constant.bits <= allOnes(type.width)
      )
        return undefined;
      return `has a constant that is not a value of type ${type.text}`;
    case 'local':
      return `has a constant that uses %${printName(constant.name)}`;
    case 'global': {
      const space = findGlobal(module, constant.name)?.space;
      if (type.kind === 'pointer' && type.space === space) return undefined;
      return `uses @${printName(constant.name)}, which is ${space === undefined ? 'not declared' : `in address space ${space}, as ${type.text}`}`;
    }
    case 'aggregate': {
      const { elements } = constant;
      if (memberOf(type, elements.length)) return `has too few elements for ${type.text}`;
      return firstProblem(elements, (element, index) => {
        const member = memberOf(type, index);
        return member
          ? (expectType(element, member) ?? constantProblem(element, module))
          : `has too many elements for ${type.text}`;
      });
    }
    case 'splat':
      return expectType(constant.element, scalarOf(type)) ?? constantProblem(constant.element, module);
    case 'expression': {
      const { instruction } = constant;
      const problem = instructionProblem(instruction, module);
      if (problem) return `has a constant '${instruction.opcode}' that ${problem}`;
      return firstProblem(instruction.operands, (operand) => constantProblem(operand, module));
    }
    default:
      return isSized(type) || type.kind === 'token' || type.kind === 'metadata'
        ? undefined
        : `has a constant of type ${type.text}, which has no size`;
  }
}

function firstProblem<Item>(items: readonly Item[], problemOf: (item: Item, index: number) => Problem): Problem {
  for (let index = 0; index < items.length; index++) {
    const problem = problemOf(items[index], index);
    if (problem) return problem;
  }
  return undefined;
}

/** All but the operands themselves. */
export function instructionProblem(instruction: Instruction, module: LlvmModule): Problem {
  const { opcode } = instruction;
  const problem = typeProblem(instruction);
  if (problem !== undefined) return problem;
  if (opcode === 'bitcast' && (holds(instruction.type, 'byte') || holds(instruction.operands[0].type, 'byte')))
    return pointerBytesProblem(instruction, module);
  if (opcode === 'ptrtoaddr') return addressWidthProblem(instruction.operands[0].type, instruction.type, module);
  const ofCall = opcode === 'call' || opcode === 'invoke' ? callProblem(instruction, module) : undefined;
  return ofCall ?? (instruction.metadata && attachmentsProblem(instruction, module));
}

/** Whether a pointer is as wide as some bytes depends on the data layout. */
function pointerBytesProblem({ type: to, operands: [{ type: from }] }: Instruction, module: LlvmModule): Problem {
  const layout = dataLayoutOf(module);
  return layout.sizeInBits(from) === layout.sizeInBits(to) ? undefined : `cannot turn ${from.text} into ${to.text}`;
}

function addressWidthProblem(pointer: Type, address: Type, module: LlvmModule): Problem {
  const scalar = scalarOf(pointer);
  const width = scalar.kind === 'pointer' ? dataLayoutOf(module).indexWidth(scalar.space) : undefined;
  return widthOf(address) === width ? undefined : `has ${address.text} where the ${width} bits of an address are needed`;
}

function callProblem(instruction: Instruction, module: LlvmModule): Problem {
  const { call, operands } = instruction;
  if (call?.callee.type.kind !== 'pointer') return 'needs a pointer to call';
  const { type, callee } = call;
  const { parameters } = type;
  if (operands.length < parameters.length || (operands.length > parameters.length && !type.variadic)) {
    return `has ${operands.length} arguments, but its type is ${type.text}`;
  }
  if (!sameType(instruction.type, type.result)) return `has type ${type.result.text}, not ${instruction.type.text}`;
  const problem =
    firstProblem(parameters, (parameter, index) => expectType(operands[index], parameter)) ??
    attributesProblem(call.attributes, type.result, operands);
  if (problem || callee.kind !== 'global' || !isIntrinsicName(callee.name)) return problem;
  // Any other function may be called with the wrong type, which is undefined behaviour.
  const declared = module.functions.get(callee.name);
  const agrees =
    declared?.parameters.length === parameters.length &&
    sameType(declared.result, type.result) &&
    declared.parameters.every((parameter, index) => sameType(parameter.type, parameters[index]));
  if (!agrees) return `has type ${type.text}, unlike the declaration of @${callee.name}`;
  const row = intrinsicNamed(callee.name);
  if (!row) return undefined;
  return (
    intrinsicProblem(callee.name, row, instruction) ??
    (row.masksAddress ? addressWidthProblem(parameters[0], parameters[1], module) : undefined)
  );
}

export function reportGlobal(problem: Problem, { name, line }: GlobalValue, { file }: LlvmModule): void {
  if (problem) throw new InputError(`@${printName(name)} ${problem}`, { file, line, column: line && 1 });
}

export function verifyVariablesAndAliases(module: LlvmModule): void {
  for (const variable of module.globals.values()) {
    const { initializer, type } = variable;
    if (initializer) reportGlobal(expectType(initializer, type) ?? constantProblem(initializer, module), variable, module);
  }
  const settled = new Set<string>();
  for (const alias of module.aliases.values()) {
    reportGlobal(constantProblem(alias.aliasee, module), alias, module);
    const chain = new Set<string>();
    for (let next = module.aliases.get(alias.name); next && !settled.has(next.name);) {
      reportGlobal(chain.has(next.name) ? 'is an alias of itself' : undefined, alias, module);
      chain.add(next.name);
      let target: Operand = next.aliasee;
      while (target.kind === 'expression') [target] = target.instruction.operands;
      next = target.kind === 'global' ? module.aliases.get(target.name) : undefined;
    }
    for (const name of chain) settled.add(name);
  }
}
