// The top level of a module.
import { InputError } from '../../support/errors.ts';
import type { LlvmModule } from '../ir.ts';
import { dataLayoutOf } from '../layout.ts';
import { NEW_SYNTAX_SINCE } from '../releases.ts';
import { readAttributeGroup } from './read-attributes.ts';
import { readFunction, readVariableOrAlias } from './read-global.ts';
import { readTypeDefinition } from './read-type.ts';
import { DEBUG_NODE, debugNodesOf, readMetadata } from './read-value.ts';
import type { Reader } from './reader.ts';
import { resolveReferences } from './resolve.ts';

export function readEntities(r: Reader): void {
  r.next();
  while (!r.at('end')) readEntity(r);
}

export function readEntity(r: Reader): void {
  if (r.word.text === 'define' || r.word.text === 'declare') readFunction(r);
  else readOtherEntity(r);
}

export function readModule(r: Reader): LlvmModule {
  readEntities(r);
  resolveReferences(r);
  const { file, dataLayout, triple, structs, globals, aliases, functions, metadata, comdats, assembly } = r;
  return { language: 'llvm', file, dataLayout, triple, structs, globals, aliases, functions, metadata, comdats, assembly };
}

function readOtherEntity(r: Reader): void {
  if (r.at('global')) readVariableOrAlias(r);
  else if (r.at('local')) readTypeDefinition(r);
  else if (r.at('metadata')) readMetadataDefinition(r);
  else if (r.at('comdat')) readComdat(r);
  else if (r.at('^') || r.word.text.startsWith('uselistorder')) r.skipLine();
  else if (r.acceptWord('attributes')) readAttributeGroup(r);
  else if (r.acceptWord('target')) readTarget(r);
  else if (r.acceptWord('source_filename')) {
    r.expect('=');
    r.expect('string');
  } else if (r.acceptWord('module')) readAssembly(r);
  else r.expected("'define', 'declare' or another top-level entity");
}

/** From LLVM 23 it may name a processor, which only the assembler heeds, and have several strings. */
function readAssembly(r: Reader): void {
  r.expectWord('asm');
  const { start } = r;
  if (r.at('(')) {
    r.skipParentheses();
    r.before(NEW_SYNTAX_SINCE, start, '');
  }
  r.assembly.push(r.takeQuoted());
  while (r.at('string')) {
    r.before(NEW_SYNTAX_SINCE, r.previousEnd, ' module asm');
    r.assembly.push(r.takeQuoted());
  }
}

function readTarget(r: Reader): void {
  const isTriple = r.acceptWord('triple');
  if (!isTriple && !r.acceptWord('datalayout')) r.expected("'triple' or 'datalayout'");
  r.expect('=');
  const { start } = r;
  r[isTriple ? 'triple' : 'dataLayout'] = r.takeString();
  try {
    r.layout = dataLayoutOf(r);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    r.fail(error.problem, start);
  }
}

function readComdat(r: Reader): void {
  const name = r.takeName('comdat');
  r.expect('=');
  r.expectWord('comdat');
  const selection = r.takeWord();
  if (selection !== 'any') r.comdats.set(name, selection);
}

function readMetadataDefinition(r: Reader): void {
  const { start } = r;
  const { numbered } = r.name;
  const name = r.takeName('metadata');
  r.expect('=');
  const node = readMetadata(r);
  if (node.kind !== 'tuple') r.fail(`!${name} must be a node, such as !{}`, start);
  if (node === DEBUG_NODE) debugNodesOf(r).add(name, start);
  const earlier = r.metadata.get(name);
  if (earlier && numbered) r.fail(`!${name} is defined twice`, start);
  r.metadata.set(name, earlier?.kind === 'tuple' ? { ...node, elements: [...earlier.elements, ...node.elements] } : node);
}
