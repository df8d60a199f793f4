// Makes and changes LLVM IR. Nothing here changes its arguments: the results are copies that share what stayed the same.
export * from './edit/construct.ts';
export * from './edit/equality.ts';
export * from './edit/extract.ts';
export * from './edit/merge.ts';
export * from './edit/rewrite.ts';
export * from './instructions.ts';
export * from './module.ts';
