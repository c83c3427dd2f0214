// What a banned player sees in place of any page.

import { setSession } from '../api/session.js';
import { button, column } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { confirmed } from '../ui/feedback.js';
import { COST_WHILE_BANNED } from './sign-in/leaving.js';

/** The server refuses even to revoke the token, so it can only be forgotten. */
async function forget() {
  if (!(await confirmed('Sign out', COST_WHILE_BANNED))) return;
  setSession(null);
  location.reload();
}

export const bannedPage = () => column('You are banned', h('div', { class: 'panel' },
  h('p', { role: 'alert' }, 'Whoever runs this server has banned you, so you cannot play here. Only they can lift the ban.'),
  h('p', { class: 'muted' }, 'This device stays signed in, and works again if they do.'),
  h('div', { class: 'row' }, button('Check again', () => location.reload(), { class: 'primary' }), button('Sign out', forget))));
