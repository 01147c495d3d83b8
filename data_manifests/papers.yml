# Published figures, in per cent. They are the papers', and none was measured by this project.
kalinli:
  citation: Kalinli, Analysis of multi-lingual emotion recognition using auditory attention features
  accuracy: # Tables 1, 2 and 3, by the corpus tested on
    monolingual: {german: 82.7, english: 56.7}
    cross-lingual: {german: 55.1, english: 41.4}
    bilingual: {german: 78.6, english: 54.7}
  earlier: 53.0 # the best earlier accuracy on LDC that uses no speaker information (Huang and Ma)
  components: 240
  classes: [anger, happiness, sadness, neutral, boredom]
  confusion: # a row for each true class
    monolingual:
      english: # Table 4. Its second row sums to 93.4, so 0.10 is probably a misprint.
        - [74.8, 18.0, 4.3, 2.2, 0.7]
        - [30.5, 45.8, 6.8, 10.2, 0.10]
        - [11.8, 15.1, 38.2, 9.9, 25.0]
        - [1.3, 6.3, 16.5, 49.4, 26.6]
        - [3.3, 11.0, 14.3, 2.6, 68.8]
      german: # Table 5
        - [96.8, 3.17, 0, 0, 0]
        - [54.9, 39.4, 0, 5.6, 0]
        - [0, 0, 96.7, 1.6, 1.6]
        - [0, 1.3, 3.8, 91.1, 3.8]
        - [2.5, 3.7, 8.6, 6.2, 79.0]
    cross-lingual:
      english: # Table 6
        - [74.1, 23.7, 0.7, 0.7, 0.7]
        - [46.3, 29.9, 3.4, 11.3, 9.0]
        - [13.2, 17.8, 32.2, 6.6, 30.3]
        - [2.5, 12.7, 32.9, 12.7, 39.2]
        - [9.7, 12.3, 20.8, 8.4, 48.7]
      german: # Table 7
        - [64.6, 35.4, 0, 0, 0]
        - [23.3, 68.5, 4.1, 1.4, 2.7]
        - [0, 0, 81.0, 1.7, 17.2]
        - [0, 14.3, 28.6, 13, 44.2]
        - [0, 6.5, 42.9, 1.3, 49.4]
    bilingual: # Table 8
      english:
        - [76.3, 19.4, 2.2, 0.7, 1.4]
        - [32.2, 43.5, 2.8, 10.2, 11.3]
        - [11.8, 16.5, 38.8, 10.5, 22.4]
        - [0, 8.9, 13.9, 45.6, 31.7]
        - [4.6, 8.4, 14.9, 6.5, 65.6]
      german:
        - [91.3, 8.7, 0, 0, 0]
        - [45.1, 52.1, 0, 2.8, 0]
        - [0, 0, 90.3, 4.8, 4.8]
        - [0, 2.5, 2.5, 82.3, 12.7]
        - [1.2, 1.2, 9.9, 18.5, 69.1]
polzehl:
  citation: Polzehl, Metze and Schmitt, Linguistic and prosodic emotion recognition
  columns: [f1, accuracy, F anger, F non-anger]
  table: # Table 1
    German IVR: {words: [63.6, 66.1, 54.5, 72.8], voice: [77.2, 79.1, 67.6, 86.7]}
    English IVR: {words: [57.9, 64.7, 41.1, 74.7], voice: [77.0, 78.4, 69.8, 84.1]}
