export const listHives = (hives) => hives.toSorted((a, b) => a.name.localeCompare(b.name));
