// Saving many games in one file.

import { fetchGamesOf } from '../api/files.js';
import { button } from '../ui/controls.js';
import { saveFile } from '../ui/dom.js';
import { toast } from '../ui/feedback.js';

/** @param {string} label @param {string} name Of the file, without its ending. @param {() => Promise<Blob>} gather */
export const gamesButton = (label, name, gather) => button(label, async () => {
  toast('Gathering the games…');
  const file = await gather();
  if (file.size > 0) saveFile(`${name}.jsonl`, file);
  toast(file.size > 0 ? 'The finished games are in one file, a line each.' : 'There is no finished game to download.');
});

/** A player's finished games. @param {{id: string}} player @param {import('../api/http.js').Params} [filters] */
export const downloadGamesButton = ({ id }, filters = {}) => gamesButton('Download games', `fogwood-${id}`, () => fetchGamesOf(id, filters));
