// The editor's panel: what is open, its mistakes, and playing it. The mixer is main.js, as ever.
import {completer} from './completion.js';
import {byId, html, setText, toast} from './dom.js';
import {deleteDraft, lastOpen, listDrafts, rememberOpen, saveEdit} from './drafts.js';
import {Editor} from './editor.js';
import {lightSteps} from './lights.js';
import {addressHasSong, songInAddress} from './link.js';
import {startSharing, titleOf} from './sharing.js';
import {transport} from './transport.js';
import {WendError, check, compose, names} from './wend/index.js';

/**
 * @typedef {import('./drafts.js').OpenSong} OpenSong
 * @typedef {import('./editor.js').Problem} Problem
 */

const TYPING_MS = 250; // the pause after which an edit is tried
const SEEDS = 100000;

const menu = /** @type {HTMLSelectElement} */ (byId('open'));

/** @type {Editor} */
let editor;
/** @type {string[]} */
let examples = [];
/** @type {OpenSong} */
let song = {id: null, text: ''};
let timer = 0;

/** @param {string} name */
const getJson = async (name) => (await fetch(new URL(name, import.meta.url))).json();

/** @param {unknown} error */
const report = (error) => toast(error instanceof Error ? error.message : String(error));

/** @param {Problem[]} problems */
function showProblems(problems) {
  editor.mark(problems);
  byId('problems').replaceChildren(...problems.map((problem) => {
    const place = problem.line > 0 ? `Line ${problem.line}, column ${problem.column}: ` : '';
    const button = html('button', {type: 'button'}, place + problem.message);
    button.onclick = () => editor.select(problem);
    return html('li', {class: problem.severity}, button);
  }));
}

/** Resolves to whether the text loads. If not, the last version that did plays on. */
async function tryText() {
  clearTimeout(timer);
  const version = editor.version();
  /** @type {Problem[]} */
  let problems;
  try {
    await transport.edit(version);
    problems = (await check({text: version.text})).map((each) => ({...each, severity: 'warning'}));
  } catch (error) {
    const {reason = String(error), line = 0, column = 0} = error instanceof WendError ? error : {};
    problems = [{message: reason, line, column, severity: 'error'}];
  }
  if (editor.text === version.text) {
    showProblems(problems);
  }
  return problems.every(({severity}) => severity !== 'error');
}

/**
 * @param {string} label
 * @param {HTMLOptionElement[]} options
 */
const group = (label, options) => options.length > 0 ? [html('optgroup', {label}, ...options)] : [];

function showMenu() {
  const when = new Intl.DateTimeFormat(undefined, {dateStyle: 'medium', timeStyle: 'short'});
  const drafts = listDrafts().map(({id, text, time}) =>
    new Option(`${titleOf(text)} (${when.format(time || 0)})`, `draft:${id}`));
  menu.replaceChildren(html('option', {value: '', hidden: ''}, 'Open…'),
    ...group('Your songs', drafts),
    ...group('Examples', examples.map((text, index) => new Option(titleOf(text), `${index}`))));
  menu.value = '';
  byId('delete').hidden = song.id === null;
}

/** @param {() => void} store */
function keep(store) {
  try {
    store();
    byId('unsaved').hidden = true;
  } catch (error) {
    byId('unsaved').hidden = false;
  }
  byId('song-link').hidden = true;
}

function takeEdit() {
  setText(byId('link-error'), '');
  keep(() => { song = saveEdit(song, editor.text); });
  clearTimeout(timer);
  timer = setTimeout(() => (showMenu(), tryText()), TYPING_MS);
}

/** @param {OpenSong} next */
function open(next) {
  editor.open(next.text);
  song = {id: next.id, text: editor.text};
  keep(() => rememberOpen(song));
  showMenu();
  transport.stop({forget: true});
  return tryText();
}

/** @param {Promise<boolean>} loads */
async function playIf(loads) {
  transport.wake();
  byId('play').setAttribute('aria-busy', 'true');
  if (await loads) {
    await transport.start().catch(report);
  } else {
    toast('The song has a mistake, so it cannot start.');
  }
  byId('play').removeAttribute('aria-busy');
}

function playOrStop() {
  return transport.player ? transport.stop() : playIf(tryText());
}

function openChosen() {
  const draft = listDrafts().find(({id}) => `draft:${id}` === menu.value);
  const text = draft ? draft.text : examples[Number(menu.value)];
  return text === undefined ? showMenu() : playIf(open({id: draft ? draft.id : null, text}));
}

function deleteOpen() {
  if (song.id !== null && confirm(`Delete “${titleOf(song.text)}” from this browser?`)) {
    deleteDraft(song.id);
    open(listDrafts()[0] || {id: null, text: examples[0]});
  }
}

/** @param {{name: string, summary: string}} style */
function tuneButton({name, summary}) {
  const button = html('button', {id: `tune:${name}`, class: 'small', title: summary}, name);
  button.onclick = () => playIf(compose({tune: name, seed: Math.floor(Math.random() * SEEDS)})
    .then((text) => open({id: null, text})));
  return button;
}

/** @param {Error} error */
function showLinkError({message}) {
  setText(byId('link-error'), message);
}

// The song leaves the address, or a reload would bring it back over the user's edits.
async function openLink() {
  setText(byId('link-error'), '');
  const text = addressHasSong() ? await songInAddress().catch(showLinkError) : undefined;
  if (typeof text === 'string') {
    open({id: null, text});
    history.replaceState(null, '', location.pathname + location.search);
  }
  return typeof text === 'string';
}

async function start() {
  const [schema, known, texts] =
    await Promise.all([getJson('song.schema.json'), names(), getJson('examples.json')]);
  examples = texts;
  editor = new Editor(byId('editor'),
    {complete: completer(schema, known), onEdit: takeEdit, onPlay: playOrStop});
  lightSteps(editor);
  startSharing(() => editor.text);
  byId('new-tunes').append(...known.styles.map(tuneButton));
  byId('play').onclick = playOrStop;
  byId('delete').onclick = deleteOpen;
  menu.onchange = openChosen;
  window.addEventListener('storage', showMenu);
  window.addEventListener('hashchange', openLink);
  transport.listeners.push(({type}) =>
    type === 'restart' && setText(byId('play'), transport.player ? 'Stop' : 'Play'));
  if (!await openLink()) {
    open(lastOpen() || {id: null, text: examples[0]});
  }
}

start().catch((error) => setText(byId('editor'), `The playground cannot start: ${error.message}`));
