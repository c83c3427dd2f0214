// A push service on loopback, and a stand-in for the browser's link to one, which headless Chromium lacks.

import { createDecipheriv, createECDH, hkdfSync, randomBytes } from 'node:crypto';
import { on, once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/** @import { TestContext } from 'node:test' */
/** @import { Page } from 'playwright-core' */
/** @typedef {{origin: string, keys: {p256dh: string, auth: string}}} Service */

/** Runs in the page. The subscription is kept in local storage, as `stand-in`. @param {Service} service */
function standIn({ origin, keys }) {
  async function current() {
    const { endpoint, key } = JSON.parse(localStorage.getItem('stand-in') ?? '{}');
    return endpoint ? {
      endpoint,
      options: { applicationServerKey: Uint8Array.from(key).buffer },
      toJSON: () => ({ endpoint, keys, expirationTime: null }),
      unsubscribe: async () => localStorage.removeItem('stand-in'),
    } : null;
  }
  Object.assign(PushManager.prototype, {
    getSubscription: current,
    /** @param {{applicationServerKey: Uint8Array}} options */
    subscribe({ applicationServerKey }) {
      localStorage.setItem('stand-in', JSON.stringify({ endpoint: `${origin}/${crypto.randomUUID()}`, key: [...applicationServerKey] }));
      return current();
    },
  });
}

/** @param {TestContext} t The service lasts as long as this test. */
export async function startPushService(t) {
  const [ecdh, auth] = [createECDH('prime256v1'), randomBytes(16)];
  const ownKey = ecdh.generateKeys();
  const listener = createServer(async (request, response) => {
    listener.emit('push', await buffer(request));
    response.writeHead(201).end();
  });
  const pushes = on(listener, 'push', { signal: AbortSignal.timeout(300_000) });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close().closeAllConnections());
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  const service = { origin: `http://127.0.0.1:${port}`, keys: { p256dh: ownKey.toString('base64url'), auth: auth.toString('base64url') } };

  /** As RFC 8291 has a browser do. @param {Buffer} body */
  function decrypt(body) {
    const [salt, senderKey] = [body.subarray(0, 16), body.subarray(21, 86)];
    const secret = hkdfSync('sha256', ecdh.computeSecret(senderKey), auth, Buffer.concat([Buffer.from('WebPush: info\0'), ownKey, senderKey]), 32);
    /** @param {string} name @param {number} length */
    const derive = (name, length) => Buffer.from(hkdfSync('sha256', Buffer.from(secret), salt, `Content-Encoding: ${name}\0`, length));
    const cipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12)).setAuthTag(body.subarray(-16));
    const padded = Buffer.concat([cipher.update(body.subarray(86, -16)), cipher.final()]);
    return padded.subarray(0, padded.lastIndexOf(2)).toString();
  }

  return {
    ...service,
    /** Lets a page's browser notify, and has it subscribe here. @param {Page} page */
    async serve(page) {
      await page.context().grantPermissions(['notifications']);
      await page.context().addInitScript(standIn, service);
      await page.reload();
    },
    /** Waits for the server's next push, hands it to the page's service worker, and gives it once it is shown. @param {Page} page */
    async deliver(page) {
      const data = decrypt((await pushes.next()).value[0]);
      const worker = page.context().serviceWorkers()[0] ?? await page.context().waitForEvent('serviceworker');
      // Chromium can forget a notification that is asked for while it is still being shown, so nothing may poll for it.
      await worker.evaluate(`void (self.shown = new Promise((resolve) => {
        registration.showNotification = (...given) => {
          const showing = ServiceWorkerRegistration.prototype.showNotification.apply(registration, given);
          resolve(showing);
          return showing;
        };
      }))`);
      const devtools = await page.context().newCDPSession(page);
      /** @type {Promise<string>} */
      const registered = new Promise((resolve) => devtools.on('ServiceWorker.workerRegistrationUpdated',
        ({ registrations: [first] }) => first && resolve(first.registrationId)));
      await devtools.send('ServiceWorker.enable');
      await devtools.send('ServiceWorker.deliverPushMessage', { origin: new URL(page.url()).origin, registrationId: await registered, data });
      await worker.evaluate('shown');
      return JSON.parse(data);
    },
  };
}
