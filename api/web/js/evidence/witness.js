// Holds the server to what it promised of one game: during play, and in full once it is over.

import { fetchExport } from '../api/files.js';
import { isOver } from '../api/games.js';
import { get } from '../api/http.js';
import { artistOf } from '../titles.js';
import { button } from '../ui/controls.js';
import { fill, h, saveFile } from '../ui/dom.js';
import { explain } from '../ui/feedback.js';
import { Flaw, checkExport, checkHistory } from './check.js';
import { claims } from './claims.js';
import { keepCommitment, keepReceipt, keptOf, markChecked, markDisputed } from './kept.js';

/** @import { Kept } from './kept.js' */
/** @import { Game, GameEvent, Pass } from '../types.js' */

const FORMATS = ['fogwood-game/1', 'fogwood-game/2'];

/** The file is a receipt that `fogwood verify` reads, with all else that was kept beside it. @param {Kept} kept @param {Flaw} [flaw] */
export function saveReceiptButton({ id, commitment, entropy, receipts }, flaw) {
  const text = JSON.stringify({ ...(flaw?.receipt ?? receipts.at(-1)), finding: flaw?.message, kept: { commitment, entropy, receipts } });
  return (receipts.length > 0 || Boolean(commitment))
    && button('Save the receipt', () => saveFile(`${id}-receipt.json`, new Blob([text], { type: 'application/json' })));
}

/** Make it before the game is read, so that a log which has shrunk is noticed. @param {Pass} pass */
export async function createWitness(pass) {
  const id = pass.id.toLowerCase();
  const [alarm, report] = [h('div', { class: 'dispute', role: 'alert', hidden: true }), h('div', { class: 'proof' })];
  const earlier = await keptOf(id);
  let [begun, ended] = [false, false];

  /** @param {Flaw} flaw @param {Kept} kept @param {Blob} [file] */
  function raise(flaw, kept, file) {
    const finding = `This game’s record failed a check: ${flaw.message}.`;
    alarm.hidden = false;
    fill(alarm, h('p', {}, h('b', {}, finding), ' Save the evidence, which anyone can check with ', h('code', {}, 'fogwood verify'), '.'),
      h('div', { class: 'row' }, saveReceiptButton(kept, flaw), file && button('Save the export', () => saveFile(`${id}.json`, file))));
    fill(report, h('p', { class: 'verdict unsound' }, `✗ ${finding}`));
    markDisputed(id);
  }

  /** @param {string} why @param {Kept} kept @param {Blob} file */
  const decline = (why, kept, file) => fill(report,
    h('p', {}, h('b', {}, 'This game is not checked. '), why, ' Check it with ', h('code', {}, 'fogwood verify'), '.'),
    h('div', { class: 'row' }, saveReceiptButton(kept), button('Save the export', () => saveFile(`${id}.json`, file))));

  /** @param {Game} game @param {GameEvent[]} log */
  async function check(game, log) {
    fill(report, h('p', { class: 'muted' }, 'Checking the record…'));
    const [file, { keys }] = await Promise.all([fetchExport(pass), get('/v1/keys')]);
    const kept = await keptOf(id);
    if (!crypto.subtle) return decline('A browser lends its cryptography only to pages that come over HTTPS.', kept, file);
    const { imported } = game;
    const expected = imported ? { id: imported.id, log, keys: [imported.signer] } : { id, log, keys: keys.map(({ key }) => key) };
    try {
      const record = JSON.parse(await file.text());
      if (!FORMATS.includes(record.format) || game.rules_version !== 1) return decline('Its record is newer than this page.', kept, file);
      const { checked, meaning } = claims(game, record.events, kept, await checkExport(record, expected, kept, artistOf(game.title).dice));
      if (kept.receipts.length > 0) await markChecked(kept);
      return alarm.hidden && fill(report, h('p', {}, h('b', { class: 'verdict sound' }, `✓ ${checked}`), ' ', meaning),
        h('small', {}, 'This page comes from the same server. To rely on neither, use ', h('code', {}, 'fogwood verify'), '.'));
    } catch (error) {
      return raise(error instanceof Flaw ? error : new Flaw('the export is malformed'), kept, file);
    }
  }

  /** @param {Game} game @param {GameEvent[]} log @returns {Promise<unknown>} */
  const tryCheck = (game, log) => check(game, log).catch((error) => fill(report,
    h('p', { class: 'fault' }, `This game is not checked. ${explain(error)}`), h('div', { class: 'row' }, button('Check again', () => tryCheck(game, log)))));

  return {
    /** Hidden unless a check fails. */
    alarm,
    /** Empty until the game is over. */
    report,

    /** Takes the game as it stands, and again as it goes on. @param {Game} game @param {GameEvent[]} log */
    async see(game, log) {
      const first = !begun;
      begun = true;
      if (first && !isOver(game)) {
        keepCommitment(game);
        // The stream brings a receipt with the next event, so a failure here costs little.
        get('/v1/games/{id}/receipt', pass).then((receipt) => keepReceipt(receipt, game.you !== null), () => {});
      }
      const kept = first ? earlier : await keptOf(id);
      try {
        if (alarm.hidden) checkHistory(kept, game.commitment, log, first);
      } catch (error) {
        if (!(error instanceof Flaw)) throw error;
        raise(error, kept);
      }
      if (!isOver(game) || ended) return;
      ended = true;
      await tryCheck(game, log);
    },
  };
}
