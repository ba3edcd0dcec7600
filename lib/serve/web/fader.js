// A fader, and a field in which its value is shown and may be typed.
import {decimal, html, rounded, toast} from './dom.js';

const SWIPE_PIXELS = 8; // that a finger moves sideways before it moves a fader
const DETENT_PIXELS = 6;
const THUMB_PIXELS = 10;
const SETTLE_MS = 400; // after a move, for which the engine's older values are not shown

/**
 * @param {string} id
 * @param {string} label
 * @param {number[]} range
 * @param {(value: number) => void} onChange
 */
export function numberField(id, label, [min, max], onChange) {
  const input = html('input', {id, class: 'number', 'aria-label': label, autocomplete: 'off',
    inputmode: min < 0 ? 'text' : 'decimal', enterkeyhint: 'done'}); // a keypad has no minus
  let [shown, edited] = ['', false];
  const revert = () => {
    edited = false;
    input.value = shown;
  };
  input.onfocus = () => input.select();
  input.oninput = () => { edited = true; };
  input.onblur = revert;
  input.onkeydown = (event) => event.key === 'Escape' ? revert() : undefined;
  input.onchange = () => {
    const value = Number(input.value.trim().replace(',', '.') || NaN);
    if (Number.isFinite(value) && value >= min && value <= max) {
      edited = false;
      onChange(value);
    } else {
      const limits = Number.isFinite(min) ? ` from ${decimal(min)} to ${decimal(max)}` : '';
      toast(`${label} is a number${limits}, not '${input.value}'`);
      revert();
    }
  };
  /** @param {number} value */
  const show = (value) => {
    shown = rounded(value);
    if (!edited && input.value !== shown) {
      input.value = shown;
    }
  };
  return {input, show};
}

/**
 * A song does not say which values of a range matter, so a fader moves in small round steps, and
 * lingers at the roundest. For 0..4 those are tenths and whole numbers.
 * @param {number} span
 */
function stepsFor(span) {
  const power = 10 ** Math.floor(Math.log10(span / 40));
  return {
    step: span / power >= 200 ? 5 * power : power,
    detent: 10 ** Math.floor(Math.log10(span / 1.5)),
  };
}

/**
 * A mouse moves the fader to where it points. A finger may be starting to scroll, which the
 * browser's own slider does not wait to find out, so it moves the fader only by sliding sideways.
 * @param {HTMLElement} rail
 * @param {HTMLInputElement} input
 * @param {(value: number, perPixel: number, fine: boolean) => void} moveTo
 */
function followPointer(rail, input, moveTo) {
  rail.onpointerdown = (down) => {
    if (input.disabled || down.button !== 0) {
      return;
    }
    const {left, width} = input.getBoundingClientRect();
    const perPixel = (Number(input.max) - Number(input.min)) / (width - THUMB_PIXELS);
    let sliding = down.pointerType === 'mouse';
    const start = sliding ? Number(input.min) + (down.clientX - left - THUMB_PIXELS / 2) * perPixel
      : input.valueAsNumber;
    /** @param {PointerEvent} event */
    const follow = (event) => {
      const [across, along] = [event.clientX - down.clientX, event.clientY - down.clientY];
      sliding = sliding || Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(along));
      if (sliding) {
        moveTo(start + across * perPixel, perPixel, event.shiftKey);
      }
    };
    rail.setPointerCapture(down.pointerId);
    rail.onpointermove = follow;
    rail.onpointerup = rail.onpointercancel = () => { rail.onpointermove = null; };
    if (sliding) {
      down.preventDefault();
      input.focus({preventScroll: true});
      follow(down);
    }
  };
  rail.onmousedown = (event) => event.preventDefault(); // which would take the focus away again
}

/**
 * @param {HTMLInputElement} input
 * @param {{step: number, detent: number}} steps
 * @param {(value: number) => void} set
 */
function followKeys(input, {step, detent}, set) {
  const moves = new Map([['ArrowRight', step], ['ArrowUp', step], ['PageUp', detent],
    ['ArrowLeft', -step], ['ArrowDown', -step], ['PageDown', -detent]]);
  input.onkeydown = (event) => {
    const move = (moves.get(event.key) || 0) / (event.shiftKey ? 10 : 1);
    if (move !== 0) {
      event.preventDefault();
      set((Math.floor(input.valueAsNumber / move + 1e-6) + 1) * move);
    }
  };
  input.oninput = () => set(input.valueAsNumber); // Home, End and screen readers
}

/**
 * @param {string} id
 * @param {string} label
 * @param {number[]} range
 * @param {(value: number) => void} onMove
 * @param {number} [fixedStep] in place of the one that suits the range
 */
export function fader(id, label, range, onMove, fixedStep) {
  const [min, max] = range;
  const steps = fixedStep ? {step: fixedStep, detent: 10 * fixedStep} : stepsFor(max - min || 1);
  const input = html('input', {id, type: 'range', min, max, step: 'any', 'aria-label': label});
  const rail = html('div', {class: 'rail'}, input);
  let [actual, painted, timer] = [min, min, 0];
  /** @param {number} value */
  const paint = (value) => {
    input.valueAsNumber = painted = value;
    input.style.setProperty('--fill', `${100 * ((value - min) / (max - min) || 0)}%`);
    field.show(value);
  };
  /** @param {number} value */
  const set = (value) => {
    const before = painted;
    paint(Math.max(min, Math.min(max, Number(decimal(value)))));
    clearTimeout(timer);
    timer = setTimeout(() => {
      timer = 0;
      paint(actual);
    }, SETTLE_MS);
    if (painted !== before) {
      onMove(painted);
    }
  };
  const field = numberField(`typed:${id}`, label, range, set);
  followKeys(input, steps, set);
  followPointer(rail, input, (value, perPixel, fine) => {
    const nearest = (/** @type {number} */ unit) => unit * Math.round(value / unit);
    const reach = Math.min(DETENT_PIXELS * perPixel, 0.15 * steps.detent);
    const stop = [min, max, nearest(steps.detent)].find((each) => Math.abs(each - value) < reach);
    set(fine ? nearest(steps.step / 10) : stop === undefined ? nearest(steps.step) : stop);
  });
  /** @param {number} value */
  const show = (value) => {
    actual = value;
    if (timer === 0) {
      paint(value);
    }
  };
  /** @param {boolean} disabled */
  const disable = (disabled) => { input.disabled = field.input.disabled = disabled; };
  return {rail, field: field.input, show, disable};
}
