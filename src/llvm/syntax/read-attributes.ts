import { NONE, type Attribute } from '../ir.ts';
import { MAX_ALIGNMENT } from './limits.ts';
import { quote } from './names.ts';
import { readAnyType } from './read-type.ts';
import type { Reader } from './reader.ts';
import { NEW_SYNTAX_SINCE } from '../releases.ts';
import { DENORMAL_ARGUMENT, denormalAttributes } from './denormal-modes.ts';
import { printAttributes } from './print-value.ts';

const TAKES_TYPE = ['byval', 'byref', 'sret', 'inalloca', 'preallocated', 'elementtype'];

/** Attributes of LLVM 23 that code is as right without. */
const NEW_AND_OPTIONAL = ['flatten', 'nofreeobj', 'noipa'];

const CAPTURED = '(none|address|address_is_null|provenance|read_provenance)';
const ACCESS = '((argmem|inaccessiblemem|errnomem|target_mem\\d*): )?(none|read|write|readwrite)';
const FLOAT_CLASS = '(all|[sq]?nan|[np]?(inf|norm|sub|zero))';

/** What may stand in the parentheses. An attribute whose pattern matches the empty string may go without them. */
const ARGUMENTS: Readonly<Record<string, string>> = {
  alignstack: '\\d+',
  allockind: '"[\\w,]*"',
  allocsize: '\\d+(, \\d+)?',
  captures: `(ret: )?${CAPTURED}(, (ret: )?${CAPTURED})*`,
  dead_on_return: '\\d*',
  denormal_fpenv: DENORMAL_ARGUMENT,
  dereferenceable: '\\d+',
  dereferenceable_or_null: '\\d+',
  initializes: '\\(-?\\d+, -?\\d+\\)(, \\(-?\\d+, -?\\d+\\))*',
  memory: `${ACCESS}(, ${ACCESS})*`,
  nofpclass: `\\d+|${FLOAT_CLASS}( ${FLOAT_CLASS})*`,
  range: 'i\\d+ -?\\d+, -?\\d+',
  uwtable: '|sync|async',
  vscale_range: '\\d+(, \\d+)?',
};
const argumentPatterns = new Map<string, RegExp>();

export function readAlignment(r: Reader): number {
  const { start } = r;
  const align = r.takeCount('an alignment', MAX_ALIGNMENT);
  if (!Number.isInteger(Math.log2(align))) r.fail('an alignment must be a power of two', start);
  return align;
}

/** Of a parameter, an argument or a result. */
export function readAttributes(r: Reader): readonly Attribute[] {
  if (!atAttribute(r)) return NONE;
  const attributes: Attribute[] = [];
  while (atAttribute(r)) readAttributeInto(r, attributes);
  return attributes;
}

/** Of a function or a call. The attributes of groups arrive in the list when the whole module has been read. */
export function readFunctionAttributes(r: Reader, stopAtAlignment: boolean): readonly Attribute[] {
  const atGroup = (): boolean => r.kind === '#' && r.name.numbered;
  if (!atGroup() && !atAttribute(r)) return NONE;
  const { start } = r;
  const attributes: Attribute[] = [];
  const groups: string[] = [];
  while (atGroup() || (atAttribute(r) && !(stopAtAlignment && r.word.text === 'align'))) {
    if (atGroup()) groups.push(r.takeName('#'));
    else readAttributeInto(r, attributes);
  }
  if (groups.length === 0) return attributes;
  const key = r.source.slice(start, r.previousEnd);
  if (!r.groupUses.has(key)) r.groupUses.set(key, { attributes, groups });
  return r.groupUses.get(key)!.attributes;
}

/** What follows the keyword `attributes`. */
export function readAttributeGroup(r: Reader): void {
  const name = r.takeName('#');
  r.expect('=');
  r.expect('{');
  r.attributeGroups.set(name, [...(r.attributeGroups.get(name) ?? NONE), ...readAttributes(r)]);
  if (!r.accept('}')) r.expected("an attribute or '}'");
}

function atAttribute(r: Reader): boolean {
  return r.word.role === 'attribute' || r.kind === 'string';
}

function readAttributeInto(r: Reader, attributes: Attribute[]): void {
  const { start } = r;
  const attribute = readAttribute(r);
  if (attribute.name === 'denormal_fpenv') {
    const strings = denormalAttributes(attribute.argument!);
    attributes.push(...strings);
    r.before(NEW_SYNTAX_SINCE, start, printAttributes(strings).trim());
    return;
  }
  attributes.push(attribute);
  if (r.audience !== undefined && NEW_AND_OPTIONAL.includes(attribute.name)) r.before(NEW_SYNTAX_SINCE, start, '');
}

/** Where the first word of a malformed argument is that the attribute never takes, or else `start`. */
function strangerIn(r: Reader, name: string, start: number): number {
  const words = [...r.source.slice(start, r.previousEnd).matchAll(/\b[a-z]\w*/g)].slice(1);
  const stranger = words.find(
    ([word]) => !ARGUMENTS[name].includes(word) && !/^(i\d+|target_mem\d*|[np](inf|norm|sub|zero)|[sq]nan)$/.test(word),
  );
  return start + (stranger?.index ?? 0);
}

function readAttribute(r: Reader): Attribute {
  if (r.at('string')) {
    const name = quote(r.takeString());
    return r.accept('=') ? { name, argument: r.takeString() } : { name };
  }
  const { start } = r;
  const name = r.takeWord();
  if (name === 'align' || (name === 'alignstack' && r.at('='))) {
    const parenthesised = !r.accept('=') && r.accept('(');
    const argument = String(readAlignment(r));
    if (parenthesised) r.expect(')');
    return { name, argument };
  }
  if (TAKES_TYPE.includes(name)) {
    r.expect('(');
    const type = readAnyType(r);
    r.expect(')');
    return { name, type };
  }
  if (!Object.hasOwn(ARGUMENTS, name)) return { name };
  const argument = r.at('(') ? readArgument(r) : '';
  if (!argumentPatterns.has(name)) argumentPatterns.set(name, new RegExp(`^(${ARGUMENTS[name]})$`));
  if (!argumentPatterns.get(name)!.test(argument)) r.fail(`'${name}' has a malformed argument`, strangerIn(r, name, start));
  return argument ? { name, argument } : { name };
}

/** The tokens between parentheses, with LLVM's spacing. */
function readArgument(r: Reader): string {
  r.expect('(');
  let text = '';
  let joined = true;
  for (let depth = 0; depth > 0 || !r.at(')'); r.next()) {
    if (r.at('end') || r.at('{') || r.at('}')) r.expected("')'");
    if (r.at('(')) depth++;
    else if (r.at(')')) depth--;
    text += (joined || r.at(',') || r.at(')') || r.at(':') || r.at('|') ? '' : ' ') + r.source.slice(r.start, r.end);
    joined = r.at('(') || r.at('|');
  }
  r.next();
  return text;
}

export function readConvention(r: Reader): string | undefined {
  if (r.word.role !== 'convention') return undefined;
  const name = r.takeWord();
  if (name === 'cc') return `cc ${r.takeCount('a calling convention', 1023)}`;
  if (r.at('(')) return `${name}(${readArgument(r)})`;
  return name === 'ccc' ? undefined : name;
}
