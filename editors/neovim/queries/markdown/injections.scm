;; extends

; Only text with BMad markup, so that [[wiki links]] elsewhere keep their colours.
((inline) @injection.content
  (#match? @injection.content "\\[\\[LLM:|\\{\\{|REPEAT|\\^\\^|\\@\\{|^[^[]*\\]\\]")
  (#set! injection.language "bmad")
  (#set! injection.include-children))
