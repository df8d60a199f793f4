// The text of a function's body, for generators that write IR with variables, branches and loops.

export interface Variable {
  readonly type: string;
  /** The name of its present value. */
  value: string;
}

export class BodyText {
  readonly lines: string[] = [];
  readonly #variables: readonly Variable[];
  #block = 'entry';
  #names = 0;

  /** The variables get their phis from `branch` and `loop`. */
  constructor(variables: readonly Variable[]) {
    this.#variables = variables;
  }

  name(stem: string): string {
    return `${stem}${this.#names++}`;
  }

  /** Gives the name of the instruction's value. */
  emit(text: string, lines = this.lines): string {
    const name = `%${this.name('v')}`;
    lines.push(`  ${name} = ${text}`);
    return name;
  }

  /** For an instruction without a value. */
  add(text: string): void {
    this.lines.push(`  ${text}`);
  }

  #start(block: string): void {
    this.lines.push(`${block}:`);
    this.#block = block;
  }

  branch(condition: string, writeArm: (isTaken: boolean) => void): void {
    const [taken, skipped, join] = ['then', 'else', 'join'].map((stem) => this.name(stem));
    this.add(`br i1 ${condition}, label %${taken}, label %${skipped}`);
    const before = this.#variables.map(({ value }) => value);
    const arms = [taken, skipped].map((block) => {
      this.#variables.forEach((variable, at) => Object.assign(variable, { value: before[at] }));
      this.#start(block);
      writeArm(block === taken);
      this.add(`br label %${join}`);
      return { block: this.#block, values: this.#variables.map(({ value }) => value) };
    });
    this.#start(join);
    this.#variables.forEach((variable, at) => {
      if (arms[0].values[at] === arms[1].values[at]) return;
      variable.value = this.emit(
        `phi ${variable.type} ${arms.map(({ block, values }) => `[ ${values[at]}, %${block} ]`).join(', ')}`,
      );
    });
  }

  /** Counts from 0 to `last`, which is included. */
  loop(last: string | number, writeBody: (count: string) => void): void {
    const [head, exit, count] = ['loop', 'exit', '%count'].map((stem) => this.name(stem));
    const from = this.#block;
    this.add(`br label %${head}`);
    this.#start(head);
    const top = this.lines.length;
    const carried = this.#variables.map((variable) => ({ variable, first: variable.value, name: this.name('%carried') }));
    for (const { variable, name } of carried) variable.value = name;
    writeBody(count);
    const next = this.emit(`add i32 ${count}, 1`);
    this.add(`br i1 ${this.emit(`icmp ult i32 ${count}, ${last}`)}, label %${head}, label %${exit}`);
    const phi = (name: string, type: string, first: string, later: string): string =>
      `  ${name} = phi ${type} [ ${first}, %${from} ], [ ${later}, %${this.#block} ]`;
    const phis = carried.map(({ variable, first, name }) => phi(name, variable.type, first, variable.value));
    this.lines.splice(top, 0, phi(count, 'i32', '0', next), ...phis);
    this.#start(exit);
  }
}
