/** Colours for one theme. A diagram's own are chosen for a white page. */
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
   * On a dark page, the colour with the same hue and the opposite lightness.
   * @param {string} colour as #rrggbb
   * @returns {string}
   */
  adapt(colour) {
    if (!this.dark) return colour;
    let adapted = this.#adapted.get(colour);
    if (!adapted) {
      const channels = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
      const shift = 255 - Math.max(...channels) - Math.min(...channels);
      adapted = `rgb(${channels.map((channel) => Math.round(28 + 0.88 * (channel + shift))).join(" ")})`;
      this.#adapted.set(colour, adapted);
    }
    return adapted;
  }
}
