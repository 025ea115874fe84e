use super::Language;

pub(super) const WORDS: Language = Language {
    story: "histoire, récit",
    stories: "histoires, récits",
    epic: "épique, épopée",
    epics: "épiques, épopées",
    and: "et, ou",
    through: "à",
    depends_on: "dépend de, dépendances",
    status: "statut, état",
    statuses: [
        "à faire, non commencé",
        "brouillon",
        "prêt, prête, prêt pour le développement, approuvé, approuvée",
        "en cours",
        "en revue, en relecture, à relire, prêt pour revue, prête pour revue",
        "terminé, terminée, fait, faite, achevé, achevée",
        "bloqué, bloquée, en attente",
        "reporté, reportée, différé, différée",
        "annulé, annulée, supprimé, supprimée, abandonné, abandonnée, remplacé, remplacée",
    ],
    criteria: "acceptation",
    tasks: "tâches",
    coverage: "couverture, traçabilité",
    source: "source, sources",
    example: "exemple, p. ex.",
};
