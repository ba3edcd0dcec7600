// A row for each track, with its clips, mute, solo and volume; and the list's filter and groups.
import {latestSender, send, toggleButton, word} from './commands.js';
import {byId, counted, decimal, html, inputById, nameOf, setText, setWords, trackColour}
  from './dom.js';
import {fader} from './fader.js';
import {solos} from './model.js';
import {clipStatus, reason, trackStatus} from './track_status.js';

/**
 * @typedef {import('./model.js').State} State
 * @typedef {import('./model.js').Track} Track
 * @typedef {ReturnType<typeof trackRow>} Row
 */

/** @type {Set<string>} the buses whose groups are folded, which outlasts a reload */
const folded = new Set();

/**
 * @param {string} target of the command
 * @param {string} label
 * @param {'volume' | 'trim bus'} verb
 */
function volumeFader(target, label, verb = 'volume') {
  const sendLatest = latestSender();
  const {rail, field, show, disable} = fader(`${verb}:${target}`, label, [0, 100],
    (percent) => sendLatest(`${verb} ${word(target)} ${decimal(percent / 100)}`), 1);
  return {
    element: html('div', {class: 'fader'}, rail, field),
    disable,
    show: (/** @type {number} */ volume) => show(Math.round(1000 * volume) / 10),
  };
}

/**
 * A `volume` command ends a track's link to a param, so such a fader is locked until that is asked.
 * @param {string} name
 */
function trackVolume(name) {
  const volume = volumeFader(name, `Volume of ${name}`);
  const note = html('small', {id: `link:${name}`});
  const unlink = html('button', {id: `unlink:${name}`, class: 'text',
    'aria-label': `Unlink the volume of ${name}`}, 'Unlink');
  const link = html('p', {class: 'link'}, note, unlink);
  /** @param {import('./model.js').TrackState} now */
  const show = ({volume: level, volume_param: param, volume_commanded: commanded}) => {
    const follows = param !== null && !commanded;
    volume.show(level);
    volume.disable(follows);
    link.hidden = param === null;
    unlink.hidden = !follows;
    unlink.onclick = () => send(`volume ${word(name)} ${level.toFixed(3)}`);
    setText(note, note.title = `${follows ? 'follows' : 'no longer follows'} ${param}`);
  };
  return {element: html('div', {class: 'volume'}, volume.element, link), show};
}

/** @param {string} name */
function muteAndSolo(name) {
  const [mute, solo] = ['Mute', 'Solo'].map((label) => html('button',
    {id: `${label.toLowerCase()}:${name}`, class: 'small', 'aria-label': `${label} ${name}`},
    label));
  /** @type {string[]} that stay in the solo */
  let others = [];
  const showMute = toggleButton(mute, (on) => `${on ? 'mute' : 'unmute'} ${word(name)}`);
  const showSolo = toggleButton(solo, (on) => {
    const names = on ? [...others, name] : others;
    return names.length > 0 ? `solo ${names.map(word).join(' ')}` : 'unsolo';
  });
  /** @param {State} state */
  const show = (state) => {
    others = solos(state).filter((other) => other !== name);
    showMute(state.tracks[name].muted);
    showSolo(solos(state).includes(name));
  };
  return {element: html('div', {class: 'switches'}, mute, solo), show};
}

/** @param {Track} track */
function clipChips(track) {
  const clips = track.clips.length > 1 ? track.clips : [];
  const notes = clips.map(() => html('small'));
  const chips = clips.map(({name, when}, i) => html('li', {id: `clip:${track.name}:${name}`},
    nameOf(name), html('div', {class: 'note', 'data-longest': `needs ${when || ''}`}, notes[i])));
  /** @param {State} state */
  const show = (state) => clips.forEach((clip, i) => {
    const {look, words, detail} = clipStatus(clip, track, state);
    chips[i].className = `chip ${look}`;
    notes[i].title = detail;
    setWords(notes[i], words);
  });
  return {element: html('ul', {class: 'chips'}, ...chips), show};
}

/**
 * @param {Track} track
 * @param {number} index
 */
function trackRow(track, index) {
  const {name} = track;
  const sound = track.drums ? 'drums' : track.instrument || '';
  const lamp = html('i', {class: 'lamp'});
  const status = html('strong', {id: `status:${name}`});
  const why = html('span', {id: `why:${name}`});
  const [switches, volume, chips] = [muteAndSolo(name), trackVolume(name), clipChips(track)];
  const element = html('li', {id: `track:${name}`, class: 'track'},
    html('div', {class: 'label'}, lamp, html('h3', {}, nameOf(name)), html('small', {}, sound)),
    html('p', {class: 'status'}, status, ' ', why),
    switches.element, volume.element, chips.element);
  element.style.setProperty('--colour', `var(${trackColour(index)})`);

  /** @param {State} state */
  const show = (state) => {
    const {look, words} = trackStatus(track, state);
    element.dataset.look = look;
    setText(status, words);
    setWords(why, state.ended ? '' : reason(track, state));
    switches.show(state);
    volume.show(state.tracks[name]);
    chips.show(state);
  };
  return {
    element, lamp, show,
    bus: track.bus,
    text: searchable([name, sound, track.bus, ...track.clips.map((clip) => clip.name)].join(' ')),
    isHeard: () => element.dataset.look === 'sounding' || element.dataset.look === 'fading',
  };
}

/**
 * Without case or accents.
 * @param {string} text
 */
function searchable(text) {
  return text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '').toLowerCase();
}

/**
 * @param {string} bus
 * @param {Row[]} rows
 */
function busGroup(bus, rows) {
  const count = html('small');
  const trim = volumeFader(bus, `Trim of the bus ${bus}`, 'trim bus');
  const element = html('details', {id: `bus:${bus}`, class: 'bus'},
    html('summary', {}, nameOf(bus), count),
    html('div', {class: 'trim'}, html('small', {}, 'Trim'), trim.element),
    html('ul', {}, ...rows.map((row) => row.element)));
  element.open = !folded.has(bus);
  element.ontoggle = () => element.open ? folded.delete(bus) : folded.add(bus);
  /** @param {State['trims']} trims */
  const show = (trims) => {
    const {level} = trims.find(({name, of}) => of === 'bus' && name === bus) || {level: 1};
    trim.show(level);
    element.hidden = rows.length > 0 && rows.every((row) => row.element.hidden);
    setText(count, rows.length === 0 ? 'only cues'
      : `${rows.filter((row) => row.isHeard()).length} of ${rows.length} sounding`);
  };
  return {element, show};
}

/**
 * @param {Row[]} rows
 * @param {string[]} allBuses those of cues too
 * @returns {(state: State) => void} a function that applies the filter again, and shows the trims
 */
function trackList(rows, allBuses) {
  /** @type {ReturnType<typeof busGroup>[]} */
  let groups = [];
  /** @type {State['trims']} */
  let trims = [];
  const filter = () => {
    const words = searchable(inputById('filter').value).split(/\s+/);
    for (const {element, text, isHeard} of rows) {
      // One that is being worked on does not vanish from under the pointer.
      const wanted = !inputById('only-sounding').checked || isHeard() ||
        element.contains(document.activeElement);
      element.hidden = !wanted || !words.every((each) => text.includes(each));
    }
    groups.forEach((group) => group.show(trims));
    const shown = rows.filter((row) => !row.element.hidden).length;
    setText(byId('tracks-title'),
      `${shown < rows.length ? `${shown} of ` : ''}${counted(rows.length, 'track')}`);
  };
  const group = () => {
    const buses = inputById('by-bus').checked ? allBuses : [];
    groups = buses.map((bus) => busGroup(bus, rows.filter((row) => row.bus === bus)));
    byId('tracks').replaceChildren(...(groups.length > 0 ? groups.map(({element}) => element)
      : [html('ul', {}, ...rows.map(({element}) => element))]));
    filter();
  };
  byId('filter').oninput = byId('only-sounding').onchange = filter;
  byId('by-bus').onchange = group;
  group();
  return (state) => {
    trims = state.trims;
    filter();
  };
}

/**
 * @param {import('./model.js').Song} song
 * @returns {import('./model.js').Panel}
 */
export function tracksPanel(song) {
  const rows = new Map(song.tracks.map((track, index) => [track.name, trackRow(track, index)]));
  const buses = new Set([...song.tracks, ...song.cues].map(({bus}) => bus));
  const showList = trackList([...rows.values()], [...buses]);
  const master = volumeFader('all', 'Volume of all tracks');
  const calm = matchMedia('(prefers-reduced-motion: reduce)');
  byId('master').replaceChildren(html('small', {}, 'All'), master.element);
  byId('master').hidden = [...song.tracks, ...song.cues].some(({name}) => name === 'all');
  return {
    show(state) {
      master.show(state.volume);
      rows.forEach((row, name) => name in state.tracks && row.show(state));
      showList(state);
    },
    hear(event) {
      const row = rows.get(event.track);
      const starts = event.type === 'note' || event.type === 'audio';
      if (row && starts && row.isHeard() && !calm.matches) {
        row.lamp.animate({transform: ['scale(1.5)', 'none']}, 200);
      }
    },
  };
}
