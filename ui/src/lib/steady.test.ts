import { expect, test } from "vitest";
import { steady } from "./steady";

// A row is a letter, and its case is its content.
function hold(shown: string, fresh: string, hasMore = false) {
  const { rows, held } = steady([...shown], [...fresh], (row) => row.toLowerCase(), hasMore);
  return [rows.join(""), held];
}

test("new rows at the top or in between are held back", () => {
  expect(hold("ce", "abcde")).toEqual(["ce", 3]);
});

test("rows change in place, and leave when they no longer belong", () => {
  expect(hold("abc", "AC")).toEqual(["AC", 0]);
  expect(hold("abc", "ab")).toEqual(["ab", 0]);
  expect(hold("y", "ab")).toEqual(["ab", 0]);
});

test("rows that new ones have pushed on to the next page stay", () => {
  expect(hold("cdef", "abce", true)).toEqual(["cef", 2]);
});

test("the next page is added at the end", () => {
  expect(hold("bc", "abcde")).toEqual(["bcde", 1]);
});

test("a burst that fills the whole page is not mistaken for the next page", () => {
  expect(hold("yz", "ab", true)).toEqual(["yz", 2]);
});

test("an empty list has nothing to keep still", () => {
  expect(hold("", "ab")).toEqual(["ab", 0]);
});
