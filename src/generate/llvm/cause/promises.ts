// The promises of a pass's output that may be to blame: flags, attributes and metadata.
import { changeInstruction, mapInstructions, withFunctions } from '../../../llvm/edit.ts';
import { type Attribute, type AttributeList, Flag, type Instruction, type LlvmModule } from '../../../llvm/ir.ts';
import { printValue } from '../../../llvm/syntax/print.ts';
import type { Repair } from '../../space.ts';
import { definitionsOf } from '../surgery.ts';
import { kindOf, missingFrom } from './change.ts';

interface Claim {
  /** Such as `nsw`, `!tbaa` or `noundef on a result`. */
  readonly name: string;
  /** The same for all attributes that make a value poison outside some set, since a pass that overlooks one overlooks all. */
  readonly family: string;
  /** Undefined for a function's own attributes. */
  readonly carrier?: Instruction;
}

type Keeps = (claim: Claim) => boolean;

const RESTRICTIONS = ['range', 'nofpclass', 'nonnull', 'align'];

function filterAttributes(list: AttributeList, keeps: Keeps, carrier?: Instruction): AttributeList {
  const kept = (attributes: readonly Attribute[], place: string): Attribute[] =>
    attributes.filter(({ name }) => {
      const family = RESTRICTIONS.includes(name) ? 'restriction' : name;
      return keeps({ name: `${name} on ${place}`, family: `${family} on ${place}`, carrier });
    });
  return {
    function: kept(list.function, carrier ? 'a call' : 'a function'),
    result: kept(list.result, carrier ? "a call's result" : 'a result'),
    parameters: list.parameters.map((each) => kept(each, carrier ? 'an argument' : 'a parameter')),
  };
}

function filterInstruction(carrier: Instruction, keeps: Keeps): Instruction {
  const keepsMark = (name: string): boolean => keeps({ name, family: name, carrier });
  const { call, metadata } = carrier;
  const flags = Object.entries(Flag).filter(([name, bit]) => (carrier.flags & bit) === bit && keepsMark(name));
  return changeInstruction(carrier, {
    flags: flags.reduce((all, [, bit]) => all | bit, 0),
    metadata: metadata && new Map([...metadata].filter(([kind]) => keepsMark(`!${kind}`))),
    call: call && { ...call, attributes: filterAttributes(call.attributes, keeps, carrier) },
  });
}

function filterClaims(module: LlvmModule, keeps: Keeps): LlvmModule {
  const filtered = definitionsOf(module).map((fn) => ({
    ...mapInstructions(fn, (instruction) => filterInstruction(instruction, keeps)),
    attributes: filterAttributes(fn.attributes, keeps),
  }));
  return withFunctions(module, ...filtered);
}

function claimsOf(module: LlvmModule): Claim[] {
  const claims: Claim[] = [];
  filterClaims(module, (claim) => claims.push(claim) > 0);
  return claims;
}

const operandsOf = ({ operands }: Instruction): string => operands.map(printValue).join();

/** Whether the pass gave the instruction other operands, and left the claim on it. */
function isLeftBehind({ family, carrier }: Claim, earlier: readonly Claim[]): boolean {
  const old = earlier.find((claim) => claim.family === family && claim.carrier?.name === carrier?.name)?.carrier;
  return carrier !== undefined && old?.opcode === carrier.opcode && operandsOf(old) !== operandsOf(carrier);
}

/** What carries the claim could mostly be any operation, so that does not count. */
function circumstancesOf(blamed: readonly Claim[], before: LlvmModule, after: LlvmModule): string[] {
  const earlier = claimsOf(before);
  const rewritten = missingFrom(after, before);
  const carriers = blamed.flatMap(({ carrier }) => (carrier ? kindOf(carrier) : []));
  // An inference mostly goes wrong by overlooking a restriction. The other attributes come and go with the passes before.
  if (rewritten.length === 0 || carriers.length === 0)
    return earlier.flatMap(({ family }) => (family.startsWith('restriction') ? family : []));
  if (blamed.some((claim) => isLeftBehind(claim, earlier))) return [rewritten.at(-1)!.opcode];
  const others = rewritten.map(kindOf).filter((kind) => !carriers.includes(kind));
  return others.length > 0 ? others : carriers;
}

/** `after` without each kind of promise in turn, first those that the pass has added. */
export function repairsOf(before: LlvmModule, after: LlvmModule): Repair<LlvmModule>[] {
  const [earlier, later] = [before, after].map(claimsOf);
  const isNew = ({ name }: Claim): boolean => !earlier.some((claim) => claim.name === name);
  const titleOf = (claim: Claim): string => (isNew(claim) && !claim.carrier ? claim.name : claim.family);
  const titles = new Set([...later.filter(isNew), ...later].map(titleOf));
  return Array.from(titles, (promise) => ({
    promise,
    program: filterClaims(after, (claim) => titleOf(claim) !== promise),
    circumstances: circumstancesOf(
      later.filter((claim) => titleOf(claim) === promise),
      before,
      after,
    ),
  }));
}
