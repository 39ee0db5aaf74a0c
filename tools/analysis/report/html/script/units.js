/* exported format, percent, unitFor, describeMeasure */

const unitSteps = {
  ns: {step: 1000, names: ['ns', 'µs', 'ms', 's']},
  bytes: {step: 1024, names: ['B', 'KiB', 'MiB', 'GiB', 'TiB']},
  bytes_per_s: {step: 1000, names: ['B/s', 'kB/s', 'MB/s', 'GB/s', 'TB/s']},
  hz: {step: 1000, names: ['Hz', 'kHz', 'MHz', 'GHz']},
  binary: {step: 1024, names: ['', 'Ki', 'Mi', 'Gi', 'Ti']},
  count: {step: 1000, names: ['', 'k', 'M', 'G', 'T']},
};

/// The largest multiple of `unit` in which `amount` is at least one.
function unitFor(amount, unit) {
  const {step, names} = unitSteps[unit] || unitSteps.count;
  if (!names[0] && unit !== 'binary' && Math.abs(amount) < 1e4) return {size: 1, name: ''};
  let power = 0;
  while (power + 1 < names.length && Math.abs(amount) >= (step - 0.5) * step ** power) ++power;
  return {size: step ** power, name: names[power]};
}

/// About three digits: "12.3 µs", "4 KiB", "1.5 M".
function format(amount, unit) {
  const {size, name} = unitFor(amount, unit);
  const scaled = amount / size;
  return `${Math.abs(scaled) >= 100 ? Math.round(scaled) : +scaled.toPrecision(3)} ${name}`.trim();
}

function percent(fraction) {
  if (fraction > 0 && fraction < 0.001) return '<0.1%';
  return `${(100 * fraction).toFixed(fraction > 0 && fraction < 0.1 ? 1 : 0)}%`;
}

/// A statistic's name ends in its unit.
function describeMeasure(name) {
  if (name.endsWith('_ns')) return {title: name.slice(0, -3), unit: 'ns'};
  return {title: name, unit: /[._]bytes$/.test(name) ? 'bytes' : 'count'};
}
