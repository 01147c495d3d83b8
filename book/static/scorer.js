// Sphinx's own weights, which only ask whether a page has a word. MENTIONS, which the build
// writes, adds how often, and the page that dwells most on the query comes first.
var Scorer = {
  objNameMatch: 11,
  objPartialMatch: 6,
  objPrio: { 0: 15, 1: 5, 2: -5 },
  objPrioDefault: 0,
  title: 15,
  partialTitle: 7,
  term: 5,
  partialTerm: 2,
  score: ([page, , anchor, , score]) => {
    if (anchor || typeof MENTIONS === "undefined") return score;
    const query = new URLSearchParams(location.search).get("q") ?? "";
    const stems = (query.toLowerCase().match(/\w+/g) ?? [])
      .filter((word) => !stopwords.includes(word))
      .map((word) => new Stemmer().stemWord(word));
    const weight = (name) =>
      stems.reduce((sum, stem) => sum + Math.log2(+MENTIONS[name]?.[stem] || 1), 0);
    const most = Math.max(1, ...Object.keys(MENTIONS).map(weight));
    return score + 4 * weight(page) + (weight(page) === most ? 1000 : 0);
  },
};
// A browser may not fetch the excerpts from a disk.
if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
