// The real binary, on a port and a private Postgres of its own.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

export const BINARY = process.env.FOGWOOD_BIN ?? 'target/debug/fogwood';

const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(FOGWOOD_|DATABASE_URL$)/.test(name)));

/** @param {string} directory @param {string} listen @param {string[]} [more] Flags besides the usual ones. */
async function launch(directory, listen, more = []) {
  const flags = ['--listen', listen, '--data-dir', join(directory, 'data'), '--no-rate-limits', '--allow-private-webhooks'];
  const child = spawn(BINARY, ['serve', ...flags, ...more], { env });
  await once(child, 'spawn');
  const closed = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  for await (const line of createInterface(child.stdout)) {
    const url = /listening on (\S+)/.exec(line)?.[1];
    if (!url) continue;
    child.stdout.resume();
    return { url, stop: () => (child.kill('SIGTERM'), closed) };
  }
  throw new Error(`${BINARY} did not start:\n${log}`);
}

export async function startServer() {
  const directory = await mkdtemp(join(tmpdir(), 'fogwood-browser-'));
  // Under root, Postgres runs as another user, who has to get through this directory.
  await chmod(directory, 0o755);
  let node = await launch(directory, '127.0.0.1:0');
  const { url } = node;
  return {
    url,
    /** Runs one of the operator's commands. @param {string[]} command */
    operate: (...command) => promisify(execFile)(BINARY, [...command, '--data-dir', join(directory, 'data')], { env }),
    /** @param {() => Promise<unknown>} meanwhile @param {string[]} [flags] */
    async restart(meanwhile, flags) {
      await node.stop();
      await meanwhile();
      node = await launch(directory, new URL(url).host, flags);
    },
    async remove() {
      await node.stop();
      await rm(directory, { recursive: true });
    },
  };
}
