use std::collections::BTreeSet;

use super::generate;

/// Each row is a question, then phrases that must be among its results.
#[track_caller]
fn assert_yields(table: &str) {
    for row in table.trim().lines() {
        let (question, expected) = row.trim().split_once(" => ").unwrap();
        let phrases = generate(question).unwrap();
        for phrase in expected.split('|') {
            assert!(phrases.iter().any(|it| it == phrase), "{question}: {phrases:?}");
        }
    }
}

#[test]
fn english_questions_keep_their_subject_and_get_their_angle() {
    assert_yields(
        "I'd like to know what the main challenges are in recycling EV batteries => recycling EV batteries lessons learned
        How big is the market for plant-based meat? => plant-based meat industry report
        What regulations apply to drone delivery in the US? => drone delivery US legal requirements
        What does GDPR require for cookie consent? => GDPR cookie consent compliance checklist
        How do I migrate a monolith to microservices? => migrate monolith to microservices best practices
        What is the best way to price a SaaS product? => price SaaS product case study
        How does .NET work? => .NET overview
        What are the best risk management tools? => risk management tools comparison
        stock market regulation in India => stock market India compliance checklist
        Risks and market outlook of vertical farming => vertical farming failure case studies|vertical farming market size and growth forecast
        tell me about \"state of the art\" batteries => state of the art batteries
        What is the market for 小红书 advertising? => 小红书 advertising industry report",
    );
}

#[test]
fn chinese_questions_keep_their_subject_and_get_their_angle() {
    assert_yields(
        "我想了解一下新能源汽车电池回收有哪些难点 => 新能源汽车电池回收 失败案例
        预制菜的市场前景怎么样？ => 预制菜 市场规模 增长预测
        跨境电商的数据出境需要遵守哪些法规？ => 跨境电商 数据出境 合规清单
        如何提高SaaS产品的用户留存率 => 提高 SaaS 产品 用户留存率 最佳实践
        帮我查一下大模型在医疗领域的应用 => 大模型 医疗领域 应用 最新进展
        中国养老行业的发展趋势如何 => 中国养老 用户需求 调研|中国养老 行业研究报告
        远程办公好不好 => 远程办公 优势与局限",
    );
}

#[test]
fn a_comparison_names_its_sides() {
    assert_yields(
        "What's the difference between C++ and Rust for firmware? => C++ vs Rust firmware|Rust firmware limitations
        Should we use Kafka or RabbitMQ? => Kafka vs RabbitMQ
        Compare AWS Lambda to Cloud Run => AWS Lambda vs Cloud Run
        React vs Vue vs Svelte => Svelte limitations
        Node.js 和 Go 做微服务有什么区别 => Node.js vs Go 微服务 区别
        买房还是租房 => 租房 局限性",
    );
}

#[test]
fn another_language_gets_no_english_words() {
    assert_yields(
        "¿Cuáles son los retos de la energía solar? => Cuáles son los retos de la energía solar filetype:pdf
        電気自動車の課題は何ですか => 電気自動車の課題は何ですか",
    );
}

#[test]
fn a_question_without_a_subject_is_refused() {
    for question in ["", " ?! ", "what are the challenges?", "有什么问题", &"a".repeat(1001)] {
        assert!(generate(question).is_err(), "{question}");
    }
}

#[test]
fn any_mix_of_words_gives_three_to_five_distinct_phrases_or_an_error() {
    let words = "vs or and to how best risk market law Go \" . ? 🧭 é de 和 还是 如何 大 市场 做 茶 の \
        limitations overview comparison pros cons case study statistics filetype:pdf";
    let words: Vec<_> = words.split(' ').collect();
    let (mut random, mut answered) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..2000 {
        let picked: Vec<_> =
            (0..random.usize(1..8)).map(|_| words[random.usize(..words.len())]).collect();
        let question = picked.join(if random.bool() { " " } else { "" });
        if let Ok(phrases) = generate(&question) {
            let distinct = phrases.iter().collect::<BTreeSet<_>>().len();
            assert!(
                distinct == phrases.len() && (3..=5).contains(&distinct),
                "{question}: {phrases:?}"
            );
            answered += 1;
        }
    }
    assert!(answered > 1000);
}
