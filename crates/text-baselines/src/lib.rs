//! Sparse tf-idf and the classical text classifiers.
