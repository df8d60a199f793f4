// Names and times as a store writes them. They are part of its format.
import { hash } from 'node:crypto';

export function hashOf(text: string, digits: number): string {
  return hash('sha256', text).slice(0, digits);
}

/** It names the finding's files. Being a hash, it lets no input choose a path. */
export function idOf(target: string, signature: string): string {
  return hashOf(`${target}\n${signature}`, 12);
}

/** Of the minimal input, from the store's folder. */
export function inputPathOf({ id, language }: { readonly id: string; readonly language: string }): string {
  return `findings/${id}.${language === 'mir' ? 'mir' : 'll'}`;
}

export const now = (): string => new Date().toISOString();
