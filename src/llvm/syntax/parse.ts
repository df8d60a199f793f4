// Reads the text of LLVM 13 to 22. The result still has to pass the verifier.
import { InputError } from '../../support/errors.ts';
import type { LlvmModule } from '../ir.ts';
import { dataLayoutOf } from '../layout.ts';
import { MAX_FILE_BYTES } from './limits.ts';
import { explainFailure, onlyCodeBlock } from './pasted.ts';
import { readAttributeGroup } from './read-attributes.ts';
import { readFunction, readVariableOrAlias } from './read-global.ts';
import { readTypeDefinition } from './read-type.ts';
import { readMetadata } from './read-value.ts';
import { Reader } from './reader.ts';
import { resolveReferences } from './resolve.ts';

/** Throws an `InputError` that has the line, the column and the cause. */
export function parseModule(text: string, file: string): LlvmModule {
  if (text.length > MAX_FILE_BYTES)
    throw new InputError(`the file is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB`, { file });
  const lines = text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
  try {
    return readModule(new Reader(lines, file));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const block = onlyCodeBlock(lines);
    if (block !== undefined) return parseModule(block, file);
    throw explainFailure(error, lines);
  }
}

function readModule(r: Reader): LlvmModule {
  r.next();
  while (!r.at('end')) {
    if (r.word.text === 'define' || r.word.text === 'declare') readFunction(r);
    else readOtherEntity(r);
  }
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
  } else if (r.acceptWord('module')) {
    r.expectWord('asm');
    r.assembly.push(r.takeQuoted());
  } else r.expected("'define', 'declare' or another top-level entity");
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
  const earlier = r.metadata.get(name);
  if (earlier && numbered) r.fail(`!${name} is defined twice`, start);
  r.metadata.set(name, earlier?.kind === 'tuple' ? { ...node, elements: [...earlier.elements, ...node.elements] } : node);
}
