import { stemmer } from 'stemmer';

const COMMON = new Set(
  `a about add all also an and any are as at be but by can could do does for from has have how i if in into is it its
  make me my new no not of on or our please should so some that the their them then there these they this to up us use
  was we what when where which who why will with would you your`.split(/\s+/),
);

/** The words that carry a text's meaning, in order, with `parseDate` and `parse_dates` alike. */
export function terms(text: string): string[] {
  const words = text
    .replaceAll(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{M}\p{N}]+/gu);
  return (words ?? []).filter((word) => !COMMON.has(word)).map((word) => stemmer(word));
}
