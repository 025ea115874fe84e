use super::Language;

pub(super) const WORDS: Language = Language {
    story: "ストーリー",
    stories: "ストーリー",
    epic: "エピック",
    epics: "エピック",
    and: "と, および",
    through: "から",
    depends_on: "依存, 依存関係",
    status: "ステータス, 状態",
    statuses: [
        "未着手, バックログ",
        "下書き, ドラフト",
        "開発準備完了, 準備完了, 承認済み",
        "進行中, 作業中, 実装中",
        "レビュー中, レビュー待ち",
        "完了, 完了済み",
        "ブロック中, 保留",
        "延期",
        "中止, キャンセル, 廃止, 削除済み",
    ],
    criteria: "受け入れ, 受入",
    tasks: "タスク",
    coverage: "カバレッジ, トレーサビリティ",
    source: "出典, ソース, 参照元",
    example: "例えば, 例:, 例：, サンプル",
};
