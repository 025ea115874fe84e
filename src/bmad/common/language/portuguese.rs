use super::Language;

pub(super) const WORDS: Language = Language {
    story: "história, estória",
    stories: "histórias, estórias",
    epic: "épico",
    epics: "épicos",
    and: "e, ou",
    through: "a, até",
    depends_on: "depende de, dependências",
    status: "estado, situação",
    statuses: [
        "pendente, a fazer",
        "rascunho",
        "pronto para desenvolvimento, pronta para desenvolvimento, aprovado, aprovada",
        "em andamento, em progresso, em desenvolvimento",
        "em revisão, revisão, pronto para revisão, pronta para revisão",
        "concluído, concluída, feito, feita",
        "bloqueado, bloqueada, em espera",
        "adiado, adiada",
        "cancelado, cancelada, removido, removida, substituído, substituída",
    ],
    criteria: "aceitação, aceite",
    tasks: "tarefas",
    coverage: "cobertura, rastreabilidade",
    source: "fonte, fontes",
    example: "exemplo, p. ex.",
};
