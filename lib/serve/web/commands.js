// Sending commands: from controls, and from the command box.
import {sendCommands} from './api.js';
import {byId, inputById, markMistake, setText, toast} from './dom.js';
import {explain} from './model.js';

/** Has a `change` after each command, taken or not, so that controls go back to what is true. */
export const commandsSent = new EventTarget();

/**
 * A name as one word of a command. Names have no double quotes.
 * @param {string} name
 */
export function word(name) {
  return /[\s#]/.test(name) ? `"${name}"` : name;
}

/**
 * Resolves to whether it was taken. If not, the page says why.
 * @param {string} command
 * @param {(error: unknown) => void} onError
 */
export async function send(command, onError = (error) => toast(explain(error))) {
  try {
    (await sendCommands(command)).forEach(toast);
    return true;
  } catch (error) {
    onError(error);
    return false;
  } finally {
    commandsSent.dispatchEvent(new Event('change'));
  }
}

/** For a fader: sends one command at a time, and of those that come meanwhile only the last. */
export function latestSender() {
  /** @type {string[]} */
  const queue = [];
  return async (/** @type {string} */ command) => {
    const idle = queue.length === 0;
    queue[idle ? 0 : 1] = command;
    while (idle && queue.length > 0) {
      await send(queue[0]);
      queue.shift();
    }
  };
}

/**
 * Makes a button switch something on and off. It lights only once the engine has done so, but a
 * quick second click still undoes the first.
 * @param {HTMLElement} button
 * @param {(on: boolean) => string} commandFor
 * @returns {(on: boolean) => void} a function that shows the engine's state
 */
export function toggleButton(button, commandFor) {
  let [actual, wanted, unanswered] = [false, false, 0];
  let queue = Promise.resolve();
  button.onclick = () => {
    const on = wanted = !wanted;
    unanswered++;
    queue = queue.then(async () => {
      const taken = await send(commandFor(on));
      wanted = --unanswered > 0 || taken ? wanted : actual;
    });
  };
  return (on) => {
    actual = on;
    wanted = unanswered > 0 ? wanted : on;
    button.setAttribute('aria-pressed', String(on));
  };
}

export function startCommandBox() {
  const input = inputById('command');
  /** @type {string[]} */
  const earlier = [];
  let recalled = 0;
  const clearError = () => {
    input.removeAttribute('aria-invalid');
    setText(byId('command-error'), '');
  };
  /** @param {string} command */
  const remember = (command) => {
    recalled = earlier.push(command);
    input.value = input.value === command ? '' : input.value;
  };
  input.oninput = clearError;
  input.onkeydown = (event) => {
    const move = Number(event.key === 'ArrowDown') - Number(event.key === 'ArrowUp');
    if (move !== 0 && recalled + move >= 0 && recalled + move <= earlier.length) {
      event.preventDefault();
      recalled += move;
      input.value = earlier[recalled] || '';
      clearError();
    }
  };
  byId('console').onsubmit = async (event) => {
    event.preventDefault();
    clearError();
    const command = input.value;
    const taken = await send(command, (error) => {
      setText(byId('command-error'), explain(error));
      markMistake(input, command, error);
    });
    if (taken) {
      remember(command);
    }
  };
}
