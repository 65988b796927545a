//! Our modules among burn's own tools.
