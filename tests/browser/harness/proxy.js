// A reverse proxy in front of the server, such as an operator might have.

import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { server } from './site.js';

/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { TestContext } from 'node:test' */
/** @typedef {(request: IncomingMessage, response: ServerResponse) => unknown} Gate */

/** Answers as the server does when it meets a fault. @param {ServerResponse} response */
export const fail = (response) => response.writeHead(500, { 'Content-Type': 'application/problem+json' })
  .end(JSON.stringify({ type: 'urn:fogwood:error:internal', status: 500, code: 'internal', detail: 'the server met a fault of its own' }));

/**
 * @param {TestContext} t The proxy lasts as long as this test.
 * @param {string} [prefix] The path that it serves Fogwood under, and strips.
 */
export async function startProxy(t, prefix = '') {
  const listener = createServer(async (request, response) => {
    if (!request.url?.startsWith(`${prefix}/`)) return response.writeHead(404).end();
    await proxy.gate(request, response);
    if (response.headersSent || response.destroyed) return undefined;
    const { method, headers } = request;
    const onward = forward(server.url + request.url.slice(prefix.length), { method, headers, agent: false }, (answer) => {
      response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => onward.destroy());
    return request.pipe(onward.on('error', () => response.destroy()));
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close().closeAllConnections());
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  const proxy = {
    baseURL: `http://127.0.0.1:${port}${prefix}/`,
    /** Sees each request first. It can delay the request, or answer it in the server's place. @type {Gate} */
    gate: () => undefined,
    /** Breaks every connection, streams included. */
    cut: () => listener.closeAllConnections(),
  };
  return proxy;
}
