// The programs that are built from one comparison.
import { Builder } from '../core/builder/builder.ts';
import { constant } from '../core/language/constant.ts';
import type { CoreFunction, Note } from '../core/language/program.ts';
import type { InputPort } from '../model/values/inputs.ts';
import type { Purpose } from '../model/policy.ts';
import { type InputSource, Setting } from '../model/setting.ts';
import type { CheckOptions, Comparison, Remarks } from '../compare/comparison.ts';

/** Its values are the two keys and the value. */
export interface Suggestion extends Note {
  readonly port: InputPort;
}

/** Ports as they are, for the interpreter and the solver. */
export const PLAIN_INPUTS: InputSource = {
  random: false,
  read: (b, port, first, second) => b.input(port, first, second),
  readWide: (b, parts, first, second) => b.join(parts.map((part) => b.input(part, first, second))),
  suggest(b, port, value, first = constant(64, 0), second = constant(64, 0)) {
    const suggestion: Suggestion = { section: 'suggestion', label: port.name, port, show: () => undefined };
    b.note(suggestion, [first, second, value]);
  },
};

/** Only a cache, which lets programs share their routines. */
const settings = new WeakMap<InputSource, Map<string, Setting>>();

export function settingFor(purpose: Purpose, options: CheckOptions, inputs = PLAIN_INPUTS): Setting {
  const { poisonInputs = true, pardoned = [], launch } = options;
  const undefInputs = options.undefInputs === 'last' ? false : (options.undefInputs ?? false);
  let known = settings.get(inputs);
  if (!known) {
    known = new Map();
    settings.set(inputs, known);
  }
  const key = `${purpose} ${poisonInputs} ${undefInputs} ${pardoned} ${launch ? JSON.stringify(launch) : ''}`;
  let setting = known.get(key);
  if (!setting) {
    setting = new Setting({ purpose, inputs, poisonInputs, undefInputs, pardoned, launch });
    known.set(key, setting);
  }
  return setting;
}

export interface Built {
  readonly program: CoreFunction;
  readonly remarks: Remarks;
}

/** The comparison on plain ports, as a function with no parameters. */
export function buildProgram(comparison: Comparison, purpose: Purpose, options: CheckOptions, inputs = PLAIN_INPUTS): Built {
  const b = new Builder({ name: comparison.name });
  const remarks = comparison.build(b, settingFor(purpose, options, inputs)) ?? {};
  return { program: b.finish(), remarks };
}
