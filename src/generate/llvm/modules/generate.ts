// One module: an exported `@f`, with the functions and variables that it uses.
import { extractGlobals } from '../../../llvm/edit.ts';
import type { LlvmModule } from '../../../llvm/ir.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import type { Random } from '../../../core/random.ts';
import { rootsOf } from '../surgery.ts';
import { declareScope, stackObject } from './actions.ts';
import { drawAttributes, type Signature, type Use } from './attributes.ts';
import { Body, type Callee, type Definition, Draft, words } from './body.ts';
import { callBelow, declareUnknowns, drawSignature, heading } from './calls.ts';
import { defineAlias, defineVariables, drawUnnamed, listConstructors, spelled } from './globals.ts';
import { returning, statement } from './statements.ts';
import type { Style } from './style.ts';

function definitionOf(name: string, { result, parameters }: Signature, convention?: string): Definition {
  const slots = parameters.map((slot) => ({ ...slot, uses: new Set<Use>() }));
  return { name, result, parameters: slots, convention, uses: new Set(), standIns: [] };
}

function drawHelpers(draft: Draft, random: Random): Definition[] {
  const { style } = draft;
  const convention = style.has('fastcc') ? 'fastcc' : undefined;
  const shared = drawSignature(draft, random, 1);
  return Array.from({ length: random.between(...style.theme.helpers) }, (_, number) => {
    const { result, parameters } = style.theme.hasClones ? shared : drawSignature(draft, random, 1);
    const counter = style.theme.isRecursive ? [{ type: style.int }] : [];
    return definitionOf(`@h${number}`, { result, parameters: [...counter, ...parameters] }, convention);
  });
}

/** `needed` are called for certain, since a pass only deletes a function that nothing calls. */
function define(body: Body, linkage: string, needed: readonly Callee[] = []): void {
  const { random, style, fn, draft } = body;
  if (random.chance(0.2)) stackObject(body);
  declareScope(body);
  const count = Math.max(0, random.between(...style.theme.statements) - needed.length);
  const before = random.between(0, count);
  for (let made = 0; made < before; made++) statement(body);
  for (const callee of needed) statement(body, callBelow(body, callee));
  for (let made = before; made < count; made++) statement(body);
  body.write(returning(body));
  const attributes = drawAttributes(fn, true, style, body.promises());
  const names = fn.parameters.map((_, position) => `%a${position}`);
  const head = words('define', spelled(linkage), heading(fn, attributes, names, drawUnnamed(style, body.promises())));
  draft.parts.add(`${head} {\n${body.lines.join('\n')}\n}`);
}

function defineHelpers(draft: Draft, helpers: readonly Definition[], random: Random): void {
  const { theme, linkages } = draft.style;
  const cloneSeed = random.word();
  for (const [number, fn] of helpers.entries()) {
    const callees = {
      below: theme.hasClones ? [] : helpers.slice(0, number),
      above: theme.isRecursive ? helpers.slice(number) : [],
    };
    const body = theme.hasClones
      ? new Body(draft, fn, callees, cloneSeed, number > 0 ? random : undefined)
      : new Body(draft, fn, callees, random.word());
    const linkage = random.pick(linkages);
    define(body, linkage);
    if (!random.chance(theme.indirection ?? 0)) continue;
    const type = `${fn.result} (${fn.parameters.map((slot) => slot.type).join(', ')})`;
    if (theme.hasClones && number > 0) fn.standIns!.push(helpers[0].name);
    else if (linkage !== 'available_externally') fn.standIns!.push(defineAlias(draft, fn.name, type, random));
  }
}

function defineConstructors(draft: Draft, helpers: readonly Callee[], random: Random): void {
  const constructors = Array.from({ length: random.between(1, 2) }, (_, number) =>
    definitionOf(`@start${number}`, { result: 'void', parameters: [] }),
  );
  for (const fn of constructors) define(new Body(draft, fn, { below: helpers, above: [] }, random.word()), 'internal');
  listConstructors(draft, constructors, random);
}

export function generateLinkedModule(random: Random, style: Style): LlvmModule {
  const { theme, dialect, int, types } = style;
  const draft = new Draft(style);
  defineVariables(draft, random.between(...theme.globals), random);
  declareUnknowns(draft, random);
  const helpers = drawHelpers(draft, random);
  defineHelpers(draft, helpers, random);
  if (random.chance(theme.constructors ?? 0)) defineConstructors(draft, helpers, random);
  const parameters = style.parameterTypes.map((type) => ({ type }));
  const main = definitionOf('@f', { result: helpers.at(-1)?.result ?? random.pick([int, ...types]), parameters });
  define(new Body(draft, main, { below: helpers, above: [] }, random.word()), 'external', helpers);
  const parsed = parseModule([...draft.parts, ...draft.nodes.lines].join('\n'), 'generated.ll');
  return extractGlobals({ ...parsed, triple: dialect.triple, dataLayout: dialect.dataLayout }, rootsOf(parsed));
}
