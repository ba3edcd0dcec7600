// Cues and sections: what can happen, what is on its way, and what has begun.
import {send, word} from './commands.js';
import {byId, counted, flash, html, nameOf, setText, setWords} from './dom.js';

/**
 * @typedef {import('./model.js').Song} Song
 * @typedef {import('./model.js').Panel} Panel
 */

/**
 * @param {import('./model.js').State} state
 * @param {string} kind
 * @param {string} name
 * @returns such as "in 3 beats", or "" if it is not on its way
 */
function wait(state, kind, name) {
  const coming = state.upcoming.find((each) => each.kind === kind && each.name === name);
  return coming ? `in ${counted(Math.max(1, Math.ceil(coming.beats)), 'beat')}` : '';
}

/**
 * @param {Song} song
 * @returns {Panel}
 */
export function cuesPanel(song) {
  const pads = new Map(song.cues.map(({name, trigger}) => {
    const note = html('small');
    const pad = html('button', {id: `cue:${name}`}, nameOf(name), note);
    pad.onclick = () => send(`cue ${word(name)}`);
    return [name, {pad, note, rule: trigger ? `when ${trigger}` : ''}];
  }));
  byId('cues-panel').hidden = pads.size === 0;
  byId('cues').replaceChildren(...[...pads.values()].map(({pad}) => pad));
  return {
    show: (state) => pads.forEach(({pad, note, rule}, name) => {
      const coming = wait(state, 'cue', name);
      pad.classList.toggle('coming', coming !== '');
      setText(note, note.title = coming || rule);
    }),
    hear(event) {
      const cue = pads.get(event.track);
      if (cue && (event.type === 'cue' || event.type === 'note')) {
        flash(cue.pad);
      }
    },
  };
}

/**
 * @param {Song} song
 * @returns {Panel}
 */
export function sectionsPanel(song) {
  const notes = song.sections.map(() => html('small'));
  const chips = song.sections.map(({name}, index) =>
    html('li', {id: `section:${name}`}, nameOf(name), notes[index]));
  byId('sections-panel').hidden = chips.length === 0;
  byId('sections').replaceChildren(...chips);
  return {
    show: (state) => song.sections.forEach(({name, when, bars}, index) => {
      const playing = name === state.section && !state.ended;
      const coming = wait(state, 'section', name);
      const rule = when ? `when ${when}` : bars ? `for ${counted(bars, 'bar')}` : 'otherwise';
      chips[index].className = `chip ${playing ? 'sounding' : coming ? 'coming' : 'ruled-out'}`;
      chips[index].setAttribute('aria-current', String(playing));
      setWords(notes[index], coming && when ? `${coming}: ${when}` : coming || rule);
    }),
  };
}
