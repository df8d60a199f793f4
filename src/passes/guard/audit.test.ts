// Every option and pass that the tools list is either refused, or is run under strace and must stay in its folder.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ExecutionContext } from 'ava';
import fc from 'fast-check';
import { workspace } from '../../cli/testing.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { type ListedOption, optionListing, type ToolName } from '../toolchain/listing.ts';
import { type Llvm, toolPath } from '../toolchain/llvm.ts';
import { optArguments, withPipeline } from '../toolchain/opt-pipeline.ts';
import { passCatalogue } from '../toolchain/pipeline.ts';
import { testWithLlvm } from '../toolchain/testing.ts';
import { readInvocation } from './invocation.ts';
import { MACHINE_PASSES } from './pass-names.ts';

const test = await testWithLlvm({ programs: ['strace'] });

const WHOLE = process.env.REFUTE_AUDIT === 'all';
const SAMPLE = { numRuns: 60, seed: 1 };
const AT_ONCE = 2;

/** It has work for most passes, and paths outside the folder wherever IR can have one. */
const hostileModule = (outside: string): string => `source_filename = "${outside}/source.c"
@table = internal global [64 x i32] zeroinitializer
define internal i32 @"../escape"(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
define i32 @f(ptr %p, i32 %n) !dbg !4 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %a = getelementptr i32, ptr %p, i32 %i
  %v = load i32, ptr %a
  %w = call i32 @"../escape"(i32 %v), !dbg !6
  store i32 %w, ptr %a
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store i32 %w, ptr @table
  ret i32 %w, !dbg !6
}
!llvm.dbg.cu = !{!0}
!llvm.gcov = !{!3}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "source.c", directory: "${outside}")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{!"${outside}/notes.gcno", !"${outside}/data.gcda", !0}
!4 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{})
!6 = !DILocation(line: 2, scope: !4)
`;

const OPENS_TO_WRITE = /^open\w*\(.*O_(?:WRONLY|RDWR|CREAT|TRUNC)/;
const CHANGES_FILES = /^(?:creat|mkdir|mknod|rename|unlink|rmdir|link|symlink|truncate|f?chmod|[fl]?chown)\w*\(/;
const REACHES_OUT = /^(?:execve\w*|connect|bind)\(/;

/** The system calls that start a program, use a socket, or change a file outside the folder. */
function offencesIn(trace: string, folder: string): string[] {
  // The first call starts the tool itself.
  const [, ...calls] = trace.split('\n').map((row) => row.replace(/^\d+ +/, ''));
  const isOutside = ([, path]: RegExpMatchArray): boolean => !resolve(folder, path).startsWith(`${folder}/`);
  const writes = (call: string): boolean => OPENS_TO_WRITE.test(call) || CHANGES_FILES.test(call);
  return calls.filter((call) => REACHES_OUT.test(call) || (writes(call) && [...call.matchAll(/"([^"]*)"/g)].some(isOutside)));
}

/** Runs the tools where all that they may hit is the test's own: the temporary folder, the PATH and a viewer on it. */
function tracer(t: ExecutionContext, llvm: Llvm) {
  const { folder: outside } = workspace(t, { 'bin/xdg-open': '#!/bin/sh\n' });
  const ir = hostileModule(outside);
  const mir = `--- |\n${ir.replace(/^/gm, '  ')}\n...\n`;
  async function trace(tool: ToolName, words: readonly string[]): Promise<{ succeeded: boolean; offences: string[] }> {
    const folder = mkdtempSync(join(outside, 'run-'));
    const log = `${folder}.trace`;
    const watching = ['-f', '-qq', '--seccomp-bpf', '-s4096', '-e', 'trace=%file,connect,bind', '-o', log];
    const environment = ['-E', `PATH=${outside}/bin`, '-E', `TMPDIR=${outside}`];
    const command = [...watching, ...environment, toolPath(llvm, tool), ...words];
    const input = words.includes('-x=mir') ? mir : ir;
    const { status, stderr } = await runProcess('strace', command, { input, folder, seconds: 20 });
    const calls = readFileSync(log, 'utf8');
    if (!calls.includes('execve(')) throw new Error(`strace saw nothing: ${stderr}`);
    for (const path of [folder, log]) rmSync(path, { recursive: true });
    return { succeeded: status === 'succeeded', offences: offencesIn(calls, folder) };
  }
  return { outside, trace };
}

function spellingsOf(name: string, { kind, standsAlone, choices }: ListedOption, outside: string): string[] {
  const values = { switch: [], pass: [], number: ['1'], enumeration: choices, text: [`${outside}/named`, 'word'] }[kind];
  return [...(standsAlone ? [`-${name}`] : []), ...values.map((value) => `-${name}=${value}`)];
}

/** Each as the words of a command. An option comes with a pipeline that may act on it. */
async function commandsOf(llvm: Llvm, tool: ToolName, outside: string): Promise<string[][]> {
  const pipeline = tool === 'opt' ? ['-passes=default<O3>'] : [];
  const options = [...(await optionListing(llvm, tool))].flatMap(([name, listed]) =>
    spellingsOf(name, listed, outside).map((word) => (listed.kind === 'pass' ? [word] : [...pipeline, word])),
  );
  const catalogue = [...(await passCatalogue(llvm))];
  if (tool === 'opt')
    return [
      ...options,
      ...catalogue.map(([name, unit]) => [unit === 'analysis' ? `-passes=require<${name}>` : `-passes=${name}`]),
    ];
  // llc lists no passes, and takes any that is linked into it.
  const oldFlags = [...(await optionListing(llvm, 'opt'))].filter(([, { kind }]) => kind === 'pass');
  const passes = new Set([...[...catalogue, ...oldFlags].map(([name]) => name), ...MACHINE_PASSES]);
  return [...options, ...[...passes].map((name) => [`-run-pass=${name}`])];
}

/** What the tool gets for the command, unless the guard keeps any of it back. */
async function guarded(llvm: Llvm, tool: ToolName, words: readonly string[]): Promise<string[] | undefined> {
  try {
    const { spec, leftOut } = await readInvocation(tool, words, llvm.name);
    if (leftOut.length > 0) return undefined;
    if (tool === 'opt') return ['-S', ...optArguments(llvm, await withPipeline(llvm, { triple: 'x86_64-linux', ...spec }))];
    const passes = spec.passes === undefined ? [] : ['-x=mir', `-run-pass=${spec.passes}`];
    return [
      `-mtriple=${spec.triple ?? 'amdgcn'}`,
      `-mcpu=${spec.gpu ?? 'gfx900'}`,
      ...passes,
      ...(spec.toolOptions ?? []),
      '-o',
      '-',
    ];
  } catch (error) {
    if (error instanceof Unsupported || error instanceof InputError) return undefined;
    throw error;
  }
}

for (const tool of ['opt', 'llc'] as const) {
  test(`no row of ${tool}'s list of options is overlooked`, async (t, llvm) => {
    const { stdout } = await runProcess(toolPath(llvm, tool), ['--help-list-hidden'], { seconds: 20 });
    const listing = await optionListing(llvm, tool);
    const names = [...stdout.matchAll(/^ +--?(\w[^\s=[]*)/gm)].map(([, name]) => name);
    t.true(names.length > 2000);
    t.deepEqual(
      names.filter((name) => !listing.has(name)),
      [],
    );
  });

  test(`what the guard hands to ${tool} writes nothing outside its folder and starts nothing`, async (t, llvm) => {
    t.timeout(3_600_000);
    const { outside, trace } = tracer(t, llvm);
    const all = await commandsOf(llvm, tool, outside);
    const waiting = WHOLE ? all : fc.sample(fc.noBias(fc.constantFrom(...all)), SAMPLE);
    const counts = { commands: waiting.length, refused: 0, ran: 0, succeeded: 0 };
    const found: string[] = [];
    async function work(): Promise<void> {
      for (let command = waiting.pop(); command; command = waiting.pop()) {
        const words = await guarded(llvm, tool, command);
        counts[words ? 'ran' : 'refused']++;
        if (!words) continue;
        const { succeeded, offences } = await trace(tool, words);
        if (succeeded) counts.succeeded++;
        found.push(...offences.map((offence) => `${command.join(' ')}: ${offence}`));
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    t.log(counts);
    t.deepEqual(found, []);
    t.true(counts.succeeded > counts.commands / 3, 'most commands must get as far as their passes');
  });
}

for (const [word, offence] of [
  ['-passes=insert-gcov-profiling', /notes\.gcno/],
  ['-passes=view-cfg', /^execve.*xdg-open/m],
] as const) {
  test(`without the guard, the audit catches ${word}`, async (t, llvm) => {
    const { offences } = await tracer(t, llvm).trace('opt', ['-S', word]);
    t.regex(offences.join('\n'), offence);
    t.is(await guarded(llvm, 'opt', [word]), undefined);
  });
}

test('without the guard, the audit catches a switch of llc that starts a viewer', async (t, llvm) => {
  const { offences } = await tracer(t, llvm).trace('llc', ['-mtriple=amdgcn', '-view-edge-bundles', '-o', '-']);
  t.not(offences.length, 0);
  t.is(await guarded(llvm, 'llc', ['-view-edge-bundles']), undefined);
});
