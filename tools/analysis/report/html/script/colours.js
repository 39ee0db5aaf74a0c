/* exported ink, palette, coloursOf, inkOn, workColours */

const ink = {text: '#1b1f24', faint: '#5b6570', line: '#9aa3ad', grid: '#e4e7eb', paper: '#f5f6f8'};

// Okabe and Ito's colours, which survive colour blindness, and then three more.
const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#444444',
  '#7b4fb5', '#8c6d31', '#999999'];

// Kinds of spans, and the activities that are like them.
const workColours = new Map(Object.entries({
  'kernel': '#009e73',
  'kernels': '#009e73',
  'copy or fill': '#0072b2',
  'copies to devices': '#0072b2',
  'copies to the host': '#56b4e9',
  'copies between devices': '#1b3a6b',
  'copies and fills on a device': '#8fd3c1',
  'DMA': '#7b4fb5',
  'DMA transfers': '#7b4fb5',
  'page faults': '#d55e00',
  'migration': '#cc79a7',
  'prefetches and evictions': '#cc79a7',
  'CPU work': '#e69f00',
  "the CPU's accesses": '#e69f00',
  "the CPU's copies": '#f0e442',
  'driver call': '#666666',
  'driver calls': '#666666',
  'waiting': '#d5d9de',
  'waits for the driver': '#d5d9de',
  'other': '#8c6d31',
  'delays': '#8c6d31',
}));

function coloursOf(names) {
  return d3.scaleOrdinal(names, palette);
}

/// The colour for text on this background.
function inkOn(background) {
  return d3.lab(background).l < 60 ? '#ffffff' : ink.text;
}
