use super::Language;

pub(super) const WORDS: Language = Language {
    story: "故事",
    stories: "故事",
    epic: "史诗, 史詩",
    epics: "史诗, 史詩",
    and: "和, 与, 與, 及, 或",
    through: "至, 到",
    depends_on: "依赖, 依賴",
    status: "状态, 狀態",
    statuses: [
        "待办, 待辦, 未开始, 未開始",
        "草稿",
        "待开发, 待開發, 就绪, 已批准",
        "进行中, 進行中, 开发中",
        "待审查, 待審查, 待审核, 待评审, 审查中, 评审中",
        "已完成, 完成",
        "阻塞, 已阻塞, 暂停",
        "延期, 已延期, 推迟",
        "已取消, 取消, 已废弃, 已移除, 已删除",
    ],
    criteria: "验收, 驗收",
    tasks: "任务, 任務",
    coverage: "覆盖, 覆蓋, 追溯",
    source: "来源, 來源",
    example: "例如, 示例, 范例, 範例, 比如",
};
