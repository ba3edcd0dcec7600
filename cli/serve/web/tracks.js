// A row for each track: its clips and why they sound or not, mute, solo and volume.
import {latestSender, send, word} from './api.js';
import {byId, html, rounded, setPressed, setText, slider, toggle, trackColour} from './dom.js';

/**
 * @typedef {import('./api.js').State} State
 * @typedef {import('./api.js').Track} Track
 * @typedef {import('./api.js').TrackState} TrackState
 * @typedef {import('./api.js').Conditional} Conditional
 */

/**
 * What the names in a condition read now, such as "intensity is 2, mode is explore".
 * @param {string} condition
 * @param {State} state
 */
function readings(condition, state) {
  const {section, bar, streak, level, score} = state;
  const values = new Map(Object.entries({section, bar, streak, level, score, ...state.params}));
  return [...new Set(condition.split(/[\s()=!<>]+/))]
    .filter((name) => values.has(name))
    .map((name) => {
      const value = values.get(name);
      return `${name} is ${typeof value === 'number' ? rounded(value) : value}`;
    })
    .join(', ');
}

/**
 * @param {string} condition
 * @param {State} state
 */
function unmet(condition, state) {
  const now = readings(condition, state);
  return now ? `Needs ${condition}, but ${now}` : `Needs ${condition}`;
}

/**
 * @param {Conditional} clip
 * @param {Track} track
 * @param {State} state
 * @returns {string[]} its look, and the words for that
 */
function standing(clip, track, state) {
  const now = state.tracks[track.name];
  const eligible = now.eligible.includes(clip.name);
  if (now.clip !== clip.name) {
    if (!eligible) {
      return ['ruled-out', `needs ${clip.when}`];
    }
    return now.holds ? ['eligible', 'eligible'] : ['ruled-out', 'track is out'];
  }
  if (state.solo === null ? now.muted : state.solo !== track.name) {
    return ['eligible', state.solo === null ? 'muted' : 'not the solo'];
  }
  if (state.paused) {
    return ['eligible', 'paused'];
  }
  return ['sounding', eligible && now.holds ? 'sounding' : 'about to leave'];
}

/**
 * @param {Track} track
 * @param {State} state
 */
function reason(track, state) {
  const now = state.tracks[track.name];
  if (!now.holds) {
    return unmet(track.when || '', state);
  }
  if (now.eligible.length === 0) {
    const values = readings(track.clips.map((clip) => clip.when).join(' '), state);
    return values ? `No clip holds while ${values}` : 'No clip holds';
  }
  const why = now.why || (track.when ? `plays while ${track.when}` : '');
  return why.charAt(0).toUpperCase() + why.slice(1);
}

/**
 * @param {string} target of the `volume` command
 * @param {string} label
 */
function volumeFader(target, label) {
  const sendLatest = latestSender();
  const {input, output, show} = slider(
    {id: `volume:${target}`, min: 0, max: 1, step: 0.01, 'aria-label': label},
    (value) => String(Math.round(100 * value)),
    (value) => sendLatest(`volume ${word(target)} ${value}`));
  return {element: html('div', {class: 'fader'}, input, output), show};
}

/**
 * @param {string} label
 * @param {string} track
 * @param {string} off the command that lets go of it
 */
function latch(label, track, off) {
  const verb = label.toLowerCase();
  const button = html('button',
    {id: `${verb}:${track}`, class: 'small', 'aria-label': `${label} ${track}`}, label);
  button.onclick = () => send(toggle(button) ? `${verb} ${word(track)}` : off);
  return button;
}

/**
 * @param {Track} track
 * @param {number} index
 */
function trackRow(track, index) {
  const {name, clips} = track;
  const lamp = html('i', {class: 'lamp'});
  const notes = clips.map(() => html('small'));
  const chips = clips.map((clip, i) =>
    html('li', {id: `clip:${name}:${clip.name}`}, clip.name, notes[i]));
  const why = html('p', {id: `why:${name}`, class: 'why hint'});
  const mute = latch('Mute', name, `unmute ${word(name)}`);
  const solo = latch('Solo', name, 'solo off');
  const volume = volumeFader(name, `Volume of ${name}`);
  const element = html('li', {class: 'track'},
    html('div', {class: 'label'}, lamp, html('h3', {}, name),
      html('small', {}, track.drums ? 'drums' : track.instrument || '')),
    html('div', {class: clips.length > 1 ? 'choices' : 'choices single'},
      html('ul', {class: 'chips'}, ...chips), why),
    html('div', {class: 'switches'}, mute, solo),
    volume.element);
  element.style.setProperty('--colour', `var(${trackColour(index)})`);

  /** @param {State} state */
  const show = (state) => {
    const now = state.tracks[name];
    clips.forEach((clip, i) => {
      const [look, words] = standing(clip, track, state);
      chips[i].className = `chip ${look}`;
      chips[i].title = now.eligible.includes(clip.name) ? '' : unmet(clip.when || '', state);
      setText(notes[i], words);
    });
    element.classList.toggle('out', now.clip === null);
    setText(why, reason(track, state));
    setPressed(mute, now.muted);
    setPressed(solo, state.solo === name);
    volume.show(now.volume);
  };
  return {element, lamp, show};
}

/**
 * @param {import('./api.js').Song} song
 * @returns {import('./api.js').Panel}
 */
export function tracksPanel(song) {
  const rows = new Map(song.tracks.map((track, index) => [track.name, trackRow(track, index)]));
  const master = volumeFader('all', 'Volume of all tracks');
  const calm = matchMedia('(prefers-reduced-motion: reduce)');
  byId('tracks').replaceChildren(...[...rows.values()].map((row) => row.element));
  byId('master').replaceChildren(html('small', {}, 'All'), master.element);
  byId('master').hidden = rows.has('all'); // that name would reach the track
  return {
    show(state) {
      master.show(state.volume);
      rows.forEach((row, name) => name in state.tracks && row.show(state));
    },
    hear(event) {
      const row = rows.get(event.track);
      if (row && (event.type === 'note' || event.type === 'audio') && !calm.matches) {
        row.lamp.animate({opacity: [1, 0.45]}, 300);
      }
    },
  };
}
