# The next value of the stack's secret, from its present one (the input), $file and the environment.

def refuse(reason): "Cannot deploy: \(reason)\n" | halt_error(1);

def names_a_model: keys | any(test("^(ANTHROPIC|OPENAI|OPENROUTER|GEMINI)_API_KEY$|^SHOPWRIGHT_MODEL_URL$"));

def model_settings:
  with_entries(select(.key | test("^(ANTHROPIC|OPENAI|OPENROUTER|GEMINI)_API_KEY$|^SHOPWRIGHT_MODEL")))
  | with_entries(select(.value != ""));

# A faulty line is named by its number, because it may hold a key.
def parse_lines:
  ltrimstr("\ufeff") | split("\n") | to_entries
  | map(select(.value | test("^\\s*(#|$)") | not) | (.key + 1) as $number | .value
    | capture("^\\s*(export\\s+)?(?<key>[A-Z][A-Z0-9_]*)\\s*="
        + "(\\s*(\"(?<double>[^\"]*)\"|'(?<single>[^']*)'|(?<bare>[^\"'\\s].*?)))??(\\s+#.*|\\s*)$")
      // refuse("line \($number) of the settings file is not NAME=value.")
    | {key, value: (.double // .single // .bare // "")})
  | from_entries;

(.SecretString | fromjson) + ($file | parse_lines)
| with_entries(select(.value != ""))
| if names_a_model then . else ($ENV | model_settings) + . end
| if names_a_model then . else
    refuse("the stack has no model. Set ANTHROPIC_API_KEY, OPENAI_API_KEY, OPENROUTER_API_KEY or GEMINI_API_KEY.")
  end
