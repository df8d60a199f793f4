// One function from a mix of features.
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { declaration, emptyModule, makeFunction } from '../../llvm/edit.ts';
import { type LlvmFunction, type LlvmModule, NONE, type Parameter } from '../../llvm/ir.ts';
import type { Random } from '../../core/random.ts';
import type { Mix } from './mix.ts';
import { returning } from './productions/control.ts';
import { useAgain } from './productions/calls.ts';
import { Sketch } from './sketch.ts';

/** The module with this function in it, and a declaration of each intrinsic that it calls. */
export function assemble(module: LlvmModule, fn: LlvmFunction, sketch?: Sketch): LlvmModule {
  const functions = new Map(module.functions).set(fn.name, fn);
  for (const callee of sketch?.callees.values() ?? NONE) if (!functions.has(callee.name)) functions.set(callee.name, callee);
  for (const { instructions } of fn.blocks) {
    for (const { call } of instructions) {
      if (call?.callee.kind !== 'global' || !isIntrinsicName(call.callee.name) || functions.has(call.callee.name)) continue;
      functions.set(call.callee.name, declaration(call.callee.name, call.type));
    }
  }
  return {
    ...module,
    functions,
    globals: sketch?.globals.size ? new Map([...module.globals, ...sketch.globals]) : module.globals,
  };
}

export function generateModule(random: Random, mix: Mix): LlvmModule {
  const sketch = new Sketch(random, mix);
  const type = sketch.someType();
  sketch.result = type;
  while (sketch.fuel > 2 && mix.statements.length > 0 && random.chance(mix.statementRate)) sketch.statement();
  const result = mix.centre?.(sketch, type) ?? sketch.compute(type);
  if (random.chance(mix.statementRate)) sketch.statement();
  if (sketch.scope.length > 0 && random.chance(mix.extraUseRate)) useAgain(sketch, random.pick(sketch.scope));
  sketch.add(returning(result));
  const attributes = {
    function: NONE,
    result: random.chance(0.3) ? sketch.attributes(type) : NONE,
    parameters: sketch.parameterAttributes,
  };
  const parameters = (sketch.parameters as Parameter[]).map(({ name, type }) => ({ name, type }));
  return assemble(
    emptyModule('generated.ll', mix.dialect),
    { ...makeFunction('f', type, parameters, sketch.blocks), attributes },
    sketch,
  );
}
