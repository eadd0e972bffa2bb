const WORDS = [
  ...'null true -1 0 1 2 7 24 25 0.5 1e999 1e308 5e-324 2147483648 4294967296 9007199254740993 [] {} ""'.split(" "),
  ...'__proto__ "__proto__" "constructor" "\\u001b" "\\ud800" E+77 // ``` --------- 0:0| <!-- \\'.split(" "),
];
const MARKS = [..."\n\r\t ,;:|\"'#/[]{}<>=.0-x19G\0\x1a\x1b\xa0é…−\u2028\uFEFF😀", "\n\n", "\r\n"];
/** UTF-8, as a character for each byte. */
const INSERTS = [...WORDS, ...MARKS].map((text) => Buffer.from(text).toString("latin1"));

const [BYTE, TOKEN, LINE] = [/./gs, /"[^"\n]*"|[\w.]+|./gs, /[^\n]*\n|[^\n]+/g];
/** What an edit works on. */
const SPLITS = [BYTE, TOKEN, TOKEN, LINE];

const EDITS = [
  function replace(parts, at, random) {
    return parts.toSpliced(at, 1, random.pick([random.pick(INSERTS), random.pick(parts)]));
  },
  function replaceWord(parts, at, random) {
    const word = parts.findIndex((part, index) => index >= at && /\w/.test(part));
    return parts.with(word, random.pick(WORDS));
  },
  function insert(parts, at, random) {
    return parts.toSpliced(at, 0, random.pick([random.pick(INSERTS), String.fromCharCode(random.below(256))]));
  },
  function drop(parts, at, random) {
    return parts.toSpliced(at, random.pick([1, 1, 2, 10, parts.length]));
  },
  function copy(parts, at, random) {
    return parts.toSpliced(random.below(parts.length + 1), 0, ...parts.slice(at, at + 1 + random.below(8)));
  },
  function repeat(parts, at, random) {
    return parts.with(at, parts[at].repeat(2 + random.below(4096 / (3 + parts[at].length))));
  },
];

/** The bytes of a sample after one to four random edits. */
export function mutate(sample, random) {
  let text = Buffer.from(sample).toString("latin1");
  for (let edits = random.pick([1, 1, 2, 4]); edits > 0; edits--) {
    const parts = text.match(random.pick(SPLITS)) ?? [""];
    text = random.pick(EDITS)(parts, random.below(parts.length), random).join("");
  }
  return Buffer.from(text, "latin1");
}
