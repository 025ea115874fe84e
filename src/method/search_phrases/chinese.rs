use std::sync::LazyLock;

use jieba_rs::Jieba;

use super::language::{Language, Role, Rules, Word, is_han};

/// Its dictionary is slow to load, so only a Chinese question pays for it.
static SEGMENTER: LazyLock<Jieba> = LazyLock::new(Jieba::new);

pub static CHINESE: Language = Language {
    words,
    filler: "我 我们 你 您 请 请问 帮 帮我 帮忙 想 想要 想知道 知道 了解 一下 一些 一个 一家 看看 查 查查 查一下 告诉 \
        介绍 说说 讲讲 聊聊 是 有 没有 有没有 是不是 是否 会 能 能否 可以 要 需要 应该 该 做 搞 用 去 来 让 好 大 多 多大 \
        多少 什么 哪些 哪里 怎么样 为什么 为啥 啥 目前 现在 当前 最近 如今 主要 常见 一般 到底 究竟 相关 有关 方面 情况 \
        东西 事情 面临 遇到 存在 注意 进行 之间 上 中 里 下 时 时候 最 更 最大 很 比较好 好不好 好吗 还有 以及 选 适合 符合 满足 遵守 \
        我們 請問 什麼 為什麼 哪裡 現在 面臨 嗎 麼 這個 瞭解",
    and: "和 与 跟 同 及 比 、 與",
    or: "还是 或 或者 還是",
    angles: [
        Rules {
            nouns: "困难 难点 难题 挑战 问题 风险 痛点 瓶颈 障碍 缺点 局限 困難 難點 挑戰 問題 風險",
            cues: "难 很难 太难 难以 坑 踩坑 失败",
            patterns: "{} 问题 原因分析|{} 失败案例|{} 经验教训|{} 解决方案",
        },
        Rules {
            nouns: "市场 行业 规模 前景 趋势 竞争 格局 份额 竞品 竞争对手 商机 发展前景 发展趋势 市场需求 市場 行業 趨勢",
            cues: "赚钱 盈利",
            patterns: "{} 市场规模 增长预测|{} 竞争格局 头部企业|{} 用户需求 调研|{} 行业研究报告",
        },
        Rules {
            nouns: "区别 差异 差别 对比 优缺点 优劣 选型 替代品 區別",
            cues: "vs 比较 相比 哪个 哪种 哪家 更好 最好 不同 选择",
            patterns: "{} 对比评测|{} 替代方案|{} 优缺点|{} 用户评价",
        },
        Rules {
            nouns: "法规 法律 监管 政策 合规 规定 资质 牌照 许可 许可证 条例 要求 法規 監管",
            cues: "合法 违法 允许",
            patterns: "{} 法律法规|{} 监管政策 官方解读|{} 合规清单|{} 处罚案例",
        },
        Rules {
            nouns: "方法 步骤 技巧 做法 办法 策略 最佳 实践",
            cues: "如何 怎么 怎样 怎么办 怎麼",
            patterns: "{} 方法 步骤|{} 最佳实践|{} 案例分析|{} 常用工具",
        },
    ],
    general: "{} 概述|{} 最新进展|{} 典型案例|{} 优势与局限",
    versus: "{} 区别|{} 优缺点 对比|{} 选择 案例",
    one_side: "{} 局限性",
};

fn words(question: &str) -> Vec<Word<'_>> {
    let mut words: Vec<Word> = Vec::new();
    let mut latin_start = None;
    for token in SEGMENTER.tag(question, true) {
        // The segmenter cuts `Node.js` and `GPT-4` apart.
        let is_latin =
            token.word.chars().all(|it| it.is_ascii_alphanumeric() || "+#.-/_".contains(it));
        let start = match if is_latin { latin_start } else { None } {
            Some(start) => words.pop().map_or(token.byte_start, |_| start),
            None => token.byte_start,
        };
        latin_start = is_latin.then_some(start);
        let text = &question[start..token.byte_end];
        let (filler, text) = text.split_at(glued_filler(text));
        for text in [filler, text].into_iter().filter(|text| !text.trim().is_empty()) {
            words.push(Word { text, role: role(text, token.tag) });
        }
    }
    // Before a noun, as in 大模型, an adjective is part of the subject.
    for index in 1..words.len() {
        if words[index].role == Role::Term && matches!(words[index - 1].text, "大" | "多") {
            words[index - 1].role = Role::Term;
        }
    }
    // At the end of a question, 如何 means "how is it" and not "how to".
    let last = words.iter_mut().rfind(|word| word.text.contains(char::is_alphanumeric));
    if let Some(word) = last.filter(|word| matches!(word.text, "如何" | "怎样")) {
        word.role = Role::Filler;
    }
    words
}

/// The length of a pronoun or a verb that the segmenter took for the start of an unknown word.
fn glued_filler(word: &str) -> usize {
    let first = word.chars().next().filter(|&it| "我你做用请帮".contains(it));
    match first {
        Some(first) if !SEGMENTER.has_word(word) => first.len_utf8(),
        _ => 0,
    }
}

fn role(word: &str, tag: &str) -> Role {
    // Particles, pronouns, prepositions, conjunctions and interjections.
    let is_function_word =
        word.contains(is_han) && tag != "eng" && tag.starts_with(['u', 'r', 'p', 'c', 'y', 'e']);
    let is_filler = is_function_word || !word.contains(char::is_alphanumeric);
    let listed = CHINESE.role(&word.to_lowercase()).or_else(|| compound(word));
    listed.unwrap_or(if is_filler { Role::Filler } else { Role::Term })
}

/// The dictionary has words such as 市场前景 that are two cues in one.
fn compound(word: &str) -> Option<Role> {
    word.char_indices().skip(1).find_map(|(at, _)| {
        let roles = (CHINESE.role(&word[..at])?, CHINESE.role(&word[at..])?);
        matches!(roles, (Role::Noun(_), Role::Noun(_))).then_some(roles.1)
    })
}
