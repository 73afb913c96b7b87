# How comments and strings are told from code where there is no syntax tree. `files` lists
# extensions and whole names. A file that is not here is prose, or data without comments.
lexers:
  - files: .go .js .jsx .mjs .cjs .ts .tsx .mts .cts
    comments: [slashes]
    strings: [backquoted, quoted]
  - files: >-
      .java .rs .c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cs .fs .kt .kts .scala .swift .dart .php
      .groovy .gradle .zig .proto .sol .css .scss .less
    comments: [slashes]
    strings: [long, quoted]
  - files: .py .pyi .rb .rake .sh .bash .zsh .ps1 .pl .pm .r .ex .exs .jl .nix .tf .toml .mk .cmake Makefile Dockerfile
    comments: [hash]
    strings: [long, quoted]
  - files: .sql .lua .hs
    comments: [dashes]
    strings: [quoted]
  - files: .vue .svelte .astro
    comments: [slashes, markup]
    component: true
    strings: [backquoted, quoted]
  - files: .html .htm .xml .fxml
    comments: [markup]
    strings: [preformatted]
  # A block scalar is a string, but often a script too: only its comments count.
  - files: .yml .yaml
    comments: [hash]
    strings: [quoted]
    entries: true
  - files: .json .jsonc .json5
    comments: [slashes]
    strings: [quoted]
    entries: true
    inert: true

delimiters:
  slashes: '//.*|/\*(?s:.*?)(?:\*/|\z)'
  hash: '(?:^|[ \t])#.*'
  dashes: '--.*'
  markup: '<!--(?s:.*?)(?:-->|\z)'
  quoted: '"(?:[^"\\\n]|\\.)*"|''(?:[^''\\\n]|\\.)*'''
  long: '"""(?s:.*?)"""|''{3}(?s:.*?)''{3}'
  backquoted: '`(?:[^`\\]|\\(?s:.))*`'
  preformatted: '<(?:pre|code)\b(?s:.*?)(?:</(?:pre|code)>|\z)'
