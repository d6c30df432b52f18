//! The intermediate representation of the lapidary shader optimiser.
