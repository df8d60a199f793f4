import { arrayType, functionType, pointerType, structType, vectorType, type StructType, type Type } from '../types.ts';
import { MAX_ADDRESS_SPACE, MAX_INTEGER_WIDTH, MAX_NESTING, MAX_TYPE_ALIAS_LENGTH, MAX_VECTOR_LENGTH } from './limits.ts';
import { printName } from './names.ts';
import type { Reader } from './reader.ts';

/** Any type, `void` and function types included. */
export function readAnyType(r: Reader): Type {
  let type = r.word.type;
  if (type !== undefined) r.next();
  else type = readCompoundType(r);
  return r.kind === '*' || r.kind === '(' || r.word.text === 'addrspace' ? readSuffixes(r, type) : type;
}

/** A type that values can have. */
export function readType(r: Reader): Type {
  const { start } = r;
  const type = readAnyType(r);
  if (type.kind === 'void' || type.kind === 'function') r.fail(`no value has the type ${type.text}`, start);
  return type;
}

export function intern<T extends Type>(r: Reader, type: T): T {
  const known = r.literalTypes.get(type.text);
  if (!known) r.literalTypes.set(type.text, type);
  return (known as T | undefined) ?? type;
}

export function readAddressSpace(r: Reader, otherwise: number): number {
  if (!r.acceptWord('addrspace')) return otherwise;
  r.expect('(');
  const space = r.at('string') ? readNamedSpace(r) : r.takeCount('an address space', MAX_ADDRESS_SPACE);
  r.expect(')');
  return space;
}

function readNamedSpace(r: Reader): number {
  const { start, layout } = r;
  const name = r.takeString();
  const spaces = new Map([
    ['A', layout.allocaSpace],
    ['G', layout.globalSpace],
    ['P', layout.programSpace],
    ...layout.namedSpaces,
  ]);
  return spaces.get(name) ?? r.fail('the data layout names no such address space', start);
}

function readSuffixes(r: Reader, base: Type): Type {
  let type = base;
  if (type === pointerType()) type = pointerType(readAddressSpace(r, 0));
  for (let count = 0; ; count++) {
    if (count > MAX_NESTING) r.fail(`nesting is over the limit of ${MAX_NESTING} levels`);
    if (r.at('(')) type = readFunctionType(r, type);
    else if (r.at('*') || r.word.text === 'addrspace') {
      if (type.kind === 'void') r.fail("'void*' is not a type; write 'ptr'");
      const space = readAddressSpace(r, 0);
      r.expect('*');
      type = intern(r, pointerType(space, type));
    } else return type;
  }
}

function readFunctionType(r: Reader, result: Type): Type {
  r.enter();
  r.expect('(');
  const items = r.list(')', () => (r.acceptWord('...') ? undefined : readType(r)));
  const parameters = items.filter((item) => item !== undefined);
  if (items.slice(0, -1).includes(undefined)) r.fail("'...' must be the last parameter", r.previousEnd - 1);
  if (result.kind === 'function') r.fail('a function cannot return a function', r.previousEnd - 1);
  return r.leave(intern(r, functionType(result, parameters, parameters.length < items.length)));
}

function readCompoundType(r: Reader): Type {
  if (r.at('local')) {
    const { start } = r;
    const name = r.takeName('local');
    if (!r.namedTypes.has(name)) r.undefinedTypes.set(name, start);
    return namedType(r, name);
  }
  r.enter();
  return r.leave(intern(r, readLiteralType(r)));
}

function readLiteralType(r: Reader): Type {
  if (r.accept('{')) return structType(r.list('}', readMember));
  if (r.accept('[')) {
    const length = r.takeCount('an array length', Number.MAX_SAFE_INTEGER);
    r.expectWord('x');
    const element = readMember(r);
    r.expect(']');
    return arrayType(length, element);
  }
  if (r.accept('<')) {
    const type = r.accept('{') ? structType(r.list('}', readMember), true) : readVectorBody(r);
    r.expect('>');
    return type;
  }
  if (r.acceptWord('target')) {
    r.expect('(');
    const parts = r.list(')', () => {
      if (r.at('string')) return r.takeQuoted();
      return r.at('integer') ? r.takeCount('a parameter', 2 ** 32) : readAnyType(r).text;
    });
    return { kind: 'other', text: `target(${parts.join(', ')})` };
  }
  if (/^[ib][1-9]\d*$/.test(r.word.text)) r.fail(`${r.quotation()} is over the limit of ${MAX_INTEGER_WIDTH} bits`);
  r.expected('a type');
}

function readMember(r: Reader): Type {
  const { start } = r;
  const type = readType(r);
  if (type.kind === 'label' || type.kind === 'metadata' || type.kind === 'token') {
    r.fail(`an aggregate cannot hold a ${type.text}`, start);
  }
  return type;
}

function readVectorBody(r: Reader): Type {
  const scalable = r.acceptWord('vscale');
  if (scalable) r.expectWord('x');
  const { start } = r;
  const length = r.takeCount('a vector length', MAX_VECTOR_LENGTH);
  r.expectWord('x');
  const element = readType(r);
  if (length === 0) r.fail('a vector needs at least one element', start);
  if (!['int', 'byte', 'float', 'pointer', 'other'].includes(element.kind)) r.fail(`a vector cannot hold ${element.text}`, start);
  return vectorType(length, element, scalable);
}

function namedType(r: Reader, name: string): Type {
  let type = r.namedTypes.get(name);
  if (!type) {
    type = { kind: 'struct', text: `%${printName(name)}`, name, fields: [], packed: false, opaque: true };
    r.namedTypes.set(name, type);
  }
  return type;
}

/** `%name = type ...` */
export function readTypeDefinition(r: Reader): void {
  const { start } = r;
  const name = r.takeName('local');
  r.expect('=');
  if (r.word.form) r.fail("this instruction is outside any function; put it in a 'define'", start);
  r.expectWord('type');
  if (r.namedTypes.has(name) && !r.undefinedTypes.has(name)) r.fail(`type %${printName(name)} is defined twice`, start);
  const body = r.acceptWord('opaque') ? undefined : readAnyType(r);
  if (body && (body.kind !== 'struct' || body.name !== undefined)) {
    if (r.namedTypes.has(name)) r.fail('only a struct type can be used before its definition', start);
    if (body.text.length > MAX_TYPE_ALIAS_LENGTH)
      r.fail(`this type is over the limit of ${MAX_TYPE_ALIAS_LENGTH} characters`, start);
    r.namedTypes.set(name, body);
    return;
  }
  const struct = namedType(r, name) as StructType;
  if (body) Object.assign(struct, { fields: body.fields, packed: body.packed, opaque: false });
  r.undefinedTypes.delete(name);
  r.structs.set(name, struct);
}
