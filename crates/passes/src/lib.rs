//! The analyses and passes of the lapidary shader optimiser.
