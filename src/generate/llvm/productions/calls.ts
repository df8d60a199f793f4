// Calls of unknown functions.
import { declaration, mangle } from '../../../llvm/edit.ts';
import type { Attribute, LlvmFunction, Operand } from '../../../llvm/ir.ts';
import { functionType, type Type, VOID } from '../../../llvm/types.ts';
import type { Production, Statement } from '../mix.ts';
import type { Sketch } from '../sketch.ts';

/** What an unknown function may do, from anything down to nothing. The attributes are spelt so that every release reads them. */
const EFFECTS: Readonly<Record<string, string>> = {
  any: '',
  returning: 'nounwind willreturn',
  local: 'argmemonly nounwind willreturn',
  reading: 'readonly nounwind willreturn',
  stateless: 'readnone',
  pure: 'readnone nounwind willreturn',
};
const MEMORY_EFFECTS: Readonly<Record<string, string | undefined>> = {
  argmemonly: 'argmem: readwrite',
  readonly: 'read',
  readnone: 'none',
};

function unknownFunction({ dialect }: Sketch, effect: string, result: Type, parameter: Type): LlvmFunction {
  const callee = declaration(`${effect}.${mangle(result)}.${mangle(parameter)}`, functionType(result, [parameter]));
  const attributes = EFFECTS[effect]
    .split(' ')
    .filter(Boolean)
    .map((name): Attribute =>
      MEMORY_EFFECTS[name] && dialect.knows('memory') ? { name: 'memory', argument: MEMORY_EFFECTS[name] } : { name },
    );
  return { ...callee, attributes: { ...callee.attributes, function: attributes } };
}

export const callForValue: Production = (sketch, type) => {
  const effect = sketch.random.pick(Object.keys(EFFECTS));
  const argument = sketch.value(sketch.random.chance(0.6) ? sketch.int : sketch.pointer);
  sketch.fuel--;
  return sketch.call(unknownFunction(sketch, effect, type, argument.type), [argument]);
};

export const callForEffect: Statement = (sketch) => {
  const argument = sketch.value(sketch.random.chance(0.5) ? sketch.pointer : sketch.someType());
  sketch.call(unknownFunction(sketch, sketch.random.pick(['any', 'returning', 'local']), VOID, argument.type), [argument]);
};

/** Many rewrites take another path when a value has a second use. */
export function useAgain(sketch: Sketch, value: Operand): void {
  if (value.type.kind === 'struct') return;
  sketch.call(unknownFunction(sketch, 'returning', VOID, value.type), [value]);
}
