/**
 * The markup of BMad templates, as a flat run of tokens.
 *
 * Blocks are paired outside the grammar: a stack names the opener at fault
 * where a nested grammar only reports an error at the end of the file.
 */
export default grammar({
  name: "bmad",

  extras: () => [],

  rules: {
    document: ($) => seq(repeat($._token), repeat($._section)),

    // An edit re-parses one section. A single flat list would cost half a full parse.
    _section: ($) => seq("\n#", repeat($._token)),

    _token: ($) =>
      choice(
        $.instruction_open,
        $.loose_instruction_open,
        $.bracket_open,
        $.bracket_close,
        $.placeholder_open,
        $.placeholder_close,
        $.repeat_open,
        $.repeat_close,
        $.condition_open,
        $.condition_close,
        $.example_open,
        $.example_close,
        $.loose_tag,
        $._text,
        $._other,
      ),

    instruction_open: () => "[[LLM:",
    loose_instruction_open: () => /\[\[?[ \t]?[Ll][Ll][Mm][ \t]?:/,
    bracket_open: () => "[[",
    bracket_close: () => /\]\]+/,

    placeholder_open: () => /\{\{+/,
    placeholder_close: () => /\}\}+/,

    // A tag's body excludes its own opening character, or a line of openers takes quadratic time.
    repeat_open: () => /<<REPEAT([: \t][^<>\n]*)?>>/,
    repeat_close: () => /<<\/REPEAT(:[^<>\n]*)?>>/,
    condition_open: () => /\^\^CONDITION(:[^^\n]*)?\^\^/,
    condition_close: () => /\^\^\/CONDITION(:[^^\n]*)?\^\^/,
    example_open: () => /@\{example(-?[0-9]+)?(:[^{}\n]*)?\}/,
    example_close: () => /@\{\/example(-?[0-9]+)?(:[^{}\n]*)?\}/,

    // The start of what may be a mistyped tag. The server decides by its spelling.
    loose_tag: () =>
      token(
        choice(
          /(<<|\^\^|@\{)[ \t]?[\/\\]?[ \t]?[A-Za-z][A-Za-z][A-Za-z]+/,
          /<\/?REPEAT/,
          /\^\/?CONDITION/,
        ),
      ),

    _text: () => /([^\[\]{}<^@\n]|\n[^\[\]{}<^@#\n])+/,
    // A negated class does not match NUL.
    _other: () => /[\[\]{}<^@\n\x00]/,
  },
});
