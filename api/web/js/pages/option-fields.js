// A field for each of a title's options, made from the catalogue's description of it.

import { field, select } from '../ui/controls.js';
import { h } from '../ui/dom.js';
import { listed, spoken } from '../ui/words.js';

/** @import { Title } from '../types.js' */

/** A choice that explains whichever is chosen. @param {string} label @param {{id: string, summary: string}[]} terms @param {string} [chosen] */
export function termField(label, terms, chosen) {
  const hint = h('span');
  const control = select(terms.map(({ id }) => [id, spoken(id)]), chosen);
  const explain = () => (hint.textContent = terms[control.selectedIndex]?.summary ?? '');
  control.addEventListener('change', explain);
  explain();
  return { element: field(label, control, hint), read: () => control.value, control };
}

/**
 * @param {Title['options'][number]} option
 * @returns {{element: HTMLElement, read: () => unknown}} `read` is undefined for the default.
 */
export function optionField({ id, summary, values }) {
  const label = spoken(id);
  switch (values.type) {
    case 'boolean': {
      const box = h('input', { type: 'checkbox', checked: values.default });
      return { element: field(label, box, summary), read: () => box.checked };
    }
    case 'integer': {
      const { min, max } = values;
      const input = h('input', { type: 'number', min, max, placeholder: 'Default', 'data-about': `options.${id}` });
      const element = field(label, input, `${summary} From ${min} to ${max}.`);
      return { element, read: () => (input.value ? input.valueAsNumber : undefined) };
    }
    case 'choice':
      return termField(label, values.choices, values.default);
    case 'grid': {
      const rows = values.default;
      const area = h('textarea', { rows: rows.length, spellcheck: 'false', autocapitalize: 'characters', 'data-about': `options.${id} invalid_${id}` }, rows.join('\n'));
      const legend = listed(values.letters.map((it) => `${it.count} ${it.letter} (${it.summary})`));
      const element = h('details', { class: 'wide' },
        h('summary', {}, `Change the ${label.toLowerCase()}`),
        field(label, area, `${summary} It has ${legend}.`));
      return { element, read: () => area.value.trim().split(/\s+/) };
    }
  }
}
