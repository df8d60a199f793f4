// What the guard asks of the tool that is to run. Most commands name only passes, so nothing is asked before it is needed.
import { InputError } from '../../support/errors.ts';
import { type ListedOption, optionListing, type ToolName } from '../toolchain/listing.ts';
import { findLlvm, findTool, type Llvm } from '../toolchain/llvm.ts';
import { passCatalogue, type PassUnit } from '../toolchain/pipeline.ts';

/** The newest release whose every option and pass has been through `audit.test.ts`. */
const LAST_AUDITED_VERSION = 22;

/** A tool that is missing lists nothing. Whoever goes on to run it reports that. */
export class KnownTool {
  readonly name: ToolName;
  readonly #llvmName: string | undefined;

  constructor(name: ToolName, llvmName: string | undefined) {
    this.name = name;
    this.#llvmName = llvmName;
  }

  /** The LLVM, if it is there and has this tool. */
  async llvm(): Promise<Llvm | undefined> {
    try {
      const llvm = await findLlvm(this.#llvmName);
      return findTool(llvm, this.name) === undefined ? undefined : llvm;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  async isAudited(): Promise<boolean> {
    return ((await this.llvm())?.version ?? Infinity) <= LAST_AUDITED_VERSION;
  }

  async option(name: string): Promise<ListedOption | undefined> {
    const llvm = await this.llvm();
    return llvm && (await optionListing(llvm, this.name)).get(name);
  }

  /** What the pass runs on, if the tool is `opt` and its new pass manager lists it. */
  async passUnit(name: string): Promise<PassUnit | undefined> {
    const llvm = this.name === 'opt' ? await this.llvm() : undefined;
    return llvm && (await passCatalogue(llvm)).get(name);
  }
}
