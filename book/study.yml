# Every chapter of the study. They start in this order, so the long ones come first and those that
# share cached work stand apart.
#
# notebook  the file in notebooks/
# needs     corpora, or parameters that name them, without which the stored chapter is kept
# wants     the same, but without one of these only its experiments fall back on stored results
# after     chapters, themselves without `after`, whose results it reads
# summary   it is built from the others' results, so it always runs, and last
monolingual: {notebook: 08-monolingual, needs: [german, second_english], wants: [english]}
ablations: {notebook: 19-ablations, needs: [data]}
bilingual:
  notebook: 10-bilingual
  needs: [german, second_english]
  wants: [english]
  after: [monolingual]
scoreboard:
  notebook: 18-scoreboard
  needs: [emodb, cremad]
  wants: [emotale-en, ravdess]
  after: [monolingual, cross-lingual]
polzehl: {notebook: 15-polzehl, wants: [calls], after: [salience]}
robustness: {notebook: 21-robustness, needs: [data]}
languages: {notebook: 20-languages, wants: [languages]}
fooling: {notebook: 22-fooling, needs: [data]}
syllables: {notebook: 05-syllables, needs: [emodb]}
model-card: {notebook: 25-model-card, wants: [languages]}
salience: {notebook: 14-salience, wants: [dialogues]}
limits: {notebook: 23-limits, needs: [emodb], wants: [languages]}
ratings: {notebook: 28-ratings, wants: [emotale-en, emotale-da]}
cross-lingual: {notebook: 09-cross-lingual, needs: [german, second_english], wants: [english]}
calls: {notebook: 27-calls, needs: [ravdess], wants: [callers]}
your-recordings: {notebook: 24-your-recordings, needs: [data]}
ranking: {notebook: 13-ranking, needs: [calls]}
threshold: {notebook: 17-threshold, wants: [calls]}
corpora: {notebook: 01-corpora}
filterbank: {notebook: 02-filterbank, needs: [data]}
feature-maps: {notebook: 03-feature-maps, needs: [data]}
gist: {notebook: 04-gist, needs: [data]}
pca: {notebook: 06-pca, needs: [data]}
network: {notebook: 07-network, needs: [data]}
descriptors: {notebook: 12-descriptors, needs: [data]}
kalinli: {notebook: 11-kalinli, summary: true}
choosing: {notebook: 29-choosing, summary: true}
timings: {notebook: 26-timings, summary: true}
findings: {notebook: 00-findings, summary: true}
