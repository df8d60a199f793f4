// Revisions of real LLVM rewrites, some of them wrong. docs/passes.md describes each.
import type { Editor } from '../editor.ts';
import { editing, functionPass } from '../function-pass.ts';
import type { Pass } from '../pass.ts';
import { reassociateAddLike } from './add-like.ts';
import { expandWideAdditions } from './carry-chains.ts';
import type { XorRules } from './constant-offset.ts';
import { mergeGeps, swapGeps } from './gep-of-gep.ts';
import { MIR_REFERENCE_PASSES } from './mir/index.ts';
import { sound, unsound, type ReferencePass } from './record.ts';
import { splitGeps } from './split-gep.ts';
import { reuseEarliestXor, reuseSmallestXor } from './xor-or.ts';

export type { ReferencePass } from './record.ts';

const pass = (name: string, edit: (editor: Editor) => void): Pass => functionPass(name, editing(edit));
const xorBits = (name: string, rules: XorRules): Pass => pass(name, (editor) => splitGeps(editor, rules));
const RELAND: XorRules = { refusesSignBit: true, dropsXorWithZero: true, keepsNneg: true };

export const REFERENCE_PASSES: readonly ReferencePass[] = [
  unsound(pass('xor-or-draft', reuseEarliestXor), 4),
  unsound(
    pass('xor-or-merged', (editor) => reuseSmallestXor(editor, 'after the operand')),
    6,
  ),
  sound(pass('xor-or-safe', (editor) => reuseSmallestXor(editor, 'after the phis'))),
  sound(pass('split-gep-safe', splitGeps)),
  unsound(xorBits('xor-bits-draft', { searchesOperand: true, keepsNneg: true }), 3),
  unsound(xorBits('xor-bits-merged', { comparesOperands: true, keepsNneg: true }), 2),
  unsound(xorBits('xor-bits-reland', RELAND), 4),
  sound(xorBits('xor-bits-safe', { ...RELAND, keepsNneg: false })),
  sound(pass('gep-merge', mergeGeps)),
  unsound(
    pass('gep-swap-keep-flags', (editor) => swapGeps(editor, 'kept in place')),
    3,
  ),
  sound(pass('gep-swap-nonneg', (editor) => swapGeps(editor, 'kept if non-negative'))),
  sound(pass('addlike-always', (editor) => reassociateAddLike(editor, 'always'))),
  sound(pass('addlike-no-carry', (editor) => reassociateAddLike(editor, 'if no carry chain grows'))),
  sound(pass('expand-wide-add', expandWideAdditions)),
  ...MIR_REFERENCE_PASSES,
];
