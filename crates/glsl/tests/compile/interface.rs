//! Declarations, and the interface that they give.
