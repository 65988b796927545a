//! Rates scientific papers: ready pipelines, experiments and a command line.
