/* exported addReadout */

/// Lets the keys and a finger read what a mouse reads by pointing: each mark that has a tooltip.
/// Enter sends the chosen mark the event `choose`.
function addReadout(frame, scroller, name) {
  const line = frame.append('p').classed('readout', true).attr('aria-live', 'polite');
  const marks = () => scroller.selectAll('title').nodes().map(title => title.parentNode);
  const textOf = mark => mark.querySelector(':scope > title').textContent;
  let chosen = null;
  let chosenText = null;

  function choose(mark) {
    if (!mark) return;
    d3.select(chosen).classed('chosen', false);
    d3.select(chosen = mark).classed('chosen', true);
    chosenText = textOf(mark);
    line.text(chosenText.replaceAll('\n', '; '));
    mark.scrollIntoView({block: 'nearest', inline: 'nearest'});
  }

  /// After the figure has been drawn again, the chosen mark is another element.
  const placeIn = all => all.includes(chosen) ? all.indexOf(chosen)
    : all.findIndex(mark => textOf(mark) === chosenText);

  function inNextRow(all, from, way) {
    const middle = mark => {
      const {x, y, width, height} = mark.getBoundingClientRect();
      return {mark, x: x + width / 2, y: y + height / 2};
    };
    const here = middle(from);
    const beyond = all.map(middle).filter(({y}) => way * (y - here.y) > 4);
    const nearest = d3.min(beyond, ({y}) => Math.abs(y - here.y));
    const row = beyond.filter(({y}) => Math.abs(y - here.y) < nearest + 4);
    return row.length > 0 && row.sort((a, b) => Math.abs(a.x - here.x) - Math.abs(b.x - here.x))[0].mark;
  }

  scroller.attr('tabindex', 0).attr('role', 'group').attr('aria-label', `${name}: the arrow keys read it`)
    .on('click', () => choose(marks().reverse().find(mark => mark.contains(d3.event.target))))
    .on('focus', function () {
      const isByKeys = !chosen && this.matches(':focus-visible');
      if (isByKeys && marks().length > 0) line.text('The arrow keys read this figure.');
    })
    .on('keydown', () => {
      const {event} = d3;
      const all = marks();
      const place = placeIn(all);
      const moves = {
        ArrowRight: () => all[place + 1],
        ArrowLeft: () => all[Math.max(place - 1, 0)],
        ArrowDown: () => place < 0 ? all[0] : inNextRow(all, all[place], 1),
        ArrowUp: () => place < 0 ? all[0] : inNextRow(all, all[place], -1),
        Home: () => all[0],
        End: () => all[all.length - 1],
        Enter: () => {
          d3.select(all[place]).dispatch('choose');
          return marks()[placeIn(marks())];
        },
      };
      if (!(event.key in moves) || all.length === 0 || event.altKey || event.metaKey) return;
      event.preventDefault();
      choose(moves[event.key]());
    });
}
