/** On a dark page, no fill is brighter than this, of 255, so that light text can be read on it. */
const BRIGHTEST_FILL = 88;

/** Colours for one theme. A diagram's own, given as #rrggbb, are chosen for a white page. */
export class Palette {
  /** @type {Map<string, string>} */
  #adapted = new Map();

  /** @param {boolean} dark */
  constructor(dark) {
    this.dark = dark;
    this.page = dark ? "#15181d" : "#ffffff";
    this.selection = dark ? "#6cb0ff" : "#0b62d6";
    this.match = dark ? "#ffe14d" : "#d400c8";
  }

  /**
   * For lines, and text on the page.
   * @param {string} colour
   * @returns {string}
   */
  line(colour) {
    return this.#adapt(colour, 255);
  }

  /**
   * For the inside of a node or frame.
   * @param {string} colour
   * @returns {string}
   */
  fill(colour) {
    return this.#adapt(colour, BRIGHTEST_FILL);
  }

  /**
   * For text on a fill.
   * @param {string} colour
   * @returns {string}
   */
  ink(colour) {
    return this.dark ? "#eef1f5" : colour;
  }

  /**
   * On a dark page, the colour with the same hue and the opposite lightness.
   * @param {string} colour
   * @param {number} brightest
   * @returns {string}
   */
  #adapt(colour, brightest) {
    if (!this.dark) return colour;
    let adapted = this.#adapted.get(colour + brightest);
    if (!adapted) {
      const channels = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
      const shift = 255 - Math.max(...channels) - Math.min(...channels);
      const [red, green, blue] = channels.map((channel) => 28 + 0.88 * (channel + shift));
      const dimming = Math.min(1, brightest / (0.3 * red + 0.59 * green + 0.11 * blue));
      adapted = `rgb(${[red, green, blue].map((channel) => Math.round(channel * dimming)).join(" ")})`;
      this.#adapted.set(colour + brightest, adapted);
    }
    return adapted;
  }
}
