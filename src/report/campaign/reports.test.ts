import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import test from 'ava';
import { overviewOf } from '../../findings/store/overview.ts';
import { readStore } from '../../findings/store/store.ts';
import { fakeOpt, FORMAT_1, testWithProgram } from '../../cli/testing-campaigns.ts';
import { workspace } from '../../cli/testing.ts';
import { renderHtml } from './html.ts';
import { renderJunit } from './junit.ts';
import { renderSummary } from './summary.ts';

const ODD = '../../</script><img src=x>]]>&amp;\'"```$(touch made)`|[a](b)';
const FIXED_FORM = new Set(['id', 'language', 'afterLanguage', 'firstSeen', 'lastSeen', 'fixed', 'since', 'started', 'updated']);

/** The fixture, with odd text and a control character after every free text. */
function oddOverview() {
  const spoil = (record) =>
    JSON.parse(JSON.stringify(record), (key, value) => {
      if (key === 'obstacles') return { [ODD]: 1 };
      if (key === 'problems') return [{ target: ODD, message: ODD, count: 1 }];
      return typeof value === 'string' && !FIXED_FORM.has(key) ? `${value}\n${ODD}\x1b\uffff` : value;
    });
  const [findings, sessions] = Object.values(readStore(FORMAT_1)).map(
    (all) => new Map([...all].map(([id, one]) => [id, spoil(one)])),
  );
  return overviewOf({ findings, sessions });
}

testWithProgram(
  'chromium',
  'the page works in light and dark, and odd text stays text in it and in the XML',
  async (t, executablePath) => {
    const { chromium } = await import('playwright-core');
    const { folder } = workspace(t);
    const browser = await chromium.launch({ executablePath });
    t.teardown(() => browser.close());
    const page = await browser.newPage();
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    const address = pathToFileURL(join(folder, 'report.html')).href;
    async function open(overview) {
      writeFileSync(join(folder, 'report.html'), renderHtml(overview));
      await page.goto(address);
    }

    await open(overviewOf(readStore(FORMAT_1)));
    t.is(await page.title(), 'refute: 1 new finding, 2 fixed, 1 known');
    t.is(await page.locator('svg').count(), 4);
    const [before, after] = ['before', 'after'].map((side) => page.locator(`details.known .${side}`));
    t.false(await before.isVisible());
    await page.click('details.known summary');
    const [left, right] = [await before.boundingBox(), await after.boundingBox()];
    t.true(left.y === right.y && left.x + left.width <= right.x);
    t.regex(await page.innerText('details.known'), /Difference/);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      const colours = await page.evaluate('["backgroundColor", "color"].map((name) => getComputedStyle(document.body)[name])');
      t.deepEqual(
        colours.map((colour) => Number(/\d+/.exec(colour)) > 128),
        [colorScheme === 'light', colorScheme === 'dark'],
      );
    }

    await open(oddOverview());
    t.is(await page.locator('script, img').count(), 0);
    for (const part of ['summary b', '.cause', '.before', '.after', 'dl'])
      t.true((await page.textContent(`details.known ${part}`)).includes(ODD));
    t.deepEqual(requests, [address, address]);

    const xml = await page.evaluate((text) => {
      const tree = new DOMParser().parseFromString(text, 'application/xml');
      const tags = [...new Set([...tree.querySelectorAll('*')].map(({ tagName }) => tagName))].sort();
      return { tags, failures: tree.documentElement.getAttribute('failures'), text: tree.querySelector('failure')?.textContent };
    }, renderJunit(oddOverview()));
    t.like(xml, { failures: '1', tags: ['error', 'failure', 'skipped', 'testcase', 'testsuite', 'testsuites'] });
    t.true(xml.text.includes(ODD));
  },
);

test('in the Markdown, odd text is always within code', (t) => {
  const summary = renderSummary(oddOverview());
  const prose = summary.replace(/^(`{3,})\w*\n[^]*?\n\1`*$/gm, '').replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
  t.true(summary.includes(ODD));
  t.notRegex(prose, /script|touch|`/);
  t.deepEqual([...new Set(summary.match(/^\|.*/gm).map((line) => line.split(/(?<!\\)\|/).length))], [9]);
});

test('odd names choose no path, and a shell reads the replay command as its words', async (t) => {
  const llvm = ODD.replaceAll('/', '_');
  const { folder, refute, run } = workspace(t, {
    'c.json': JSON.stringify({ programs: 8, corpus: [], targets: [{ name: ODD, llvm, passes: 'gvn', seeds: 'seed.ll' }] }),
    [`${llvm}/opt`]: fakeOpt("sed 's/= udiv /= sdiv /'"),
    'seed.ll': `define i8 @"${ODD.replace('"', '\\22')}"(i8 %x) {\n  %y = udiv i8 %x, 3\n  ret i8 %y\n}\n`,
  });
  const { code, stdout } = await refute(['fuzz', '--config', 'c.json', '--out', 'out', '-j1', '--seed', '1']);
  t.is(code, 1);
  const line = /^ *refute (check .*)/m.exec(stdout)[1];
  const words = (await run('sh', ['-c', `printf '%s\\n' ${line}`])).stdout.trimEnd().split('\n');
  t.true(words.some((word) => word.endsWith(llvm)));
  t.is((await refute(words)).code, 1);
  t.deepEqual(readdirSync(folder).sort(), [llvm, 'c.json', 'out', 'seed.ll']);
  for (const name of readdirSync(join(folder, 'out/findings'))) t.regex(name, /^[0-9a-f]{12}\.(?:ll|json)$/);
});
