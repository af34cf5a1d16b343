//! An RVSDG that says where a value or pointer comes from, and what may alias.
