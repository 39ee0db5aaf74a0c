/* exported addControls, addChoice, addCheckbox, addButton */

function addControls(parent) {
  return parent.append('div').classed('controls', true);
}

/// `onChange` gets the place of the chosen one among `names`.
function addChoice(controls, title, names, chosen, onChange) {
  const select = controls.append('label').text(title).append('select').attr('name', title)
    .on('change', function () {
      onChange(this.selectedIndex);
    });
  select.selectAll('option').data(names).join('option').text(name => name);
  select.property('selectedIndex', chosen);
}

function addCheckbox(controls, title, isChecked, onChange) {
  const item = controls.append('label');
  item.append('input').attr('type', 'checkbox').attr('name', title).property('checked', isChecked)
    .on('change', function () {
      onChange(this.checked);
    });
  item.append('span').text(title);
}

function addButton(controls, title, onClick) {
  return controls.append('button').text(title).on('click', onClick);
}
