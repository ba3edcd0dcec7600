// Cues and sections: what can happen, what is on its way, and what has begun.
import {send, word} from './api.js';
import {byId, counted, flash, html, setText} from './dom.js';

/**
 * @typedef {import('./api.js').Song} Song
 * @typedef {import('./api.js').Panel} Panel
 */

/**
 * @param {Song} song
 * @returns {Panel}
 */
export function cuesPanel(song) {
  const pads = new Map(song.cues.map(({name, trigger}) => {
    const pad = html('button', {id: `cue:${name}`}, name);
    pad.title = trigger ? `Also plays when ${trigger}` : '';
    pad.onclick = () => send(`cue ${word(name)}`);
    return [name, pad];
  }));
  byId('cues-panel').hidden = pads.size === 0;
  byId('cues').replaceChildren(...pads.values());
  return {
    hear(event) {
      const pad = pads.get(event.type === 'cue' ? event.name : event.track);
      if (pad && event.type === 'upcoming') {
        pad.classList.toggle('coming', !event.called_off);
      } else if (pad && (event.type === 'cue' || event.type === 'note')) {
        pad.classList.remove('coming');
        flash(pad);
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
  const chips = song.sections.map(({name}, index) => html('li', {}, name, notes[index]));
  byId('sections-panel').hidden = chips.length === 0;
  byId('sections').replaceChildren(...chips);
  let coming = '';
  return {
    show: (state) => song.sections.forEach(({name, when, bars}, index) => {
      const look = name === state.section ? 'sounding' : name === coming ? '' : 'ruled-out';
      const rule = when ? `when ${when}` : bars ? `for ${counted(bars, 'bar')}` : 'otherwise';
      chips[index].className = `chip ${look}`;
      chips[index].setAttribute('aria-current', String(name === state.section));
      setText(notes[index], look ? rule : `next: ${rule}`);
    }),
    hear(event) {
      if (event.type === 'section' || (event.type === 'upcoming' && !event.track)) {
        coming = event.type === 'section' || event.called_off ? '' : event.name;
      }
    },
  };
}
