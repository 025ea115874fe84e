export const readScale = (grams) => Math.round(grams / 10) * 10;
