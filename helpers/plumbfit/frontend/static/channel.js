// The anywidget module of a ChannelView. See channel.py for why its state is in a second model.

/**
 * @typedef {{ get(name: string): any }} Model
 * @typedef {{ model: Model, el: HTMLElement }} RenderContext
 * @typedef {{ getModel(reference: string): Promise<Model> }} Host
 */

/**
 * Returns a widget that renders `view` with the channel's model.
 *
 * `styles` is added to the page once, whereas anywidget's `_css` restyles it for each widget.
 *
 * @param {{ render(context: RenderContext): unknown }} view
 * @param {string} styles
 */
export function createChannelView(view, styles) {
  if (![...document.querySelectorAll("style.pf-styles")].some((el) => el.textContent === styles)) {
    const properties = { className: "pf-styles", textContent: styles };
    document.head.append(Object.assign(document.createElement("style"), properties));
  }
  return {
    /** @param {RenderContext & { host: Host }} context */
    render: async ({ model, el, host }) =>
      view.render({ model: await host.getModel(model.get("channel")), el }),
  };
}
