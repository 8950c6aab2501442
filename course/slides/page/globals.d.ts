// What the libraries' scripts define before slides.js runs, and what it leaves for _print.py.
declare const MathJax: { startup: { promise: Promise<void> } };
declare const Reveal: import("reveal.js").RevealApi;
declare const RevealNotes: import("reveal.js").RevealPluginFactory;
declare var slidesReady: Promise<void>;
