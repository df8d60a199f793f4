// The file that describes a campaign.
import { dirname, resolve } from 'node:path';
import { isMap, isNode, isScalar, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { InputError, type Position } from '../../support/errors.ts';
import { didYouMean } from '../../support/spelling.ts';
import { decodeUtf8, readBytes } from '../../passes/input-files.ts';
import { TOLERANCE } from '../../findings/store/format.ts';
import { llvmFrom } from './plan.ts';
import { type Path, validated } from '../../support/validate.ts';

const MOST_BYTES = 1 << 20;

function fields<Shape extends z.ZodRawShape>(shape: Shape) {
  const names = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key \`${issue.keys[0]}\`.${didYouMean(issue.keys[0], names) || ` The keys are ${names.join(', ')}.`}`
        : undefined,
  });
}

const text = z.string().min(1, 'is empty');
const flag = z.stringbool('takes true or false');
const oneOrMany = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(text));
const wholeNumber = (least: number) => {
  const rule = `takes a whole number of at least ${least}`;
  return z.string(rule).regex(/^\d+$/, rule).transform(Number).pipe(z.int(rule).min(least, rule));
};
const SECONDS_IN = { '': 1, s: 1, m: 60, h: 3600 };
const TIME_RULE = 'takes seconds, or a time such as 30m or 8h';
const duration = z
  .string(TIME_RULE)
  .regex(/^\d+(?:\.\d+)? ?[smh]?$/, TIME_RULE)
  .transform((given) => parseFloat(given) * SECONDS_IN[given.replace(/[^smh]/g, '') as keyof typeof SECONDS_IN])
  .pipe(z.number().positive(TIME_RULE));

const TARGET = fields({
  name: text,
  llvm: text.optional(),
  pass: oneOrMany.optional(),
  passes: oneOrMany.optional(),
  'common-passes': flag.default(false),
  kernels: flag.optional(),
  mtriple: text.optional(),
  mcpu: text.optional(),
  options: oneOrMany.default([]),
  seeds: oneOrMany.default([]),
  share: z.coerce.number('takes a number above 0').positive('takes a number above 0').default(1),
  optional: flag.default(false),
  inputs: wholeNumber(1).optional(),
  prove: flag.optional(),
}).superRefine((target, context) => {
  const ways = [target.pass?.length, target.passes?.length, target['common-passes']].filter(Boolean).length;
  if (ways > 1) context.addIssue('give only one of pass, passes and common-passes');
  if (ways === 0 && target.mcpu === undefined && target.seeds.length === 0) {
    context.addIssue('name what to test: pass, passes, common-passes, mcpu, or seeds with RUN lines');
  }
});

const CONFIG = fields({
  time: duration.optional(),
  programs: wholeNumber(1).optional(),
  seed: wholeNumber(0).optional(),
  'unit-programs': wholeNumber(1).optional(),
  'unit-time': duration.default(600),
  memory: wholeNumber(1).default(1024),
  corpus: oneOrMany.optional(),
  targets: z
    .array(TARGET)
    .min(1, 'name at least one target')
    .superRefine((targets, context) => {
      const repeated = targets.findIndex(({ name }, index) => targets.findIndex((other) => other.name === name) < index);
      if (repeated >= 0) context.addIssue({ code: 'custom', path: [repeated, 'name'], message: 'another target has this name' });
    }),
  known: z
    .array(
      fields(TOLERANCE.shape).refine(
        (entry) => Object.keys(entry).some((key) => key !== 'note'),
        'say which findings, by id or signature for example',
      ),
    )
    .default([]),
});

export type TargetConfig = z.infer<typeof TARGET>;
export type Config = z.infer<typeof CONFIG> & { readonly locate: (path: Path) => Position };

/** Paths in the result are absolute. */
export async function readConfig(file: string): Promise<Config> {
  const bytes = await readBytes(file);
  if (bytes.length > MOST_BYTES) throw new InputError(`the file is larger than ${MOST_BYTES >> 20} MB`, { file });
  const lineCounter = new LineCounter();
  // Every scalar is read as text, so that an id such as 001234567e89 does not become a number.
  const document = parseDocument(decodeUtf8(bytes, file), { lineCounter, prettyErrors: false, schema: 'failsafe' });
  const at = (offset: number): Position => ({
    file,
    line: lineCounter.linePos(offset).line,
    column: lineCounter.linePos(offset).col,
  });
  if (document.errors.length > 0) throw new InputError(document.errors[0].message, at(document.errors[0].pos[0]));

  function locate(path: Path): Position {
    if (path.length === 0) return { file };
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? at(node.range[0]) : locate(path.slice(0, -1));
  }

  let value: unknown;
  try {
    value = document.toJS() ?? {};
  } catch (error) {
    throw new InputError((error as Error).message, { file });
  }
  const config = validated(CONFIG, value, locate);
  const beside = (path: string): string => resolve(dirname(file), path);
  const targets = config.targets.map(({ llvm, seeds, ...rest }) => ({
    ...rest,
    llvm: llvm && llvmFrom(dirname(file), llvm),
    seeds: seeds.map(beside),
  }));
  return { ...config, targets, corpus: config.corpus?.map(beside), locate };
}
