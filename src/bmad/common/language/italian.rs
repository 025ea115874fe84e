use super::Language;

pub(super) const WORDS: Language = Language {
    story: "storia",
    stories: "storie",
    epic: "epica",
    epics: "epiche",
    and: "e, o",
    through: "a",
    depends_on: "dipende da, dipendenze",
    status: "stato",
    statuses: [
        "da fare",
        "bozza",
        "pronta per lo sviluppo, approvato, approvata",
        "in corso",
        "in revisione",
        "completato, completata, fatto, fatta",
        "bloccato, bloccata, in attesa",
        "rinviato, rinviata",
        "annullato, annullata, rimosso, rimossa",
    ],
    criteria: "accettazione",
    tasks: "attività",
    coverage: "copertura, tracciabilità",
    source: "fonte, fonti",
    example: "esempio, ad es.",
};
