/* global addButton, palette */
/* exported timeWindow */

/// The part of a run that a figure shows, with buttons that change it and then call `redraw`.
function timeWindow(controls, time, redraw) {
  let [start, end] = [0, time];
  function show(from, to) {
    const length = Math.min(Math.max(to - from, 1), time);
    start = Math.min(Math.max(from, 0), time - length);
    end = start + length;
    redraw();
  }
  const move = (before, after) => () => {
    show(start + before * (end - start), end + after * (end - start));
  };
  addButton(controls, 'Zoom in', move(0.25, -0.25));
  addButton(controls, 'Zoom out', move(-0.5, 0.5));
  addButton(controls, 'Earlier', move(-0.5, -0.5));
  addButton(controls, 'Later', move(0.5, 0.5));
  addButton(controls, 'Whole run', () => show(0, time));

  /// Dragging across the figure zooms to that stretch of the scale `x`.
  function enableDrag(svg, x, top, bottom) {
    const node = svg.style('user-select', 'none').style('touch-action', 'pan-y pinch-zoom').node();
    const band = svg.append('rect').classed('on-screen', true).attr('y', top)
      .attr('height', bottom - top).attr('fill', palette[0]).attr('opacity', 0.15);
    const place = event => event.clientX - node.getBoundingClientRect().left;
    node.addEventListener('pointerdown', down => {
      const stretch = event => d3.extent([place(down), place(event)]);
      const dragging = new AbortController();
      const on = (type, listener) => window.addEventListener(type, listener, {signal: dragging.signal});
      const stop = () => {
        dragging.abort();
        band.attr('width', 0);
      };
      on('pointermove', event => {
        const [from, to] = stretch(event);
        band.attr('x', from).attr('width', to - from);
      });
      on('pointercancel', stop);
      on('pointerup', event => {
        stop();
        const [from, to] = stretch(event);
        if (to - from > 8) show(Math.max(x.invert(from), start), Math.min(x.invert(to), end));
      });
    });
  }
  return {extent: () => [start, end], show, enableDrag};
}
