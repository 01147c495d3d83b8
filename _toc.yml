format: jb-book
root: notebooks/00-findings
parts:
  - caption: Auditory attention (Kalinli)
    chapters:
      - file: notebooks/01-corpora
      - file: notebooks/02-filterbank
      - file: notebooks/03-feature-maps
      - file: notebooks/04-gist
      - file: notebooks/05-syllables
      - file: notebooks/06-pca
      - file: notebooks/07-network
      - file: notebooks/08-monolingual
      - file: notebooks/09-cross-lingual
      - file: notebooks/10-bilingual
      - file: notebooks/11-kalinli
  - caption: Anger in calls (Polzehl)
    chapters:
      - file: notebooks/12-descriptors
      - file: notebooks/13-ranking
      - file: notebooks/14-salience
      - file: notebooks/15-polzehl
      - file: notebooks/17-threshold
  - caption: Past the papers
    chapters:
      - file: notebooks/18-scoreboard
      - file: notebooks/19-ablations
      - file: notebooks/20-languages
      - file: notebooks/21-robustness
      - file: notebooks/28-ratings
      - file: notebooks/22-fooling
      - file: notebooks/23-limits
  - caption: Using it
    chapters:
      - file: notebooks/29-choosing
      - file: notebooks/24-your-recordings
      - file: notebooks/27-calls
      - file: notebooks/25-model-card
      - file: notebooks/26-timings
  - caption: Manual
    chapters:
      - file: book/manual/install
      - file: book/manual/re-executing
      - file: book/manual/commands
      - file: book/manual/calls
      - file: book/manual/audio
      - file: book/manual/speech
      - file: book/manual/your-corpus
      - file: book/manual/manifests
      - file: book/manual/results
      - file: book/manual/corpora
      - file: book/manual/large
      - file: book/manual/architecture
      - file: book/manual/api
      - file: book/glossary
      - file: book/departures
      - file: book/bibliography
