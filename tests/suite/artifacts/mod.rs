//! Epics, stories, the tracker and change proposals.
