import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../helpers/plumbfit/frontend/static/outbox.js";

globalThis.matchMedia = () => ({ matches: false });

/** Returns an Outbox on a mock clock, with records of its messages and of its stall state. */
function createOutbox(context, { direct = true } = {}) {
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  context.mock.method(performance, "now", () => Date.now());
  const sent = [];
  const stalls = [];
  const outbox = new Outbox(
    (message) => sent.push(message),
    (isStalled) => stalls.push(isStalled),
    direct,
  );
  const sendReply = (message, work = 0) => outbox.answered({ id: message.id, picture: 1, work });
  return { outbox, sent, stalls, sendReply, clock: context.mock.timers };
}

test("queued drags of one handle merge into the newest", (context) => {
  const { outbox, sent, sendReply } = createOutbox(context);
  for (const x of [1, 2, 3]) outbox.post({ do: "drag", handle: "a", x });
  assert.equal(sent.length, 1);
  sendReply(sent[0]);
  assert.deepEqual(
    sent.map(({ x }) => x),
    [1, 3],
  );
});

test("queued rotations are summed", (context) => {
  const { outbox, sent, sendReply } = createOutbox(context);
  for (const dx of [1, 2, 4]) outbox.post({ do: "turn", pixels: [dx, -dx] });
  sendReply(sent[0]);
  assert.deepEqual(sent[1].pixels, [6, -6]);
});

test("button presses and drags of different handles are all sent, in order", (context) => {
  const { outbox, sent, sendReply } = createOutbox(context);
  const gestures = [
    { do: "press" },
    { do: "press" },
    { do: "press" },
    { do: "drag", handle: "a" },
    { do: "drag", handle: "b" },
  ];
  for (const gesture of gestures) outbox.post(gesture);
  for (const message of sent) sendReply(message);
  const getLabel = (gesture) => gesture.handle ?? gesture.do;
  assert.deepEqual(sent.map(getLabel), gestures.map(getLabel));
});

test("a reply to another view does not release the queue", (context) => {
  const { outbox, sent, sendReply } = createOutbox(context);
  outbox.post({ do: "press" });
  outbox.post({ do: "press" });
  sendReply({ id: ["another view", sent[0].id[1]] });
  assert.equal(sent.length, 1);
});

test("latency widens the window, and slow drawing narrows it", (context) => {
  const { outbox, sent, sendReply, clock } = createOutbox(context);
  outbox.post({ do: "press" });
  clock.tick(90);
  sendReply(sent[0]);
  assert.equal(outbox.window, 6); // 1 + floor(90 ms / one 60 Hz frame)
  outbox.post({ do: "press" });
  clock.tick(590);
  sendReply(sent[1], 500);
  assert.equal(outbox.window, 1);
});

test("after a lost reply, a probe reports the stall and its reply ends it", (context) => {
  const { outbox, sent, stalls, sendReply, clock } = createOutbox(context);
  outbox.post({ do: "press" });
  clock.tick(1500);
  assert.deepEqual(stalls, [true]);
  assert.equal(sent[1].do, "tick");
  sendReply(sent[1]);
  assert.deepEqual(stalls, [true, false]);
  assert.deepEqual(outbox.unanswered, []);
});

test("through a server, three empty messages follow an unanswered move", (context) => {
  const { outbox, sent, clock } = createOutbox(context, { direct: false });
  outbox.post({ do: "press" });
  for (let step = 0; step < 10; step++) clock.tick(25);
  assert.deepEqual(
    sent.map((message) => message.do),
    ["press", "nothing", "nothing", "nothing"],
  );
});
