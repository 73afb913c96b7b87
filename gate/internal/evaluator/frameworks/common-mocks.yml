# What the mocking libraries of all languages spell alike.
languages: [all]

mocks:
  - {does: convert, name: len str int float bool string list tuple set dict sorted round repr abs String Number stringify dumps json_encode count}
  - {does: through, name: "original* _original* orig orig_* real_* _real* real[A-Z]* actual super parent"}
  - {does: alter, name: "min max Min Max minOf maxOf clamp Clamp coerce* round Round floor Floor ceil Ceiling abs Abs sorted sort reverse reversed uniq"}
  - {does: alter, name: "sub gsub tr replace* Replace* str_replace strtr translate preg_replace trim* Trim* strip rstrip lstrip chomp lower upper downcase upcase"}
  - {does: alter, name: "toLowerCase toUpperCase ToLower ToUpper lowercase uppercase strtolower strtoupper"}
