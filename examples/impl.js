// A complete implementation in JavaScript, written from the rules and sharing no code with the
// reference. Check it with: nlspec check --cmd "node examples/impl.js" --strict

class InvalidInput extends Error {}

function need(condition, message) {
  if (!condition) throw new InvalidInput(message);
}

// ---- Counting. Maps, not objects: an object has keys of its own and reorders numeric ones.

const NONE = "none";
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers) => sum(numbers) / numbers.length;
const share = (part, whole) => (whole === 0 ? 0 : part / whole);

function add(counts, key, amount = 1) {
  counts.set(key, (counts.get(key) ?? 0) + amount);
  return counts;
}

const countsOf = (items) => items.reduce((counts, item) => add(counts, item), new Map());

function largest(counts, fallback) {
  let best = fallback;
  let most = -1;
  for (const [key, count] of counts) {
    if (count > most) [best, most] = [key, count];
  }
  return best;
}

function clipped(found, wanted) {
  const available = countsOf(wanted);
  let total = 0;
  for (const [item, count] of countsOf(found)) total += Math.min(count, available.get(item) ?? 0);
  return total;
}

function needNotes(first, ...others) {
  need(first.length > 0, "no notes");
  need(others.every((other) => other.length === first.length), "the lists differ in length");
}

function needRows(first, ...others) {
  needNotes(first, ...others);
  const paired = (other) => other.every((row, i) => row.length === first[i].length);
  need(others.every(paired), "the rows differ in length");
}

// ---- Text

function tokenize({ text }) {
  const pieces = text.split(/[ \t\r\n]+/).map((piece) => piece.replace(/^,+|,+$/g, ""));
  return pieces.filter((piece) => piece !== "").map((piece) => piece.toLowerCase());
}

const words = (text) => tokenize({ text });

function grams(text, n) {
  const tokens = words(text);
  const found = [];
  for (let i = 0; i + n <= tokens.length; i++) found.push(tokens.slice(i, i + n).join(" "));
  return found;
}

function overlap({ candidate, reference, n }) {
  need(n >= 1, "n is below 1");
  const [found, wanted] = [grams(candidate, n), grams(reference, n)];
  const matched = clipped(found, wanted);
  return { precision: share(matched, found.length), recall: share(matched, wanted.length) };
}

function balanced({ precision, recall }) {
  need([precision, recall].every((side) => side >= 0 && side <= 1), "a side is outside [0, 1]");
  return share(2 * precision * recall, precision + recall);
}

// ---- The fiction

// Rejects an invalid fiction, and gives the kind of each event phrase of a valid one.
function kindsOfPhrases(fiction) {
  const { kinds, noise, line_markers, filler, seed, stream_offset } = fiction;
  const distinct = (items) => new Set(items).size === items.length;
  const lists = [...kinds.map((kind) => kind.phrases), noise, line_markers];
  const [names, canonicals, shares] = ["name", "canonical", "share"].map((key) =>
    kinds.map((kind) => kind[key]),
  );
  const kindOf = new Map(kinds.flatMap((kind) => kind.phrases.map((text) => [text, kind.name])));
  const fractions = [...Object.values(fiction.chances), ...Object.values(fiction.thresholds)];
  const valid = [
    [...lists, kinds, filler].every((list) => list.length > 0),
    distinct(names) && !names.includes("") && !names.includes(NONE),
    shares.every((value) => value >= 0) && Math.abs(sum(shares) - 1) <= 1e-9,
    fractions.every((value) => value >= 0 && value <= 1),
    fiction.train_size >= 1 && fiction.held_out_size >= 1 && seed >= 0 && stream_offset >= 0,
    seed + stream_offset + fiction.train_size + fiction.held_out_size <= 2 ** 32,
    [...lists.flat(), ...canonicals].every((text) => !text.includes(",") && words(text).length),
    distinct(lists.flat()) && distinct(canonicals),
    kinds.every((kind) => (kindOf.get(kind.canonical) ?? kind.name) === kind.name),
    [fiction.report_word, ...filler].every((text) => words(text).length === 1),
  ];
  need(valid.every(Boolean), "the fiction is invalid");
  return kindOf;
}

function* outputs(key) {
  let state = Math.imul(key ^ (key >>> 16), 2246822507);
  state = Math.imul(state ^ (state >>> 13), 3266489909);
  state ^= state >>> 16;
  for (;;) yield (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
}

function random_stream({ key, count }) {
  need(key >= 0 && key < 2 ** 32 && count >= 0, "key or count is out of range");
  const stream = outputs(key);
  return Array.from({ length: count }, () => stream.next().value);
}

function corpus({ fiction }) {
  const kindOf = kindsOfPhrases(fiction);
  const { kinds, chances, train_size } = fiction;
  const notes = Array.from({ length: train_size + fiction.held_out_size }, (_, i) => {
    const stream = outputs(fiction.seed + fiction.stream_offset + i);
    const draw = () => stream.next().value / 2 ** 32;
    const pick = (list) => list[Math.floor(draw() * list.length)];
    const first = draw();
    let running = 0;
    const kind = kinds.find((each) => (running += each.share) > first) ?? kinds.at(-1);
    const phrases = [pick(kind.phrases)];
    if (draw() < chances.second_phrase) phrases.push(pick(kind.phrases));
    if (draw() < chances.borrowed_phrase) phrases.push(pick(pick(kinds).phrases));
    if (draw() < chances.noise) phrases.push(pick(fiction.noise));
    if (draw() < chances.line_marker) phrases.push(pick(fiction.line_markers));
    const kept = phrases.filter((phrase) => kindOf.get(phrase) === kind.name);
    return { kind: kind.name, phrases, text: phrases.join(", "), summary: kept.join(", ") };
  });
  return { train: notes.slice(0, train_size), held_out: notes.slice(train_size) };
}

// ---- Learning

const goldRow = (kindOf, { kind, phrases }) =>
  phrases.flatMap((phrase) => words(phrase).map(() => (kindOf.get(phrase) === kind ? kind : NONE)));

const gold_labels = ({ fiction, note }) => goldRow(kindsOfPhrases(fiction), note);

class Rates {
  seen = new Map();
  kept = new Map();

  count(item, kept) {
    add(this.seen, item);
    add(this.kept, item, kept ? 1 : 0);
  }

  above(item, threshold) {
    return (this.seen.has(item) ? this.kept.get(item) / this.seen.get(item) : 0) > threshold;
  }
}

function learn(fiction, train, notes) {
  const kindOf = kindsOfPhrases(fiction);
  need(train.length > 0, "train is empty");
  need(notes.every((phrases) => phrases.length > 0), "a blind note is empty");
  const [phraseRates, wordRates, votes] = [new Rates(), new Rates(), new Map()];
  const sizes = new Map(fiction.kinds.map((kind) => [kind.name, 0]));
  for (const note of train) {
    add(sizes, note.kind);
    for (const phrase of note.phrases) {
      const own = kindOf.get(phrase) === note.kind;
      phraseRates.count(phrase, own);
      for (const word of words(phrase)) wordRates.count(word, own);
      if (kindOf.has(phrase)) votes.set(phrase, add(votes.get(phrase) ?? new Map(), note.kind));
    }
  }
  const voted = (phrases, fallback) => {
    const sums = new Map();
    for (const phrase of phrases) {
      for (const [kind, count] of votes.get(phrase) ?? []) add(sums, kind, count);
    }
    return largest(sums, fallback);
  };
  return { kindOf, phraseRates, wordRates, voted, majority: largest(sizes) };
}

// ---- Lesson 1

function summarize({ fiction, procedure, train, notes }) {
  const { phraseRates, voted } = learn(fiction, train, notes);
  const procedures = {
    copy: (phrases) => phrases.join(", "),
    first: (phrases) => phrases[0],
    selector(phrases) {
      const kept = phrases.filter((each) => phraseRates.above(each, fiction.thresholds.selector));
      return kept.length ? kept.join(", ") : phrases[0];
    },
    generator(phrases) {
      const name = voted(phrases, fiction.kinds[0].name);
      return `${fiction.kinds.find((kind) => kind.name === name).canonical} ${fiction.report_word}`;
    },
  };
  need(Object.hasOwn(procedures, procedure), "unknown procedure");
  return notes.map(procedures[procedure]);
}

function pointsOnlyTo(fiction, candidate, kind) {
  need(fiction.kinds.some((each) => each.name === kind), "unknown kind");
  const found = fiction.kinds.filter((each) =>
    [each.canonical, ...each.phrases].some((cue) => candidate.includes(cue)),
  );
  return found.length === 1 && found[0].name === kind;
}

function content_ok({ fiction, candidate, kind }) {
  kindsOfPhrases(fiction);
  return pointsOnlyTo(fiction, candidate, kind);
}

function score_summaries({ fiction, candidates, notes }) {
  kindsOfPhrases(fiction);
  needNotes(candidates, notes);
  const over = (score) => mean(candidates.map((candidate, i) => score(candidate, notes[i])));
  const side = (name, n) =>
    over((candidate, note) => overlap({ candidate, reference: note.summary, n })[name]);
  const [one, two] = [1, 2].map((n) => ({ precision: side("precision", n), recall: side("recall", n) }));
  return {
    length: over((candidate) => words(candidate).length),
    ...one,
    balanced: balanced(one),
    bigram_balanced: balanced(two),
    content: over((candidate, note) => Number(pointsOnlyTo(fiction, candidate, note.kind))),
  };
}

// ---- Lesson 2

function label_tokens({ fiction, system, train, notes }) {
  const { kindOf, phraseRates, wordRates, voted, majority } = learn(fiction, train, notes);
  const { thresholds } = fiction;
  const systems = {
    A: ({ phrase, kind }) => (phraseRates.above(phrase, thresholds.phrase) ? kind : NONE),
    B: ({ word, kind }) => (wordRates.above(word, thresholds.token) ? kind : NONE),
    C: ({ phrase, position }) => (position === 0 ? (kindOf.get(phrase) ?? NONE) : NONE),
    D: () => majority,
  };
  need(Object.hasOwn(systems, system), "unknown system");
  return notes.map((phrases) => {
    const kind = voted(phrases, majority);
    return phrases.flatMap((phrase, position) =>
      words(phrase).map((word) => systems[system]({ word, phrase, position, kind })),
    );
  });
}

function spans({ labels }) {
  const found = [];
  labels.forEach((label, i) => {
    if (label === NONE) return;
    if (label === labels[i - 1]) found.at(-1)[1] = i;
    else found.push([i, i, label]);
  });
  return found;
}

function token_accuracy({ gold, predicted }) {
  needRows(gold, predicted);
  const right = gold.flatMap((row, i) => row.map((label, j) => Number(label === predicted[i][j])));
  need(right.length > 0, "no tokens");
  return mean(right);
}

function entity_scores({ gold, predicted }) {
  needRows(gold, predicted);
  const [wanted, found] = [gold, predicted].map((rows) =>
    rows.flatMap((labels, note) => spans({ labels }).map((span) => JSON.stringify([note, span]))),
  );
  const hits = clipped(found, wanted);
  const sides = { precision: share(hits, found.length), recall: share(hits, wanted.length) };
  return { ...sides, balanced: balanced(sides) };
}

const document_kind = ({ labels, fallback }) =>
  largest(countsOf(labels.filter((label) => label !== NONE)), fallback);

function document_accuracy({ kinds, predicted, fallback }) {
  needNotes(kinds, predicted);
  return mean(predicted.map((labels, i) => Number(document_kind({ labels, fallback }) === kinds[i])));
}

function marked_recall({ tokens, gold, predicted }) {
  needRows(tokens, gold, predicted);
  const recalls = tokens.map((row, i) => {
    const [wanted, found] = [gold, predicted].map((rows) => row.filter((_, j) => rows[i][j] !== NONE));
    return share(clipped(found, wanted), wanted.length);
  });
  return mean(recalls);
}

function baselines({ fiction, train, held_out }) {
  const { kindOf, majority } = learn(fiction, train, []);
  const commonest = largest(countsOf(train.flatMap((note) => goldRow(kindOf, note))));
  const gold = held_out.map((note) => goldRow(kindOf, note));
  const all = (label) => gold.map((row) => row.map(() => label));
  const [kinds, tokens] = [held_out.map((note) => note.kind), held_out.map((note) => words(note.text))];
  return {
    token: token_accuracy({ gold, predicted: all(commonest) }),
    entity: entity_scores({ gold, predicted: all(NONE) }).balanced,
    document: document_accuracy({ kinds, predicted: all(majority), fallback: majority }),
    overlap: marked_recall({ tokens, gold, predicted: all(majority) }),
  };
}

// ---- The protocol

const operations = {
  tokenize, overlap, balanced, random_stream, corpus, content_ok, summarize, score_summaries,
  gold_labels, label_tokens, spans, token_accuracy, entity_scores, document_kind,
  document_accuracy, marked_recall, baselines,
};

function answer(method, params) {
  if (!Object.hasOwn(operations, method)) return { error: { code: -32601, message: method } };
  try {
    return { result: operations[method](params) };
  } catch (error) {
    return { error: { code: error instanceof InvalidInput ? -32602 : -32603, message: error.message } };
  }
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  process.stdout.write(JSON.stringify({ jsonrpc: "2.0", id, ...answer(method, params) }) + "\n");
});
