//! BMad v4, on the corpus.

mod known_defects;
mod planted_faults;

const CORPORA: [&str; 3] = ["v4.26-source", "v4.44-source", "v4.44-installed"];
