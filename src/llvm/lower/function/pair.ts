// What the two sides have in common. A function that is run or compared with machine code is paired with itself.
import type { Aliasing } from '../../../model/memory/initial.ts';
import { findAttribute } from '../../ir.ts';
import { type DataLayout, dataLayoutOf } from '../../layout.ts';
import { scalarOf } from '../../types.ts';
import { effectsOf, WRITES } from '../calls/attributes.ts';
import { nullIsValidIn } from '../values/provenance.ts';
import type { Survey } from './survey.ts';

export class Pair {
  readonly source: Survey;
  readonly target: Survey;
  readonly layout: DataLayout;
  readonly hasEvents: boolean;
  /** A side may unwind or never return. */
  readonly mayStop: boolean;
  readonly hasLocals: boolean;
  readonly storesPointers: boolean;
  readonly makesPointers: boolean;
  /** In any function of the source, since one answer must serve them all. */
  readonly nullIsInvalid: boolean;
  /** Of its arguments and globals, and then of all its pointers. */
  readonly usesOtherSpaces: boolean;
  readonly hasOtherSpaces: boolean;
  readonly hasOnlyOtherSpaces: boolean;
  readonly aliasing: Aliasing;
  /** A callee must also keep the promises of the function that calls it. */
  readonly calleesWrite: boolean;
  readonly calleesWriteArguments: boolean;
  readonly calleesFree: boolean;

  constructor(source: Survey, target: Survey) {
    this.source = source;
    this.target = target;
    // `opt` adds the layout of a bare triple to its output.
    this.layout = dataLayoutOf({
      dataLayout: source.module.dataLayout ?? target.module.dataLayout,
      triple: source.module.triple,
    });
    this.hasEvents = source.events || target.events;
    this.mayStop = this.hasEvents || (source !== target && (source.loops || target.loops));
    this.hasLocals = source.locals || target.locals;
    this.storesPointers = source.storesPointers || target.storesPointers;
    this.makesPointers = source.makesPointers;
    this.nullIsInvalid = [source.entry, ...source.functions].some((fn) => !nullIsValidIn({ fn }, 0));
    const globals = [...source.globals];
    this.usesOtherSpaces =
      globals.some(({ space }) => space !== 0) ||
      source.entry.parameters.some(({ type }) => {
        const scalar = scalarOf(type);
        return scalar.kind === 'pointer' && scalar.space !== 0;
      });
    const spaces = [...source.spaces, ...globals.map(({ space }) => space)];
    this.hasOtherSpaces = this.usesOtherSpaces || spaces.some((space) => space !== 0);
    this.hasOnlyOtherSpaces = this.hasOtherSpaces && !spaces.includes(0);
    if (globals.length + target.globals.size === 0) this.aliasing = 'inputs';
    else this.aliasing = this.usesOtherSpaces ? 'inputs and unsought globals' : 'inputs and globals';
    const promised = source.entry.attributes.function;
    this.calleesWrite = this.hasEvents && (effectsOf(promised).other & effectsOf(promised).argument & WRITES) !== 0;
    this.calleesWriteArguments = this.hasEvents;
    this.calleesFree = this.calleesWrite && !findAttribute(promised, 'nofree');
  }
}
