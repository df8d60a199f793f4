// Expands wide arithmetic while a function is built. One `i128` product would otherwise have `legalize` copy the whole function.
import { Builder, type Signature } from '../../core/builder/builder.ts';
import { Block, type Value } from '../../core/language/program.ts';
import { isLegal } from './legalize.ts';
import { expandWide, type Limbs, limbsOfConstant } from './limbs.ts';

/** It dominates nothing, so the builder never offers a value in it again. */
const NOWHERE = new Block();

/**
 * A wide value stays in the function, and dies there if only arithmetic uses it. One that a variable or a call takes or gives
 * is left for `legalize`.
 */
export function builderWithEarlyLimbs(signature: Signature): Builder {
  const expanded = new Map<Value, Limbs>();
  const limbsOf = (value: Value | undefined): Limbs | undefined => {
    if (value === undefined) return [];
    if (value.width <= 64) return [value];
    return value.bits === undefined ? expanded.get(value) : limbsOfConstant(value);
  };
  const b: Builder = new Builder(signature, (value) => {
    if (isLegal(value)) return value;
    const [x, y, z] = [limbsOf(value.a), limbsOf(value.b), limbsOf(value.c)];
    const limbs = x && y && z && expandWide(b, value, x, y, z);
    if (!limbs) return value;
    if (value.width > 64) {
      expanded.set(value, limbs);
      return value;
    }
    value.block = NOWHERE;
    return limbs[0];
  });
  return b;
}
