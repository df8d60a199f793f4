// Finds the entities of a text that use syntax which refute does not know, and those that depend on them.
import { InputError } from '../../support/errors.ts';
import { type Entity, isFunctionText, namesIn } from './entities.ts';
import { isNumbered, printName } from './names.ts';
import { lexemeAt, mayBeNew } from './novelty.ts';
import { readInstruction } from './read-instruction.ts';
import { readEntity } from './read-module.ts';
import type { Reader } from './reader.ts';
import { FLOAT_PREDICATES, INTEGER_PREDICATES } from '../instructions.ts';

/** Prose has none of these, and every entity of LLVM's has. */
const LOOKS_LIKE_ENTITY = /^[a-z]\w*(?:\s+\w+)*\s*[=@%!$#"({]/;
const STATEMENT = /\n[ \t]*(?:%(?:[-\w$.]+|"[^"\n]*")[ \t]*=[ \t]*)?(?=[a-z]\w*\s)/g;
const PREDICATE_FOLLOWS = new RegExp(`^[\\w ]* (?:${[...INTEGER_PREDICATES, ...FLOAT_PREDICATES].join('|')}) `);
const DEFINED_LOCAL = /(%(?:[-\w$.]+|"[^"]*"))\s*=|(?:^|\s)([-\w$.]+|"[^"]*"):/g;

class TextSurvey {
  /** Why each entity cannot be read. */
  readonly reasons = new Map<Entity, string>();
  private readonly mistakes = new Map<Entity, InputError>();
  private readonly r: Reader;
  private readonly entities: readonly Entity[];
  private readonly isValid: boolean;

  constructor(r: Reader, entities: readonly Entity[], isValid: boolean) {
    this.r = r;
    this.entities = entities;
    this.isValid = isValid;
  }

  run(): void {
    const { r, reasons } = this;
    let readUpTo = 0;
    for (const entity of this.entities) {
      if (entity.start < readUpTo) continue;
      const isRead = this.attempt(entity, () => {
        for (r.seek(entity.start, entity.line); r.start < entity.end && !r.at('end');) readEntity(r);
      });
      if (isRead) readUpTo = r.previousEnd;
      else if (reasons.has(entity) && !this.isValid && entity.code.startsWith('define')) this.checkRestOfBody(entity);
    }
    this.spreadToUsers();
    // Without the fields of a struct, right code that uses it can look wrong.
    const lacksType = [...reasons.keys()].some(({ code }) => code[0] === '%');
    for (const [entity, mistake] of this.mistakes) if (!lacksType || !reasons.has(entity)) throw mistake;
    if (!this.isValid) this.requireLocalsDefined();
  }

  /** False if reading fails, which is then noted as a reason or as a mistake. */
  private attempt(entity: Entity, read: () => void): boolean {
    try {
      read();
      return true;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const { r } = this;
      const { text, start } = lexemeAt(r.source, r.failedAt);
      if (!this.isValid && !this.isNew(text, entity, error)) {
        if (!this.mistakes.has(entity)) this.mistakes.set(entity, error);
      } else if (!this.reasons.has(entity)) {
        const { line, column = 1 } = error.position ?? {};
        this.reasons.set(entity, `'${text}' at ${r.file}:${line}:${column - (r.failedAt - start)}, which refute does not know`);
      }
      return false;
    }
  }

  private isNew(word: string, { code, mentions }: Entity, { problem }: InputError): boolean {
    if (problem.endsWith('is not modelled')) return true;
    // The predicates are complete, so a new word there can only be a flag before one.
    if (problem.startsWith('expected a predicate') && !PREDICATE_FOLLOWS.test(this.r.source.slice(this.r.end, this.r.end + 80)))
      return false;
    return mayBeNew(word, mentions) && (!code.startsWith(word) || LOOKS_LIKE_ENTITY.test(code));
  }

  /** A new word does not excuse a mistake in another instruction. */
  private checkRestOfBody(entity: Entity): void {
    const { r } = this;
    const from = r.failedAt;
    for (const { 0: head, index } of r.source.slice(from, entity.end).matchAll(STATEMENT)) {
      this.attempt(entity, () => {
        r.seek(from + index + head.length, entity.line);
        // Other lines may go on with an instruction that is not known.
        if (head.includes('=') || r.word.form) readInstruction(r);
      });
    }
  }

  private spreadToUsers(): void {
    const users = new Map<string, Entity[]>();
    for (const entity of this.entities) {
      for (const name of entity.mentions) {
        if (!users.has(name)) users.set(name, []);
        users.get(name)!.push(entity);
      }
    }
    for (const [{ code, defines }, reason] of this.reasons) {
      // What is said of the target bears on every function.
      const affected = /^target\b/.test(code)
        ? this.entities.filter((entity) => isFunctionText(entity.code))
        : defines.flatMap((name) => users.get(name) ?? []);
      for (const user of affected) if (!this.reasons.has(user)) this.reasons.set(user, reason);
    }
  }

  /** The verifier never sees these functions, and this much of its work can be done on their text. */
  private requireLocalsDefined(): void {
    const types = new Set(this.entities.flatMap(({ defines }) => defines));
    for (const { code, mentions, start } of this.reasons.keys()) {
      const body = code.search(/\{\s*\n/);
      if (!code.startsWith('define') || body < 0 || code.includes('blockaddress')) continue;
      const results = Array.from(code.matchAll(DEFINED_LOCAL), ([, value, label]) => value ?? `%${label}`);
      const defined = new Set(namesIn(`${code.slice(0, body)} ${results.join(' ')}`));
      const missing = mentions.find(
        (name) => name[0] === '%' && !isNumbered(name.slice(1)) && !defined.has(name) && !types.has(name),
      );
      if (missing === undefined) continue;
      const written = `%${printName(missing.slice(1))}`;
      this.r.fail(`${written} is not defined`, Math.max(start, this.r.source.indexOf(written, start)));
    }
  }
}

/** Throws the first mistake, unless the text `isValid`: then whatever fails to be read is new. */
export function unreadableEntities(r: Reader, entities: readonly Entity[], isValid: boolean): Map<Entity, string> {
  const survey = new TextSurvey(r, entities, isValid);
  survey.run();
  return survey.reasons;
}
