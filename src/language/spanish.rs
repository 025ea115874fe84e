use super::Language;

pub(super) const WORDS: Language = Language {
    story: "historia",
    stories: "historias",
    epic: "épica, epica",
    epics: "épicas, epicas",
    and: "y, o",
    through: "a, al, hasta",
    depends_on: "depende de, dependencias",
    status: "estado",
    statuses: [
        "pendiente, por hacer",
        "borrador",
        "listo para desarrollo, lista para desarrollo, aprobado, aprobada",
        "en progreso, en curso, en desarrollo",
        "en revisión, revisión, listo para revisión, lista para revisión",
        "completado, completada, hecho, hecha, terminado, terminada, finalizado, finalizada",
        "bloqueado, bloqueada, en espera",
        "aplazado, aplazada, pospuesto, pospuesta, diferido, diferida",
        "cancelado, cancelada, eliminado, eliminada, descartado, descartada, reemplazado, \
         reemplazada",
    ],
    criteria: "aceptación",
    tasks: "tareas",
    record: "registro del agente, registro de cambios",
    handover: "notas de finalización",
    file_list: "lista de archivos",
    requirements: "requisito, requerimiento",
    coverage: "cobertura, trazabilidad",
    source: "fuente, fuentes",
    example: "ejemplo, p. ej.",
    to_come: "por generar, por crear, próximamente",
};
