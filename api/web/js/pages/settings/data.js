// Taking a copy of a player's data, and deleting it.

import { deleteAccount } from '../../api/account.js';
import { get } from '../../api/http.js';
import { button, panel } from '../../ui/controls.js';
import { h, saveFile } from '../../ui/dom.js';
import { confirmed, toast } from '../../ui/feedback.js';

const CONSEQUENCES = [
  'You resign every game that you are playing and leave every tournament. The open ones that you host are called off.',
  'Your name, handle, password, mail address, tokens, apps, webhooks and messages are erased.',
  'Your old games stay, and show “Deleted player” in your seat.',
];

async function download() {
  const text = JSON.stringify(await get('/v1/me/data'), null, 2);
  saveFile('fogwood-data.json', new Blob([text], { type: 'application/json' }));
}

async function erase() {
  const warning = [h('ul', { class: 'bullets' }, CONSEQUENCES.map((text) => h('li', {}, text))), h('p', { class: 'strong' }, 'This cannot be undone.')];
  if (!(await confirmed('Delete my account', warning))) return;
  await deleteAccount();
  location.hash = '#/';
  toast('Your account is deleted.');
}

export const dataPanel = () => panel('Your data',
  h('p', { class: 'muted' }, 'Take a copy of all that this server stores about you, or have it erased.'),
  h('div', { class: 'row spread' }, button('Download my data', download), button('Delete my account', erase, { class: 'danger' })));
