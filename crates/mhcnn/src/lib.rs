//! The modularized hierarchical CNN that rates scientific papers, on burn.
