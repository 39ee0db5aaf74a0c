/* global ink, addReadout */
/* exported figure, caption, label, textWidth, elide, tooltip, legend */

// Every style of a figure is an attribute, so that the saved file looks the same on its own.
const fontFamily = 'Helvetica, Arial, sans-serif';
const fontSize = 12;
const ruler = document.createElement('canvas').getContext('2d');

/// `draw(svg, width)` is called for each width of the page. It returns the height that it took, or
/// a box that may be wider. Returns a function that draws again.
function figure(parent, name, draw) {
  const frame = parent.append('figure');
  const scroller = frame.append('div').classed('scroll', true);
  let drawnWidth = 0;
  function redraw() {
    drawnWidth = scroller.node().clientWidth;
    const width = Math.max(drawnWidth, 280);
    scroller.selectAll('*').remove();
    const svg = scroller.append('svg').attr('role', 'img').attr('aria-label', name)
      .attr('font-family', fontFamily).attr('font-size', fontSize).attr('fill', ink.text);
    const taken = draw(svg, width);
    const box = {x: 0, y: 0, width, ...typeof taken === 'number' ? {height: taken} : taken};
    svg.attr('viewBox', [box.x, box.y, box.width, box.height].join(' '))
      .attr('width', box.width).attr('height', box.height)
      .style('min-width', `${Math.min(box.width, Math.max(width, box.width * 0.7))}px`);
  }
  addReadout(frame, scroller, name);
  frame.append('button').classed('save', true).text('Save as SVG')
    .on('click', () => saveSvg(scroller.select('svg').node(), name));
  new ResizeObserver(() => {
    if (scroller.node().clientWidth !== drawnWidth) requestAnimationFrame(redraw);
  }).observe(scroller.node());
  redraw();
  return redraw;
}

function saveSvg(svg, name) {
  const copy = d3.select(svg.cloneNode(true)).attr('style', null);
  copy.selectAll('.on-screen').remove();
  const text = new XMLSerializer().serializeToString(copy.node()).replace(/[\ufffe\uffff]/g, '?');
  const link = document.createElement('a');
  link.download = `${name.toLowerCase().replace(/[^a-z0-9]+/g, '-') || 'figure'}.svg`;
  link.href = URL.createObjectURL(new Blob([text], {type: 'image/svg+xml'}));
  link.click();
}

/// Notes below a box, in as many lines as they need. Returns the box with them.
function caption(svg, box, notes) {
  const lines = notes.flatMap(note => note.split(' ').reduce((done, word) => {
    const longer = `${done[done.length - 1]} ${word}`;
    const fits = done.length > 0 && textWidth(longer) <= box.width;
    return fits ? [...done.slice(0, -1), longer] : [...done, word];
  }, []));
  lines.forEach((line, row) => {
    label(svg, 0, box.height + 10 + 16 * row, elide(line, box.width)).attr('fill', ink.faint);
  });
  return {...box, height: box.height + 16 * lines.length + (lines.length > 0 ? 4 : 0)};
}

/// Text whose middle is at the height `y`.
function label(parent, x, y, text, anchor = 'start') {
  return parent.append('text').attr('x', x).attr('y', y).attr('dy', '0.35em')
    .attr('text-anchor', anchor).text(text);
}

function textWidth(text, weight = 'normal') {
  ruler.font = `${weight} ${fontSize}px ${fontFamily}`;
  return ruler.measureText(text).width;
}

/// Empty if hardly anything fits.
function elide(text, width, weight) {
  if (textWidth(text, weight) <= width) return text;
  const letters = Array.from(text).slice(0, width / 2);
  while (letters.length >= 3 && textWidth(`${letters.join('')}…`, weight) > width) letters.pop();
  return letters.length < 3 ? '' : `${letters.join('')}…`;
}

function tooltip(selection, text) {
  selection.append('title').text(text);
}

/// Entries have a `name`, and a `colour` or a `mark(parent)` that draws around the origin. They
/// fill rows from `left` to `right`. Returns the y below them.
function legend(svg, entries, left, right, top) {
  const rowHeight = 18;
  let x = left;
  let y = top;
  for (const {name, colour, mark} of entries) {
    const text = elide(name, right - left - 26);
    const width = 26 + textWidth(text);
    if (x > left && x + width > right) [x, y] = [left, y + rowHeight];
    const entry = svg.append('g').attr('transform', `translate(${x + 10},${y + rowHeight / 2})`);
    if (mark) {
      mark(entry);
    } else {
      entry.append('rect').attr('x', -2).attr('y', -6).attr('width', 12).attr('height', 12)
        .attr('fill', colour);
    }
    label(entry, 15, 0, text);
    x += width + 12;
  }
  return entries.length > 0 ? y + rowHeight : top;
}
