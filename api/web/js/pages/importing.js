// Importing exports, by dropping them on any page or choosing them with a button.

import { importGame } from '../api/files.js';
import { replayLink } from '../api/games.js';
import { Problem } from '../api/http.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, clearToast, dialog, explain, toast } from '../ui/feedback.js';
import { count } from '../ui/words.js';
import { askName } from './naming.js';

const MOST_MIB = 32;
const MOST_GAMES = 100;

/** Fires `change` when there is a new import. */
export const importEvents = new EventTarget();

/** @param {File} file */
async function upload(file) {
  if (file.size > MOST_MIB * 2 ** 20) throw new Error(`An export can be at most ${MOST_MIB} MiB, and this is larger.`);
  // A folder can be dropped too, and fails only when it is read.
  const start = await file.slice(0, 1).arrayBuffer().catch(() => undefined);
  if (!start?.byteLength) throw new Error('It is empty, or is not a file that can be read.');
  return importGame(file);
}

/** A file for each line of what **Download games** saves. Any other file is for the server to judge. @param {File} file */
async function gamesIn(file) {
  if (!/\.jsonl$/i.test(file.name) || file.size > MOST_MIB * 2 ** 20) return [file];
  const lines = (await file.text().catch(() => '')).split('\n').map((text, i) => ({ text: text.trim(), number: i + 1 })).filter(({ text }) => text);
  const split = lines.length > 1 && lines.every(({ text }) => text.startsWith('{'));
  return split ? lines.map(({ text, number }) => new File([text], `${file.name}, line ${number}`)) : [file];
}

/** One game is opened, and several are listed. @param {File[]} chosen */
async function importFiles(chosen) {
  const files = chosen.length > MOST_GAMES ? chosen : (await Promise.all(chosen.map(gamesIn))).flat();
  if (files.length > MOST_GAMES) throw new Error(`That is ${files.length} games. Import at most ${MOST_GAMES} at a time.`);
  if (files.length === 0 || !(await askName('Import a game'))) return;
  const games = [];
  const refusals = [];
  for (const file of files) {
    toast(`Checking ${file.name}…`);
    try {
      games.push(await upload(file));
    } catch (error) {
      refusals.push(h('li', {}, h('bdi', { class: 'strong' }, file.name), h('p', { class: 'said' }, explain(error))));
      if (error instanceof Problem && error.code === 'quota_exceeded') break;
    }
  }
  // One game's replay says that it is imported, and by whose key, just where a toast would lie.
  if (files.length === 1) clearToast();
  else toast(games.length > 0 ? `Imported ${count(games.length, 'game')}.` : 'Nothing was imported.');
  importEvents.dispatchEvent(new Event('change'));
  if (refusals.length > 0) await dialog('Not imported', h('ul', { class: 'lines' }, refusals));
  if (games[0]) location.hash = files.length === 1 ? replayLink(games[0]) : '#/imports';
}

export function importButton() {
  const input = h('input', { type: 'file', accept: '.json,.jsonl,application/json', multiple: true, hidden: true });
  input.addEventListener('change', attempt(() => {
    const files = [...(input.files ?? [])];
    // Choosing the same file again must count as a change.
    input.value = '';
    return importFiles(files);
  }));
  return [button('Import a game', () => input.click()), input];
}

export function watchDrops() {
  const veil = h('div', { class: 'drop', hidden: true }, h('p', {}, 'Drop an exported game to import it'));
  /** @param {DragEvent} event */
  const hasFiles = ({ dataTransfer }) => dataTransfer?.types.includes('Files');
  document.body.append(veil);
  addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    veil.hidden = false;
  });
  addEventListener('dragleave', ({ relatedTarget }) => relatedTarget || (veil.hidden = true));
  addEventListener('drop', (event) => {
    veil.hidden = true;
    if (hasFiles(event)) attempt(() => importFiles([...(event.dataTransfer?.files ?? [])]))(event);
  });
}
