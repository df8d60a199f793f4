// The rule for each instruction that is not a call, a phi or a terminator.
import { Unsupported } from '../../../support/errors.ts';
import type { Instruction } from '../../ir.ts';
import { scalarOf, holdsBytes } from '../../types.ts';
import { allocaRule, loadRule, storeRule } from './accesses.ts';
import {
  bitcastRule,
  extractElementRule,
  extractValueRule,
  insertElementRule,
  insertValueRule,
  shuffleRule,
} from './aggregates.ts';
import { atomicUpdateRule, compareExchangeRule, fenceRule } from './atomics.ts';
import { FLOAT_RULES } from './floats.ts';
import { freezeRule, integerCastRule, integerCompareRule, integerRule, selectRule } from './integers.ts';
import type { Rule } from './operation.ts';
import {
  addressSpaceCastRule,
  elementPointerRule,
  integerToPointerRule,
  pointerCompareRule,
  pointerToIntegerRule,
} from './pointers.ts';
import { sumRule } from './placement.ts';
import { landingPadRule } from '../calls/exceptions.ts';
import { nextArgumentRule } from '../calls/varargs.ts';
import { byteCastRule, requireSingleByteElements } from './bytes.ts';

export function ruleFor(instruction: Instruction): Rule {
  const { opcode, operands, text } = instruction;
  switch (opcode) {
    case 'add':
    case 'sub':
      return sumRule;
    case 'mul':
    case 'and':
    case 'or':
    case 'xor':
    case 'shl':
    case 'lshr':
    case 'ashr':
    case 'udiv':
    case 'sdiv':
    case 'urem':
    case 'srem':
      return integerRule;
    case 'icmp':
      return scalarOf(operands[0].type).kind === 'pointer' ? pointerCompareRule : integerCompareRule;
    case 'select':
      if (operands[0].type.kind === 'vector') requireSingleByteElements(opcode, instruction.type);
      return selectRule;
    case 'trunc':
    case 'zext':
    case 'sext':
      return integerCastRule;
    case 'getelementptr':
      return elementPointerRule;
    case 'load':
      return loadRule;
    case 'store':
      return storeRule;
    case 'freeze':
      return freezeRule;
    case 'bitcast':
      return holdsBytes(instruction.type) || holdsBytes(operands[0].type) ? byteCastRule : bitcastRule;
    case 'ptrtoint':
    case 'ptrtoaddr':
      return pointerToIntegerRule;
    case 'inttoptr':
      return integerToPointerRule;
    case 'addrspacecast':
      return addressSpaceCastRule;
    case 'extractelement':
      return extractElementRule;
    case 'insertelement':
      return insertElementRule;
    case 'shufflevector':
      return shuffleRule;
    case 'extractvalue':
      return extractValueRule;
    case 'insertvalue':
      return insertValueRule;
    case 'alloca':
      return allocaRule;
    case 'fence':
      return fenceRule;
    case 'cmpxchg':
      return compareExchangeRule;
    case 'atomicrmw':
      return atomicUpdateRule;
    case 'va_arg':
      return nextArgumentRule;
    case 'landingpad':
      return landingPadRule;
    default: {
      const rule = FLOAT_RULES[opcode];
      if (!rule) throw new Unsupported(`instruction ${opcode === 'other' ? /\w+/.exec(text ?? '')?.[0] : opcode}`);
      return rule;
    }
  }
}
