// The signatures of the intrinsics that are modelled. Those of other intrinsics are not checked.
import type { Instruction } from '../ir.ts';
import { sameType, scalarOf, widthOf, type FunctionType, type Type } from '../types.ts';
import { holds, sameShape, type Problem } from './typing.ts';

/**
 * Each signature lists the result and then the parameters, and `|` separates the forms of different releases.
 * - A capital stands for one type throughout, a scalar or a vector: `I` and `J` of integers, `F` of floats, `B` of `i1`,
 *   `P` of pointers and `T` of anything. All capitals have one shape. `V` is a vector of any shape.
 * - `e` is the element type of the first capital, `int` any integer, `ptr` any pointer, `any` anything.
 * - `!` marks an argument that must be a constant.
 */
const SIGNATURES: Readonly<Record<string, string>> = {
  'I I': 'ctpop bswap bitreverse',
  'I I I': 'smax smin umax umin sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat clmul expect',
  'I I I I': 'fshl fshr',
  'I I i1!': 'abs ctlz cttz',
  'I J J': 'scmp ucmp',
  '{I,B} I I':
    'sadd.with.overflow uadd.with.overflow ssub.with.overflow usub.with.overflow smul.with.overflow umul.with.overflow',
  'I I I i32!': 'smul.fix umul.fix smul.fix.sat umul.fix.sat sdiv.fix udiv.fix sdiv.fix.sat udiv.fix.sat',
  'I I I double!': 'expect.with.probability',
  'F F':
    'fabs sqrt floor ceil trunc rint nearbyint round roundeven canonicalize arithmetic.fence sin cos tan asin acos atan ' +
    'sinh cosh tanh exp exp2 exp10 log log2 log10',
  'F F F': 'copysign minnum maxnum minimum maximum minimumnum maximumnum pow atan2',
  'F F F F': 'fma fmuladd',
  'F F int': 'powi',
  'F F I|F F int': 'ldexp',
  '{F,I} F': 'frexp',
  '{F,F} F': 'modf sincos',
  'I F': 'fptosi.sat fptoui.sat lround llround lrint llrint',
  'B F i32!': 'is.fpclass',
  'e I':
    'vector.reduce.add vector.reduce.mul vector.reduce.and vector.reduce.or vector.reduce.xor vector.reduce.smax ' +
    'vector.reduce.smin vector.reduce.umax vector.reduce.umin',
  'e F': 'vector.reduce.fmax vector.reduce.fmin vector.reduce.fmaximum vector.reduce.fminimum',
  'e e F': 'vector.reduce.fadd vector.reduce.fmul',
  'V V': 'vector.reverse experimental.vector.reverse',
  'V V V i32!': 'vector.splice experimental.vector.splice',
  'V V any i64!': 'vector.insert experimental.vector.insert',
  'any V i64!': 'vector.extract experimental.vector.extract',
  I: 'stepvector experimental.stepvector',
  'B int int': 'get.active.lane.mask',
  int: 'vscale',
  'T ptr i32! B T|T ptr B T': 'masked.load',
  'void T ptr i32! B|void T ptr B': 'masked.store',
  'T P i32! B T|T P B T': 'masked.gather',
  'void T P i32! B|void T P B': 'masked.scatter',
  'T ptr B T': 'masked.expandload',
  'void T ptr B': 'masked.compressstore',
  'void ptr ptr int i1!': 'memcpy memcpy.inline memmove',
  'void ptr i8 int i1!': 'memset memset.inline',
  'void i64! ptr|void ptr': 'lifetime.start lifetime.end',
  'int ptr i1! i1! i1!|int ptr i1! i1!|int ptr i1!': 'objectsize',
  'P P I': 'ptrmask',
  'P P': 'launder.invariant.group strip.invariant.group threadlocal.address',
  'T T': 'ssa.copy',
  'i1 any': 'is.constant',
  'void i1': 'assume',
  void: 'trap debugtrap donothing sideeffect',
  ptr: 'stacksave',
  'void ptr': 'stackrestore',
  i32:
    'amdgcn.workitem.id.x amdgcn.workitem.id.y amdgcn.workitem.id.z amdgcn.workgroup.id.x amdgcn.workgroup.id.y ' +
    'amdgcn.workgroup.id.z',
};

const TYPE_SUFFIXES = /(\.((nx)?v\d|[ifpa]\d|bf16|ppcf128|sl_|isVoid)[^.]*)+$/;
const ALL_FLOAT_CLASSES = 0x3ff;
const KINDS: Readonly<Record<string, Type['kind']>> = { I: 'int', J: 'int', B: 'int', F: 'float', P: 'pointer' };

let signatures: Map<string, string> | undefined;

function signatureNamed(name: string): string | undefined {
  signatures ??= new Map(Object.entries(SIGNATURES).flatMap(([form, names]) => names.split(' ').map((each) => [each, form])));
  return signatures.get(name);
}

function fits(patterns: readonly string[], { result, parameters, variadic }: FunctionType): boolean {
  const bound = new Map<string, Type>();
  const elements: Type[] = [];
  const matches = (pattern: string, type: Type): boolean => {
    if (pattern[0] === '{') {
      const fields = pattern.slice(1, -1).split(',');
      return (
        type.kind === 'struct' &&
        type.fields.length === fields.length &&
        fields.every((each, at) => matches(each, type.fields[at]))
      );
    }
    if (pattern === 'e') return elements.push(type) > 0;
    if (pattern === 'any') return true;
    if (pattern === 'int' || pattern === 'ptr') return type.kind === (pattern === 'int' ? 'int' : 'pointer');
    if (pattern.length > 1) return type.text === pattern.replace('!', '');
    if (!bound.has(pattern)) bound.set(pattern, type);
    if (!sameType(type, bound.get(pattern)!) || !sameShape(type, bound.values().next().value!)) return false;
    if (pattern === 'T' || pattern === 'V') return pattern === 'T' || type.kind === 'vector';
    return holds(type, KINDS[pattern]) && (pattern !== 'B' || scalarOf(type).text === 'i1');
  };
  const types = [result, ...parameters];
  if (variadic || types.length !== patterns.length || !types.every((type, at) => matches(patterns[at], type))) return false;
  const [first] = bound.values();
  return elements.every((element) => first.kind === 'vector' && sameType(element, first.element));
}

/** The positions of the arguments that must be constants, or undefined if the type is wrong. */
function constantPositions(name: string, type: FunctionType): number[] | undefined {
  const base = name.slice('llvm.'.length).replace(TYPE_SUFFIXES, '');
  const forms = signatureNamed(base)
    ?.split('|')
    .map((form) => form.split(' '));
  if (!forms) return [];
  const scalar = scalarOf(type.result);
  if (base === 'bswap' && scalar.kind === 'int' && scalar.width % 16 !== 0) return undefined;
  if ((base === 'scmp' || base === 'ucmp') && scalar.text === 'i1') return undefined;
  return forms.find((form) => fits(form, type))?.flatMap((pattern, at) => (pattern.endsWith('!') ? [at - 1] : []));
}

const checked = new WeakMap<FunctionType, Map<string, number[] | undefined>>();

export function intrinsicProblem(name: string, { call, operands, type: result }: Instruction): Problem {
  const { type } = call!;
  if (!checked.has(type)) checked.set(type, new Map());
  const known = checked.get(type)!;
  if (!known.has(name)) known.set(name, constantPositions(name, type));
  const positions = known.get(name);
  if (!positions) return `has type ${type.text}, which @${name} cannot have`;
  for (const position of positions) {
    const argument = operands[position];
    if (argument.kind !== 'int' && argument.kind !== 'float') return `needs a constant as argument ${position + 1} of @${name}`;
    if (!isInRange(name, argument.bits, result)) return `has an invalid value as argument ${position + 1} of @${name}`;
  }
  return undefined;
}

function isInRange(name: string, constant: bigint, result: Type): boolean {
  if (/^llvm\.[su](mul|div)\.fix/.test(name)) return constant <= widthOf(result) - (name.startsWith('llvm.s') ? 1 : 0);
  if (name.startsWith('llvm.is.fpclass')) return constant <= ALL_FLOAT_CLASSES;
  // An alignment, where 0 stands for the default of a gather or a scatter.
  return !name.startsWith('llvm.masked.') || (constant & (constant - 1n)) === 0n;
}
