// Short ways to write the lines of a log. The connection is "ann" unless another is named.

/** @type {(classes: object, rest?: object) => object} */
export const config = (classes, rest) => ({ op: "config", classes, ...rest });

/** @type {(rest?: object) => object} */
export const view = (rest) => ({ op: "view", conn: "ann", pos: [0, 0], ...rest });

/** A connection with a view at the origin. */
export const join = (conn = "ann") => [{ op: "connect", conn }, view({ conn })];

/** @type {(obj: string | number, kind: string, pos?: number[], rest?: object) => object} */
export const spawn = (obj, kind, pos, rest) => ({ op: "spawn", obj, class: kind, pos, ...rest });

export const tick = (n = 1) => ({ op: "tick", n });

/** A config with one class, whose cull distance is 100. */
export const PROPS = config({ Prop: { cull_distance: 100 } });
