// An SMTP server on loopback, which keeps what it is sent.

import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';

/** A message's text, out of its transfer encoding. @param {string} message */
function textOf(message) {
  const cut = message.indexOf('\n\n');
  const [head, body] = [message.slice(0, cut), message.slice(cut + 2)];
  if (/^content-transfer-encoding: base64/im.test(head)) return Buffer.from(body, 'base64').toString();
  if (!/^content-transfer-encoding: quoted-printable/im.test(head)) return body;
  return decodeURIComponent(body.replaceAll('=\n', '').replaceAll('%', '%25').replaceAll('=', '%'));
}

export async function startMailbox() {
  /** @type {{to: string, text: string}[]} */
  const unread = [];
  const arrivals = new EventEmitter();
  const listener = createServer((socket) => {
    let to = '';
    /** The lines of the message that is being sent. @type {string[] | null} */
    let lines = null;
    socket.unref().write('220 ready\r\n');
    createInterface({ input: socket, crlfDelay: Infinity }).on('error', () => socket.destroy()).on('line', (line) => {
      if (lines && line !== '.') return void lines.push(line.replace(/^\./, ''));
      if (lines) {
        unread.push({ to, text: textOf(lines.join('\n')) });
        arrivals.emit('mail');
      }
      to = /^RCPT TO:<(.*)>/.exec(line)?.[1] ?? to;
      lines = line === 'DATA' ? [] : null;
      if (line === 'QUIT') socket.end('221 bye\r\n');
      else socket.write(lines ? '354 go on\r\n' : '250 ok\r\n');
    });
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (listener.address());
  return {
    flags: ['--smtp-url', `smtp://127.0.0.1:${port}`, '--mail-from', 'games@example.org'],
    /** Waits for an unread mail with a link that holds `part`, and gives the link. @param {string} address @param {string} part */
    async link(address, part) {
      for (const signal = AbortSignal.timeout(60_000); ; await once(arrivals, 'mail', { signal })) {
        const at = unread.findIndex(({ to, text }) => to === address && text.includes(part));
        const link = at >= 0 && unread.splice(at, 1)[0]?.text.split(/\s/).find((word) => word.includes(part));
        if (link) return link;
      }
    },
  };
}
