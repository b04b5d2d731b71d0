/** Maps the ground to the screen. The ground's second axis points up. */
export class Camera {
  x = 0;
  y = 0;
  /** Pixels a unit. */
  zoom = 1;
  width = 1;
  height = 1;

  /** @param {number} x */
  across(x) {
    return (x - this.x) * this.zoom + this.width / 2;
  }

  /** @param {number} y */
  down(y) {
    return (this.y - y) * this.zoom + this.height / 2;
  }

  /**
   * False for NaN, which stands for no position.
   * @param {number} across
   * @param {number} down
   */
  shows(across, down, margin = 8) {
    return (
      across > -margin &&
      down > -margin &&
      across < this.width + margin &&
      down < this.height + margin
    );
  }

  /**
   * Moves the ground by so many pixels.
   * @param {number} across
   * @param {number} down
   */
  pan(across, down) {
    this.x -= across / this.zoom;
    this.y += down / this.zoom;
  }

  /**
   * Keeps what is under a pixel where it is.
   * @param {number} factor
   * @param {number} across
   * @param {number} down
   */
  zoomAt(factor, across, down) {
    this.pan(this.width / 2 - across, this.height / 2 - down);
    this.zoom = Math.max(1e-38, Math.min(this.zoom * factor, 1e12));
    this.pan(across - this.width / 2, down - this.height / 2);
  }

  /** @param {number[][]} points */
  fit(points) {
    if (points.length === 0) return;
    const [[left, right], [bottom, top]] = [0, 1].map((axis) => [
      points.reduce((least, point) => Math.min(least, point[axis]), Infinity),
      points.reduce((most, point) => Math.max(most, point[axis]), -Infinity),
    ]);
    this.x = (left + right) / 2;
    this.y = (bottom + top) / 2;
    const zoom = 0.85 * Math.min(this.width / (right - left), this.height / (top - bottom));
    if (zoom > 0 && Number.isFinite(zoom)) this.zoom = zoom;
  }
}
