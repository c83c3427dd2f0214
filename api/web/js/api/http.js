// Requests to the API, typed by route, and retried wherever a repeat is safe.

import { sessionEvents, setSession, token } from './session.js';

/** @import { Answer, Paths } from '../types.js' */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Params */
/** @typedef {RequestInit & {headers?: Record<string, string>}} Init */

/**
 * @typedef {object} Persistence
 * @property {string} [key] The `Idempotency-Key`, for a caller that may send the same change again.
 * @property {AbortSignal} [signal] With one, retries go on until it aborts.
 * @property {(problem: Problem) => void} [onRetry] Called before each pause.
 * @property {string} [token] Sent in place of the session's.
 */

/** `Authorization` is left to the browser, since a proxy may ask for it. */
export const TOKEN_HEADER = 'X-Fogwood-Token';

/** These get no token, so their 401 is about a password or a code, and signs nobody out. */
const ANONYMOUS = ['./v1/sessions', './v1/recoveries'];

const RETRY_DELAYS_MS = [300, 1000, 2000, 4000];
const LONGEST_DELAY_MS = 5000;
const PATIENCE_MS = 15_000;

/** A refusal from the server or, with status 0, a failure to reach it. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail @param {string} [subject] The field at fault. */
  constructor(status, code, detail, subject) {
    super(detail);
    this.status = status;
    this.code = code;
    this.subject = subject;
  }

  /** Whether the same request could succeed later. A quota stays full until its owner acts. */
  get passing() {
    return ([0, 408, 429].includes(this.status) || this.status >= 500) && this.code !== 'quota_exceeded';
  }
}

/** @param {unknown} error @returns {error is Problem} */
export const isPassing = (error) => error instanceof Problem && error.passing;

let clockSkew = 0;

/** The time by the server's clock, which deadlines are set by. */
export const serverNow = () => Date.now() + clockSkew;

/** 128 random bits. `crypto.randomUUID` is missing on plain HTTP. */
export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Waits, but no longer than until `signal` aborts. @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
export const sleep = (ms, signal) => new Promise((resolve) => {
  const timer = ms < Infinity ? setTimeout(wake, ms) : undefined;
  function wake() {
    clearTimeout(timer);
    signal?.removeEventListener('abort', wake);
    resolve();
  }
  if (signal?.aborted) wake();
  else signal?.addEventListener('abort', wake);
});

/**
 * Fills a route's placeholders from `params`, and makes a query of the rest. The address is relative
 * to the page, which a proxy may serve under any path.
 * @param {keyof Paths} route
 * @param {Params} params
 */
export function address(route, params) {
  const query = new URLSearchParams();
  let path = /** @type {string} */ (route);
  for (const [name, value] of Object.entries(params)) {
    if (value === undefined || value === null) continue;
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else query.set(name, String(value));
  }
  return `.${path}?${query}`.replace(/\?$/, '');
}

/**
 * Makes one request, with the session's token unless `headers` has another.
 * @param {string} url Relative to the page.
 * @param {Init} init
 */
export async function open(url, init) {
  const own = init.headers?.[TOKEN_HEADER] || ANONYMOUS.includes(url) ? null : token();
  const headers = { ...init.headers, ...(own && { [TOKEN_HEADER]: own }) };
  // The page's own address may hold a proxy's user name and password, which `fetch` refuses.
  const target = new URL(url, location.origin + location.pathname);
  const response = await fetch(target, { cache: 'no-store', ...init, headers }).catch(unreachable);
  // The header is in whole seconds, so a small difference means nothing.
  const skew = Date.parse(response.headers.get('Date') ?? '') - Date.now();
  clockSkew = Math.abs(skew) > 2000 ? skew : 0;
  if (response.ok) return response;
  const problem = await problemOf(response);
  if (own && own === token()) {
    if (problem.code === 'unauthorized') setSession(null, 'revoked');
    if (problem.code === 'banned') sessionEvents.dispatchEvent(new Event('banned'));
  }
  throw problem;
}

/** A proxy's own answer gets the code `proxy`, whatever it says. @param {Response} response */
async function problemOf(response) {
  const [{ status }, body] = [response, await response.json().catch(() => null)];
  if (String(body?.type).startsWith('urn:fogwood:error:')) return new Problem(status, body.code, body.detail, body.subject);
  return new Problem(status, 'proxy', [401, 403, 407].includes(status)
    ? 'The site that hosts Fogwood wants you to log in again. Reload the page.'
    : `The server is not answering properly (error ${status}).`);
}

/** @returns {never} */
export function unreachable() {
  throw new Problem(0, 'unreachable', 'The server cannot be reached.');
}

/** Aborts with `signal`, or when an answer is overdue. @param {AbortSignal | undefined} signal */
const patience = (signal, extraMs = 0) => AbortSignal.any([AbortSignal.timeout(PATIENCE_MS + extraMs), ...(signal ? [signal] : [])]);

/**
 * @template Body
 * @param {string} url
 * @param {Init} init
 * @param {(response: Response) => Promise<Body>} read
 * @param {Persistence | null} persistence `null` if a repeat is not safe.
 */
async function exchange(url, init, read, persistence) {
  const { signal, onRetry } = persistence ?? {};
  for (let failures = 0; ; failures++) {
    try {
      const response = await open(url, { ...init, signal: patience(signal) });
      return await read(response).catch(unreachable);
    } catch (error) {
      const delay = RETRY_DELAYS_MS[failures] ?? (signal && LONGEST_DELAY_MS);
      if (!persistence || !delay || !isPassing(error) || signal?.aborted) throw error;
      onRetry?.(error);
      await sleep(delay, signal);
    }
  }
}

/** @param {Response} response @returns {Promise<any>} */
const readJson = async (response) => JSON.parse((await response.text()) || 'null');

/** One of the client's own files. @param {string} path */
export const getAsset = (path) => exchange(`assets/${path}`, { cache: 'default' }, (response) => response.text(), {});

/**
 * @template {keyof Paths} Route
 * @param {Route} route
 * @param {Params} [params]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Answer<Route, 'get'>>}
 */
export const get = (route, params = {}, headers = {}) =>
  exchange(address(route, params), { headers }, readJson, {});

/**
 * A `get` for a caller that does its own retrying.
 * @template {keyof Paths} Route
 * @param {Route} route
 * @param {Params} params With `wait`, the answer may take that many seconds longer.
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer<Route, 'get'>>}
 */
export async function getOnce(route, params, signal) {
  const response = await open(address(route, params), { signal: patience(signal, 1000 * Number(params.wait ?? 0)) });
  return readJson(response).catch(unreachable);
}

/**
 * Makes a change. Those to games and tournaments take an `Idempotency-Key`, so only they are retried.
 * @template {keyof Paths} Route
 * @template {'post' | 'put' | 'patch' | 'delete'} Method
 * @param {Method} method
 * @param {Route} route
 * @param {Params} [params]
 * @param {object} [body]
 * @param {Persistence} [persistence]
 * @returns {Promise<Answer<Route, Method>>}
 */
export function send(method, route, params = {}, body = undefined, persistence = {}) {
  const keyed = /^\/v1\/(games|tournaments)/.test(route);
  const headers = {
    ...(body && { 'Content-Type': 'application/json' }),
    ...(persistence.token && { [TOKEN_HEADER]: persistence.token }),
    ...(keyed && { 'Idempotency-Key': persistence.key ?? randomHex() }),
  };
  const init = { method: method.toUpperCase(), headers, body: body && JSON.stringify(body) };
  return exchange(address(route, params), init, readJson, keyed ? persistence : null);
}
