// The options that `opt` or `llc` says it has.
import { runProcess } from '../../support/processes/process.ts';
import { type Llvm, toolPath } from './llvm.ts';

export type ToolName = 'opt' | 'llc';

export interface ListedOption {
  /** `pass` is a flag of the old pass manager, and `text` is whatever is none of the others. */
  readonly kind: 'switch' | 'number' | 'enumeration' | 'pass' | 'text';
  /** It may stand without a value, and so never takes the next word. */
  readonly standsAlone: boolean;
  /** Of an enumeration. */
  readonly choices: readonly string[];
  readonly description: string;
}

export type Listing = ReadonlyMap<string, ListedOption>;

/** An option is indented by two. One of a group under a heading is indented further. */
const OPTION_ROW = /^( {2,6})--?([\w.+-]+)(\[?[= ]<.*?>\]?)? +-(?: (.*))?$/;
const CHOICE_ROW = /^ {4}=(\S+)/;
const NUMBER = /^\[?=<(?:u?int|u?long|number|N|x|seed)>/;

function kindOf(placeholder: string | undefined): ListedOption['kind'] {
  if (placeholder === undefined) return 'switch';
  return NUMBER.test(placeholder) ? 'number' : 'text';
}

export function parseListing(text: string): Listing {
  const listing = new Map<string, ListedOption>();
  let amongPasses = false;
  let latest = '';
  for (const row of text.split(/\r?\n/)) {
    const choice = CHOICE_ROW.exec(row)?.[1];
    const owner = listing.get(latest);
    if (choice !== undefined && owner) {
      listing.set(latest, { ...owner, kind: 'enumeration', choices: [...owner.choices, choice] });
      continue;
    }
    const match = OPTION_ROW.exec(row);
    if (!match) {
      amongPasses ||= row.startsWith('  Optimizations available');
      continue;
    }
    const [, indent, name, placeholder, description = ''] = match;
    amongPasses &&= indent.length > 2;
    // An enumeration whose value may be left out has a row without the value first.
    const standsAlone = placeholder === undefined || placeholder.startsWith('[') || (name === latest && !!owner?.standsAlone);
    listing.set(name, { kind: amongPasses ? 'pass' : kindOf(placeholder), standsAlone, choices: [], description });
    latest = name;
  }
  return listing;
}

const listings = new Map<string, Promise<Listing>>();

/** Each tool is asked once. One that does not answer lists nothing. */
export function optionListing(llvm: Llvm, tool: ToolName): Promise<Listing> {
  const path = toolPath(llvm, tool);
  let listing = listings.get(path);
  if (!listing) {
    listing = runProcess(path, ['--help-list-hidden'], { seconds: 20 }).then(({ stdout }) => parseListing(stdout));
    listings.set(path, listing);
  }
  return listing;
}
