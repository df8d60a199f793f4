// Finds and renames what a function, variable or alias refers to outside itself.
import type {
  GlobalAlias,
  GlobalValue,
  GlobalVariable,
  Instruction,
  LlvmFunction,
  LlvmModule,
  Metadata,
  Operand,
} from '../ir.ts';
import { printName, replaceNames } from '../syntax/names.ts';
import { changeInstruction } from './construct.ts';
import { mapInstructions, mapOperands, mapShared } from './rewrite.ts';

export type Definition = LlvmFunction | GlobalVariable | GlobalAlias;

export const isFunction = (value: GlobalValue): value is LlvmFunction => 'blocks' in value;
export const isAlias = (value: GlobalValue): value is GlobalAlias => 'aliasee' in value;

/** One walk serves to list the references and to rename them. What does not change is not copied. */
export class ReferenceMapper {
  private readonly global: (name: string) => string;
  private readonly node: (name: string) => string;

  constructor(global: (name: string) => string, node: (name: string) => string) {
    this.global = global;
    this.node = node;
  }

  /** Its own name goes through the mapping too. */
  definition(value: Definition): Definition {
    const name = this.global(value.name);
    const { unread } = value;
    if (unread) {
      const globals = unread.globals.map((other) => this.global(other));
      return { ...value, name, unread: { ...unread, text: this.text(unread.text), globals } };
    }
    const metadata = this.attachments(value.metadata);
    if (isAlias(value)) return { ...value, name, metadata, aliasee: this.operand(value.aliasee) };
    if (!isFunction(value)) {
      return { ...value, name, metadata, initializer: value.initializer && this.operand(value.initializer) };
    }
    const constants = value.constants && new Map(Array.from(value.constants, ([key, constant]) => [key, this.operand(constant)]));
    return { ...mapInstructions(value, (each) => this.instruction(each)), name, metadata, constants };
  }

  metadata(node: Metadata): Metadata {
    switch (node.kind) {
      case 'reference':
        return { kind: 'reference', name: this.node(node.name) };
      case 'value':
        return { kind: 'value', value: this.operand(node.value) };
      case 'tuple':
        return { ...node, elements: node.elements.map((each) => this.metadata(each)) };
      default:
        return node;
    }
  }

  private instruction(instruction: Instruction): Instruction {
    const mapped = mapOperands(instruction, (each) => this.operand(each));
    if (mapped.metadata === undefined && mapped.text === undefined) return mapped;
    const text = mapped.text && this.text(mapped.text);
    return changeInstruction(mapped, { metadata: this.attachments(mapped.metadata), text });
  }

  operand(operand: Operand): Operand {
    switch (operand.kind) {
      case 'local':
      case 'int':
        return operand;
      case 'global': {
        const name = this.global(operand.name);
        return name === operand.name ? operand : { kind: 'global', type: operand.type, name };
      }
      case 'aggregate': {
        const elements = mapShared(operand.elements, (each) => this.operand(each));
        return elements === operand.elements ? operand : { ...operand, elements };
      }
      case 'splat':
        return { ...operand, element: this.operand(operand.element) };
      case 'expression':
        return { ...operand, instruction: this.instruction(operand.instruction) };
      case 'metadata':
        return { ...operand, metadata: this.metadata(operand.metadata) };
      case 'other':
        return { ...operand, text: this.text(operand.text) };
      default:
        return operand;
    }
  }

  private attachments(attached: Instruction['metadata']): Instruction['metadata'] {
    return attached && new Map(Array.from(attached, ([name, node]) => [name, this.metadata(node)]));
  }

  private text(text: string): string {
    return replaceNames(text, (sigil, name, written) => (sigil === '@' ? `@${printName(this.global(name))}` : written));
  }
}

const referenced = new WeakMap<LlvmModule, ReadonlySet<string>>();

/** The names that some other definition of the module refers to. */
export function referencedByOthers(module: LlvmModule): ReadonlySet<string> {
  if (!referenced.has(module)) {
    const names = new Set<string>();
    for (const definition of [...module.functions.values(), ...module.globals.values(), ...module.aliases.values()]) {
      const note = (name: string): string => {
        if (name !== definition.name) names.add(name);
        return name;
      };
      new ReferenceMapper(note, (name) => name).definition(definition);
    }
    referenced.set(module, names);
  }
  return referenced.get(module)!;
}
