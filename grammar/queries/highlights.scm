[
  (instruction_open)
  (bracket_open)
  (bracket_close)
] @keyword.directive

[
  (placeholder_open)
  (placeholder_close)
] @string.special

[
  (repeat_open)
  (repeat_close)
  (condition_open)
  (condition_close)
] @keyword

[
  (example_open)
  (example_close)
] @attribute
