// Sends gestures to Python: several in flight to hide the network, but never a backlog.

const FRAME = 1000 / 60;
// A stock Jupyter Server holds a reply back for up to this long, until our next message frees it.
const DELAYED_ACK = 40;
const PRODS = 3;
const MOST_IN_FLIGHT = 16;
const PATIENCE = 1500;

const newest = (_, now) => now;
const summed = (before, now) => ({ ...now, pixels: now.pixels.map((each, i) => each + before.pixels[i]) });
const joined = (before, now) => ({ ...now, pixels: [...before.pixels, ...now.pixels.slice(1)] });
const MERGES = { drag: newest, slide: newest, resize: newest, tick: newest, turn: summed, nudge: summed, paint: joined };

export class Outbox {
  me = Math.random().toString(36).slice(2);
  waiting = [];
  inFlight = [];
  delays = []; // recent round trips, less Python's work
  work = 0;
  sent = 0;
  seen = 0;

  // `direct` says that no server stands between us and Python.
  constructor(send, stalled, direct) {
    Object.assign(this, { send, stalled, held: direct ? 0 : DELAYED_ACK });
  }

  // As many moves as Python can draw during one trip. A queue lengthens a trip, so take the shortest.
  get window() {
    const trip = this.delays.length ? Math.min(...this.delays) : 0;
    return Math.min(MOST_IN_FLIGHT, 1 + Math.floor((trip + this.held) / Math.max(FRAME, 1.25 * this.work)));
  }

  get unanswered() {
    return [...this.inFlight, ...this.waiting];
  }

  post(gesture) {
    const last = this.waiting.at(-1), merge = MERGES[gesture.do];
    const merges = merge && last && ["do", "handle", "panel", "slider"].every((key) => last[key] === gesture[key]);
    this.waiting.push(merges ? merge(this.waiting.pop(), gesture) : gesture);
    this.flush();
  }

  flush() {
    while (this.waiting.length && this.inFlight.length < this.window) this.transmit(this.waiting.shift());
  }

  transmit(gesture) {
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const message = { ...gesture, id: [this.me, ++this.sent], at: performance.now(), seen: this.seen, calm };
    this.inFlight.push(message);
    this.alarm ??= setTimeout(() => this.ask(PATIENCE), PATIENCE);
    this.send(message);
    if (this.held) this.prod(PRODS);
  }

  // If no move follows the last, something else has to free the replies as they become ready.
  prod(times) {
    clearTimeout(this.nextProd);
    this.nextProd = setTimeout(() => {
      if (!this.inFlight.length) return;
      this.send({ do: "nothing" });
      if (times > 1) this.prod(times - 1);
    }, 1.25 * FRAME);
  }

  // A dropped connection loses answers, and any later answer stands for those before it.
  ask(waited) {
    this.stalled(true);
    this.alarm = setTimeout(() => this.ask(2 * waited), 2 * waited);
    this.transmit({ do: "tick" });
  }

  answered({ id: [who, number] = [], picture, work, unfinished }) {
    this.seen = picture;
    const index = who === this.me ? this.inFlight.findIndex(({ id }) => id[1] === number) : -1;
    if (index < 0) return;
    const { at, do: did } = this.inFlight.splice(0, index + 1).at(-1);
    this.delays = [...this.delays.slice(-59), performance.now() - at - work];
    // Slow work shrinks the window at once, and quick work reopens it by degrees.
    if (did !== "save") this.work = Math.max(work, 0.8 * this.work);
    this.stalled(false);
    clearTimeout(this.alarm);
    this.alarm = this.inFlight.length ? setTimeout(() => this.ask(PATIENCE), PATIENCE) : null;
    this.flush();
    this.unfinished = unfinished;
    if (unfinished && !this.ticking) this.tick();
  }

  // Python draws a glide one picture for each tick, so it needs no clock or thread of its own.
  tick() {
    this.ticking = requestAnimationFrame(() => {
      this.ticking = null;
      if (!this.unfinished) return;
      if (this.unanswered.every((each) => each.do === "tick")) this.post({ do: "tick" });
      this.tick();
    });
  }

  close() {
    this.unfinished = false;
    clearTimeout(this.alarm);
    clearTimeout(this.nextProd);
  }
}
