// Alias scopes and parallel loops as claims. They hold within one run of their function, so their state is in its variables.
import type { Builder } from '../../../core/builder/builder.ts';
import type { Variable } from '../../../core/language/program.ts';
import { type Claim, ClaimKind, INSIDE, OUTSIDE } from '../../../model/memory/claims.ts';
import { nextSerial } from '../../../model/memory/loans.ts';
import { memoByObject } from '../../../support/memo.ts';
import { Dominators } from '../../analysis/dominators.ts';
import { controlFlowOf } from '../../analysis/flow.ts';
import { innermostLoops, isWithin } from '../../analysis/loops.ts';
import { intrinsicOf } from '../../catalogue/index.ts';
import type { BasicBlock, Instruction, LlvmFunction, LlvmModule, Metadata } from '../../ir.ts';
import { elementsOf, integerOf } from '../../metadata.ts';
import type { Survey } from '../function/survey.ts';
import type { Context } from '../instructions/operation.ts';

/** The scopes of one domain that some access has. Another that names them all in its `!noalias` stays apart from it. */
interface ScopeSet {
  readonly group: number;
  readonly scopes: readonly string[];
  readonly instance: Variable;
}

interface ParallelLoop {
  readonly group: number;
  readonly header: BasicBlock;
  /** The blocks outside that lead to the header. */
  readonly entrances: readonly BasicBlock[];
  readonly accesses: ReadonlySet<Instruction>;
  readonly instance: Variable;
  readonly trip: Variable;
}

const namesIn = (nodes: readonly (Metadata | undefined)[]): string[] =>
  nodes.flatMap((node) => (node?.kind === 'reference' ? [node.name] : []));

/**
 * Alias analysis does not look at declarations. That comes to the same only if a scope has one, which precedes all its accesses.
 * These are the declared scopes of which that is not so.
 */
function scopesUsedBeyondDeclaration(module: LlvmModule, fn: LlvmFunction): Set<string> {
  const places = fn.blocks.flatMap(({ instructions }, block) =>
    instructions.map((instruction, index) => ({ instruction, block, index })),
  );
  const declarations = new Map<string, (typeof places)[number]>();
  const found = new Set<string>();
  for (const place of places.filter(({ instruction }) => intrinsicOf(instruction)?.endsWith('noalias.scope.decl'))) {
    const [list] = place.instruction.operands;
    for (const scope of list.kind === 'metadata' ? namesIn(elementsOf(module, list.metadata)) : []) {
      if (declarations.has(scope)) found.add(scope);
      declarations.set(scope, place);
    }
  }
  if (declarations.size === 0) return found;
  const dominators = new Dominators(controlFlowOf(fn));
  for (const { instruction, block, index } of places) {
    for (const scope of scopesOf(module, instruction)) {
      const declared = declarations.get(scope);
      if (declared && (declared.block === block ? declared.index > index : !dominators.dominates(declared.block, block)))
        found.add(scope);
    }
  }
  return found;
}

/** An access names one group or loop, or a list of them. */
function groupsOf(module: LlvmModule, { metadata }: Instruction): string[] {
  const nodes = [metadata?.get('llvm.access.group'), metadata?.get('llvm.mem.parallel_loop_access')];
  return namesIn(nodes.flatMap((node) => [node, ...elementsOf(module, node)]));
}

function parallelGroupsOf(module: LlvmModule, loop: Metadata | undefined): string[] {
  const groups = elementsOf(module, loop).flatMap((property) => {
    const [name, ...rest] = elementsOf(module, property);
    return name?.kind === 'string' && name.value === 'llvm.loop.parallel_accesses' ? rest : [];
  });
  return namesIn([loop, ...groups]);
}

type NodesOf = (module: LlvmModule, instruction: Instruction) => string[];

const loopGroupsOf: NodesOf = (module, { metadata }) => parallelGroupsOf(module, metadata?.get('llvm.loop'));
const scopesOf: NodesOf = (module, { metadata }) =>
  namesIn(['alias.scope', 'noalias'].flatMap((kind) => elementsOf(module, metadata?.get(kind))));

/** Whether a function and one of its callees name the same node. LangRef does not say if it then binds them both. */
function sharesWithCallee(survey: Survey, inCaller: NodesOf, inCallee: NodesOf): boolean {
  const { module, functions } = survey;
  if (functions.size === 1) return false;
  const users = new Map<string, Set<LlvmFunction>>();
  const named = new Map<LlvmFunction, Set<string>>();
  for (const fn of functions) {
    const annotated = fn.blocks.flatMap(({ instructions }) => instructions.filter(({ metadata }) => metadata));
    for (const node of annotated.flatMap((each) => inCallee(module, each)))
      users.set(node, (users.get(node) ?? new Set()).add(fn));
    named.set(fn, new Set(annotated.flatMap((each) => inCaller(module, each))));
  }
  const calls = (caller: LlvmFunction, callee: LlvmFunction): boolean =>
    caller !== callee && survey.functionsAround(callee.name).has(caller);
  return [...named].some(([fn, nodes]) =>
    [...nodes].some((node) => [...(users.get(node) ?? [])].some((user) => calls(fn, user))),
  );
}

/** A pass that moves an access into the caller makes such a node bind both, so the target is not held to it. */
const sharesGroups = memoByObject((source: Survey) => sharesWithCallee(source, loopGroupsOf, groupsOf));
const sharesScopes = memoByObject((source: Survey) => sharesWithCallee(source, scopesOf, scopesOf));

export class ScopedClaims {
  readonly #b: Builder;
  readonly #module: LlvmModule;
  readonly #sets = new Map<string, ScopeSet>();
  readonly #loops: ParallelLoop[] = [];
  /** The scopes whose declarations count for nothing. */
  readonly #undeclared: ReadonlySet<string>;

  /** Call this where the function begins. */
  constructor({ b, side, module, fn, unit }: Context, newGroup: () => number) {
    this.#b = b;
    this.#module = module;
    this.#undeclared = side.policy.isForgiven ? scopesUsedBeyondDeclaration(module, fn) : new Set();
    const annotated = fn.blocks.flatMap(({ instructions }) => instructions.filter(({ metadata }) => metadata));
    const scopeSets = annotated.flatMap((instruction) => this.#scopesByDomain(instruction));
    const isExcused = scopeSets.length > 0 && side.policy.isAccused && sharesScopes(unit.pair.source);
    for (const scopes of isExcused ? [] : scopeSets) {
      const key = scopes.join();
      if (!this.#sets.has(key)) this.#sets.set(key, { group: newGroup(), scopes, instance: b.variable(64, nextSerial(b)) });
    }
    const hasGroups = annotated.some((instruction) => groupsOf(module, instruction).length > 0);
    if (hasGroups && !(side.policy.isAccused && sharesGroups(unit.pair.source))) this.#findParallelLoops(fn, newGroup);
  }

  #scopesByDomain({ metadata }: Instruction): string[][] {
    const domains = new Map<string, string[]>();
    for (const scope of elementsOf(this.#module, metadata?.get('alias.scope'))) {
      const domain = namesIn([elementsOf(this.#module, scope)[1]]).join();
      domains.set(domain, [...(domains.get(domain) ?? []), ...namesIn([scope])].sort());
    }
    return [...domains.values()].filter((scopes) => scopes.length > 0);
  }

  /** In a domain of disjoint scopes, an access that has some of them stays apart from all the others. */
  #impliesApart({ metadata }: Instruction, scope: string): boolean {
    const domainOf = (name: string): Metadata | undefined => elementsOf(this.#module, { kind: 'reference', name })[1];
    const domain = domainOf(scope);
    if (domain?.kind !== 'reference' || integerOf(elementsOf(this.#module, domain)[1]) !== 1n) return false;
    const own = namesIn(elementsOf(this.#module, metadata?.get('alias.scope')));
    return !own.includes(scope) && namesIn(own.map(domainOf)).includes(domain.name);
  }

  #findParallelLoops(fn: LlvmFunction, newGroup: () => number): void {
    const flow = controlFlowOf(fn);
    const loops = innermostLoops(flow, new Dominators(flow));
    for (const loop of new Set(loops)) {
      if (!loop) continue;
      const isInside = (block: number): boolean => isWithin(loops[block], loop);
      const before = flow.predecessors[loop.header];
      const [latch, ...otherLatches] = before
        .filter(isInside)
        .map((block) => fn.blocks[block].instructions.at(-1)?.metadata?.get('llvm.loop'));
      if (!latch || otherLatches.some((other) => namesIn([other])[0] !== namesIn([latch])[0])) continue;
      const parallel = parallelGroupsOf(this.#module, latch);
      const inside = fn.blocks.filter((_, block) => isInside(block)).flatMap(({ instructions }) => instructions);
      this.#loops.push({
        group: newGroup(),
        header: fn.blocks[loop.header],
        entrances: before.filter((block) => !isInside(block)).map((block) => fn.blocks[block]),
        accesses: new Set(inside.filter((access) => groupsOf(this.#module, access).some((group) => parallel.includes(group)))),
        instance: this.#b.variable(64, 0),
        trip: this.#b.variable(64, 0),
      });
    }
  }

  enterBlock(block: BasicBlock): void {
    const b = this.#b;
    for (const { header, entrances, instance, trip } of this.#loops) {
      if (entrances.includes(block)) b.set(instance, nextSerial(b));
      if (header === block) b.increment(trip);
    }
  }

  /** Accesses from before a scope's declaration have nothing to do with those after it. */
  declare(list: Metadata): void {
    const declared = namesIn(elementsOf(this.#module, list)).filter((scope) => !this.#undeclared.has(scope));
    for (const { scopes, instance } of this.#sets.values())
      if (scopes.some((scope) => declared.includes(scope))) this.#b.set(instance, nextSerial(this.#b));
  }

  claimsOf(instruction: Instruction): Claim[] {
    const b = this.#b;
    const ownSets = this.#scopesByDomain(instruction).map((scopes) => scopes.join());
    const apart = namesIn(elementsOf(this.#module, instruction.metadata?.get('noalias')));
    const claims: Claim[] = [];
    for (const [key, { group, scopes, instance }] of this.#sets) {
      const isInside = ownSets.includes(key);
      const isOutside = scopes.every((scope) => apart.includes(scope) || this.#impliesApart(instruction, scope));
      const [own, others] = [
        (isInside ? INSIDE : 0) | (isOutside ? OUTSIDE : 0),
        (isInside ? OUTSIDE : 0) | (isOutside ? INSIDE : 0),
      ];
      if (own !== 0) claims.push({ group, kind: ClaimKind.plain, instance: b.get(instance), own, others });
    }
    for (const { group, accesses, instance, trip } of this.#loops) {
      if (accesses.has(instruction))
        claims.push({
          group,
          kind: ClaimKind.parallel,
          instance: b.get(instance),
          trip: b.get(trip),
          own: INSIDE,
          others: OUTSIDE,
        });
    }
    return claims;
  }
}
