use super::Language;

pub(super) const WORDS: Language = Language {
    story: "story",
    stories: "storys",
    epic: "epic",
    epics: "epics",
    and: "und, oder",
    through: "bis",
    depends_on: "abhängig von, abhängigkeiten",
    status: "status",
    statuses: [
        "offen, geplant",
        "entwurf",
        "bereit, freigegeben",
        "in arbeit, in bearbeitung",
        "in prüfung",
        "erledigt, fertig, abgeschlossen",
        "blockiert",
        "zurückgestellt, verschoben",
        "abgebrochen, verworfen, entfernt, ersetzt",
    ],
    criteria: "akzeptanz",
    tasks: "aufgaben",
    coverage: "abdeckung",
    source: "quelle, quellen",
    example: "beispiel, z. b., z.b.",
};
