// The library's calls, as a process that the benchmark can time.
import { readFileSync } from 'node:fs';
import { check, fuzz, parseProgram, resolvePass } from 'ir-refute';

const [call, ...words] = process.argv.slice(2);
if (call === 'check') {
  const [before, after] = await Promise.all(words.map((file) => parseProgram(readFileSync(file, 'utf8'), file)));
  console.log((await check(before, after, { prove: false, undefInputs: false, inputs: 1000 })).length);
} else {
  const { statistics } = await fuzz(await resolvePass({ pass: 'xor-bits-safe' }), {
    programs: Number(words[0]),
    seed: Number(words[1]),
  });
  console.log(statistics.changed);
}
