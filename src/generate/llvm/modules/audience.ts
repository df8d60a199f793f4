// Which themes suit a pipeline, going by the names of its passes.
import type { Audience } from '../../space.ts';
import { INTERPROCEDURAL_THEMES, PROMISE_THEMES } from './style.ts';

const WHOLE_PIPELINE = /^(?:default|(?:thin|fat)?lto(?:-pre-link)?)$/;
const INTERPROCEDURAL =
  /inline|attributor|function-?attrs|^global(?:opt|dce|split)$|^(?:ipsccp|argpromotion|deadargelim|mergefunc|constmerge|called-value-propagation|elim-avail-extern|hotcoldsplit|iroutliner|tailcallelim)$/;
/** They merge, move or drop accesses and calls. */
const USES_PROMISES =
  /gvn|licm|^loop-(?!mssa)|unswitch|vectorize|^(?:early-cse|dse|memcpyopt|sroa|simplifycfg|sink|mldst-motion|jump-threading|callsite-splitting)$/;
const ADAPTOR = /^(?:module|cgscc|function|devirt|require|verify)$/;
/** Attributes are inferred from any code, so these themes of one function serve interprocedural passes too. */
const BESIDE_MODULES = ['calls', 'memory'];

/** Only a tool of LLVM has a pipeline for its name. */
function passesOf({ name = '', llvmVersion }: Audience): string[] {
  const names = llvmVersion === undefined ? [] : (name.replace(/<[^<>]*>/g, '').match(/[\w-]+/g) ?? []);
  return names.filter((pass) => !ADAPTOR.test(pass));
}

const crossesFunctions = (pass: string): boolean => WHOLE_PIPELINE.test(pass) || INTERPROCEDURAL.test(pass);

export const isInterprocedural = (audience: Audience): boolean => passesOf(audience).some(crossesFunctions);

/** `usual` are the themes that any pass of one function gets. */
export function themesOfPipeline(audience: Audience, usual: readonly string[]): readonly string[] {
  const passes = passesOf(audience);
  const [promises, modules] = [PROMISE_THEMES, INTERPROCEDURAL_THEMES].map(Object.keys);
  if (!passes.some(crossesFunctions)) return passes.some((pass) => USES_PROMISES.test(pass)) ? [...usual, ...promises] : usual;
  return passes.every((pass) => INTERPROCEDURAL.test(pass))
    ? [...BESIDE_MODULES, ...modules]
    : [...usual, ...promises, ...modules];
}
