// Saving a player's finished games.

import { fetchGamesOf } from '../api/files.js';
import { button } from '../ui/controls.js';
import { saveFile } from '../ui/dom.js';
import { toast } from '../ui/feedback.js';

/** @param {{id: string}} player @param {import('../api/http.js').Params} [filters] */
export const downloadGamesButton = ({ id }, filters = {}) => button('Download games', async () => {
  toast('Gathering the games…');
  const file = await fetchGamesOf(id, filters);
  if (file.size > 0) saveFile(`fogwood-${id}.jsonl`, file);
  toast(file.size > 0 ? 'The finished games are in one file, a line each.' : 'There is no finished game to download.');
});
