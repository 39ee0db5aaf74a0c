/* exported addControls, refillControls, addChoice, addCheckbox, addButton, keepChoices */

function addControls(parent) {
  return parent.append('div').classed('controls', true);
}

/// `fill(controls)` adds them anew. The one that has the focus stays, with what is being typed into it.
function refillControls(controls, fill) {
  const node = controls.node();
  const focused = node.contains(document.activeElement) && document.activeElement;
  const fresh = d3.create('div');
  fill(fresh);
  const items = [...fresh.node().children];
  const place = items.findIndex(item => focused && item.control.name === focused.name);
  if (place < 0) return node.replaceChildren(...items);
  const kept = focused.parentNode;
  [...node.children].filter(item => item !== kept).forEach(item => item.remove());
  kept.before(...items.slice(0, place));
  kept.after(...items.slice(place + 1));
}

/// Keeps the reader's choices in the browser's history, and makes them again after Back or Reload.
/// The browser's own way would restore the controls and not tell the figures.
function keepChoices() {
  const groups = [...document.querySelectorAll('.controls')];
  const propertyOf = ({type}) => ({checkbox: 'checked', search: 'value'})[type] || 'selectedIndex';
  const page = document.getElementById('page').textContent.length;  // a new report may have its name
  const choices = history.state && history.state.page === page ? history.state.choices : [];
  for (const [group, name, value] of choices) {
    const control = [...groups[group].querySelectorAll('[name]')].find(each => each.name === name);
    if (!control) continue;
    control[propertyOf(control)] = value;
    control.dispatchEvent(new Event(control.type === 'search' ? 'input' : 'change'));
  }
  const save = () => history.replaceState({page, choices}, '');
  const note = ({target}) => {
    const group = groups.indexOf(target.closest('.controls'));
    const [lastGroup, lastName] = choices[choices.length - 1] || [];
    if (target.type === 'search' && lastGroup === group && lastName === target.name) choices.pop();
    choices.push([group, target.name, target[propertyOf(target)]]);
    save();
  };
  document.addEventListener('input', event => event.target.type === 'search' && note(event), true);
  document.addEventListener('change', event => event.target.type !== 'search' && note(event), true);
  window.addEventListener('hashchange', save);
}

/// `onChange` gets the place of the chosen one among `names`.
function addChoice(controls, title, names, chosen, onChange) {
  const select = controls.append('label').text(title).append('select').attr('name', title)
    .attr('autocomplete', 'off')
    .on('change', function () {
      onChange(this.selectedIndex);
    });
  select.selectAll('option').data(names).join('option').text(name => name);
  select.property('selectedIndex', chosen);
}

function addCheckbox(controls, title, isChecked, onChange) {
  const item = controls.append('label');
  item.append('input').attr('type', 'checkbox').attr('name', title).property('checked', isChecked)
    .attr('autocomplete', 'off')
    .on('change', function () {
      onChange(this.checked);
    });
  item.append('span').text(title);
}

function addButton(controls, title, onClick) {
  return controls.append('button').text(title).on('click', onClick);
}
