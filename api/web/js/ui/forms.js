// Forms that submit on Enter, once at a time, and show a refusal beside the field that caused it.

import { Problem, randomHex } from '../api/http.js';
import { h } from './dom.js';
import { explain } from './feedback.js';

/** @import { Child, Props } from './dom.js' */

/** For a field whose text a phone must not correct. */
export const VERBATIM = { autocapitalize: 'off', autocorrect: 'off', spellcheck: 'false' };

/** @param {Element} scope */
export function clearFault(scope) {
  for (const note of scope.querySelectorAll('.fault')) note.remove();
  for (const control of scope.querySelectorAll('[aria-invalid]')) {
    control.removeAttribute('aria-invalid');
    control.removeAttribute('aria-describedby');
  }
}

/** Says what is wrong with a `field`'s control, until it is changed. @param {HTMLElement} control @param {unknown} error */
export function showFault(control, error) {
  const holder = control.closest('.field');
  if (!holder) throw error;
  clearFault(holder);
  const id = `fault-${randomHex()}`;
  const label = holder.querySelector('label > span')?.textContent ?? undefined;
  holder.querySelector('label')?.after(h('p', { class: 'fault', role: 'alert', id }, explain(error, label)));
  control.setAttribute('aria-invalid', 'true');
  control.setAttribute('aria-describedby', id);
  control.addEventListener('input', () => clearFault(holder), { once: true });
  control.closest('details')?.setAttribute('open', '');
  control.focus();
}

/** @param {HTMLFormElement} element @param {unknown} error */
function culprit(element, error) {
  if (!(error instanceof Problem)) return undefined;
  const suspects = [...element.querySelectorAll('[data-about]:enabled')].filter((control) => !control.closest('[hidden]')
    && control.getAttribute('data-about')?.split(' ').some((it) => it === error.subject || it === error.code));
  const inputs = suspects.filter((control) => control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement);
  return inputs.find(({ value }) => value && error.message.includes(value.trim().toLowerCase())) ?? inputs[0];
}

/**
 * A control's `data-about` lists the API's fields and error codes that it answers for.
 * @param {Props} props @param {() => unknown} submit @param {Child[]} children
 */
export function form(props, submit, ...children) {
  const element = h('form', props, ...children);
  element.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = 'true';
    clearFault(element);
    try {
      await submit();
    } catch (error) {
      const control = culprit(element, error);
      if (control) showFault(control, error);
      else (element.querySelector('.submit') ?? element).append(h('p', { class: 'fault', role: 'alert' }, explain(error)));
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}
