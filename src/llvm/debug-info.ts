// What is kept of debug information: enough to say which line of the user's program an instruction came from. Nodes stay
// text until a report asks about one, so that reading a module pays next to nothing for them.
import { unescapeText } from './syntax/names.ts';

/** Scopes nest no deeper than this, unless they form a cycle. */
const DEEPEST_SCOPE = 1000;
const FIELD = /(\w+): *("[^"]*"|[^,()\s]+)/g;

/** The numbered debug nodes of one module. */
export class DebugNodes {
  readonly #source: string;
  readonly #starts = new Map<string, number>();

  /** `source` has one character for each byte. */
  constructor(source: string) {
    this.#source = source;
  }

  add(node: string, start: number): void {
    this.#starts.set(node, start);
  }

  /** LLVM prints a node on one line. `reference` is such as `!7`. */
  #fieldsOf(reference: string | undefined): Map<string, string> {
    const start = this.#starts.get(reference?.slice(1) ?? '');
    if (start === undefined) return new Map();
    const end = this.#source.indexOf('\n', start);
    const text = this.#source.slice(start, end < 0 ? undefined : end);
    return new Map(Array.from(text.matchAll(FIELD), ([, name, value]) => [name, value]));
  }

  /** `file:line`, unless the node names no line, as that of merged code does. */
  placeOf(node: string): string | undefined {
    let fields = this.#fieldsOf(`!${node}`);
    const line = Number(fields.get('line') ?? 0);
    for (let depth = 0; depth < DEEPEST_SCOPE && fields.has('scope') && !fields.has('file'); depth++) {
      fields = this.#fieldsOf(fields.get('scope'));
    }
    const file = this.#fieldsOf(fields.get('file')).get('filename');
    return line > 0 && file !== undefined ? `${unescapeText(file.slice(1, -1))}:${line}` : undefined;
  }
}

/** The `!dbg` of an instruction. It has no meaning, and is neither compared nor printed. */
export class Origin {
  readonly #nodes: DebugNodes;
  readonly #node: string;

  constructor(nodes: DebugNodes, node: string) {
    this.#nodes = nodes;
    this.#node = node;
  }

  get place(): string | undefined {
    return this.#nodes.placeOf(this.#node);
  }
}
