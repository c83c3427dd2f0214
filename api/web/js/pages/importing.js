// Importing exports, by dropping them on any page or choosing them with a button.

import { importGame } from '../api/files.js';
import { replayLink } from '../api/games.js';
import { button } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { attempt, dialog, explain, toast } from '../ui/feedback.js';
import { count } from '../ui/words.js';
import { askName } from './naming.js';

const MOST_MIB = 32;
const MOST_FILES = 20;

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

/** One game is opened, and several are listed. @param {File[]} files */
async function importFiles(files) {
  if (files.length > MOST_FILES) throw new Error(`Import at most ${MOST_FILES} files at a time.`);
  if (files.length === 0 || !(await askName('Import a game'))) return;
  const games = [];
  const refusals = [];
  for (const file of files) {
    toast(`Checking ${file.name}…`);
    try {
      games.push(await upload(file));
    } catch (error) {
      refusals.push(h('li', {}, h('bdi', { class: 'strong' }, file.name), h('p', { class: 'said' }, explain(error))));
    }
  }
  toast(games.length > 0 ? `Imported ${count(games.length, 'game')}.` : 'Nothing was imported.');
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
