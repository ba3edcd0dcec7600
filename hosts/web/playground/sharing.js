// Taking the song away: as a link, or as files.
import {byId, html, inputById, toast} from './dom.js';
import {linkTo} from './link.js';
import {WendError, render} from './wend/index.js';

/** @param {string} text of a song, which need not load */
export function titleOf(text) {
  const [, title = ''] = /^title:[ \t]+(.*?)(?:\s+#.*)?$/m.exec(text) || [];
  return title.trim().replace(/^(["'])(.*)\1$/, '$2').slice(0, 80) || 'Untitled';
}

/**
 * @param {string} text
 * @param {'mid' | 'wav' | 'yaml'} format
 */
async function fileOf(text, format) {
  if (format === 'yaml') {
    return new Blob([text], {type: 'application/yaml'});
  }
  const bars = inputById('bars').value === '' ? undefined : Number(inputById('bars').value);
  const {bytes, type, warnings} = await render({text}, {format, bars});
  toast(warnings.map(({message}) => message).join(' '));
  return new Blob([bytes], {type});
}

/**
 * @param {string} text
 * @param {'mid' | 'wav' | 'yaml'} format
 */
async function download(text, format) {
  const button = byId(`download-${format}`);
  if (button.getAttribute('aria-busy') === 'true') {
    return;
  }
  button.setAttribute('aria-busy', 'true');
  try {
    const href = URL.createObjectURL(await fileOf(text, format));
    const name = titleOf(text).replace(/[^\p{L}\p{M}\p{N}]+/gu, '-').replace(/^-|-$/g, '');
    html('a', {href, download: `${name || 'song'}.${format}`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  } catch (error) {
    toast(`No file was made: ${error instanceof WendError ? error.reason : error}`);
  }
  button.removeAttribute('aria-busy');
}

/** @param {string} text */
async function share(text) {
  const field = inputById('song-link');
  field.value = await linkTo(text);
  field.hidden = false;
  field.select();
  await navigator.clipboard.writeText(field.value).then(
    () => toast('The link is copied. It holds the whole song, as it is now.'),
    () => toast('Copy the link from the field. It holds the whole song, as it is now.'));
}

/** @param {() => string} getText */
export function startSharing(getText) {
  for (const format of /** @type {const} */ (['mid', 'wav', 'yaml'])) {
    byId(`download-${format}`).onclick = () => download(getText(), format);
  }
  byId('share').onclick = () => share(getText());
}
