use super::Language;

pub(super) const WORDS: Language = Language {
    story: "스토리",
    stories: "스토리",
    epic: "에픽",
    epics: "에픽",
    and: "및, 와, 과",
    through: "부터",
    depends_on: "의존성, 선행 조건",
    status: "상태",
    statuses: [
        "백로그, 할 일, 시작 전",
        "초안",
        "개발 준비 완료, 준비 완료, 승인됨",
        "진행 중, 개발 중",
        "검토 중, 리뷰 중, 리뷰 대기",
        "완료, 완료됨",
        "차단됨, 보류",
        "연기, 연기됨",
        "취소, 취소됨, 폐기, 삭제됨",
    ],
    criteria: "인수, 수용 기준, 승인 기준, 수락 기준",
    tasks: "작업, 태스크",
    coverage: "커버리지, 추적성",
    source: "출처, 소스",
    example: "예시, 예를 들어, 예:",
};
