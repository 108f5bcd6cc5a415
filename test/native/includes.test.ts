// ESLint keeps the methods apart in TypeScript, and this does in C++.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';

test("on the CPU, only a method's own files include more of it than its index.h", () => {
  const files = readdirSync('native/cpu', { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.includes('.'),
  );
  const foreign = files.flatMap((file) =>
    [...readFileSync(join('native/cpu', file), 'utf8').matchAll(/#include "\w+\/(methods\/\w+\/)(.+)"/g)]
      .filter(([, folder]) => !file.startsWith(folder))
      .map(([, folder, header]) => `${file} includes ${folder}${header}`),
  );
  assert.ok(foreign.length > 0);
  assert.equal(
    foreign.filter((line) => !/^methods\/.*\/index\.h$/.test(line)),
    [],
  );
});

test.run();
