// Any command that reads a program on standard input and writes one.
import { parseProgram, printProgram, textOf, type Program } from '../../compare/program.ts';
import { InputError } from '../../support/errors.ts';
import type { Pass, PassOutcome } from '../pass.ts';
import { optionsOf, type PassSpec } from '../spec.ts';
import { runProcess } from '../../support/processes/process.ts';
import { classify, timeLimit } from './tool.ts';
import { quoteWords, splitWords } from './words.ts';

function wordsOf(command: string): string[] {
  const words = splitWords(command);
  const operator = words.find(({ kind }) => kind === 'operator');
  if (operator)
    throw new InputError(
      `no shell runs the command, so it cannot have \`${operator.text}\`. Quote it, or put the command in a script`,
    );
  return words.map(({ text }) => text);
}

/** `command` is its words, or a line that is split as a shell would. It gets one program at a time. */
export function commandPass(command: string | readonly string[], spec: PassSpec = {}): Pass {
  const words = [...(typeof command === 'string' ? wordsOf(command) : command), ...(spec.toolOptions ?? [])];
  if (words.length === 0) throw new InputError('the command is empty');
  const { language = 'llvm', triple, gpu } = spec;

  async function runOne(program: Program): Promise<PassOutcome> {
    const input = textOf(program);
    const outcome = classify(words[0], await runProcess(words[0], words.slice(1), { input, seconds: timeLimit(input) }));
    if (outcome.kind !== 'done') return outcome;
    if (outcome.stdout === input) return { kind: 'unchanged' };
    if (outcome.stdout.trim() === '' || outcome.stdout.startsWith('BC')) {
      throw new InputError(`${words[0]} must write the program as text to standard output. For opt, add -S`);
    }
    try {
      const after = await parseProgram(outcome.stdout, '<output>', program.language === 'mir' ? program : undefined);
      return printProgram(after) === printProgram(program) ? { kind: 'unchanged' } : { kind: 'changed', after };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { kind: 'invalid', message: error.problem, output: outcome.stdout };
    }
  }

  return {
    name: quoteWords(words),
    accepts: language,
    triple,
    gpu,
    options: optionsOf({ command: quoteWords(words), triple, gpu }),
    async run(programs) {
      const outcomes = [];
      for (const program of programs) outcomes.push(await runOne(program));
      return outcomes;
    },
  };
}
