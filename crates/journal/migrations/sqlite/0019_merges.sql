-- Left to itself, the index merges its parts in bursts that hold up every commit. src/search.rs does a little each time.
INSERT INTO run_words (run_words, rank) VALUES ('automerge', 0);
INSERT INTO run_words (run_words, rank) VALUES ('usermerge', 8);
INSERT INTO run_words (run_words, rank) VALUES ('crisismerge', 64);
