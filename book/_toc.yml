format: jb-book
root: book/index
parts:
  - caption: Before you start
    chapters:
      - file: book/prerequisites
  - caption: Two machines
    numbered: true
    chapters:
      - file: book/learning-from-samples
      - file: book/kernels
      - file: book/svr-dual
      - file: book/solving-the-dual
      - file: book/elm-least-squares
      - file: book/tuning-an-elm
  - caption: Capacity
    numbered: true
    chapters:
      - file: book/shattering
      - file: book/elm-vc-dimension
      - file: book/svm-vc-dimension
  - caption: Why learning works
    numbered: true
    chapters:
      - file: book/generalisation
      - file: book/norms-and-margins
      - file: book/approximation
      - file: book/learning-curves
  - caption: The comparison
    numbered: true
    chapters:
      - file: book/sample-size
      - file: book/large-samples
      - file: book/cost
      - file: book/why-the-gap
      - file: book/random-features-and-kernels
      - file: book/your-own-data
  - caption: In the end
    chapters:
      - file: book/conclusions
  - caption: Appendices
    chapters:
      - file: book/methods
      - file: book/notation
      - file: book/terms
      - file: book/api
      - file: book/data-credits
      - file: book/bibliography
