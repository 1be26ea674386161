// Small functions on lists and functions.
export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const distinct = (values) => [...new Set(values)];
export const largestFirst = (items, sizeOf) => items.toSorted((one, other) => sizeOf(other) - sizeOf(one));
export const keyed = (items, keyOf) => new Map(items.map((item) => [keyOf(item), item]));

// The place of the first of the sorted items for which `isPast` holds, or the length.
export function firstWhere(items, isPast) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (isPast(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// A function of one value that computes each result once, and keeps it in `results`.
export function remembered(compute, results = new Map()) {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}
