// Small functions on lists and functions.
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const distinct = (values) => [...new Set(values)];
const largestFirst = (items, sizeOf) => items.toSorted((one, other) => sizeOf(other) - sizeOf(one));

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The place of the first of the sorted items for which `isPast` holds, or the length.
function firstWhere(items, isPast) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// A function of one value that computes each result once, until it is told to forget it.
function remembered(compute) {
  const results = new Map();
  const recall = (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
  recall.forget = (key) => results.delete(key);
  return recall;
}
