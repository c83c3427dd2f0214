// Requests to the API, typed by route, and retried wherever a repeat is safe.

import { setSession, token } from './session.js';

/** @import { Answer, Paths } from '../types.js' */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Params */

const RETRY_DELAYS_MS = [300, 1000, 2000, 4000, 8000];
const PATIENCE_MS = 15_000;

/** A refusal from the server or, with status 0, a failure to reach it. */
export class Problem extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }

  /** Whether the same request could succeed later. */
  get passing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

let clockSkew = 0;

/** The time by the server's clock, which deadlines are set by. */
export const serverNow = () => Date.now() + clockSkew;

/** 128 random bits. `crypto.randomUUID` is missing on plain HTTP. */
export function randomHex() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** @param {number} ms @returns {Promise<void>} */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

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
 * @param {string} url
 * @param {RequestInit & {headers?: Record<string, string>}} init
 */
export async function open(url, init) {
  const own = init.headers?.Authorization ? null : token();
  const headers = { ...init.headers, ...(own && { Authorization: `Bearer ${own}` }) };
  const response = await fetch(url, { ...init, headers, cache: 'no-store' }).catch(unreachable);
  // The header is in whole seconds, so a small difference means nothing.
  const skew = Date.parse(response.headers.get('Date') ?? '') - Date.now();
  clockSkew = Math.abs(skew) > 2000 ? skew : 0;
  if (response.ok) return response;
  const { code = 'unknown', detail = `The server answered ${response.status}.` } = await response
    .json()
    .catch(() => ({}));
  if (response.status === 401 && own && own === token()) setSession(null);
  throw new Problem(response.status, code, detail);
}

/** @returns {never} */
function unreachable() {
  throw new Problem(0, 'unreachable', 'The server cannot be reached.');
}

/**
 * @param {string} url
 * @param {Parameters<typeof open>[1]} init
 * @param {number[]} delays The pause before each retry.
 * @returns {Promise<any>}
 */
async function exchange(url, init, [delay, ...later]) {
  try {
    const response = await open(url, { ...init, signal: AbortSignal.timeout(PATIENCE_MS) });
    return JSON.parse((await response.text().catch(unreachable)) || 'null');
  } catch (error) {
    if (delay === undefined || !(error instanceof Problem && error.passing)) throw error;
    await sleep(delay);
    return exchange(url, init, later);
  }
}

/**
 * @template {keyof Paths} Route
 * @param {Route} route
 * @param {Params} [params]
 * @param {Record<string, string>} [headers]
 * @returns {Promise<Answer<Route, 'get'>>}
 */
export const get = (route, params = {}, headers = {}) =>
  exchange(address(route, params), { headers }, RETRY_DELAYS_MS);

/**
 * Makes a change. Those to games take an `Idempotency-Key`, so only they are retried.
 * @template {keyof Paths} Route
 * @template {'post' | 'patch' | 'delete'} Method
 * @param {Method} method
 * @param {Route} route
 * @param {Params} [params]
 * @param {object} [body]
 * @returns {Promise<Answer<Route, Method>>}
 */
export function send(method, route, params = {}, body = undefined) {
  const keyed = route.startsWith('/v1/games');
  const headers = {
    ...(body && { 'Content-Type': 'application/json' }),
    ...(keyed && { 'Idempotency-Key': randomHex() }),
  };
  const init = { method: method.toUpperCase(), headers, body: body && JSON.stringify(body) };
  return exchange(address(route, params), init, keyed ? RETRY_DELAYS_MS : []);
}
