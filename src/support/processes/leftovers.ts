// Keeps child processes and temporary folders from outliving this process, however it ends.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { threadId } from 'node:worker_threads';
import { nameOfThisProcess, ownerNamed } from '../owners.ts';

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
export const HAS_PROCESS_GROUPS = process.platform !== 'win32';
const FOLDER_PREFIX = 'refute-';

/** It is in the environment of each tool, and holds the watcher's `$1`. */
const MARK = 'REFUTE_STARTED_BY';

/**
 * Nothing in a process runs after SIGKILL, so a small shell outlives it. Each line that it reads lists the present
 * children, and the end of its input means that this process is gone. `$1` begins the name of each of its folders.
 * A child that was just being started has no id yet, but on Linux its mark gives it away.
 */
const WATCHER = `
while read -r state ids; do last=$state children=$ids; done
[ "$last" != starting ] || children="$children $(grep -lzxF "${MARK}=$1" /proc/[0-9]*/environ | cut -d/ -f3)"
[ -z "$children" ] || kill -s KILL -- $children
for folder in "$1"*; do [ ! -d "$folder" ] || rm -rf -- "$folder"; done`;

/** As `kill` takes them: a group has a negative id. */
const children = new Set<number>();
const folders = new Set<string>();
let watch: { readonly folderStem: string; readonly watcher?: ChildProcess } | undefined;

export function kill(target: number): void {
  try {
    process.kill(target, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

function removeFolder(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
}

function clearAll(): void {
  children.forEach(kill);
  children.clear();
  tellWatcher();
  folders.forEach(removeFolder);
}

function onSignal(signal: NodeJS.Signals): void {
  // Another listener wants to finish in good order. All is then cleared on exit.
  if (process.listenerCount(signal) > 1) return;
  clearAll();
  process.off(signal, onSignal);
  process.kill(process.pid, signal);
}

/** A listener makes Ctrl-C wait for the event loop, so there is one only while there is something to clear. */
function updateListeners(): void {
  for (const signal of ENDING_SIGNALS) {
    const isListening = process.listeners(signal).includes(onSignal);
    if (children.size + folders.size === 0) process.off(signal, onSignal);
    else if (!isListening) process.prependListener(signal, onSignal);
  }
}

function tellWatcher(state: 'starting' | 'running' = 'running'): void {
  watch?.watcher?.stdin!.write(`${state} ${[...children].join(' ')}\n`);
}

/** For when the watcher was killed too, as by a power cut. */
function removeFoldersOfEndedProcesses(): void {
  try {
    for (const name of readdirSync(tmpdir())) {
      const isOrphan = name.startsWith(FOLDER_PREFIX) && ownerNamed(name.slice(FOLDER_PREFIX.length)).state === 'ended';
      if (isOrphan) removeFolder(join(tmpdir(), name));
    }
  } catch {
    // Another user's folder is theirs to clear.
  }
}

function startWatcher(folderStem: string): ChildProcess {
  // In a session of its own, so that a signal to this process's group misses it.
  const watcher = spawn('/bin/sh', ['-c', WATCHER, 'refute-watcher', folderStem], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // Without a watcher, the next run still clears the folders.
  watcher.on('error', () => {}).unref();
  (watcher.stdin as Socket).on('error', () => {}).unref();
  return watcher;
}

/** Returns how the names of this process's folders begin. */
function startWatching(): string {
  if (!watch) {
    const folderStem = resolve(tmpdir(), `${FOLDER_PREFIX}${nameOfThisProcess()}-${threadId}-`);
    watch = { folderStem, watcher: HAS_PROCESS_GROUPS ? startWatcher(folderStem) : undefined };
    process.on('exit', clearAll);
    removeFoldersOfEndedProcesses();
  }
  return watch.folderStem;
}

/** Call it just before starting a tool, so that the tool is never unwatched, and add the result to its environment. */
export function announceChild(): NodeJS.ProcessEnv {
  const mark = startWatching();
  tellWatcher('starting');
  return { [MARK]: mark };
}

/** `target` is a process, or a group by its negative id. Call the result when it has ended. */
export function trackChild(target: number): () => void {
  const update = (): void => {
    tellWatcher();
    updateListeners();
  };
  startWatching();
  children.add(target);
  update();
  return () => {
    children.delete(target);
    update();
  };
}

/** Runs `action` with a new, empty folder, which is then removed. */
export async function withTemporaryFolder<T>(action: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(startWatching());
  folders.add(folder);
  updateListeners();
  try {
    return await action(folder);
  } finally {
    removeFolder(folder);
    folders.delete(folder);
    updateListeners();
  }
}
