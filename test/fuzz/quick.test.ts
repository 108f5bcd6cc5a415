import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

for (const [target, cases] of [
  ['addon', 6000],
  ['model', 500],
]) {
  test(`${cases} spoilt inputs do not crash the ${target}`, () => {
    const args = [
      '--import',
      'tsx',
      join(import.meta.dirname, 'fuzz.ts'),
      `${target}`,
      '--cases',
      `${cases}`,
    ];
    const output = execFileSync(process.execPath, args, { encoding: 'utf8' });
    const [accepted, refused, real] = output
      .match(/(\d+) accepted, (\d+) refused, from (\d+)/)
      .slice(1)
      .map(Number);
    assert.is(accepted + refused, cases);
    assert.ok(real <= cases, 'each real input should have its turn');
    assert.ok(
      accepted > cases / 20 && refused > cases / 20,
      'the cases should fall on both sides of the checks',
    );
  });
}

test.run();
