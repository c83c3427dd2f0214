// A third party's app, made of oauth4webapi as it is published.

import { once } from 'node:events';
import { createServer } from 'node:http';
import * as oauth from 'oauth4webapi';
import { otherOrigins, server } from './site.js';

/** @import { TestContext } from 'node:test' */

/** The library's own switch for a server on plain HTTP. */
export const HTTP = { [oauth.allowInsecureRequests]: true };
export const CLIENT = { client_id: 'Dice <b>Tower</b>' };

const issuer = new URL(server.url);
export const metadata = await oauth.processDiscoveryResponse(issuer, await oauth.discoveryRequest(issuer, { algorithm: 'oauth2', ...HTTP }));

/** Where to send a player, and how to finish once they are back. @param {string} redirect_uri */
export async function authorization(redirect_uri, client = CLIENT) {
  const [verifier, state] = [oauth.generateRandomCodeVerifier(), oauth.generateRandomState()];
  const challenge = { code_challenge: await oauth.calculatePKCECodeChallenge(verifier), code_challenge_method: 'S256' };
  const query = new URLSearchParams({ ...client, response_type: 'code', scope: 'play notices', redirect_uri, state, ...challenge });
  return {
    url: `${metadata.authorization_endpoint}?${query}`,
    /** @param {string} callback The address that the browser came back to. */
    async finish(callback) {
      const answer = oauth.validateAuthResponse(metadata, client, new URL(callback), state);
      const response = await oauth.authorizationCodeGrantRequest(metadata, client, oauth.None(), answer, redirect_uri, verifier, HTTP);
      return oauth.processAuthorizationCodeResponse(metadata, client, response);
    },
  };
}

export const beginDevice = async () => oauth.processDeviceAuthorizationResponse(metadata, CLIENT,
  await oauth.deviceAuthorizationRequest(metadata, CLIENT, oauth.None(), { scope: 'play' }, HTTP));

/** @param {{device_code: string}} device */
export const pollDevice = async ({ device_code }) => oauth.processDeviceCodeResponse(metadata, CLIENT,
  await oauth.deviceCodeGrantRequest(metadata, CLIENT, oauth.None(), device_code, HTTP));

/** The app's own site, on loopback. @param {TestContext} t It lasts as long as this test. @param {string} [html] Its every page. */
export async function startSite(t, html = '<h1>Back at the app</h1>') {
  /** @type {string[]} */
  const visits = [];
  const listener = createServer(({ url = '' }, response) => {
    visits.push(url);
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(html);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (listener.address()).port}`;
  otherOrigins.add(origin);
  t.after(() => {
    otherOrigins.delete(origin);
    listener.close().closeAllConnections();
  });
  return { callback: `${origin}/callback`, visits };
}
