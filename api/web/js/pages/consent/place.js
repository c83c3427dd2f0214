// Where an app is. Unlike the name that it gives itself, this cannot be made up.

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {string | null} host As the API has it: a host, a scheme with its colon, or `null` for the device flow. */
export function placeOf(host) {
  if (host === null) return { name: 'A device that showed you a code', isLocal: false };
  if (LOOPBACK.test(host)) return { name: `A program on this device (${host})`, isLocal: true };
  if (host.endsWith(':')) return { name: `An app on this device (${host.slice(0, -1)})`, isLocal: true };
  return { name: host, isLocal: false };
}
