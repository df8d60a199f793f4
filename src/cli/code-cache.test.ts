import test from 'ava';
import { inProject, workspace } from './testing.ts';

test('a fresh process takes the code cache that the build made', async (t) => {
  const script = `const [code, cachedData] = process.argv.slice(1).map((path) => fs.readFileSync(path));
    console.log(new vm.Script(code.toString(), { cachedData }).cachedDataRejected);`;
  const files = ['dist/command.js', 'dist/command.cache'].map(inProject);
  t.is((await workspace(t).run(process.execPath, ['-e', script, ...files])).stdout, 'false\n');
});
